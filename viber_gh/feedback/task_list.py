"""The comment that tells a pull request's readers what is open, answered and deferred."""

from dataclasses import dataclass

from viber_gh import inert, markdown
from viber_gh.feedback import markers
from viber_gh.feedback.classify import Class, Turn
from viber_gh.feedback.entries import Entry, owed
from viber_gh.feedback.headline import headline
from viber_gh.feedback.items import Item, Kind
from viber_gh.feedback.review import Review
from viber_gh.render import render_comment

_PATH_WIDTH = 200


@dataclass(frozen=True)
class TaskList:
    review: Review
    open: list[Entry]
    answered: list[Item]
    deferred: list[Item]

    @classmethod
    def of(cls, review: Review) -> "TaskList":
        to_do = owed(review.entries)
        # A reviewer's thanks leave an item answered.
        thanked = [
            each.item for each in review.entries if each.item.replies and each.item_class is Class.NO_ACTION
        ]
        closed = sorted([*review.feedback.answered, *thanked], key=lambda item: item.opening.created_at)
        return cls(
            review,
            to_do,
            [item for item in closed if not _deferred_to(item)],
            [item for item in closed if _deferred_to(item)],
        )

    def __len__(self) -> int:
        return len(self.open) + len(self.answered) + len(self.deferred)

    @property
    def unanswered_problems(self) -> int:
        """An answer that the author typed counts too: it is then the reviewer's turn."""
        return sum(
            each.item_class is Class.PROBLEM
            and each.turn is Turn.AUTHOR
            and not self._is_superseded(each.item)
            for each in self.open
        )

    def _is_superseded(self, item: Item) -> bool:
        """A remark cannot be resolved as a thread can. Its writer lets it go by approving."""
        return item.review_state == "DISMISSED" or (
            item.kind is not Kind.THREAD
            and any(
                review.state == "APPROVED"
                and review.comment.author.same_as(item.opening.author)
                and review.comment.created_at >= item.opening.created_at
                for review in self.review.pull.reviews
            )
        )

    def text(self, limit: int, run_url: str | None = None) -> str:
        """What does not fit is left out from the end, so open items go last."""
        groups = {
            "open": [self._open_facts(entry) for entry in self.open],
            "deferred": [_closed_facts(item) for item in self.deferred],
            "answered": [_closed_facts(item) for item in self.answered],
        }
        counts = {name: len(items) for name, items in groups.items()}
        room = len(self)
        while True:
            shown: dict[str, list[dict[str, object]]] = {}
            for name, items in groups.items():
                shown[name] = items[: room - sum(map(len, shown.values()))]
            text = render_comment(
                "task_list.md",
                self.review.workspace.root,
                **shown,
                counts=counts | {"resolved": len(self.review.feedback.resolved)},
                left_out=len(self) - room,
                pull_number=self.review.pull.number,
                run_url=run_url,
            )
            if len(text) <= limit or not room:
                return text
            room = min(room - 1, room * limit // len(text))

    def _open_facts(self, entry: Entry) -> dict[str, object]:
        draft = self.review.drafts.by_key[entry.key]
        return _facts(entry.item, entry.headline) | {
            "class": entry.item_class,
            "turn": entry.turn,
            "commit": draft.commits[-1].sha if draft.ready and draft.commits else None,
        }


def _deferred_to(item: Item) -> int | None:
    return markers.deferred_to(item.replies[-1].body)


def _closed_facts(item: Item) -> dict[str, object]:
    facts = _facts(item, headline(item.messages[0].text))
    return facts | {"reply_url": item.replies[-1].url, "issue": _deferred_to(item)}


def _facts(item: Item, gist: str) -> dict[str, object]:
    where: str = item.kind
    if item.thread:
        anchor = item.thread.anchor
        path = inert.one_line(anchor.path)[-_PATH_WIDTH:]
        where = markdown.code_span(f"{path}:{anchor.line}" if anchor.line else path)
    return {
        "key": item.key,
        "where": where,
        "url": item.opening.url,
        "author": inert.line(item.opening.author.login),
        "gist": inert.line(gist),
    }
