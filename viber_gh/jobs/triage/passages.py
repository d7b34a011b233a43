"""The second pass reads the leading files, to find the function that fits the issue best."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain, pairwise
from typing import NamedTuple

from viber_gh.jobs.triage import quotes, words
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.quotes import Phrase
from viber_gh.jobs.triage.roles import ending_of
from viber_gh.jobs.triage.signals import Signals, damped, rarity
from viber_gh.system import encoding
from viber_gh.text import symbols
from viber_gh.text.symbols import Definition

_PASSAGE_BYTES = 5000
_USUAL_NAMES = 40


class Reading(NamedTuple):
    """A file that was read in full."""

    content: bytes
    definitions: Sequence[Definition]
    best_offset: int = 0
    """Where the passage that fits best begins."""
    phrases: Set[Phrase] = frozenset()
    """The issue's phrases that this file has, and hardly another."""


class _Passage(NamedTuple):
    """A definition, or a part of a long one, with what it shares with the issue."""

    offset: int
    size: int
    """How many different names it has."""
    names: Set[str]
    terms: Set[str]
    label: Set[str]
    """The terms in the definition's name."""
    owner: Set[str]
    """The terms in the name of the class around it."""


class _Weights(NamedTuple):
    """How much each term and name of the issue says."""

    title: Mapping[str, float]
    body: Mapping[str, float]
    names: Mapping[str, float]


class _SharedTerms(dict[str, frozenset[str]]):
    """Maps each name in the code to its terms that the issue also has."""

    def __init__(self, terms: Set[str]) -> None:
        self._terms = frozenset(terms)

    def __missing__(self, name: str) -> frozenset[str]:
        shared = self[name] = self._terms.intersection(words.terms_of[name])
        return shared


def read(found: Signals, clues: Clues, contents: Mapping[str, bytes]) -> dict[str, Reading]:
    """Score each file's passages and exact phrases into `found`, and return what was read."""
    shared_terms = _SharedTerms(clues.terms)
    definitions = {path: symbols.definitions(content, ending_of(path)) for path, content in contents.items()}
    passages: dict[str, list[_Passage]] = {}
    phrases: dict[str, set[Phrase]] = {}
    for path, content in contents.items():
        passages[path], phrases[path] = _cut(content, definitions[path], clues, shared_terms)
    weights = _weigh(list(chain.from_iterable(passages.values())), clues, found)
    best_offsets = {path: _add_scores(found, path, each, weights) for path, each in passages.items()}
    _add_distinction(found, passages, clues)
    rare_phrases = quotes.add_scores(found, clues, phrases, contents)
    return {
        path: Reading(content, definitions[path], best_offsets[path], rare_phrases[path])
        for path, content in contents.items()
    }


def _cut(
    content: bytes, definitions: Sequence[Definition], clues: Clues, shared_terms: _SharedTerms
) -> tuple[list[_Passage], set[Phrase]]:
    """Cut a file into passages, and find the issue's phrases in them."""
    said = clues.title_names.union(clues.body_names)
    spaced, is_ascii = words.spaced(content), content.isascii()
    passages, phrases = [], set()
    for start, end, label, owner in _sections(content, definitions):
        for offset in range(start, end, _PASSAGE_BYTES):
            stop = min(offset + _PASSAGE_BYTES, end)
            names = spaced[offset:stop].split()
            distinct = set(names)
            terms = set().union(*map(shared_terms.__getitem__, distinct))
            if not is_ascii and not content[offset:stop].isascii():
                terms |= clues.terms.intersection(words.non_latin_terms(encoding.lossy(content[offset:stop])))
            in_both = distinct & said
            phrases |= quotes.shared_phrases(names, in_both, clues)
            passages.append(
                _Passage(offset, len(distinct), in_both, terms, shared_terms[label], shared_terms[owner])
            )
    return passages, phrases


def _sections(content: bytes, definitions: Sequence[Definition]) -> Iterator[tuple[int, int, str, str]]:
    """Yield the start and the end of each definition, its name, and the name of the one around it."""
    labels = {each.offset: each.name for each in definitions}
    macro_ends = [symbols.end_of_macro(content, each) for each in definitions] if b"define" in content else []
    outer = ""
    for start, end in pairwise(sorted({0, *labels, *filter(None, macro_ends), len(content)})):
        label = labels.get(start, "")
        is_indented = content[start] in b" \t"
        yield start, end, label, outer if is_indented else ""
        if not is_indented:
            outer = label


def _weigh(passages: Sequence[_Passage], clues: Clues, found: Signals) -> _Weights:
    rare = {term: found.rarity.get(term, 0) for term in clues.terms}
    repeats = damped(clues.prose_terms + clues.code_terms)
    holders = Counter(chain.from_iterable(passage.names for passage in passages))
    return _Weights(
        title={term: rare[term] if term in clues.title_terms else 0 for term in rare},
        body={term: rare[term] * repeats.get(term, 0) for term in rare},
        names={
            name: rarity(count, len(passages)) * _prominence(name, clues) for name, count in holders.items()
        },
    )


def _prominence(name: str, clues: Clues) -> float:
    if words.is_stopword(name):
        return 0
    if name in clues.title_names:
        return 2
    if name in clues.code_names:
        return 1
    return 0.5 if words.looks_like_code(name) else 0.2


def _add_scores(found: Signals, path: str, passages: Sequence[_Passage], weights: _Weights) -> int:
    """Score a file by its best passages, and return the offset of the very best."""
    title, body, name = weights.title.__getitem__, weights.body.__getitem__, weights.names.__getitem__
    by_title, by_body, by_names, by_label, fits = [0.0], [0.0], [0.0], [0.0], [(0.0, 0)]
    for passage in passages:
        if not passage.terms:
            continue
        # A long passage holds more terms by chance.
        brevity = 1 / (1 + 0.25 * math.log1p(passage.size / _USUAL_NAMES))
        by_title.append(brevity * math.fsum(map(title, passage.terms)))
        by_body.append(brevity * math.fsum(map(body, passage.terms)))
        by_names.append(brevity * math.fsum(map(name, passage.names)))
        fit = 2 * by_title[-1] + by_body[-1] / 2
        if passage.label:
            full_name = passage.label | passage.owner
            by_label.append(math.fsum(map(title, full_name)) + math.fsum(map(body, full_name)) / 3)
            fit += math.fsum(map(title, passage.label)) + math.fsum(map(body, passage.label)) / 4
        fits.append((fit, -passage.offset))
    best = heapq.nlargest(3, fits)
    in_labels = set().union(*(passage.label for passage in passages))
    found.scores["passage_title"][path] = max(by_title)
    found.scores["passage_body"][path] = max(by_body)
    found.scores["passage_spelled"][path] = max(by_names)
    found.scores["passage_name"][path] = max(by_label)
    found.scores["passages"][path] = math.fsum(fit for fit, _ in best)
    found.scores["title_in_names"][path] = math.fsum(map(title, in_labels))
    return -best[0][1]


def _add_distinction(found: Signals, passages: Mapping[str, Sequence[_Passage]], clues: Clues) -> None:
    """Score each file by the words of the issue's prose that the other leading files lack."""
    prose = damped(clues.prose_terms)
    held = {path: prose.keys() & set().union(*(p.terms for p in each)) for path, each in passages.items()}
    holders = Counter(chain.from_iterable(held.values()))
    for path, terms in held.items():
        distinction = math.fsum(prose[term] * rarity(holders[term], len(held)) ** 2 for term in terms)
        found.scores["distinction"][path] = distinction / math.log(20 + len(passages[path]))
