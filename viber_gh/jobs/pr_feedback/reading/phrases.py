"""Reads one comment's wording. The phrases themselves are in rules/phrases.toml."""

import re
import tomllib
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path

from viber_gh.system import encoding
from viber_gh.text import markdown

_QUOTED_LINE = re.compile(r"^ {0,3}>.*$", re.MULTILINE)
_LINK = re.compile(r"https?://\S+")
_ASIDE = re.compile(
    r"(?<!\w)@[\w/-]+|#(?:resolved|closed|pending|wontfix|bydesign)\b|\b(?=[a-f]*+\d)[0-9a-f]{7,40}\b"
)
_BOT_COMMAND = re.compile(
    r"(?>(?:/(?:lgtm|approve|retest|ok-to-test|assign|cc|viber\S*|gemini|review)|@\S+(?= review))"
    r"(?> (?:@\S+|review|summary|feedback|reply|triage|help))*+\s*+)++"
)
_GREETING = re.compile(r"\W*+(?>(?:hi|hey|hello|yes|yeah|yep|sure|a+h+a*|o+h+|(?:ha)+|lol)\W*+)*+")
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_DOUBT = re.compile(r"[?？👎❌🤔😕⚠]|(?<!\w)-1\b|:-1:|\[ \]")
_QUESTION_MARK = re.compile(r"[?？؟](?![\w=])")
_SENTENCE_END = re.compile(r"(?<=[.!?。？])\s+|\n{2,}")
_CODE_BLOCK = " codeblock "
_LONGEST_PREAMBLE = 30
_LINK_OR_MENTION = re.compile(r"https?://\S+|(?<!\w)@[\w-]+")
_TERM = re.compile(r"[^\W\d_]{2,40}")
_TERMS_REACH = 2_000
PLACEHOLDERS = frozenset({"codeblock", "identifier", "hyperlink"})
"""What `own_words` puts in place of code and links."""


class Tone(Enum):
    """What a comment does, as far as its phrases show."""

    EMPTY = auto()
    FRIENDLY = auto()
    """Praise, thanks or assent, and nothing else."""
    WITHDRAWN = auto()
    QUESTION = auto()
    REQUEST = auto()
    """Also whatever the rules cannot place."""


@cache
def _table() -> dict[str, str]:
    return tomllib.loads(encoding.packaged(Path(__file__).parent / "rules" / "phrases.toml"))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{_table()[name]})(?![^\W_])", re.VERBOSE | re.MULTILINE)


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_table()[name].split())


@lru_cache(maxsize=256)
def own_words(text: str) -> str:
    """Return a comment in lower case, without quotations, and with a plain word for each piece of code."""

    def mask(code: str) -> str:
        return _CODE_BLOCK if "\n" in code else "identifier"

    def drop_quotes(prose: str) -> str:
        # A quotation that nothing answers is there to be read.
        lines = prose.split("\n")
        end = max(
            (index for index, line in enumerate(lines) if line.strip() and not _QUOTED_LINE.match(line)),
            default=0,
        )
        return "\n".join(
            line for index, line in enumerate(lines) if index >= end or not _QUOTED_LINE.match(line)
        )

    words = markdown.edit_prose(text, drop_quotes, keep=mask)
    return _ASIDE.sub(" ", _LINK.sub("hyperlink", words.lower().replace("’", "'"))).strip()


def says(name: str, text: str) -> bool:
    """Tell whether the writer's own words hold a phrase of the named kind."""
    return bool(pattern(name).search(own_words(text)))


def sentences(text: str) -> list[str]:
    """Split the writer's own words into sentences and lines."""
    return [
        part for line in own_words(text).split("\n") for part in _SENTENCE_END.split(line) if part.strip()
    ]


def key_terms(text: str) -> frozenset[str]:
    """Return the stems of the less common words, which show when two comments are about the same thing."""
    import snowballstemmer  # Most reviews compare no comments, and so need not load it.

    words = set(_TERM.findall(_LINK_OR_MENTION.sub(" ", text[:_TERMS_REACH]).lower()))
    # A stemmer keeps state, and the App has threads.
    return frozenset(snowballstemmer.stemmer("english").stemWords(list(words - word_list("stop_words"))))


@lru_cache(maxsize=256)
def tone(text: str) -> Tone:
    if not text or _BOT_COMMAND.fullmatch(text.lower()):
        return Tone.EMPTY
    words = own_words(text)
    if _CODE_BLOCK.strip() in words:
        return Tone.REQUEST
    if _is_only_friendly(words):
        return Tone.FRIENDLY
    if _withdraws(words):
        return Tone.WITHDRAWN
    return Tone.QUESTION if _is_only_question(words) else Tone.REQUEST


def ends_in_assent(text: str) -> bool:
    """Tell whether a comment asks nothing and ends in assent, like "Ah, it is the page size. Got it"."""
    words = own_words(text)
    rest, assents = pattern("acceptance").subn("assent", words)
    hedged = _DOUBT.search(rest) or pattern("request").search(rest) or _CODE_BLOCK.strip() in rest
    return bool(assents) and not hedged and _is_only_friendly(_SENTENCE_END.split(words)[-1])


def is_note(text: str) -> bool:
    rest, labels = pattern("note").subn("label", own_words(text))
    return bool(labels) and not pattern("request").search(rest) and not _DOUBT.search(rest)


def _withdraws(words: str) -> bool:
    """Tell whether the words only take a request back, as "Never mind the guard, fix the sum" does not."""
    rest, withdrawals = pattern("withdrawal").subn(" ", words)
    rest = pattern("withdrawal_reason").sub(" ", rest)
    return (
        bool(withdrawals)
        and bool(_GREETING.fullmatch(rest) or _is_only_friendly(rest))
        and not _DOUBT.search(words)
    )


def _is_only_friendly(words: str) -> bool:
    if _DOUBT.search(words) or pattern("wish").search(words):
        return False
    parts = [part for line in words.split("\n") for part in _SENTENCE_END.split(line)]
    others = [sentence for sentence in parts if not _is_friendly_sentence(sentence)]
    return len(others) < len(parts) and all(map(_GREETING.fullmatch, others))


def _is_friendly_sentence(sentence: str) -> bool:
    rest, praises = pattern("praise").subn(" ", sentence)
    rest, assents = pattern("acceptance").subn(" ", rest)
    return praises + assents > 0 and all(
        word in word_list("harmless") or _GREETING.fullmatch(word) for word in _WORD.findall(rest)
    )


def _is_only_question(words: str) -> bool:
    words, asks_to_explain = pattern("asks_to_explain").subn(" ", words)
    if pattern("request").search(words):
        return False
    parts = _SENTENCE_END.split(words)
    statements = [
        sentence
        for sentence in parts
        if not _QUESTION_MARK.search(sentence) and not pattern("question_opening").match(sentence)
    ]
    asks = asks_to_explain > 0 or len(statements) < len(parts)
    return asks and sum(len(sentence.split()) for sentence in statements) <= _LONGEST_PREAMBLE
