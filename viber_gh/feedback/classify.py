"""Classes an item from its whole thread. `no action` needs proof; anything unsure is a problem."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, StrEnum, auto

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


class _Answer(Enum):
    """Where the author's last word leaves the thread."""

    OPEN = auto()
    EXPLAINED = auto()
    DONE = auto()


def _weigh(messages: Sequence[Message], pull_author: Author, *, after_reply: bool) -> Class:
    """Walk the round, keeping what each person has asked for. Only they can let it go."""
    asked: dict[Author, list[Class]] = defaultdict(list)
    answer, promised = _Answer.OPEN, False
    for index, message in enumerate(messages):
        speaker, text, tone = message.comment.author, message.text, phrases.tone(message.text)
        theirs, by_author = asked[speaker], speaker.same_as(pull_author)
        if by_author and (index or after_reply):
            promised = _promises(text) or (promised and not phrases.says("report", text))
            answer = _Answer.OPEN if promised else _answer_in(text)
            # The author's own second thoughts about a settled thread are owed too.
            if not any(asked.values()) and tone is Tone.REQUEST and phrases.says("future", text):
                theirs.append(Class.PROBLEM)
        elif by_author and phrases.is_note(text):
            continue
        elif _bot_confirms(message):
            theirs.clear()
        elif tone is Tone.WITHDRAWN and (theirs or after_reply):
            del theirs[-1:]
        elif set(theirs) == {Class.QUESTION} and not promised and phrases.ends_in_assent(text):
            del theirs[0 if answer is not _Answer.OPEN else -1 :]
        elif tone is Tone.FRIENDLY:
            # "Thanks" settles work that was reported. Work that was argued against takes a plain yielding.
            yields = Class.PROBLEM not in theirs or phrases.says("yielding", text)
            if answer is _Answer.DONE or (answer is _Answer.EXPLAINED and yields):
                theirs.clear()
        elif tone is not Tone.EMPTY:
            # With nothing to withdraw, "ignore this" is a request.
            theirs.append(Class.QUESTION if tone is Tone.QUESTION else Class.PROBLEM)
            answer = _Answer.OPEN
    owed = {each for asks in asked.values() for each in asks}
    return next((each for each in (Class.PROBLEM, Class.QUESTION) if each in owed), Class.NO_ACTION)


def _answer_in(text: str) -> _Answer:
    if "?" in phrases.own_words(text):
        return _Answer.OPEN
    return (
        _Answer.DONE
        if phrases.says("report", text) and not phrases.says("request", text)
        else _Answer.EXPLAINED
    )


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
    if any(phrases.pattern(name).search(text) for name in ("bot_finding", "bot_advice", "bot_demand")):
        return False
    has_threads = kind is Kind.REVIEW and any(each.comments[0].author == author for each in pull.threads)
    return has_threads or bool(phrases.pattern("bot_all_clear").search(message.comment.body.lower()))
