"""`viber-gh ci` as MCP tools."""

from viber_gh.errors import BadInput
from viber_gh.jobs.ci import job, log_job, output, report
from viber_gh.jobs.context import Context
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text
from viber_gh.system import files


def ci(ctx: Context, pull_request: Reference = None, log_file: str | None = None) -> ToolResult:
    """Say why checks are red: the lines that matter, whose failure it is, and the command that repeats it.

    The default is this branch. `log_file` reads a log that is saved in the repository's folder instead.
    """
    if log_file is None:
        result = job.run(ctx, job.CiOptions(pull=as_text(pull_request)))
        return ToolResult(report.to_json(result, None))
    if pull_request is not None:
        raise BadInput("A log file and a pull request were both given.", "Give one of them.")
    path = files.inside(ctx.root, ctx.folder / log_file)
    return ToolResult(output.log_to_json(log_job.run(ctx, log_job.LogOptions(str(path)))))


def ci_rerun(ctx: Context, pull_request: Reference = None) -> ToolResult:
    """Start again the failed jobs that are flaky or lost their infrastructure, once for a commit."""
    result = job.run(ctx, job.CiOptions(pull=as_text(pull_request), rerun=True))
    rerun = job.rerun(ctx, result)
    return ToolResult(report.to_json(result, rerun), int(any(each.error for each in rerun.outcomes)))


TOOLS = [Tool(ci, changes="nothing", uses_network=True), Tool(ci_rerun, changes="github")]
