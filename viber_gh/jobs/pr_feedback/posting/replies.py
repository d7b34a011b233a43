"""Decides which replies, deferrals and resolutions to send."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import pairwise

from viber_gh.errors import BadInput, ViberError
from viber_gh.github.model import PullRequest
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.base import Posted, Write
from viber_gh.github.writes.creating import OpenIssue
from viber_gh.github.writes.duplicates import DeleteDuplicate
from viber_gh.github.writes.replies import ReplyInConversation, ReplyInThread, ResolveThread
from viber_gh.jobs.pr_feedback.drafting.drafts import clean
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.locating import clone
from viber_gh.jobs.pr_feedback.posting import comments
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem, is_promise
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.text import markdown


@dataclass(frozen=True)
class ReplyRequest:
    """What the user wants posted, and for which items."""

    reply: bool
    resolve: bool
    defer: Sequence[str]
    only: Set[str] | None
    """The keys that the user picked, if they did."""
    reason: str = ""
    """Why the items are deferred, as escaped Markdown."""

    @property
    def speaks_of_code(self) -> bool:
        return self.reply or (self.resolve and not self.defer)


@dataclass(frozen=True)
class ComposedWrites:
    """The writes that a request comes to."""

    writes: list[Write]
    unanswered: list[FeedbackEntry]
    """In scope, but with no reply that can be posted."""
    warnings: list[str]


def check_may_post(review: PullFeedback, request: ReplyRequest) -> None:
    """Raise if a pending review would swallow the replies, or if the work is not pushed."""
    pull = review.pull
    if pull.viewer_has_draft and (request.reply or request.defer):
        raise ViberError(
            f"Nothing was posted: your pending (draft) review on {pull.name} would swallow the replies.",
            f"Submit or discard it at {pull.url}/files, then run this again.",
        )
    if request.speaks_of_code:
        clone.require_all_pushed(review.checkout, pull)


def compose(review: PullFeedback, request: ReplyRequest) -> ComposedWrites:
    """Make the writes for a request: issues, replies, removals of duplicates, and resolutions."""
    pull, drafts, root = review.pull, review.drafts.by_key, review.workspace.root
    to_defer = _keys_to_defer(review, request.defer)

    def in_scope(key: str) -> bool:
        return (
            request.speaks_of_code and key not in to_defer and (request.only is None or key in request.only)
        )

    deferred = [entry for entry in review.entries if entry.key in to_defer]
    to_answer = [
        entry
        for entry in review.entries
        if request.reply and in_scope(entry.key) and (request.only is not None or not entry.dismissed_by)
    ]
    ready = [entry for entry in to_answer if drafts[entry.key].ready]
    answered = [item for item in review.items.answered if in_scope(item.key) or item.key in to_defer]

    writes = [_deferral(entry, review, request.reason) for entry in deferred]
    writes += (
        _reply(each.item, pull, comments.reply(each.item, drafts[each.key], pull, root)) for each in ready
    )
    writes += (write for item in answered for write in _duplicates(item, pull))
    if request.resolve:
        thanked = [each for each in review.entries if each.is_thanked and in_scope(each.key)]
        replying = {entry.key for entry in (*deferred, *ready)}
        writes += _resolutions([*(entry.item for entry in (*deferred, *ready)), *answered], pull)
        writes += _resolutions(
            [each.item for each in thanked if each.key not in replying], pull, settled=True
        )

    warnings = [
        f"{key} is already answered or resolved, so no issue was opened for it."
        for key in to_defer
        if review.entry(key) is None
    ]
    unanswered = [entry for entry in to_answer if not drafts[entry.key].ready]
    return ComposedWrites(writes, unanswered, warnings + _warnings(review, ready))


def with_message(review: PullFeedback, request: ReplyRequest, message: str) -> PullFeedback:
    """Return the review with those words as the reply to each item that the request names."""
    keys = [*(request.only or ()), *review.keys_given_to("--defer", request.defer)]
    if not (words := clean(markdown.normalise(message))).strip():
        raise BadInput("-m has no words.", "Give the reply's text, or leave -m out.")
    for item in (*review.items.answered, *review.items.resolved):
        if item.key not in keys:
            continue
        # The same command, run again, has nothing to complain of.
        replies = (each for each in (*item.comments, *item.replies) if markers.replied_to(each.body))
        if not any(" ".join(words.split()) in " ".join(each.body.split()) for each in replies):
            raise BadInput(
                f"Nothing was posted: {item.key} is already answered or resolved.",
                f"To say more, write it at {item.opening.url}",
            )
    return replace(review, typed=dict.fromkeys(keys, words))


def keep_copy(review: PullFeedback, outcome: WriteOutcome) -> None:
    """Keep a copy of a reply, so that it is not sent again if someone deletes it."""
    write = outcome.write
    if isinstance(write, ReplyInThread | ReplyInConversation) and outcome.status is WriteStatus.DONE:
        review.workspace.keep_posted(write.key, write.body)


def answered_by(outcomes: Sequence[WriteOutcome]) -> set[str]:
    """Return the keys of the items that now have a reply which is more than a promise."""
    return {
        each.write.key
        for each in outcomes
        if isinstance(each.write, ReplyInThread | ReplyInConversation)
        and each.status in (WriteStatus.DONE, WriteStatus.ALREADY)
        and not is_promise(each.write.body)
    }


def _keys_to_defer(review: PullFeedback, words: Sequence[str]) -> list[str]:
    keys = review.keys_given_to("--defer", words)
    for key in keys:
        if review.entry(key) and (problem := review.drafts.by_key[key].problem):
            raise BadInput(problem)
    return keys


def _reply(item: ReviewItem, pull: PullRequest, body: str) -> Write:
    if item.thread:
        return ReplyInThread(subject=pull, key=item.key, body=body, thread=item.thread)
    return ReplyInConversation(subject=pull, key=item.key, body=body, earlier=item.replies)


def _deferral(entry: FeedbackEntry, review: PullFeedback, reason: str) -> Write:
    pull, root, draft = review.pull, review.workspace.root, review.drafts.by_key[entry.key]

    def announce(url: str) -> Write | None:
        """Reply with the issue's link, unless an earlier reply had it and there are no new words."""
        was_announced = any(re.search(rf"{re.escape(url)}\b", reply.body) for reply in entry.item.replies)
        if was_announced and not draft.words:
            return None
        return _reply(entry.item, pull, comments.deferral_reply(entry.item, draft, url, root))

    return OpenIssue(
        subject=pull,
        key=entry.key,
        title=comments.issue_title(entry),
        body=comments.issue_body(entry, pull, root, reason),
        labels=review.config.defer_labels,
        not_before=entry.item.opening.created_at,
        then=announce,
    )


