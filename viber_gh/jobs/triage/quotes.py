"""Finds the runs of words, such as an error message, that an issue and a file have in common."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from typing import NamedTuple

from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import PHRASE_WORDS, Clues
from viber_gh.jobs.triage.signals import Signals
from viber_gh.system import encoding

_TELLING_CHARACTERS = 3
_MOST_HOLDERS = 2
_ALL_SAID = bytes(True for _ in range(PHRASE_WORDS))

Phrase = tuple[str, ...]


class Quote(NamedTuple):
    """A run of the issue's words that a file has too."""

    text: str
    offset: int
    is_error: bool


def shared_phrases(names: Sequence[str], said: Set[str], clues: Clues) -> set[Phrase]:
    """Find the issue's phrases in a run of names, of which the issue has those in `said`."""
    # Most code has too few of the words in a row, and that is quick to see.
    if len(said) < 2 or _ALL_SAID not in bytes(map(said.__contains__, names)):
        return set()
    return clues.phrases.keys() & _runs(names)


def add_scores(
    found: Signals, clues: Clues, shared: Mapping[str, Set[Phrase]], contents: Mapping[str, bytes]
) -> dict[str, set[Phrase]]:
    """Score each file by the phrases that it shares, and return those that hardly another file has."""
    holders = Counter(chain.from_iterable(shared.values()))
    for path, phrases in shared.items():
        errors = [1 / holders[phrase] for phrase in phrases if clues.phrases[phrase]]
        if unspaced := _unspaced_quote(contents[path], clues):
            errors.append(len(unspaced.text) / 3)
        found.scores["same_words"][path] = math.log1p(math.fsum(1 / holders[phrase] for phrase in phrases))
        found.scores["error_text"][path] = math.log1p(math.fsum(errors))
    return {
        path: {phrase for phrase in phrases if holders[phrase] <= _MOST_HOLDERS}
        for path, phrases in shared.items()
    }


def longest(content: bytes, phrases: Set[Phrase], clues: Clues) -> Quote | None:
    """Find the longest run of the phrases on one line of a file, as the file spells it. Errors go first."""
    if unspaced := _unspaced_quote(content, clues):
        return unspaced
    best, best_rank = None, (False, 0)
    for offset, line in _lines_with(content, {max(phrase, key=len) for phrase in phrases}):
        names = words.names(line)
        length = 0
        for end, phrase in enumerate(_runs(names), PHRASE_WORDS):
            length = length + 1 if phrase in phrases else 0
            if length and (clues.phrases[phrase], length) > best_rank:
                best_rank = (clues.phrases[phrase], length)
                text = _span(line, names, *_widened(names, end - PHRASE_WORDS - length + 1, end, clues))
                best = Quote(text, offset, is_error=clues.phrases[phrase])
    return best


def _runs(names: Sequence[str]) -> Iterator[Phrase]:
    return zip(*(names[skip:] for skip in range(PHRASE_WORDS)), strict=False)


def _lines_with(content: bytes, names: Set[str]) -> Iterator[tuple[int, bytes]]:
    """Yield each line that holds one of the names, with its offset."""
    if not names:
        return
    offset = 0
    for line in content.split(b"\n"):
        if not names.isdisjoint(words.names(line)):
            yield offset, line
        offset += len(line) + 1


def _widened(names: list[str], first: int, end: int, clues: Clues) -> tuple[int, int]:
    """Extend a run over the small words beside it, which find no file but belong in the quotation."""
    while first and tuple(names[first - 1 : first - 1 + PHRASE_WORDS]) in clues.runs:
        first -= 1
    while end < len(names) and tuple(names[end + 1 - PHRASE_WORDS : end + 1]) in clues.runs:
        end += 1
    return first, end


def _span(line: bytes, names: list[str], first: int, end: int) -> str:
    start = position = 0
    for number, name in enumerate(names[:end]):
        position = line.index(name.encode(), position)
        start = position if number == first else start
        position += len(name)
    return encoding.lossy(line[start:position])


def _unspaced_quote(content: bytes, clues: Clues) -> Quote | None:
    """Find the longest shared stretch of Chinese or Japanese, which has no spaces to count words by."""
    if not clues.unspaced_phrases or content.isascii():
        return None
    for phrase in sorted(clues.unspaced_phrases, key=len, reverse=True):
        for start in range(len(phrase) - 4):
            end = start + 5
            if phrase[start:end].encode() in content:
                while end < len(phrase) and phrase[start : end + 1].encode() in content:
                    end += 1
                if len(words.without_grammar(shared := phrase[start:end])) >= _TELLING_CHARACTERS:
                    return Quote(shared, content.index(shared.encode()), is_error=True)
    return None
