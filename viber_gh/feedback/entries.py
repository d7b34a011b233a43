"""An open item with all that was worked out about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh import inert, markdown
from viber_gh.feedback import phrases
from viber_gh.feedback.classify import Class, Turn, classify, whose_turn
from viber_gh.feedback.headline import headline
from viber_gh.feedback.items import Feedback, Item
from viber_gh.feedback.locate import locate
from viber_gh.feedback.place import Place
from viber_gh.feedback.today import Today
from viber_gh.lazy import cached_property


@dataclass(frozen=True)
class Suggestion:
    blocks: tuple[markdown.Fence, ...]
    disputed_by: str | None


@dataclass(frozen=True)
class Entry:
    number: int
    item: Item
    item_class: Class
    turn: Turn
    place: Place | None
    """None for a remark, which is about no line."""
    pull_author_login: str

    @property
    def key(self) -> str:
        return self.item.key

    @property
    def planned_class(self) -> Class:
        """An item that is picked needs at least an answer."""
        return Class.QUESTION if self.item_class is Class.NO_ACTION else self.item_class

    @cached_property
    def headline(self) -> str:
        """What the current round opens with."""
        said = [each for each in self.item.round if each.text] or self.item.messages
        by_reviewers = [each for each in said if each.comment.author.login != self.pull_author_login]
        return headline((by_reviewers if self.item.replies and by_reviewers else said)[0].text)

    @property
    def where(self) -> str:
        if self.place is None:
            return self.item.kind
        path = inert.one_line(self.place.path)
        return f"{path}:{self.place.line}" if self.place.line else path

    @cached_property
    def suggestion(self) -> Suggestion | None:
        """From the last comment in this round that has one."""
        said = self.item.round if self.item.thread else ()
        for index, message in reversed(list(enumerate(said))):
            fences = (
                markdown.fences(message.comment.body) if "suggestion" in message.comment.body.lower() else []
            )
            if blocks := tuple(each for each in fences if each.language == "suggestion" and not each.quoted):
                objections = (each for each in said[index + 1 :] if phrases.says("objection", each.text))
                return Suggestion(blocks, next((each.comment.author.login for each in objections), None))
        return None


def survey(feedback: Feedback, today: Today | None) -> list[Entry]:
    pull = feedback.pull
    anchors = {item.key: item.thread.anchor for item in feedback.open if item.thread}
    places = dict(zip(anchors, locate(list(anchors.values()), today, pull.head_sha), strict=True))
    entries = []
    for number, item in enumerate(feedback.open, 1):
        item_class = classify(item, pull)
        turn = whose_turn(item, item_class, pull)
        entries.append(Entry(number, item, item_class, turn, places.get(item.key), pull.author.login))
    return entries


def owed(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.item_class is not Class.NO_ACTION]
