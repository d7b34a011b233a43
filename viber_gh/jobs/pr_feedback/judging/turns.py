"""Decides whose turn an item is, and says why."""

from dataclasses import dataclass
from enum import StrEnum

from viber_gh.github.model import Comment
from viber_gh.jobs.pr_feedback.judging.classify import Ask, Dialogue, ItemClass, read_dialogue
from viber_gh.jobs.pr_feedback.judging.timeline import Timeline
from viber_gh.jobs.pr_feedback.reading import phrases
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem


class Turn(StrEnum):
    """Who has to act next on an item."""

    AUTHOR = "author"
    REVIEWER = "reviewer"
    NOBODY = "nobody"


@dataclass(frozen=True)
class Judgement:
    """An item's class and turn, with the reason for them."""

    item_class: ItemClass
    turn: Turn
    reason: str
    owed: tuple[Ask, ...] = ()
    """What the author has yet to deal with."""
    is_blocking: bool = False
    settled_by: Comment | None = None
    """The answer or the approval that took it off the author's hands."""


def judge(item: ReviewItem, timeline: Timeline) -> Judgement:
    dialogue = read_dialogue(item, timeline)
    item_class = dialogue.item_class
    if not dialogue.asks:
        if item.replies and dialogue.answer is item.comments[-1]:
            return Judgement(item_class, Turn.REVIEWER, "the author answered last")
        return Judgement(item_class, Turn.NOBODY, dialogue.why_nothing)

    approvals = [_approval_of(ask, dialogue, timeline) for ask in dialogue.asks]
    uncleared = [ask for ask, approval in zip(dialogue.asks, approvals, strict=True) if not approval]
    if not uncleared and (approval := approvals[-1]):
        reason = f"{approval.author.login} has approved since"
        return Judgement(item_class, Turn.NOBODY, reason, settled_by=approval)

    owed = tuple(ask for ask in uncleared if dialogue.promise or not ask.is_answered)
    is_blocking = any(_is_blocking(ask, item, timeline) for ask in owed or uncleared)
    if not owed:
        return Judgement(
            item_class, Turn.REVIEWER, "the author answered last", (), is_blocking, dialogue.answer
        )
    return Judgement(item_class, Turn.AUTHOR, _why_owed(owed[-1], item, dialogue), owed, is_blocking)


def _approval_of(ask: Ask, dialogue: Dialogue, timeline: Timeline) -> Comment | None:
    """Find the approval that clears an ask. It must also follow any promise that the author made."""
    approval = timeline.approval_after(ask.comment, ask.comment.author)
    if approval and dialogue.promise:
        return timeline.approval_after(dialogue.promise, ask.comment.author)
    return approval


def _why_owed(last: Ask, item: ReviewItem, dialogue: Dialogue) -> str:
    login = last.comment.author.login
    if last.is_answered:
        return "the author's answer leaves work to do"
    if item.replies and (
        not item.thread or item.comments.index(last.comment) < item.comments.index(item.replies[-1])
    ):
        return f"the reply did not see what {login} says now"
    if dialogue.answer or item.replies:
        return f"{login} has come back to it"
    return f"{login} has had no answer"


def _is_blocking(ask: Ask, item: ReviewItem, timeline: Timeline) -> bool:
    """Tell whether an ask blocks. It does unless its writer's words, grade or approval make it optional."""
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
