"""Responding: decides the replies, deferrals and resolutions that the writer is to make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from viber_gh.errors import BadInput, ViberError
from viber_gh.feedback import comments, markers, standing
from viber_gh.feedback.entries import Entry
from viber_gh.feedback.items import Item
from viber_gh.feedback.review import Review
from viber_gh.github.model import PullRequest
from viber_gh.github.writer import Outcome, Status
from viber_gh.github.writes import (
    DeleteDuplicate,
    OpenIssue,
    Posted,
    ReplyInConversation,
    ReplyInThread,
    ResolveThread,
    Write,
)


@dataclass(frozen=True)
class Request:
    reply: bool
    resolve: bool
    defer: Sequence[str]
    only: Sequence[Entry] | None
    """The items that the user picked, if they did."""


@dataclass(frozen=True)
class Response:
    writes: list[Write]
    unanswered: list[Entry]
    """In scope, but with no reply that can be posted."""
    warnings: list[str]


def respond(review: Review, request: Request) -> Response:
    pull, drafts = review.pull, review.drafts.by_key
    deferred, deferred_before = _to_defer(review, request.defer)
    if request.reply or deferred:
        _require_no_draft_review(pull)
    if request.reply or (request.resolve and not request.defer):
        standing.require_all_pushed(review.checkout, pull)

    scope = (review.entries if request.only is None else request.only) if request.reply else []
    scope = [entry for entry in scope if entry.key not in {each.key for each in deferred}]
    ready = [entry for entry in scope if drafts[entry.key].ready]
    covers_all = request.only is None and (request.reply or not request.defer)
    earlier = review.feedback.answered if covers_all else deferred_before

    writes = [_deferral(entry, review) for entry in deferred]
    writes += (
        _reply(entry.item, pull, comments.reply(entry.item, drafts[entry.key], pull, review.workspace.root))
        for entry in ready
    )
    writes += (write for item in earlier for write in _duplicates(item, pull))
    if request.resolve:
        writes += _resolutions([*(entry.item for entry in (*deferred, *ready)), *earlier], pull)
    warnings = [
        f"{item.key} is already answered or resolved, so no issue was opened for it."
        for item in deferred_before
    ]
    warnings += _warnings(review, ready)
    return Response(writes, [entry for entry in scope if not drafts[entry.key].ready], warnings)


def record(review: Review, outcome: Outcome) -> None:
    """Keep a copy of a reply that came from a file."""
    write = outcome.write
    is_reply = isinstance(write, ReplyInThread | ReplyInConversation)
    if is_reply and outcome.status is Status.DONE and review.drafts.by_key[write.key].words:
        review.workspace.write(f"posted/{write.key}.md", write.body + "\n")


def _require_no_draft_review(pull: PullRequest) -> None:
    if pull.viewer_has_draft:
        raise ViberError(
            f"Nothing was posted: your pending (draft) review on {pull.name} would swallow the replies.",
            f"Submit or discard it at {pull.url}/files, then run this again.",
        )


def _to_defer(review: Review, words: Sequence[str]) -> tuple[list[Entry], list[Item]]:
    """List numbers are not accepted: they shift once an item is answered, so a rerun would defer another."""
    keys = []
    for word in (part for each in words for part in each.replace(",", " ").split() or [""]):
        if (key := review.key_named_by(word)) is None:
            raise BadInput(
                f"--defer: `{word}` is not the key of an item in {review.pull.name}.",
                f"`viber-gh pr-feedback {review.pull.number}` lists the keys; a task id or a URL also works.",
            )
        keys.append(key)
    closed = (*review.feedback.answered, *review.feedback.resolved)
    return [each for each in review.entries if each.key in keys], [
        item for item in closed if item.key in keys
    ]


def _reply(item: Item, pull: PullRequest, body: str) -> Write:
    if item.thread:
        return ReplyInThread(pull=pull, key=item.key, body=body, thread=item.thread)
    return ReplyInConversation(pull=pull, key=item.key, body=body)


def _deferral(entry: Entry, review: Review) -> Write:
    pull, root = review.pull, review.workspace.root
    return OpenIssue(
        pull=pull,
        key=entry.key,
        title=comments.issue_title(entry),
        body=comments.issue_body(entry, pull, root),
        labels=review.config.defer_labels,
        not_before=entry.item.opening.created_at,
        then=lambda url: _reply(entry.item, pull, comments.deferral_reply(entry.item, url, root)),
    )


def _duplicates(item: Item, pull: PullRequest) -> Iterator[Write]:
    """A run that raced another, and was killed before it could take its copy back, leaves an exact twin."""
    for first, second in pairwise(item.comments if item.thread else item.replies):
        twins = first.body == second.body and first in item.replies and second in item.replies
        if twins and second.author.same_as(pull.viewer):
            copy = Posted(second.id, second.url)
            yield DeleteDuplicate(pull=pull, key=item.key, copy=copy, in_thread=item.thread is not None)


def _resolutions(items: Sequence[Item], pull: PullRequest) -> list[Write]:
    return [
        ResolveThread(pull=pull, key=item.key, thread=item.thread, marker=markers.reply_marker(item.key))
        for item in items
        if item.thread and not item.thread.resolved
    ]


def _warnings(review: Review, ready: Sequence[Entry]) -> list[str]:
    drafts = review.drafts.by_key
    warnings = [
        f"The reply to {entry.key} is too long for GitHub, so its end is left out. Your file is unchanged."
        for entry in ready
        if drafts[entry.key].was_cut
    ]
    if ready and review.today and not review.today.commit:
        paths = {
            entry.place.path for entry in ready if entry.place
        } & review.today.checkout.uncommitted_paths()
        warnings += (f"{path} has uncommitted changes, which reviewers cannot see." for path in sorted(paths))
    return warnings
