"""Keeps a pull request's list of feedback, test results and failed checks, and its status, for events."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.workflows.workflow import VERIFY_CHECK
from viber_gh.github.model import BODY_LIMIT
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes import sticky
from viber_gh.github.writes.acknowledgements import SetStatus
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.comments import own_comments
from viber_gh.jobs.ci import job as ci
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.pr_feedback import commands
from viber_gh.jobs.pr_feedback.posting.task_list import TaskList
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.review import PullFeedback, read_review
from viber_gh.jobs.verify.job import VerifySection
from viber_gh.text.counts import counted

_STATUS = "viber-gh/feedback"
# The rest is left for the markers, and for what people add below the list.
_COMMENT_LIMIT = BODY_LIMIT - 5_000
# A job summary may have 1 MiB, and a character up to four bytes.
_REPORT_LIMIT = 250_000
_REREADS = 3
# In write intervals, so 15 s by default, which is how long a request may take.
_SETTLING_TIME = 15


@dataclass(frozen=True)
class VerifiedCommit:
    """A commit that `verify` has just run on. Without a section, it gave no report."""

    commit: str
    section: VerifySection | None


@dataclass(frozen=True, kw_only=True)
class ListOptions:
    """What to do besides, or instead of, a plain update."""

    dismiss: Sequence[str] | None = None
    """The words after `/viber dismiss`."""
    only_status: bool = False
    rereads_checks: bool = False
    """Read the failed checks' logs again, as `/viber ci` asks."""
    verified: VerifiedCommit | None = None
    """Replaces the result in the list. The job that brings it may not set the status."""


@dataclass(frozen=True)
class ListResult:
    """What came of an update."""

    outcomes: Sequence[WriteOutcome]
    edited: sticky.EditedByHand | None
    """Set if someone has edited the list, which is then left as it is."""
    shows_checks: bool


def run(ctx: EventContext, options: ListOptions) -> ListResult:
    """Read the review, report what is open, and update the list and the status."""
    review = read(ctx)
    if options.dismiss is not None:
        review = commands.dismiss(review, options.dismiss, ctx.event)
    tasks = TaskList.of(review)
    verified = _verify_section(ctx, options)
    checks = None if options.only_status else _checks_section(ctx, options, verified)
    _report(ctx, tasks, checks)
    writes, edited = ([], None) if options.only_status else _comment_writes(ctx, tasks, verified, checks)
    if ctx.config.feedback.status and not options.verified:
        writes.append(_status(ctx, tasks))
    return ListResult(ctx.apply(writes), edited, shows_checks=bool(checks))


def run_until_unchanged(ctx: EventContext, options: ListOptions) -> None:
    """Run again after each change. Workflow runs overlap, so this one may have replaced a newer list."""
    for _ in range(_REREADS):
        outcomes = run(ctx, options).outcomes
        if ctx.settings.app or not any(each.status is WriteStatus.DONE for each in outcomes):
            return
        if options.verified:
            # Another run's edit may be on its way. It would drop the result, which only this run has.
            ctx.client.sleep(_SETTLING_TIME * ctx.write_interval)
        ctx.forget_subject()


def read(ctx: EventContext) -> PullFeedback:
    """Read the review of the event's pull request."""
    return read_review(ctx, ctx.pull, ctx.config.feedback, deleted_reply(ctx))


def deleted_reply(ctx: EventContext) -> str:
    """Return the reply whose deletion the event reports, if any. No run may have recorded it yet."""
    comment = ctx.event.said
    if ctx.event.action != "deleted" or not comment or not markers.replied_to(comment.body):
        return ""
    return comment.body if ctx.trust(ctx.subject).trusts(comment.author) else ""


def _posted_list(ctx: EventContext) -> str:
    ours = own_comments(ctx.pull.conversation, ctx.pull.viewer, sticky.marker(markers.TASK_LIST))
    return ours[0].body if ours else ""


def _verify_section(ctx: EventContext, options: ListOptions) -> VerifySection | None:
    """Return the new result, or else the one in the list, but only if it is about the head commit."""
    if options.verified and options.verified.commit == ctx.pull.head_sha:
        return options.verified.section
    old = VerifySection.found_in(_posted_list(ctx))
    return old if old and old.commit == ctx.pull.head_sha else None


def _checks_section(
    ctx: EventContext, options: ListOptions, verified: VerifySection | None
) -> ci.ChecksSection | None:
    old = ci.ChecksSection.found_in(_posted_list(ctx))
    explained = [VERIFY_CHECK] if verified and verified.has_failed and not options.rereads_checks else []
    return ci.section_for(ctx, old, was_asked_for=options.rereads_checks, explained=explained)


def _report(ctx: EventContext, tasks: TaskList, checks: ci.ChecksSection | None) -> None:
    """Put the list, its counts and its warnings into the event's result."""
    drafts, result = tasks.review.drafts, ctx.result
    for warning in drafts.warnings:
        result.warn(warning)
    for key, draft in drafts.by_key.items():
        if draft.problem:
            result.warn(f"The reply to {key} was held back. {draft.problem}")
    result.reports["feedback"] = tasks.text(_COMMENT_LIMIT if ctx.settings.app else _REPORT_LIMIT)
    if checks:
        result.reports["ci"] = checks.text
    result.outputs.open, result.outputs.problems = len(tasks.open), tasks.unanswered_problems


def _comment_writes(
    ctx: EventContext, tasks: TaskList, verified: VerifySection | None, checks: ci.ChecksSection | None
) -> tuple[list[Write], sticky.EditedByHand | None]:
    """Compose the list. Of one that was edited by hand, only the hidden record is updated."""
    review, pull = tasks.review, tasks.review.pull
    items = (*review.items.open, *review.items.answered)
    review.record.add_replies(reply.body for item in items for reply in item.replies)
    review.record.had_failures |= bool(checks)
    review.record.had_result |= bool(verified)
    note = review.record.dump()
    sections = "".join(f"\n\n{each}" for each in (verified, checks) if each)
    try:
        writes = sticky.upsert(
            pull,
            pull.conversation,
            markers.TASK_LIST,
            tasks.text(_COMMENT_LIMIT - len(note) - len(sections), ctx.run_url) + sections,
            create=tasks.is_worth_posting or bool(sections),
            keep=bool(tasks or pull.threads or note),
            note=note,
        )
    except sticky.EditedByHand as edited:
        ctx.result.warn(str(edited))
        return sticky.update_note(pull, pull.conversation, markers.TASK_LIST, note), edited
    return writes, None


def _status(ctx: EventContext, tasks: TaskList) -> Write:
    count = tasks.unanswered_problems
    return SetStatus(
        subject=ctx.pull,
        key=_STATUS,
        commit=ctx.checked_commit,
        state="failure" if count else "success",
        description=counted(count, "unanswered problem", zero="No"),
    )
