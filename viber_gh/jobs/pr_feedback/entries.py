"""Works out each open item's turn and place in the code, and puts the items in the list's order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from viber_gh.jobs.pr_feedback.judging.classify import ItemClass
from viber_gh.jobs.pr_feedback.judging.timeline import Timeline
from viber_gh.jobs.pr_feedback.judging.turns import Judgement, Turn, judge
from viber_gh.jobs.pr_feedback.locating.current_code import CurrentCode
from viber_gh.jobs.pr_feedback.locating.locate import locate
from viber_gh.jobs.pr_feedback.locating.place import LineStatus, Place
from viber_gh.jobs.pr_feedback.reading import bots, phrases
from viber_gh.jobs.pr_feedback.reading.headline import headline
from viber_gh.jobs.pr_feedback.reading.items import ItemMessage, ReviewItem, ReviewItems
from viber_gh.jobs.pr_feedback.reading.list_record import Dismissal
from viber_gh.jobs.pr_feedback.reading.phrases import Tone
from viber_gh.system.lazy import cached_property
from viber_gh.text import escape, markdown

_LAST_EXCHANGE = 2
_LONGEST_DITTO = 12


@dataclass(frozen=True)
class Suggestion:
    """A comment's suggestion blocks, and who has objected to them since."""

    blocks: tuple[markdown.Fence, ...]
    disputed_by: str | None


@dataclass(frozen=True)
class FeedbackEntry:
    """An open item with all that was worked out about it: one row of the list."""

    number: int
    item: ReviewItem
    judgement: Judgement
    """By its conversation alone, whether or not it was dismissed."""
    place: Place | None
    """None for a remark that is about no line."""
    is_probably_fixed: bool
    dismissed_by: str | None
    repeats: ItemMessage | None
    """The request that a comment such as "Same here" stands for."""

    @property
    def key(self) -> str:
        return self.item.key

    @property
    def item_class(self) -> ItemClass:
        return self.judgement.item_class

    @property
    def planned_class(self) -> ItemClass:
        """Its class in the plan, where an item needs at least an answer."""
        return ItemClass.QUESTION if self.item_class is ItemClass.NO_ACTION else self.item_class

    @property
    def turn(self) -> Turn:
        return Turn.NOBODY if self.dismissed_by else self.judgement.turn

    @property
    def reason(self) -> str:
        return f"{self.dismissed_by} has dismissed it" if self.dismissed_by else self.judgement.reason

    @property
    def is_owed(self) -> bool:
        return self.turn is Turn.AUTHOR

    @property
    def is_blocking(self) -> bool:
        return self.judgement.is_blocking

    @property
    def is_thanked(self) -> bool:
        """Whether it has our reply, and its round (the comments since that reply) holds only thanks."""
        return (
            bool(self.item.replies)
            and self.item_class is ItemClass.NO_ACTION
            and all(
                phrases.tone(each.text) not in (Tone.REQUEST, Tone.QUESTION)
                or bots.confirms(each.comment, each.text)
                for each in self.item.round
            )
        )

    @cached_property
    def request(self) -> ItemMessage:
        """The comment that the current round opens with."""
        if self.item.replies and self.judgement.owed:
            return self.judgement.owed[0].message
        return next((each for each in self.item.round if each.text), self.item.messages[0])

    @cached_property
    def headline(self) -> str:
        return headline(self.request.text, by_bot=self.request.comment.author.is_bot)

    @cached_property
    def terms(self) -> frozenset[str]:
        return phrases.key_terms(self.request.text)

    @cached_property
    def essentials(self) -> list[ItemMessage]:
        """The comments that a task needs: the first, those still to answer, and the last exchange."""
        messages = [each for each in self.item.messages if each.text]
        needed = {each.comment.id for each in messages[:1] + messages[-_LAST_EXCHANGE:]}
        needed.update(ask.comment.id for ask in self.judgement.owed if not ask.is_answered)
        return [each for each in messages if each.comment.id in needed]

    @property
    def where(self) -> str:
        if self.place is None:
            return self.item.kind
        path = escape.one_line(self.place.path)
        return f"{path}:{self.place.line}" if self.place.line else path

    @cached_property
    def suggestion(self) -> Suggestion | None:
        """The suggestion of the last comment in this round that has one."""
        messages = self.item.round if self.item.thread else ()
        for index, message in reversed(list(enumerate(messages))):
            fences = (
                markdown.fences(message.comment.body) if "suggestion" in message.comment.body.lower() else []
            )
            if blocks := tuple(each for each in fences if each.language == "suggestion" and not each.quoted):
                objections = (each for each in messages[index + 1 :] if phrases.says("objection", each.text))
                return Suggestion(blocks, next((each.comment.author.login for each in objections), None))
        return None


