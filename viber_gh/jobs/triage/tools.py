"""Triage as MCP tools."""

from viber_gh.errors import exit_code_of
from viber_gh.jobs.context import Context
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text
from viber_gh.jobs.triage import job, output


def triage(
    ctx: Context, issue: Reference = None, text: str | None = None, at: str | None = None
) -> ToolResult:
    """Check an issue, or a text whose first line is its title, against the code at HEAD or at a revision."""
    result = job.run(ctx, job.TriageOptions(as_text(issue), (lambda: text) if text else None, at))
    return ToolResult(output.to_json(result, [], "-"))


def triage_post(ctx: Context, issue: str | int) -> ToolResult:
    """Post or update an issue's triage comment."""
    result = job.run(ctx, job.TriageOptions(str(issue), post=True))
    outcomes = ctx.apply(result.writes)
    return ToolResult(output.to_json(result, outcomes, str(issue)), exit_code_of(outcomes))


TOOLS = [Tool(triage, changes="nothing", uses_network=True), Tool(triage_post, changes="github")]
