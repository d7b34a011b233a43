"""pr-create as an MCP tool."""

from viber_gh.formats.forms.given import AnswerInput, JsonAnswers
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_create import job, output
from viber_gh.jobs.tools import Tool, ToolResult


def pr_create(
    ctx: Context,
    title: str | None = None,
    template: str | None = None,
    answers: JsonAnswers | None = None,
    body: str | None = None,
    base: str | None = None,
    draft: bool = False,
) -> ToolResult:
    """Push this branch and open its pull request, with the template filled from its commits and its spec."""
    given = AnswerInput.of_values(template, title, answers, body)
    result = job.run(ctx, job.PrCreateOptions(given, base, draft=True if draft else None))
    output.add_notes(ctx.user, result)
    return ToolResult(output.to_json(result), result.exit_code)


TOOLS = [Tool(pr_create, changes="github")]
