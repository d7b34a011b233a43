"""Posts replies and updates the feedback list, after pushes, reviews, workflow runs and commands."""

from collections.abc import Sequence

from viber_gh.github.payload import Event
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.pr_feedback import commands, job, list_job
from viber_gh.jobs.pr_feedback.list_job import ListOptions, VerifiedCommit
from viber_gh.jobs.triggers import MERGE_QUEUE, PUSHES, REVIEWS, CommandError, OnCommand, OnEvent, Trigger
from viber_gh.jobs.verify import job as verify
from viber_gh.text import slash

# In write intervals, so 30 s by default.
_HEAD_START = 30


def catch_up(ctx: EventContext) -> None:
    """Post the replies that are ready, if the config allows it, and update the list."""
    if ctx.config.feedback.reply_on_push:
        _yield_to_push(ctx)
        ctx.apply(_compose(ctx).writes)
    list_job.run_until_unchanged(ctx, ListOptions())


def report_to_queue(ctx: EventContext) -> None:
    """Set the status on a merge queue's own commit, where it waits for each required check."""
    if ctx.config.feedback.status or ctx.settings.app:
        list_job.run(ctx, ListOptions(only_status=True))


def feedback(ctx: EventContext, words: Sequence[str]) -> None:
    if edited := list_job.run(ctx, ListOptions()).edited:
        raise edited


def checks(ctx: EventContext, words: Sequence[str]) -> None:
    result = list_job.run(ctx, ListOptions(rereads_checks=True))
    if result.edited:
        raise result.edited
    if not result.shows_checks:
        raise CommandError(f"No check has failed on {ctx.pull.head_sha[:7]}, so there is nothing to explain.")


def after_workflow(ctx: EventContext) -> None:
    """Update the list, unless the run is of a commit that a later push has replaced."""
    if (
        ctx.pull.state == "OPEN"
        and ctx.event.finished_run
        and ctx.event.finished_run.commit == ctx.pull.head_sha
    ):
        list_job.run_until_unchanged(ctx, ListOptions())


def after_verify(ctx: EventContext) -> None:
    """Put the result that the test job handed over into the list, if it is about the pull request's head."""
    text, commit = ctx.settings.verify_results, ctx.event.head_sha or ""
    report, is_relayed = verify.from_output(text, commit) if text else None, bool(ctx.event.finished_run)
    section = verify.VerifySection.of(report, ctx.root, is_relayed=is_relayed) if report else None
    ctx.result.reports["verify"] = section.text if section else "The job `verify` gave no report."
    if commit != ctx.pull.head_sha:
        ctx.user.warn(f"The result was not posted, because a later push has replaced {commit[:7]}.")
    elif not ctx.event.expects_read_only:
        list_job.run_until_unchanged(ctx, ListOptions(verified=VerifiedCommit(commit, section)))


def reply(ctx: EventContext, words: Sequence[str]) -> None:
    result = _compose(ctx)
    ctx.apply(result.writes)
    list_job.run(ctx, ListOptions())
    commands.check_replied(result.review)


def defer(ctx: EventContext, words: Sequence[str]) -> None:
    before = list_job.read(ctx)
    keys, reason = commands.to_defer(before, words, ctx.event)
    ctx.apply(_compose(ctx, keys, reason).writes)
    list_job.run(ctx, ListOptions())
    commands.check_deferred(keys, before, list_job.read(ctx))


def dismiss(ctx: EventContext, words: Sequence[str]) -> None:
    if edited := list_job.run(ctx, ListOptions(dismiss=words)).edited:
        raise edited


def _compose(ctx: EventContext, defer: Sequence[str] = (), reason: str = "") -> job.ReplyResult:
    """Run the job for the items to defer, or else for the replies. It sends nothing."""
    deleted = list_job.deleted_reply(ctx)
    options = job.FeedbackOptions(
        reply=not defer, defer=defer, for_event=True, defer_reason=reason, deleted_reply=deleted
    )
    result = job.run(ctx, options)
    assert isinstance(result, job.ReplyResult)
    return result


def _yield_to_push(ctx: EventContext) -> None:
    """Give a push's run the time to post its replies. A review's run does not queue behind it."""
    settings, event = ctx.settings, ctx.event
    is_for_push = event.pushed or (event.finished_run and not event.finished_run.is_for_review)
    if settings.app or settings.dry_run or is_for_push or event.expects_read_only:
        return
    if _compose(ctx).writes:
        ctx.client.sleep(_HEAD_START * settings.write_interval)
        ctx.forget_subject()


def _is_remark(event: Event) -> bool:
    """Tell whether a comment in the conversation, such as an ACK or an answer, can change what is owed."""
    body = event.said.body if event.said else ""
    return event.is_pull and not body.startswith("<!-- viber") and not slash.is_only_commands(body)


AFTER_VERIFY = OnEvent("verify", (), after_verify)
"""This runs in place of any other job when the Action is given the result of `verify`."""
_THREADS = ("pull_request_review_thread.resolved", "pull_request_review_thread.unresolved")
_COMMENTS = ("issue_comment.created", "issue_comment.edited")
CATCH_UP = OnEvent("feedback", [*PUSHES, *REVIEWS, *_THREADS], catch_up, is_refresh=True)
TRIGGERS: list[Trigger] = [
    CATCH_UP,
    OnEvent("feedback", _COMMENTS, catch_up, when=_is_remark, is_refresh=True),
    OnEvent("ci", ["workflow_run.completed"], after_workflow, when=lambda event: bool(event.finished_run)),
    OnEvent("feedback", [MERGE_QUEUE], report_to_queue),
    OnCommand(
        "feedback",
        "On a pull request: update the list of review feedback",
        feedback,
        least_role=lambda roles: roles.feedback,
        on="a pull request",
        for_author=True,
    ),
    OnCommand(
        "ci",
        "On a pull request: say why its checks are red",
        checks,
        least_role=lambda roles: roles.ci,
        on="a pull request",
        for_author=True,
    ),
    OnCommand(
        "reply",
        "On a pull request: post the replies for commits that say `Addresses: KEY`",
        reply,
        least_role=lambda roles: roles.reply,
        on="a pull request",
        for_author=True,
    ),
    OnCommand(
        "defer",
        "In a review thread, or followed by an item's key: move it to a new issue",
        defer,
        least_role=lambda roles: roles.defer,
        on="a pull request",
    ),
    OnCommand(
        "dismiss",
        "In a review thread, or followed by an item's key: take it off the open list without a reply",
        dismiss,
        least_role=lambda roles: roles.dismiss,
        on="a pull request",
        for_author=True,
    ),
]
