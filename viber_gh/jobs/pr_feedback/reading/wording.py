"""Judges a comment's words where the shape of the conversation cannot decide.

Two logistic regressions over words and pairs of words do it: whether a reviewer's comment asks for anything,
and whether an author's answer leaves work to do. benchmarks/wording_fit.py fits rules/wording.json.
"""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from viber_gh.jobs.pr_feedback.reading import phrases

MODEL_FILE = Path(__file__).parent / "rules" / "wording.json"
# Both lie well under a half, because a missed request is the worse fault.
ASKS_FROM = 0.3
PROMISES_FROM = 0.3
# For a comment whose place in the conversation already speaks against a request.
_CLEARLY_ASKS_FROM = 0.6
_SURELY_TALK_BELOW = 0.1

_SENTENCE_END = re.compile(r"(?<=[.!?:])\s+|\n+")
_TOKEN = re.compile(r"[^\W\d_]+(?:'\w+)?|\?")
_PHRASE_FEATURES = ("request", "praise", "acceptance", "promise", "future", "report", "withdrawal")
_PHRASE_VALUE = 0.3
_READ_CHARACTERS = 6_000


@dataclass(frozen=True)
class _Model:
    weights: dict[str, dict[str, float]]
    """For each of the two questions, by feature."""
    vocabulary: frozenset[str]


@cache
def _model() -> _Model:
    stored = json.loads(MODEL_FILE.read_bytes())
    return _Model(stored["weights"], frozenset(stored["vocabulary"].split()))


def words_of(text: str) -> list[str]:
    """Return the writer's own words, without code, links and quotations."""
    tokens = _TOKEN.findall(phrases.own_words(text))
    return [token for token in tokens if token != "?" and token not in phrases.PLACEHOLDERS]


def features(text: str) -> dict[str, float]:
    """Turn a text into a vector of unit length, plus the bias and the counts of each kind of phrase."""
    words = phrases.own_words(text)
    terms: set[str] = set()
    for sentence in _SENTENCE_END.split(words):
        tokens = _TOKEN.findall(sentence)
        terms.update(tokens)
        terms.update(f"{first} {second}" for first, second in pairwise(["^", *tokens]))
    found = dict.fromkeys(terms, 1 / math.sqrt(len(terms) or 1))
    for name in _PHRASE_FEATURES:
        count = len(phrases.pattern(name).findall(words))
        found |= {f"#{name}{least}": _PHRASE_VALUE for least in (1, 2, 4) if count >= least}
    return found | {"#bias": 1}


def probability(weights: Mapping[str, float], text: str) -> float:
    score = math.fsum(weights.get(name, 0) * value for name, value in features(text).items())
    return 1 / (1 + math.exp(-score))


def is_known(word: str) -> bool:
    return word in _model().vocabulary


def is_readable(text: str) -> bool:
    """Whether at least half of its words are known, which those of other languages are not."""
    words, vocabulary = words_of(text), _model().vocabulary
    # A script without spaces makes a whole sentence one word.
    has_other_script = any(ord(letter) > 0x2000 for word in words for letter in word)
    return not has_other_script and 2 * sum(word in vocabulary for word in words) >= len(words)


def asks(text: str, *, clearly: bool = False) -> bool:
    """Whether a reviewer's comment may ask for something. It does unless there is evidence against that."""
    if len(text) > _READ_CHARACTERS or not is_readable(text) or "```suggestion" in text:
        return True
    least = _CLEARLY_ASKS_FROM if clearly else ASKS_FROM
    return phrases.says("demand", text) or probability(_model().weights["asks"], text) >= least


def is_surely_talk(text: str) -> bool:
    return (
        not phrases.says("contrast", text)
        and probability(_model().weights["asks"], text) < _SURELY_TALK_BELOW
    )


def promises(text: str) -> bool:
    """Whether an author's answer says that work is to come, or is in a language in which it might."""
    return phrases.says("commitment", text) or not is_readable(text)


def concedes(text: str) -> bool:
    """Whether an author's answer agrees to a change without saying that it is made, as "Oh, indeed" does."""
    if phrases.says("admission", text):
        return True
    return probability(_model().weights["promises"], text[:_READ_CHARACTERS]) >= PROMISES_FROM
