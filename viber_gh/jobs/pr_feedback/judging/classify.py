"""Reads an item's conversation for what is still asked. When in doubt, a comment asks."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto

from viber_gh.github.model import Comment
from viber_gh.jobs.pr_feedback.judging import remarks
from viber_gh.jobs.pr_feedback.judging.timeline import Timeline
from viber_gh.jobs.pr_feedback.reading import bots, phrases, wording
from viber_gh.jobs.pr_feedback.reading.items import ItemMessage, ReviewItem
from viber_gh.jobs.pr_feedback.reading.phrases import Tone


class ItemClass(StrEnum):
    """What an item asks of the author."""

    PROBLEM = "problem"
    QUESTION = "question"
    NO_ACTION = "no action"


@dataclass(frozen=True)
class Ask:
    """A comment that asks for something, which its writer has not let go."""

    message: ItemMessage
    item_class: ItemClass
    is_answered: bool = False

    @property
    def comment(self) -> Comment:
        return self.message.comment


@dataclass
class Dialogue:
    """Where an item's conversation stands."""

    asks: list[Ask] = field(default_factory=list)
    answer: Comment | None = None
    """The author's last word on it."""
    promise: Comment | None = None
    """An answer that left the author work which they have not reported since."""
    why_nothing: str = "it asks for nothing"
    """The reason to give when nothing is asked."""

    @property
    def item_class(self) -> ItemClass:
        owed = {ask.item_class for ask in self.asks}
        return next(
            (each for each in (ItemClass.PROBLEM, ItemClass.QUESTION) if each in owed), ItemClass.NO_ACTION
        )


def read_dialogue(item: ReviewItem, timeline: Timeline) -> Dialogue:
    """Work out what is still asked in an item, and how the author has answered."""
    if not item.thread and item.round:
        return _read_remark(item, timeline)
    reader = _ThreadReader(item, timeline)
    if item.promise:
        promised = Ask(item.messages[0], ItemClass.PROBLEM, is_answered=True)
        reader.dialogue = Dialogue([promised], item.promise, item.promise)
    for message in item.round:
        reader.read(message)
    return reader.dialogue


def _class_of(text: str) -> ItemClass:
    return ItemClass.QUESTION if phrases.tone(text) is Tone.QUESTION else ItemClass.PROBLEM


def _read_remark(item: ReviewItem, timeline: Timeline) -> Dialogue:
    [message] = item.messages
    if item.review_state == "CHANGES_REQUESTED" and not message.comment.author.is_bot:
        ask = Ask(message, ItemClass.PROBLEM)
    elif why := remarks.why_nothing_is_asked(item, message, timeline):
        return Dialogue(why_nothing=why)
    else:
        ask = Ask(message, _class_of(message.text))
    answer = timeline.answer_to(item)
    promise = answer if answer and _leaves_work(answer, timeline) else None
    return Dialogue([replace(ask, is_answered=answer is not None)], answer, promise)


def _leaves_work(answer: Comment, timeline: Timeline) -> bool:
    """Tell whether an answer promises work, or agrees to it and no push has followed."""
    if wording.promises(answer.body):
        return True
    was_pushed_to = any(each.committed_at > answer.created_at for each in timeline.pull.commits)
    if was_pushed_to or phrases.says("report", answer.body):
        return False
    return wording.concedes(answer.body)


class _Answer(Enum):
    """Where the author's last word leaves a thread."""

    NONE = auto()
    ASKED_BACK = auto()
    EXPLAINED = auto()
    DONE = auto()


