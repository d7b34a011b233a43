"""Triage as MCP tools."""

from dataclasses import replace

from viber_gh.errors import exit_code_of
from viber_gh.jobs.context import Context
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text
from viber_gh.jobs.triage import backlog_job, job, output


def triage(
    ctx: Context, issue: Reference = None, text: str | None = None, at: str | None = None
) -> ToolResult:
    """Check an issue, or a text whose first line is its title, against the code at HEAD or at a revision."""
    result = job.run(ctx, job.TriageOptions(as_text(issue), (lambda: text) if text else None, at))
    return ToolResult(output.to_json(result, [], "-"))


def triage_post(ctx: Context, issue: str | int) -> ToolResult:
    """Post or update an issue's triage comment."""
    result = job.run(ctx, job.TriageOptions(str(issue), post=True))
    outcomes = job.send(ctx, result)
    return ToolResult(output.to_json(result, outcomes, str(issue)), exit_code_of(outcomes))


def triage_backlog(ctx: Context, limit: int = 50) -> ToolResult:
    """List the newest open issues that may be fixed, repeat another, lack labels or await a reply."""
    result = backlog_job.run(ctx, backlog_job.BacklogOptions())
    actionable = [entry for entry in reversed(result.entries) if entry.is_actionable]
    shown = replace(result, entries=actionable[: max(limit, 0)])
    return ToolResult(output.backlog_to_json(shown, []) | {"left_out": len(actionable) - len(shown.entries)})


TOOLS = [
    Tool(triage, changes="nothing", uses_network=True),
    Tool(triage_post, changes="github"),
    Tool(triage_backlog, changes="nothing", uses_network=True),
]
