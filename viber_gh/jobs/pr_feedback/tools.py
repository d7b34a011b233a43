"""pr-feedback as MCP tools."""

from dataclasses import replace

from viber_gh.github.writer import WriteOutcome
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback import job, output
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text


def pr_feedback(
    ctx: Context, pull_request: Reference = None, pick: str | None = None, dismiss: list[str] | None = None
) -> ToolResult:
    """Write open review feedback and failed checks as a plan, and list them. The default is this branch."""
    return _run(ctx, job.FeedbackOptions(pull=as_text(pull_request), pick=pick, dismiss=dismiss or ()))


def pr_feedback_reply(
    ctx: Context,
    pull_request: Reference = None,
    pick: str | None = None,
    message: str | None = None,
    resolve: bool = False,
) -> ToolResult:
    """Post the ready replies: pushed `Addresses: KEY` commits, reply files, or a message to picked items."""
    pull = as_text(pull_request)
    return _run(ctx, job.FeedbackOptions(pull=pull, pick=pick, reply=True, resolve=resolve, message=message))


def pr_feedback_defer(ctx: Context, keys: list[str], pull_request: Reference = None) -> ToolResult:
    """Move review items to new issues, and tell their reviewers."""
    return _run(ctx, job.FeedbackOptions(pull=as_text(pull_request), defer=keys))


def _run(ctx: Context, options: job.FeedbackOptions) -> ToolResult:
    def note(review: PullFeedback, outcome: WriteOutcome) -> None:
        ctx.user.note(output.outcome_line(review, outcome))

    result = job.run(ctx, replace(options, on_outcome=note))
    for line in output.held_back_lines(result):
        ctx.user.note(line)
    return ToolResult(output.to_json(result), result.exit_code)


TOOLS = [
    Tool(pr_feedback, changes="files", uses_network=True),
    Tool(pr_feedback_reply, changes="github"),
    Tool(pr_feedback_defer, changes="github"),
]
