"""Finds earlier issues that say the same. A wrong match costs more than a missed one, so the bar is high."""

import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import similarity, words
from viber_gh.jobs.triage.pairs import Facts, Pair
from viber_gh.jobs.triage.report import Duplicate
from viber_gh.text import escape

MODEL_FILE = words.RULES / "duplicates.json"
_SHOWN = 3
_NEAREST = 10
_JUDGED = 5
_LEAST_COSINE = 0.3
_TERMS_IN_A_REASON = 5


@dataclass(frozen=True)
class DuplicateModel:
    """A logistic regression over a pair's features, which benchmarks/triage_duplicates.py fits."""

    weights: Mapping[str, float]
    threshold: float
    """The least score at which a pair is shown."""

    @classmethod
    def load(cls) -> "DuplicateModel":
        return cls(**json.loads(MODEL_FILE.read_bytes()))

    def score(self, features: Mapping[str, float]) -> float:
        """Return the log of the odds that the pair is a duplicate."""
        return math.fsum(self.weights[name] * value for name, value in features.items())


class IssueIndex:
    """A repository's issues, ready to be compared with one. Only earlier issues are ever returned."""

    def __init__(self, issues: Sequence[OtherIssue]) -> None:
        self._texts = similarity.TextIndex(issues)
        self._by_number = {issue.number: issue for issue in issues}
        self._model = DuplicateModel.load()
        self._facts: dict[int, Facts] = {}

    def duplicates(self, issue: OtherIssue, *, is_bug: bool) -> list[Duplicate]:
        """Return at most three earlier issues that most likely say the same, best first."""
        scored = [
            (self._model.score(features), pair) for pair, features in self.candidates(issue, is_bug=is_bug)
        ]
        matches = [
            pair
            for score, pair in sorted(scored, key=lambda each: -each[0])
            if (score >= self._model.threshold or pair.is_one_crash()) and not pair.is_ruled_out()
        ]
        found: dict[int, Duplicate] = {}
        for pair in matches:
            match = pair.earlier.profile.issue
            original = self._original_of(match)
            if original.number == issue.number:
                continue
            if original is match or not self._texts.is_earlier(original, issue):
                original, reason = match, _reason(pair)
            else:
                reason = f"its duplicate #{match.number} is alike: {_reason(pair)}"
            was_fixed = original.state == "closed as completed"
            found.setdefault(original.number, Duplicate(original, pair.cosine, reason, is_bug and was_fixed))
        originals = [each for each in found.values() if each.issue.state != "closed as a duplicate"]
        return (originals or list(found.values()))[:_SHOWN]

    def similar(self, issue: OtherIssue, limit: int) -> list[tuple[OtherIssue, float]]:
        """Return the earlier issues whose text is most alike, each with a cosine from 0 to 1, best first."""
        return [
            (other.issue, cosine) for other, cosine in self._texts.nearest(self._texts.profile(issue), limit)
        ]

    def candidates(self, issue: OtherIssue, *, is_bug: bool) -> list[tuple[Pair, dict[str, float]]]:
        """Pair an issue with the earlier ones that are alike enough to be judged, and measure each pair."""
        later = Facts(self._texts.profile(issue))
        pairs = [
            Pair(later, self._facts.setdefault(other.issue.number, Facts(other)), cosine)
            for other, cosine in self._texts.nearest(later.profile, _NEAREST)
        ]
        judged = (pair for pair in pairs[:_JUDGED] if pair.cosine >= _LEAST_COSINE)
        return [(pair, pair.features(pairs, is_bug=is_bug)) for pair in judged]

    def _original_of(self, issue: OtherIssue) -> OtherIssue:
        """Follow the issues that were closed as duplicates to the one that was kept."""
        seen = {issue.number}
        while issue.duplicate_of in self._by_number and issue.duplicate_of not in seen:
            issue = self._by_number[issue.duplicate_of]
            seen.add(issue.number)
        return issue


def search_words(title: str, others: Sequence[OtherIssue]) -> list[str]:
    """List the title's words, rarest first."""
    holders = Counter(
        term
        for other in others
        for term in words.telling_terms(f"{other.title}\n{similarity.opening(other)}")
    )
    names = [name for name in words.names_in(title) if not words.is_stopword(name) and words.terms_of[name]]
    unspaced = [term for term in words.telling_terms(title) if not term.isascii() and term in title]
    return [*sorted(dict.fromkeys(names), key=lambda name: holders[words.terms_of[name][-1]]), *unspaced]


def _reason(pair: Pair) -> str:
    if pair.error:
        return f"both quote {escape.code(pair.error, 100)}"
    ours, theirs = pair.later.profile, pair.earlier.profile
    if ours.issue.title.lower().split() == theirs.issue.title.lower().split():
        return "the same title"
    shared = (ours.text.keys() & theirs.text.keys()) - words.vague_terms()
    spellings = {term: term for term in shared if not term.isascii()}
    for name in words.names_in(f"{ours.issue.title} {similarity.opening(ours.issue)}"):
        if (terms := words.terms_of[name]) and terms[-1] in shared:
            spellings.setdefault(terms[-1], name)
    weightiest = sorted(spellings, key=lambda term: (-ours.text[term] * theirs.text[term], term))
    return "both say " + ", ".join(escape.code(spellings[term]) for term in weightiest[:_TERMS_IN_A_REASON])