def _duplicates(item: ReviewItem, pull: PullRequest) -> Iterator[Write]:
    """Delete the twin of a reply that a run left when it raced another and was then killed."""
    for first, second in pairwise(item.comments if item.thread else item.replies):
        twins = first.body == second.body and first in item.replies and second in item.replies
        if twins and second.author.same_as(pull.viewer):
            copy = Posted(second.id, second.url)
            yield DeleteDuplicate(subject=pull, key=item.key, copy=copy, in_thread=item.thread is not None)


def _resolutions(items: Sequence[ReviewItem], pull: PullRequest, *, settled: bool = False) -> list[Write]:
    return [
        ResolveThread(
            subject=pull,
            key=item.key,
            thread=item.thread,
            marker=markers.reply_marker(item.key),
            # A slash command may have followed the reply.
            settled=settled or (item.answered and item.comments[-1] != item.thread.comments[-1]),
        )
        for item in items
        if item.thread and not item.thread.resolved
    ]


def _warnings(review: PullFeedback, ready: Sequence[FeedbackEntry]) -> list[str]:
    drafts = review.drafts.by_key
    warnings = [
        f"The reply to {entry.key} is too long for GitHub, so its end is left out. Your file is unchanged."
        for entry in ready
        if drafts[entry.key].was_cut
    ]
    if ready and review.code and not review.code.commit:
        paths = {
            entry.place.path for entry in ready if entry.place
        } & review.code.checkout.uncommitted_paths()
        warnings += (f"{path} has uncommitted changes, which reviewers cannot see." for path in sorted(paths))
    return warnings
