"""The spec commands as MCP tools."""

from pathlib import Path

from viber_gh.jobs.context import Context
from viber_gh.jobs.spec import archive_job, check_job, draft_job, issues_job, list_job, new_job, output
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text


def spec_new(
    ctx: Context,
    issue: Reference = None,
    title: str | None = None,
    attach: list[str] | None = None,
    draft: bool = False,
) -> ToolResult:
    """Start a run, with a spec and a plan to complete, from an issue or a title.

    Set `draft` if you will write them: you get instructions, and the plan waits for plan_approve.
    """
    options = new_job.NewOptions(as_text(issue), title, [Path(each) for each in attach or ()])
    if draft:
        return ToolResult(draft_job.for_the_caller(ctx, options).to_json())
    return ToolResult(output.new_to_json(new_job.run(ctx, options)))


def spec_list(ctx: Context, paths: list[str] | None = None) -> ToolResult:
    """List the open and archived runs, or those that touched the paths."""
    return ToolResult(output.list_to_json(list_job.run(ctx, list_job.SpecListOptions(paths or ()))))


def spec_check(ctx: Context, run: str | None = None) -> ToolResult:
    """Lint the open runs."""
    result = check_job.run(ctx, check_job.SpecCheckOptions([] if run is None else [run]))
    return ToolResult(result.to_json(), result.exit_code)


def spec_archive(
    ctx: Context, run: str | None = None, force: bool = False, dry_run: bool = False
) -> ToolResult:
    """Move a finished run to the archive, dropping its plan, in one local commit."""
    ctx.dry_run = dry_run
    return ToolResult(output.archive_to_json(archive_job.run(ctx, archive_job.ArchiveOptions(run, force))))


def spec_issues(ctx: Context, run: str | None = None, parent: Reference = None) -> ToolResult:
    """Open one sub-issue for each part of a run's roadmap."""
    result = issues_job.run(ctx, issues_job.IssuesOptions(run, as_text(parent)))
    return ToolResult(output.issues_to_json(result), result.exit_code)


TOOLS = [
    Tool(spec_new, changes="files", uses_network=True),
    Tool(spec_list, changes="nothing"),
    Tool(spec_check, changes="nothing"),
    Tool(spec_archive, changes="files", uses_network=True, destroys=True),
    Tool(spec_issues, changes="github"),
]
