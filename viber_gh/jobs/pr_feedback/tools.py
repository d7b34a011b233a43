"""pr-feedback as MCP tools."""

from collections.abc import Sequence
from dataclasses import replace

from viber_gh.github.writer import WriteOutcome
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback import digest, job, output
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.jobs.pr_feedback.reviewer import output as reviewer_output
from viber_gh.jobs.pr_feedback.reviewer import view_job
from viber_gh.jobs.tools import Reference, Tool, ToolResult, as_text


def pr_feedback(
    ctx: Context,
    pull_request: Reference = None,
    pick: str | None = None,
    dismiss: list[str] | None = None,
    keys: list[str] | None = None,
    full: bool = False,
) -> ToolResult:
    """Get the review comments and failed checks that wait for the author, and write them as a plan.

    The default is this branch. `keys` gets those items at more length. `full` lists every item, with no text.
    """
    options = job.FeedbackOptions(pull=as_text(pull_request), pick=pick, dismiss=dismiss or ())
    return _run(ctx, options, keys=keys or (), full=full)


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


def pr_feedback_as_reviewer(
    ctx: Context,
    pull_request: Reference = None,
    keys: list[str] | None = None,
    paths: list[str] | None = None,
) -> ToolResult:
    """For a reviewer: get their threads with the author's answers, and what changed since their last review.

    A `flag` marks a "done" whose file did not change. `keys` gets those threads at more length, and `paths`
    gets the patches of those files. It may fetch commits, but changes no branch and no working file.
    """
    options = view_job.ReviewerOptions(pull=as_text(pull_request), pick=",".join(keys) if keys else None)
    result = view_job.run(ctx, options)
    return ToolResult(reviewer_output.for_a_model(result, at_length=bool(keys), paths=paths or ()))


def pr_feedback_resolve(ctx: Context, keys: list[str], pull_request: Reference = None) -> ToolResult:
    """For a reviewer: resolve those of their threads that `keys` names."""
    options = view_job.ReviewerOptions(pull=as_text(pull_request), pick=",".join(keys), resolve=True)
    result = view_job.run(ctx, options)
    return ToolResult(reviewer_output.resolutions(result), result.exit_code)


def _run(
    ctx: Context, options: job.FeedbackOptions, *, keys: Sequence[str] = (), full: bool = False
) -> ToolResult:
    def note(review: PullFeedback, outcome: WriteOutcome) -> None:
        ctx.user.note(output.outcome_line(review, outcome))

    result = job.run(ctx, replace(options, on_outcome=note))
    for line in output.held_back_lines(result):
        ctx.user.note(line)
    if full:
        return ToolResult(output.to_json(result), result.exit_code, is_whole=True)
    return ToolResult(digest.for_a_model(result, keys), result.exit_code)


TOOLS = [
    Tool(pr_feedback, changes="files", uses_network=True),
    Tool(pr_feedback_reply, changes="github"),
    Tool(pr_feedback_defer, changes="github"),
    Tool(pr_feedback_as_reviewer, changes="files", uses_network=True),
    Tool(pr_feedback_resolve, changes="github"),
]
