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


def classify(item: Item, pull: PullRequest) -> Class:
    if item.review_state == "CHANGES_REQUESTED":
        return Class.PROBLEM
    if item.kind is not Kind.THREAD and _is_bot_overview(item.messages[0], item.kind, pull):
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
        elif _bot_confirms(message) or (tone is Tone.WITHDRAWN and (speaker in owed or after_reply)):
            owed.pop(speaker, None)
        elif owed.get(speaker) is Class.QUESTION and not promised and phrases.ends_in_assent(message.text):
            del owed[speaker]
        elif tone is Tone.FRIENDLY:
            # "Thanks" after "will do" settles nothing.
            if answered:
                owed.pop(speaker, None)
        elif tone is not Tone.EMPTY:
            # With nothing to withdraw, "ignore this" is a request.
            only_asks = tone is Tone.QUESTION and owed.get(speaker) is not Class.PROBLEM
            owed[speaker] = Class.QUESTION if only_asks else Class.PROBLEM
            answered = False
    if Class.PROBLEM in owed.values():
        return Class.PROBLEM
    return Class.QUESTION if owed else Class.NO_ACTION


def _promises(text: str) -> bool:
    return phrases.says("future", text) or (
        phrases.says("promise", text) and not phrases.says("report", text)
    )


def _bot_confirms(message: Message) -> bool:
    """CodeRabbit edits its finding to say so, or answers with a hidden note."""
    return message.comment.author.is_bot and (
        phrases.says("bot_confirmation", message.text) or "<review_comment_addressed>" in message.comment.body
    )


def _is_bot_overview(message: Message, kind: Kind, pull: PullRequest) -> bool:
    author = message.comment.author
    if not author.is_bot:
        return False
    text = message.text.lower()
    start = next((index for index, character in enumerate(text) if character.isalnum()), 0)
    if not phrases.pattern("bot_overview").match(text, start):
        return False
    if phrases.pattern("bot_finding").search(text) or phrases.pattern("bot_advice").search(text):
        return False
    has_threads = kind is Kind.REVIEW and any(each.comments[0].author == author for each in pull.threads)
    return has_threads or bool(phrases.pattern("bot_all_clear").search(text))