def make_entries(
    items: ReviewItems, code: CurrentCode | None, dismissals: Sequence[Mapping[str, Dismissal]]
) -> list[FeedbackEntry]:
    """Judge and place each open item. What is owed comes first, and of that what blocks."""
    timeline = Timeline(items.pull)
    anchors = {item.key: item.anchor for item in items.open if item.anchor}
    places = dict(zip(anchors, locate(list(anchors.values()), code, items.pull.head_sha), strict=True))
    repeated = _repeated_requests(items)
    entries = []
    for item in items.open:
        judgement, place = judge(item, timeline), places.get(item.key)
        is_fixed = _only_opening_is_owed(item, judgement) and _was_changed_since(item, place, timeline, code)
        given = (each[item.key] for each in dismissals if item.key in each)
        dismissed_by = next((each.login for each in given if each.digest == item.digest), None)
        entries.append(
            FeedbackEntry(0, item, judgement, place, is_fixed, dismissed_by, repeated.get(item.key))
        )
    turns = [Turn.AUTHOR, Turn.REVIEWER, Turn.NOBODY]
    entries.sort(key=lambda entry: (turns.index(entry.turn), entry.is_owed and not entry.is_blocking))
    return [replace(entry, number=number) for number, entry in enumerate(entries, 1)]


def _repeated_requests(items: ReviewItems) -> dict[str, ItemMessage]:
    """Find, by key, the earlier request that a thread such as "Same here" stands for."""
    threads = [item for item in (*items.open, *items.answered, *items.resolved) if item.thread]
    spelled_out: dict[str, ItemMessage] = {}
    repeated = {}
    for item in sorted(threads, key=lambda item: (item.opening.created_at, item.opening.id)):
        opening, login = item.messages[0], item.opening.author.login
        if len(opening.text.split()) > _LONGEST_DITTO or not phrases.says("ditto", opening.text):
            spelled_out[login] = opening
        elif login in spelled_out:
            repeated[item.key] = spelled_out[login]
    return repeated


def _only_opening_is_owed(item: ReviewItem, judgement: Judgement) -> bool:
    """Tell whether only the first comment is owed. A later one may be about the changed lines."""
    owed = [ask.comment for ask in judgement.owed]
    return judgement.item_class is ItemClass.PROBLEM and owed == [item.opening] and not item.replies


def _was_changed_since(
    item: ReviewItem, place: Place | None, timeline: Timeline, code: CurrentCode | None
) -> bool:
    if not (place and item.thread):
        return False
    if place.status is LineStatus.UNCHECKED:
        return item.thread.outdated and timeline.was_pushed_to_since(item.opening)
    if place.status not in (LineStatus.EDITED, LineStatus.GONE, LineStatus.FILE_GONE):
        return False
    # A comment on an early commit can be about lines that a later one had already changed.
    if timeline.was_pushed_to_since(item.opening):
        return True
    head = timeline.pull.head_sha
    has_local_commits = code is not None and code.is_working_tree and code.checkout.head != head
    return has_local_commits and item.thread.anchor.original_commit == head


def owed(entries: Sequence[FeedbackEntry]) -> list[FeedbackEntry]:
    return [entry for entry in entries if entry.is_owed]
