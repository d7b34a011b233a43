"""issue-create as an MCP tool."""

from viber_gh.formats.forms.given import AnswerInput, JsonAnswers
from viber_gh.jobs.context import Context
from viber_gh.jobs.issue_create import job, output
from viber_gh.jobs.issue_create.compose import Extras
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text
from viber_gh.text.commas import split_names


def issue_create(
    ctx: Context,
    title: str,
    template: str | None = None,
    answers: JsonAnswers | None = None,
    body: str | None = None,
    labels: list[str] | None = None,
    parent: Reference = None,
) -> ToolResult:
    """Open an issue. For a form, give `answers` by the field keys of forms_list; otherwise give `body`."""
    given = AnswerInput.of_values(template, title, answers, body)
    extras = Extras(labels=split_names(labels or ()), parent=as_text(parent) or "")
    result = job.run(ctx, job.IssueCreateOptions(given, extras))
    assert isinstance(result, job.IssueCreateResult), "only a prompt offers contact links"
    output.add_notes(ctx, result)
    return ToolResult(output.to_json(result), result.exit_code)


TOOLS = [Tool(issue_create, changes="github")]
