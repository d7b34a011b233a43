"""The second pass reads the leading files, to find the function that fits and the exact words."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from viber_gh.jobs.triage import symbols, words
from viber_gh.jobs.triage.clues import PHRASE_WORDS, Clues
from viber_gh.jobs.triage.roles import ending_of
from viber_gh.jobs.triage.signals import Signals, damped
from viber_gh.jobs.triage.symbols import Definition
from viber_gh.system import encoding

_PASSAGE_BYTES = 5000
_TELLING_CHARACTERS = 3


@dataclass(frozen=True)
class Quote:
    """A run of the issue's words that a file has too."""

    text: str
    offset: int
    is_error: bool


@dataclass(frozen=True)
class Reading:
    """A shortlisted file, read in full."""

    content: bytes
    definitions: list[Definition]
    best_offset: int
    """Where the passage that fits best begins."""
    quote: Quote | None


def read(found: Signals, clues: Clues, contents: Mapping[str, bytes]) -> dict[str, Reading]:
    """Score each file's passages and exact phrases into `found`, and return what was read."""
    title = {term: found.rarity[term] for term in clues.title_terms if term in found.rarity}
    body = {
        term: weight * found.rarity[term]
        for term, weight in damped(clues.prose_terms + clues.code_terms).items()
        if term in found.rarity
    }
    relevant = _Relevant(title.keys() | body.keys())
    by_longest_word = defaultdict(list)
    for phrase in clues.phrases:
        by_longest_word[max(phrase, key=len)].append(phrase)
    definitions, best = {}, {}
    matches: dict[str, dict[tuple[str, ...], int]] = {}
    spelled = {
        name: found.rarity.get(words.terms_of[name][-1], 0) * (2 if name in clues.title_names else 1)
        for name in {*clues.code_names, *filter(words.looks_like_code, clues.body_names)}
        if words.terms_of[name] and not words.is_stopword(name)
    }
    for path, content in contents.items():
        definitions[path] = symbols.definitions(content, ending_of(path))
        matches[path] = {}
        best[path] = (0.0, 0)
        fits = []
        starts = sorted({0, *(each.offset for each in definitions[path])})
        labels = {each.offset: each.name for each in definitions[path]}
        for start, end in zip(starts, [*starts[1:], len(content)], strict=True):
            for offset in range(start, end, _PASSAGE_BYTES):
                passage = content[offset : min(offset + _PASSAGE_BYTES, end)]
                names = words.names(passage)
                distinct = set(names)
                terms = set().union(*map(relevant.__getitem__, distinct))
                if not passage.isascii():
                    terms.update(words.non_latin_terms(encoding.lossy(passage)))
                # A long passage holds more terms by chance.
                brevity = 1 / (1 + 0.25 * math.log1p(len(distinct) / 40))
                by_title = brevity * math.fsum(map(title.__getitem__, terms & title.keys()))
                by_body = brevity * math.fsum(map(body.__getitem__, terms & body.keys()))
                label = relevant[labels.get(start, "")]
                by_label = math.fsum(title.get(term, 0) + body.get(term, 0) / 4 for term in label)
                found.raise_to("passage_title", path, by_title)
                found.raise_to("passage_body", path, by_body)
                found.raise_to("passage_name", path, by_label)
                found.raise_to(
                    "passage_spelled",
                    path,
                    brevity * math.fsum(map(spelled.__getitem__, spelled.keys() & distinct)),
                )
                fits.append(2 * by_title + by_body / 2 + by_label)
                best[path] = max(best[path], (fits[-1], -offset))
                if _may_share_a_phrase(distinct, by_longest_word):
                    runs = zip(*(names[skip:] for skip in range(PHRASE_WORDS)), strict=False)
                    for phrase in clues.phrases.keys() & runs:
                        matches[path].setdefault(phrase, offset)
        in_names = set().union(*map(relevant.__getitem__, labels.values()))
        found.scores["title_in_names"][path] = math.fsum(map(title.__getitem__, in_names & title.keys()))
        found.scores["passages"][path] = math.fsum(heapq.nlargest(3, fits))

    holders: dict[tuple[str, ...], int] = {}
    for phrase in (phrase for each in matches.values() for phrase in each):
        holders[phrase] = holders.get(phrase, 0) + 1
    readings = {}
    for path, content in contents.items():
        weights = {phrase: 1 / holders[phrase] for phrase in matches[path]}
        found.scores["same_words"][path] = math.log1p(math.fsum(weights.values()))
        errors = [weight for phrase, weight in weights.items() if clues.phrases[phrase]]
        quote = _quote(
            content,
            {phrase: offset for phrase, offset in matches[path].items() if holders[phrase] <= 2},
            clues,
        )
        if unspaced := _unspaced_quote(content, clues):
            quote, errors = unspaced, [*errors, len(unspaced.text) / 3]
        found.scores["error_text"][path] = math.log1p(math.fsum(errors))
        readings[path] = Reading(content, definitions[path], -best[path][1], quote)
    return readings


def _may_share_a_phrase(names: set[str], by_longest_word: Mapping[str, list[tuple[str, ...]]]) -> bool:
    return any(any(map(names.issuperset, by_longest_word[word])) for word in names & by_longest_word.keys())


class _Relevant(dict[str, frozenset[str]]):
    """For each name in the code, its terms that the issue also has."""

    def __init__(self, terms: set[str]) -> None:
        self._terms = frozenset(terms)

    def __missing__(self, name: str) -> frozenset[str]:
        self[name] = self._terms.intersection(words.terms_of[name])
        return self[name]


def _quote(content: bytes, phrases: Mapping[tuple[str, ...], int], clues: Clues) -> Quote | None:
    """Find the longest run of the issue's words on one line of the file, as the file spells it."""
    best: tuple[tuple[bool, int], tuple[bytes, int, int] | None] = ((False, 0), None)
    for start in sorted(set(phrases.values()))[:20]:
        offset = start
        for line in content[start : start + _PASSAGE_BYTES].split(b"\n"):
            names = words.names(line)
            run = 0
            for end in range(PHRASE_WORDS, len(names) + 1):
                phrase = tuple(names[end - PHRASE_WORDS : end])
                run = run + 1 if phrase in phrases else 0
                if run and (rank := (clues.phrases[phrase], run)) > best[0]:
                    best = rank, (line, offset, end)
            offset += len(line) + 1
    (is_error, run), place = best
    if not place:
        return None
    line, offset, end = place
    names = words.names(line)
    return Quote(
        _span(line, names, *_widened(names, end - PHRASE_WORDS - run + 1, end, clues)), offset, is_error
    )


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
