"""Listing, linting and parsing forms as MCP tools."""

from functools import partial

from viber_gh.formats.forms.given import as_piped
from viber_gh.jobs.context import Context
from viber_gh.jobs.forms import job, output
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text


def forms_list(ctx: Context, template: str | None = None) -> ToolResult:
    """List the issue templates, with each form's fields."""
    result = job.list_templates(ctx, template)
    output.add_list_notes(ctx, result, is_one=bool(template))
    return ToolResult(output.list_to_json(result))


def forms_lint(ctx: Context, paths: list[str] | None = None) -> ToolResult:
    """Check issue and pull request templates by GitHub's rules."""
    result = job.lint(ctx, job.FormsLintOptions(paths or ()))
    return ToolResult(result.to_json(), result.exit_code)


def forms_parse(
    ctx: Context, issue: Reference = None, text: str | None = None, template: str | None = None
) -> ToolResult:
    """Turn an issue's body back into its form's answers."""
    options = job.FormsParseOptions(as_text(issue), partial(as_piped, text) if text else None, template)
    return ToolResult(output.parsed_to_json(job.parse_issue(ctx, options)))


TOOLS = [
    Tool(forms_list, changes="nothing", uses_network=True),
    Tool(forms_lint, changes="nothing"),
    Tool(forms_parse, changes="nothing", uses_network=True),
]
