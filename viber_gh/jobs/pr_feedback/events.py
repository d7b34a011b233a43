"""What events and commands do on a pull request."""

from collections.abc import Sequence
from dataclasses import replace

from viber_gh.github.model import BODY_LIMIT
from viber_gh.github.payload import Event
from viber_gh.github.writer import WriteStatus
from viber_gh.github.writes import sticky
from viber_gh.github.writes.acknowledgements import SetStatus
from viber_gh.github.writes.base import Write
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.pr_feedback.drafting.trailers import read_trailers
from viber_gh.jobs.pr_feedback.posting.replies import ReplyRequest, check_may_post, respond
from viber_gh.jobs.pr_feedback.posting.task_list import TaskList
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys
from viber_gh.jobs.pr_feedback.reading.list_record import Dismissal
from viber_gh.jobs.pr_feedback.review import PullFeedback, read_review
from viber_gh.jobs.triggers import (
    MERGE_QUEUE,
    PUSHES,
    REVIEWS,
    CommandError,
    OnCommand,
    OnEvent,
    Trigger,
)
from viber_gh.text import escape, markdown, slash
from viber_gh.text.counts import counted

STATUS = "viber-gh/feedback"
# The rest is left for the markers, and for what people add below the list.
_COMMENT_LIMIT = BODY_LIMIT - 5_000
# A job summary may have 1 MiB, and a character up to four bytes.
_REPORT_LIMIT = 250_000
_SHOWN_KEY = 100
# In write intervals, so 30 s by default.
_HEAD_START = 30
_REREADS = 3
_DONE = {"defer": "deferred", "dismiss": "dismissed"}
_REPLY = ReplyRequest(reply=True, resolve=False, defer=(), only=None)


def catch_up(ctx: EventContext) -> None:
    """Works from the pull request as it is now, so one run stands for any number of events."""
    if ctx.config.feedback.reply_on_push:
        _yield_to_push(ctx)
        _respond(ctx, _REPLY)
    outcomes = ctx.result.outcomes
    for _ in range(_REREADS):
        start = len(outcomes)
        _update_list(ctx)
        # Workflow runs overlap, so what this one wrote may have replaced a later run's newer list.
        if ctx.settings.app or not any(each.status is WriteStatus.DONE for each in outcomes[start:]):
            return
        ctx.forget_subject()


def _yield_to_push(ctx: EventContext) -> None:
    """Give a push's run the time to post its replies. A review's run does not queue behind it."""
    settings, event = ctx.settings, ctx.event
    if settings.app or settings.dry_run or event.pushed or event.expects_read_only:
        return
    if respond(_review(ctx), _REPLY).writes:
        ctx.client.sleep(_HEAD_START * settings.write_interval)
        ctx.forget_subject()


def feedback(ctx: EventContext, words: Sequence[str]) -> None:
    if edited := _update_list(ctx):
        raise edited


def report_to_queue(ctx: EventContext) -> None:
    """A merge queue waits for each required check on a commit of its own."""
    if ctx.config.feedback.status or ctx.settings.app:
        ctx.apply(_status(ctx, _summed_up(ctx, _review(ctx))))


def _summed_up(ctx: EventContext, review: PullFeedback) -> TaskList:
    tasks, result = TaskList.of(review), ctx.result
    for warning in review.drafts.warnings:
        result.warn(warning)
    for key, draft in review.drafts.by_key.items():
        if draft.problem:
            result.warn(f"The reply to {key} was held back. {draft.problem}")
    result.reports["feedback"] = tasks.text(_COMMENT_LIMIT if ctx.settings.app else _REPORT_LIMIT)
    result.outputs.open, result.outputs.problems = len(tasks.open), tasks.unanswered_problems
    return tasks


def _status(ctx: EventContext, tasks: TaskList) -> list[Write]:
    count = tasks.unanswered_problems
    status = SetStatus(
        subject=ctx.pull,
        key=STATUS,
        commit=ctx.checked_commit,
        state="failure" if count else "success",
        description=counted(count, "unanswered problem", zero="No"),
    )
    return [status] if ctx.config.feedback.status else []


def _update_list(ctx: EventContext, review: PullFeedback | None = None) -> sticky.EditedByHand | None:
    review = review or _review(ctx)
    pull, tasks = review.pull, _summed_up(ctx, review)
    items = (*review.feedback.open, *review.feedback.answered)
    review.record.add_replies(reply.body for item in items for reply in item.replies)
    note, edited = review.record.dump(), None
    try:
        writes = sticky.upsert(
            pull,
            pull.conversation,
            markers.TASK_LIST,
            tasks.text(_COMMENT_LIMIT - len(note), ctx.run_url),
            create=tasks.is_worth_posting,
            keep=bool(tasks or pull.threads or note),
            note=note,
        )
    except sticky.EditedByHand as error:
        edited = error
        ctx.result.warn(str(edited))
        writes = sticky.update_note(pull, pull.conversation, markers.TASK_LIST, note)
    ctx.apply(writes + _status(ctx, tasks))
    return edited


