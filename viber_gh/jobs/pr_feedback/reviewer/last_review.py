"""Finds the viewer's last review, and the commit that they had before them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from viber_gh.github.model import Comment, PullRequest, Review, Thread
from viber_gh.github.reads.pull_history import ForcePush
from viber_gh.jobs.pr_feedback.judging.timeline import Timeline

_HASH = re.compile(r"\b[0-9a-f]{7,40}\b")


@dataclass(frozen=True)
class Look:
    """One time at which the viewer reviewed the code."""

    at: datetime
    commit: str | None
    """None if GitHub no longer says."""
    is_approval: bool = False
    is_inferred: bool = False
    """GitHub has moved or lost the review's commit, so this is the head that the next force push replaced."""


class Looks:
    """The viewer's reviews of one pull request."""

    def __init__(self, timeline: Timeline, force_pushes: Sequence[ForcePush]) -> None:
        self._timeline, self._pull, self._force_pushes = timeline, timeline.pull, force_pushes
        self._reviews = {each.comment.id: each for each in self._pull.reviews if self._is_own(each.comment)}
        self._threads = [each for each in self._pull.threads if self._is_own(each.comments[0])]

    def last(self) -> Look | None:
        return max(reversed(list(self._all())), key=lambda look: look.at, default=None)

    def commit_seen(self, comment: Comment, thread: Thread) -> str | None:
        """Return the head that a comment in a thread was written about."""
        review = self._reviews.get(comment.review_id or 0)
        if review and not self._has_moved(review):
            return review.commit
        return thread.anchor.original_commit

    def _is_own(self, comment: Comment) -> bool:
        return comment.author.same_as(self._pull.viewer)

    def _all(self) -> Iterator[Look]:
        opened_with = {each.comments[0].review_id: each for each in self._threads}
        for thread in self._threads:
            if thread.comments[0].review_id not in self._reviews:
                yield Look(thread.comments[0].created_at, thread.anchor.original_commit)
        for key, review in self._reviews.items():
            # GitHub wraps each reply in an empty review, which does not say that the code was read.
            if review.state != "COMMENTED" or review.comment.body.strip() or key in opened_with:
                yield self._look_of(review, opened_with.get(key))
        for comment in filter(self._is_own, self._pull.conversation):
            if self._timeline.approves(comment) and (commit := self._commit_named(comment.body)):
                yield Look(comment.created_at, commit, is_approval=True)

    def _look_of(self, review: Review, thread: Thread | None) -> Look:
        at, approves = review.comment.created_at, self._timeline.approves(review.comment)
        if not self._has_moved(review):
            return Look(at, review.commit, approves)
        if thread and thread.anchor.original_commit:
            return Look(at, thread.anchor.original_commit, approves)
        replaced = next((each.before for each in self._force_pushes if each.at >= at), None)
        return Look(at, replaced, approves, is_inferred=replaced is not None)

    def _has_moved(self, review: Review) -> bool:
        """Tell whether a review's commit is lost or is newer than the review, as after some force pushes."""
        if review.commit is None:
            return True
        at = review.comment.created_at
        later = [each for each in self._force_pushes if each.at >= at]
        if not later or review.commit == later[0].before:
            return False
        newer = {each.sha for each in self._pull.commits if each.committed_at > at}
        return review.commit in newer or any(each.after == review.commit for each in later if each.at > at)

    def _commit_named(self, text: str) -> str | None:
        """Return the commit that an approval such as "ACK 3f2a9c1" names."""
        known = [self._pull.head_sha, *(each.sha for each in self._pull.commits)]
        known += (sha for each in self._force_pushes for sha in (each.before, each.after) if sha)
        return next((sha for word in _HASH.findall(text) for sha in known if sha.startswith(word)), None)


def was_pushed_to(pull: PullRequest, look: Look, force_pushes: Sequence[ForcePush]) -> bool:
    """Tell whether the head has changed since a review."""
    if look.commit:
        return look.commit != pull.head_sha
    times = [*(each.at for each in force_pushes), *(each.committed_at for each in pull.commits)]
    return any(time >= look.at for time in times)
