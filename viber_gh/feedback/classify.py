"""Classes an item from its whole thread. `no action` needs proof; anything unsure is a problem."""

from collections.abc import Sequence
from enum import StrEnum

from viber_gh.feedback import phrases
from viber_gh.feedback.items import Item, Kind, Message
from viber_gh.feedback.phrases import Tone
from viber_gh.github.model import Author, PullRequest


class Class(StrEnum):
    PROBLEM = "problem"
    QUESTION = "question"
    NO_ACTION = "no action"


class Turn(StrEnum):
    AUTHOR = "author"
    REVIEWER = "reviewer"
    NOBODY = "nobody"


_OWED_FOR = {Tone.REQUEST: Class.PROBLEM, Tone.QUESTION: Class.QUESTION}


def classify(item: Item, pull: PullRequest) -> Class:
    if item.review_state == "CHANGES_REQUESTED":
        return Class.PROBLEM
    if item.kind is not Kind.THREAD and _is_bot_overview(item.messages[0], pull):
        return Class.NO_ACTION
    return _weigh(item.round, pull.author, after_reply=bool(item.replies))


def whose_turn(item: Item, item_class: Class, pull: PullRequest) -> Turn:
    last = item.messages[-1]
    by_author = last.comment.author.same_as(pull.author)
    if item_class is Class.NO_ACTION:
        return Turn.REVIEWER if by_author and item.replies else Turn.NOBODY
    reviewer_spoke = any(not each.comment.author.same_as(pull.author) for each in item.messages)
    return Turn.REVIEWER if by_author and reviewer_spoke and not _promises(last.text) else Turn.AUTHOR


def _weigh(messages: Sequence[Message], pull_author: Author, *, after_reply: bool) -> Class:
    """Walk the round, keeping what each person is still owed. Only they can let it go."""
    owed: dict[Author, Class] = {}
    answered = promised = False
    for index, message in enumerate(messages):
        speaker, tone = message.comment.author, phrases.tone(message.text)
        if speaker.same_as(pull_author) and (index or after_reply):
            promised = _promises(message.text) or (promised and not phrases.says("report", message.text))
            answered = not promised and "?" not in phrases.own_words(message.text)
            # The author's own second thoughts about a settled thread are owed too.
            if not owed and tone is Tone.REQUEST and phrases.says("future", message.text):
                owed[speaker] = Class.PROBLEM
        elif tone is Tone.WITHDRAWN or _bot_confirms(message):
            owed.pop(speaker, None)
        elif tone is Tone.FRIENDLY or (speaker in owed and phrases.accepts(message.text)):
            # "Thanks" after "will do" settles nothing, and "I see" settles only a question.
            if answered or (owed.get(speaker) is Class.QUESTION and not promised and _sees(message)):
                owed.pop(speaker, None)
        elif tone in _OWED_FOR:
            owed[speaker] = Class.PROBLEM if owed.get(speaker) is Class.PROBLEM else _OWED_FOR[tone]
            answered = False
    if Class.PROBLEM in owed.values():
        return Class.PROBLEM
    return Class.QUESTION if owed else Class.NO_ACTION


def _sees(message: Message) -> bool:
    return phrases.says("acceptance", message.text)


def _promises(text: str) -> bool:
    return phrases.says("future", text) or (
        phrases.says("promise", text) and not phrases.says("report", text)
    )


def _bot_confirms(message: Message) -> bool:
    """CodeRabbit edits its finding to say so, or answers with a hidden note."""
    return message.comment.author.is_bot and (
        phrases.says("bot_confirmation", message.text) or "<review_comment_addressed>" in message.comment.body
    )


def _is_bot_overview(message: Message, pull: PullRequest) -> bool:
    author = message.comment.author
    if not author.is_bot:
        return False
    text = message.text.lower()
    start = next((index for index, character in enumerate(text) if character.isalnum()), 0)
    if not phrases.pattern("bot_overview").match(text, start) or phrases.pattern("bot_finding").search(text):
        return False
    has_threads = any(thread.comments[0].author == author for thread in pull.threads)
    return has_threads or not phrases.says("request", message.text)
