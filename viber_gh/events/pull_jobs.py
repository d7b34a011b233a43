"""What events and commands do on a pull request."""

from collections.abc import Sequence

from viber_gh.events.context import Context
from viber_gh.events.result import Mistake
from viber_gh.feedback import markers
from viber_gh.feedback.respond import Request, check_may_post, respond
from viber_gh.feedback.review import Review, read_review
from viber_gh.feedback.task_list import TaskList
from viber_gh.feedback.trailers import read_trailers
from viber_gh.github import sticky
from viber_gh.github.event_writes import SetStatus
from viber_gh.github.writes import BODY_LIMIT, Write

STATUS = "viber-gh/feedback"
# The rest is left for the markers, and for what people add below the list.
_COMMENT_LIMIT = BODY_LIMIT - 5_000
# A job summary may have 1 MiB, and a character up to four bytes.
_REPORT_LIMIT = 250_000
_REPLY = Request(reply=True, resolve=False, defer=(), only=None)


def catch_up(context: Context) -> None:
    """Works from the pull request as it is now, so one run stands for any number of events."""
    if context.config.feedback.reply_on_push:
        _respond(context, _REPLY)
    feedback(context)


def feedback(context: Context, words: Sequence[str] = ()) -> None:
    review, result = _review(context), context.result
    pull, tasks = review.pull, TaskList.of(review)
    for warning in review.drafts.warnings:
        result.warn(warning)
    result.reports["feedback"] = tasks.text(_REPORT_LIMIT)
    result.facts |= {"open": len(tasks.open), "problems": tasks.unanswered_problems}

    writes: list[Write] = []
    try:
        keep = bool(tasks or review.feedback.resolved)
        text = tasks.text(_COMMENT_LIMIT)
        writes += sticky.upsert(
            pull, pull.conversation, markers.TASK_LIST, text, create=bool(tasks), keep=keep
        )
    except sticky.EditedByHand as edited:
        result.warn(str(edited))
    if context.config.feedback.status:
        count = tasks.unanswered_problems
        writes.append(
            SetStatus(
                subject=pull,
                key=STATUS,
                commit=pull.head_sha,
                state="failure" if count else "success",
                description=f"{count or 'No'} unanswered problem{'' if count == 1 else 's'}",
            )
        )
    context.send(writes)


def reply(context: Context, words: Sequence[str]) -> None:
    review = _respond(context, _REPLY)
    feedback(context)
    if not read_trailers(review.pull.commits, review.keys).commits_by_key:
        raise Mistake(
            "No commit here addresses an item, so there is no reply to post.",
            "Push one whose message has the line `Addresses: KEY`, with a key from the feedback list.",
        )


def defer(context: Context, words: Sequence[str]) -> None:
    review, said = _review(context), context.event.said
    # In a thread, any words after the command are the reason.
    named = [said.thread_key] if said and said.thread_key else [word.strip(",") for word in words]
    keys = list(dict.fromkeys(filter(None, map(review.keys.named_by, named))))
    if not keys:
        raise Mistake(
            "`/viber defer` needs to know what to defer.",
            "Write it as a reply in the review thread, or follow it with an item's key or link.",
        )
    closed = [item for item in (*review.feedback.answered, *review.feedback.resolved) if item.key in keys]
    _respond(context, Request(reply=False, resolve=False, defer=keys, only=None))
    feedback(context)
    for item in closed:
        if not any(markers.deferred_to(each.body) for each in (*item.comments, *item.replies)):
            raise Mistake(f"`{item.key}` is already answered or resolved, so no issue was opened for it.")


def _review(context: Context) -> Review:
    return read_review(context.pull, context.trust.marks, None, context.root, context.config.feedback)


def _respond(context: Context, request: Request) -> Review:
    review = _review(context)
    if writes := respond(review, request).writes:
        check_may_post(review, request)
        context.send(writes)
    return review
