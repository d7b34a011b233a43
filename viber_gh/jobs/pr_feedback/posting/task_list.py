"""The comment that tells a pull request's readers what the author owes, and what became of the rest."""

from dataclasses import dataclass

from viber_gh.github.model import Comment
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry, owed
from viber_gh.jobs.pr_feedback.judging.classify import ItemClass
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reading.headline import headline
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.templating.render import render_comment
from viber_gh.text import escape, markdown

_PATH_WIDTH = 200


@dataclass(frozen=True)
class ClosedItem:
    """An item that the author no longer owes."""

    item: ReviewItem
    by: Comment
    """The answer or the approval."""


@dataclass(frozen=True)
class TaskList:
    """A review's items, in the groups that the feedback list shows."""

    review: PullFeedback
    open: list[FeedbackEntry]
    dismissed: list[FeedbackEntry]
    deferred: list[ClosedItem]
    answered: list[ClosedItem]
    approved: list[ClosedItem]

    @classmethod
    def of(cls, review: PullFeedback) -> "TaskList":
        answered = [ClosedItem(item, item.replies[-1]) for item in review.items.answered]
        approved: list[ClosedItem] = []
        dismissed = []
        for entry in review.entries:
            item, judgement = entry.item, entry.judgement
            if judgement.turn is Turn.AUTHOR:
                if entry.dismissed_by:
                    dismissed.append(entry)
            elif item.replies and entry.item_class is ItemClass.NO_ACTION:
                answered.append(ClosedItem(item, item.replies[-1]))
            elif judgement.settled_by:
                group = answered if judgement.turn is Turn.REVIEWER else approved
                group.append(ClosedItem(item, judgement.settled_by))
        answered.sort(key=lambda each: each.item.opening.created_at)
        return cls(
            review,
            owed(review.entries),
            dismissed,
            [each for each in answered if markers.deferred_to(each.by.body)],
            [each for each in answered if not markers.deferred_to(each.by.body)],
            approved,
        )

    def __len__(self) -> int:
        return len(self.open + self.dismissed) + len(self.deferred + self.answered + self.approved)

    @property
    def is_worth_posting(self) -> bool:
        """Whether to start a list. Items that their writers have approved since are no reason to."""
        return len(self) > len(self.approved)

    @property
    def unanswered_problems(self) -> int:
        """How many problems block. They fail the status and the App's check."""
        return sum(map(self._fails_the_status, (*self.open, *self.dismissed)))

    def _fails_the_status(self, entry: FeedbackEntry) -> bool:
        """Tell whether an item fails the status. The author's own dismissal does not lift that."""
        is_waived = entry.dismissed_by and not self._is_dismissed_by_author(entry)
        return entry.item_class is ItemClass.PROBLEM and entry.is_blocking and not is_waived

    def _is_dismissed_by_author(self, entry: FeedbackEntry) -> bool:
        return entry.dismissed_by == self.review.pull.author.login

    def text(self, limit: int, run_url: str | None = None) -> str:
        """Render the list. If it is too long, items are dropped from its end, and the open ones last."""
        groups = {
            "open": [self._open_facts(entry) for entry in self.open],
            "dismissed": [self._dismissed_facts(entry) for entry in self.dismissed],
            "deferred": [_closed_facts(each) for each in self.deferred],
            "answered": [_closed_facts(each) for each in self.answered],
            "approved": [_closed_facts(each) for each in self.approved],
        }
        counts = {name: len(items) for name, items in groups.items()}
        counts["blocking"] = sum(entry.is_blocking for entry in self.open)
        counts["disputed"] = sum(
            entry.is_blocking and self._is_dismissed_by_author(entry) for entry in self.dismissed
        )
        counts["resolved"] = len(self.review.items.resolved)
        room = len(self)
        while True:
            shown: dict[str, list[dict[str, object]]] = {}
            for name, items in groups.items():
                shown[name] = items[: room - sum(map(len, shown.values()))]
            text = render_comment(
                "task_list.md",
                self.review.workspace.root,
                **shown,
                counts=counts,
                left_out=len(self) - room,
                pull_number=self.review.pull.number,
                run_url=run_url,
            )
            if len(text) <= limit or not room:
                return text
            room = min(room - 1, room * limit // len(text))

    def _open_facts(self, entry: FeedbackEntry) -> dict[str, object]:
        draft = self.review.drafts.by_key[entry.key]
        return _facts(entry.item, entry.headline) | {
            "class": entry.item_class,
            "turn": entry.turn,
            "blocking": entry.is_blocking,
            "probably_fixed": entry.is_probably_fixed,
            "commit": draft.fixes[-1].current_sha if draft.ready and draft.fixes else None,
        }

    def _dismissed_facts(self, entry: FeedbackEntry) -> dict[str, object]:
        return _facts(entry.item, entry.headline) | {
            "dismissed_by": escape.line(entry.dismissed_by or ""),
            "by_author": self._is_dismissed_by_author(entry),
            "blocking": entry.is_blocking,
            "still_counts": self._fails_the_status(entry),
        }


def _closed_facts(closed: ClosedItem) -> dict[str, object]:
    item = closed.item
    facts = _facts(item, headline(item.messages[0].text, by_bot=item.opening.author.is_bot))
    return facts | {"reply_url": closed.by.url, "issue": markers.deferred_to(closed.by.body)}


def _facts(item: ReviewItem, gist: str) -> dict[str, object]:
    where: str = item.kind
    if anchor := item.anchor:
        path = escape.one_line(anchor.path)[-_PATH_WIDTH:]
        where = markdown.code_span(f"{path}:{anchor.line}" if anchor.line else path)
    return {
        "key": item.key,
        "where": where,
        "url": item.opening.url,
        "author": escape.line(item.opening.author.login),
        "gist": escape.line(gist),
    }