def reply(ctx: EventContext, words: Sequence[str]) -> None:
    review = _respond(ctx, _REPLY)
    _update_list(ctx)
    # An item that is answered by now needs no word, which keeps a second delivery silent.
    waiting = {entry.key for entry in review.entries if not review.drafts.by_key[entry.key].ready}
    if read_trailers(review.pull.commits, review.keys).fixes_by_key.keys() <= waiting:
        raise CommandError(
            "No new commit here addresses an item, so there is no reply to post.",
            "Push one whose message has the line `Addresses: KEY`, with a key from the feedback list.",
        )


def defer(ctx: EventContext, words: Sequence[str]) -> None:
    review, event = _review(ctx), ctx.event
    keys, why = _keys_and_reason("defer", review.keys, words, event)
    reason = why and f"**{escape.line(event.sender.login)}** deferred it:\n\n> {escape.line(why)}"
    _respond(ctx, ReplyRequest(reply=False, resolve=False, defer=keys, only=None, reason=reason))
    _update_list(ctx)
    after = _review(ctx)
    for item in (*review.feedback.answered, *review.feedback.resolved, *review.feedback.open):
        if item.key not in keys:
            continue
        issue = next(
            filter(None, (markers.deferred_to(each.body) for each in (*item.comments, *item.replies))), None
        )
        if issue and after.entry(item.key):
            raise CommandError(
                f"`{item.key}` is already deferred to issue {issue}, and has had a comment since.",
                "Answer that comment, or resolve the thread.",
            )
        if not issue and not review.entry(item.key):
            raise CommandError(
                f"`{item.key}` is already answered or resolved, so no issue was opened for it."
            )


def dismiss(ctx: EventContext, words: Sequence[str]) -> None:
    review, event = _review(ctx), ctx.event
    keys, _ = _keys_and_reason("dismiss", review.keys, words, event)
    dismissed = dict(review.record.dismissed)
    for key in keys:
        if not (entry := review.entry(key)):
            raise CommandError(f"`{key}` is already answered or resolved, so nothing was dismissed.")
        if entry.dismissed_by and (
            event.sender.same_as(review.pull.author) or entry.dismissed_by == event.sender.login
        ):
            continue  # The author's word must not replace a maintainer's, which counts for more.
        if event.said and any(each.written_at > event.said.at for each in entry.item.said):
            raise CommandError(
                f"`{key}` has had a comment since this command, so nothing was dismissed.",
                "Read it, then give the command again.",
            )
        dismissed[key] = Dismissal(event.sender.login, entry.item.digest)
    if edited := _update_list(ctx, replace(review, record=replace(review.record, dismissed=dismissed))):
        raise edited


def _keys_and_reason(
    command: str, known: ItemKeys, words: Sequence[str], event: Event
) -> tuple[list[str], str]:
    """Keys come first, and whatever follows is the reason."""
    thread_key = event.said.thread_key if event.said else None
    keys: list[str] = []
    rest = list(words)
    while rest:
        parts = rest[0].replace(",", " ").split()
        # In a thread no key is needed, so a number may start the reason.
        if (mistaken := next(filter(known.is_mistaken, parts), None)) and (keys or not thread_key):
            shown = markdown.code_span(mistaken[:_SHOWN_KEY])
            raise CommandError(
                f"{shown} is no item's key, so nothing was {_DONE[command]}.",
                "The feedback list shows the keys.",
            )
        if not all(named := [known.named_by(part) for part in parts]):
            break
        keys += filter(None, named)
        del rest[0]
    if not keys and thread_key and (own := known.named_by(thread_key)):
        keys = [own]
    if not keys:
        raise CommandError(
            f"`/viber {command}` needs to know what to {command}.",
            "Write it as a reply in the review thread, or follow it with an item's key or link.",
        )
    return list(dict.fromkeys(keys)), " ".join(rest)


def _review(ctx: EventContext) -> PullFeedback:
    review = read_review(ctx.pull, ctx.trust(ctx.subject).marks, None, ctx.root, ctx.config.feedback)
    said = ctx.event.said
    # The reply may have been deleted before any run could record it.
    if (
        ctx.event.action == "deleted"
        and said
        and markers.replied_to(said.body)
        and ctx.trust(ctx.subject).trusts(said.author)
    ):
        review.record.add_replies([said.body])
    return review


def _respond(ctx: EventContext, request: ReplyRequest) -> PullFeedback:
    review = _review(ctx)
    if writes := respond(review, request).writes:
        check_may_post(review, request)
        ctx.apply(writes)
    return review


def _is_remark(event: Event) -> bool:
    """Tell whether a comment in the conversation, such as an ACK or an answer, can change what is owed."""
    body = event.said.body if event.said else ""
    return event.is_pull and not body.startswith("<!-- viber") and not slash.is_only_commands(body)


_THREADS = ("pull_request_review_thread.resolved", "pull_request_review_thread.unresolved")
_COMMENTS = ("issue_comment.created", "issue_comment.edited")
TRIGGERS: list[Trigger] = [
    OnEvent("feedback", [*PUSHES, *REVIEWS, *_THREADS], catch_up, is_refresh=True),
    OnEvent("feedback", _COMMENTS, catch_up, when=_is_remark, is_refresh=True),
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
        "reply",
        "On a pull request: post the replies for commits that say `Addresses: KEY`",
        reply,
        least_role=lambda roles: roles.reply,
        on="a pull request",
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
    ),
]
