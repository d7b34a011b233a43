"""Decides whose turn an item is, and says why."""

from dataclasses import dataclass
from enum import StrEnum

from viber_gh.github.model import Comment
from viber_gh.jobs.pr_feedback.judging.classify import Ask, Dialogue, ItemClass, read_exchange
from viber_gh.jobs.pr_feedback.judging.timeline import Timeline
from viber_gh.jobs.pr_feedback.reading import phrases
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem


class Turn(StrEnum):
    AUTHOR = "author"
    REVIEWER = "reviewer"
    NOBODY = "nobody"


@dataclass(frozen=True)
class Judgement:
    item_class: ItemClass
    turn: Turn
    reason: str
    owed: tuple[Ask, ...] = ()
    """What the author has yet to deal with."""
    is_blocking: bool = False
    settled_by: Comment | None = None
    """The answer or the approval that took it off the author's hands."""


def judge(item: ReviewItem, timeline: Timeline) -> Judgement:
    exchange = read_exchange(item, timeline)
    item_class = exchange.item_class
    if not exchange.asks:
        if item.replies and exchange.answer is item.comments[-1]:
            return Judgement(item_class, Turn.REVIEWER, "the author answered last")
        return Judgement(item_class, Turn.NOBODY, exchange.why_nothing)

    approvals = [_approval_of(ask, exchange, timeline) for ask in exchange.asks]
    standing = [ask for ask, approval in zip(exchange.asks, approvals, strict=True) if not approval]
    if not standing and (approval := approvals[-1]):
        reason = f"{approval.author.login} has approved since"
        return Judgement(item_class, Turn.NOBODY, reason, settled_by=approval)

    owed = tuple(ask for ask in standing if exchange.promise or not ask.is_answered)
    is_blocking = any(_is_blocking(ask, item, timeline) for ask in owed or standing)
    if not owed:
        return Judgement(
            item_class, Turn.REVIEWER, "the author answered last", (), is_blocking, exchange.answer
        )
    return Judgement(item_class, Turn.AUTHOR, _why_owed(owed[-1], item, exchange), owed, is_blocking)


def _approval_of(ask: Ask, exchange: Dialogue, timeline: Timeline) -> Comment | None:
    """An approval clears what came before it, so not a promise that the author made afterwards."""
    approval = timeline.approval_after(ask.comment, ask.comment.author)
    if approval and exchange.promise:
        return timeline.approval_after(exchange.promise, ask.comment.author)
    return approval


def _why_owed(last: Ask, item: ReviewItem, exchange: Dialogue) -> str:
    login = last.comment.author.login
    if last.is_answered:
        return "the author's answer leaves work to do"
    if item.replies and (
        not item.thread or item.comments.index(last.comment) < item.comments.index(item.replies[-1])
    ):
        return f"the reply did not see what {login} says now"
    if exchange.answer or item.replies:
        return f"{login} has come back to it"
    return f"{login} has had no answer"


def _is_blocking(ask: Ask, item: ReviewItem, timeline: Timeline) -> bool:
    """A request blocks unless its writer leaves it to the author: in words, with a grade, or by approving."""
    text, state = ask.message.text, timeline.review_state(ask.comment)
    if state == "CHANGES_REQUESTED" and not item.anchor:
        return True
    if phrases.says("blocking", text) and not ask.comment.author.is_bot:
        return True
    if state == "APPROVED" or (not item.thread and timeline.approves(ask.comment)):
        return False
    headings = item.finding.headings if item.finding else ()
    paragraphs = [each for each in text.split("\n\n") if phrases.own_words(each)]
    # A nit further down says nothing about the request above it.
    labels = [
        *headings,
        *paragraphs[:1],
        *(each for each in paragraphs[-1:] if phrases.says("disclaimer", each)),
    ]
    return not any(map(_is_called_optional, labels))


def _is_called_optional(text: str) -> bool:
    # Bots put their grade in a row of labels.
    labels = text.replace("·", "\n").replace("|", "\n").replace("_", " ")
    return phrases.says("optional", labels) or phrases.says("disclaimer", text)