class _ThreadReader:
    """Walks a round, keeping what each person has asked for. Only they can let it go."""

    def __init__(self, item: ReviewItem, timeline: Timeline) -> None:
        self.dialogue = Dialogue()
        self._item, self._timeline = item, timeline
        self._answer = _Answer.NONE

    def read(self, message: ItemMessage) -> None:
        if not message.comment.author.same_as(self._timeline.pull.author):
            self._read_reviewer(message)
        elif self._is_own_request(message):
            self._add_ask(message)
        elif message.comment is not self._item.opening:
            self._read_answer(message)
        else:
            self.dialogue.why_nothing = "it is the author's note to reviewers"

    def _is_own_request(self, message: ItemMessage) -> bool:
        """Tell whether the author asks for something. Authors review their agents' work too."""
        text, author = message.text, message.comment.author
        if phrases.tone(text) not in (Tone.REQUEST, Tone.QUESTION):
            return False
        if message.comment is self._item.opening:
            return self._is_own_thread_a_request(message)
        if all(each.author == author for each in self._item.unmarked):
            return not phrases.says("report", text) and wording.asks(text)
        # Second thoughts about a thread that was settled.
        return not self.dialogue.asks and phrases.says("commitment", text)

    def _is_own_thread_a_request(self, opening: ItemMessage) -> bool:
        text = opening.text
        if not self._timeline.has_other_reviewers:
            return not phrases.is_note(text)
        if wording.promises(text) or phrases.says("demand", text):
            return True
        # With others reading it may be a note for them, and their approval shows that it was.
        may_ask = wording.asks(text, clearly=True) and not phrases.is_note(text)
        return may_ask and not self._timeline.was_approved_since(opening.comment)

    def _read_answer(self, message: ItemMessage) -> None:
        comment, text, dialogue = message.comment, message.text, self.dialogue
        if wording.promises(text) or self._is_lasting_concession(message):
            dialogue.promise = comment
        elif phrases.says("report", text):
            dialogue.promise = None
        dialogue.answer = comment
        dialogue.asks = [
            ask if ask.is_answered or _was_edited_after(ask, comment) else replace(ask, is_answered=True)
            for ask in dialogue.asks
        ]
        if "?" in phrases.own_words(text):
            self._answer = _Answer.ASKED_BACK
        elif phrases.says("report", text) and not phrases.says("request", text):
            self._answer = _Answer.DONE
        else:
            self._answer = _Answer.EXPLAINED

    def _is_lasting_concession(self, answer: ItemMessage) -> bool:
        """Tell whether an answer agrees to a change, and no asker has reviewed newer code since."""
        askers = {ask.comment.author for ask in self.dialogue.asks}
        if all(self._timeline.has_reviewed_newer_code(each, answer.comment) for each in askers):
            return False
        return not phrases.says("fix_report", answer.text) and wording.concedes(answer.text)

    def _read_reviewer(self, message: ItemMessage) -> None:
        comment, text, tone = message.comment, message.text, phrases.tone(message.text)
        theirs = [ask for ask in self.dialogue.asks if ask.comment.author == comment.author]
        is_answered = self._answer in (_Answer.EXPLAINED, _Answer.DONE) and not self.dialogue.promise
        only_questions = bool(theirs) and all(ask.item_class is ItemClass.QUESTION for ask in theirs)
        if bots.confirms(comment, text):
            self._let_go(theirs, comment)
        elif tone is Tone.WITHDRAWN and (theirs or self._item.replies):
            self._let_go(theirs[-1:], comment)
        elif only_questions and not self.dialogue.promise and phrases.ends_in_assent(text):
            self._let_go(theirs if is_answered else theirs[-1:], comment)
        elif tone is Tone.FRIENDLY:
            # "Thanks" settles work that was reported. Work that was argued against takes a plain yielding.
            yields = self._answer is _Answer.DONE or only_questions or phrases.says("yielding", text)
            if is_answered and yields:
                self._let_go(theirs, comment)
            else:
                self._hand_back(lambda ask: ask in theirs or self._answer is _Answer.ASKED_BACK)
        elif tone is not Tone.EMPTY and self._asks(message):
            self._add_ask(message)
        elif tone is not Tone.EMPTY and self._answer is _Answer.ASKED_BACK:
            self._hand_back(lambda _: True)

    def _asks(self, message: ItemMessage) -> bool:
        """Tell whether a reviewer's comment asks for something. A thread's first one always does."""
        comment = message.comment
        if comment is self._item.opening or comment.author.is_bot:
            return True
        if self._timeline.is_for_another_reviewer(comment):
            return False
        if comment.author != self._item.opening.author:
            return wording.asks(message.text, clearly=True) or remarks.may_report_a_fault(message.text)
        # Whoever asked and comes back is not content, unless they say so and nothing speaks against it.
        text = message.text
        is_content = phrases.says("acceptance", text) or phrases.says("praise", text)
        return not is_content or phrases.says("request", text) or remarks.asks(text)

    def _add_ask(self, message: ItemMessage) -> None:
        self.dialogue.asks.append(Ask(message, _class_of(message.text)))
        self._answer = _Answer.NONE

    def _let_go(self, asks: list[Ask], by: Comment) -> None:
        settled = {ask.comment.id for ask in asks if not _was_edited_after(ask, by)}
        self.dialogue.asks = [ask for ask in self.dialogue.asks if ask.comment.id not in settled]
        self.dialogue.why_nothing = f"{by.author.login} has let it go"

    def _hand_back(self, is_meant: Callable[[Ask], bool]) -> None:
        """Mark asks as unanswered again, since a reviewer had the last word and did not settle them."""
        self.dialogue.asks = [
            replace(ask, is_answered=False) if is_meant(ask) else ask for ask in self.dialogue.asks
        ]


def _was_edited_after(ask: Ask, later: Comment) -> bool:
    return ask.comment.edited_at is not None and ask.comment.edited_at > later.created_at
