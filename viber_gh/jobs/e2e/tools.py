"""The e2e commands as MCP tools."""

from pathlib import Path

from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e import bind_job, check_job, generate_job, list_job, output, run_job
from viber_gh.jobs.e2e.selection import ScenarioSelection
from viber_gh.jobs.tools import Tool, ToolResult


def e2e_list(ctx: Context, files: list[str] | None = None) -> ToolResult:
    """List the scenarios and steps that are read from test-case documents, and what is passed over."""
    result = list_job.run(ctx, _selection(files, None))
    return ToolResult(output.listing_to_json(result), result.exit_code)


def e2e_generate(ctx: Context, files: list[str] | None = None, base_url: str | None = None) -> ToolResult:
    """Turn QA scenarios into Playwright tests, by walking them in the live app, which it may start."""
    selection = _selection(files, base_url)
    result = generate_job.run(ctx, generate_job.GenerateOptions(selection))
    output.note_outdated(ctx.user, result.outdated, selection)
    return ToolResult(output.to_json(result), result.exit_code)


def e2e_bind(
    ctx: Context,
    files: list[str] | None = None,
    base_url: str | None = None,
    repair: bool = False,
    stop: bool = False,
) -> ToolResult:
    """Hold a QA scenario at its first sentence that no rule understands, and show it with the live page.

    Reply with e2e_answer. `repair` binds again the actions that a redesign broke, and `stop` ends it all.
    """
    if stop:
        return ToolResult({"stopped": bind_job.stop(ctx)})
    options = generate_job.GenerateOptions(_selection(files, base_url), run_tests=False, repair=repair)
    result = bind_job.start(ctx, options)
    return ToolResult(output.binding_to_json(result), result.exit_code)


def e2e_answer(ctx: Context, operations: list[str] | None = None) -> ToolResult:
    """Bind the open sentence to operations such as `click e4`, and get the next. With none, see it again."""
    result = bind_job.answer(ctx, operations or ())
    return ToolResult(output.binding_to_json(result), result.exit_code)


def e2e_run(ctx: Context, files: list[str] | None = None, base_url: str | None = None) -> ToolResult:
    """Run the scenarios' tests against the app, which it may start."""
    selection = _selection(files, base_url)
    result = run_job.run(ctx, run_job.RunTestsOptions(selection))
    output.note_outdated(ctx.user, result.outdated, selection)
    return ToolResult(output.to_json(result), result.exit_code)


def e2e_check(ctx: Context, files: list[str] | None = None) -> ToolResult:
    """Name the scenarios whose test is missing or stale."""
    selection = _selection(files, None)
    result = check_job.run(ctx, selection)
    output.note_outdated(ctx.user, result.outdated, selection)
    return ToolResult(output.to_json(result), result.exit_code)


def _selection(files: list[str] | None, base_url: str | None) -> ScenarioSelection:
    return ScenarioSelection(tuple(map(Path, files or ())), base_url=base_url or "")


# The first four run the project's own commands, which may do anything.
TOOLS = [
    Tool(e2e_generate, changes="files", uses_network=True, destroys=True, repeatable=False),
    Tool(e2e_bind, changes="files", uses_network=True, destroys=True, repeatable=False),
    Tool(e2e_answer, changes="files", uses_network=True, destroys=True, repeatable=False),
    Tool(e2e_run, changes="files", uses_network=True, destroys=True, repeatable=False),
    Tool(e2e_check, changes="nothing"),
    Tool(e2e_list, changes="nothing"),
]
