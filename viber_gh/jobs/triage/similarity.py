"""Finds the earlier issues whose words are most like an issue's, with TF-IDF and an inverted index."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import clues, words

_READ_CHARACTERS = 2000
# Versions and small numbers are often all that tells two tasks apart, and `words` drops them.
_NUMBER = re.compile(r"\d++(?>[.-]\d++)++|(?<![\w.])\d{1,2}(?![\w.])")
_TITLE_WEIGHT = 2
# Keeps rarity sensible in a repository that has only a handful of issues.
_IMAGINED_ISSUES = 30
# These bound the work of one search, however many issues there are.
_HOLDERS_PER_TERM = 60
_HOLDERS_PER_SEARCH = 200
_COMPARED_PER_RESULT = 2


@dataclass(frozen=True)
class Profile:
    """An issue's terms, weighted by how rare each was when the issue was opened."""

    issue: OtherIssue
    title: Mapping[str, float]
    """The title's terms, as a vector of length 1."""
    text: Mapping[str, float]
    """The terms of the title and the body, as a vector of length 1."""


def cosine(one: Mapping[str, float], other: Mapping[str, float]) -> float:
    """Compare two vectors of length 1."""
    return min(math.fsum([one[term] * other[term] for term in one.keys() & other.keys()]), 1)


def opening(issue: OtherIssue) -> str:
    """Return the start of what the reporter wrote in the body."""
    return clues.own_words(clues.plain(issue.body[: 2 * _READ_CHARACTERS]))[:_READ_CHARACTERS]


class TextIndex:
    """Issues in the order in which they were opened. Later issues never affect a search."""

    def __init__(self, issues: Iterable[OtherIssue]) -> None:
        self._issues = sorted(issues, key=_order)
        self._terms = [_terms(issue) for issue in self._issues]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, (title, body) in enumerate(self._terms):
            for term in title.keys() | body.keys():
                self._holders[term].append(place)
        self._lengths = [math.sqrt(len(title) + len(body)) for title, body in self._terms]
        self._profiles: dict[int, Profile] = {}

    def profile(self, issue: OtherIssue) -> Profile:
        """Weigh the terms of an issue, which need not be in the index."""
        place = self._count_before(issue)
        if place < len(self._issues) and self._issues[place] == issue:
            return self._profile_at(place)
        return self._weigh(issue, *_terms(issue), place)

    def nearest(self, profile: Profile, limit: int) -> list[tuple[Profile, float]]:
        """Return the earlier issues that are most alike, each with its cosine, best first."""
        rough = self._rough_scores(profile)
        places = sorted(rough, key=rough.__getitem__, reverse=True)[: _COMPARED_PER_RESULT * limit]
        scored = [
            (other, cosine(profile.text, other.text)) for other in map(self._profile_at, sorted(places))
        ]
        return sorted(scored, key=lambda pair: -pair[1])[:limit]

    def is_earlier(self, other: OtherIssue, issue: OtherIssue) -> bool:
        return self._count_before(other) < self._count_before(issue)

    def _rough_scores(self, profile: Profile) -> dict[int, float]:
        """Score the latest issues that hold the profile's weightiest terms."""
        before = self._count_before(profile.issue)
        scores: dict[int, float] = defaultdict(float)
        visited = 0
        for term, weight in sorted(profile.text.items(), key=lambda item: -item[1]):
            holders = self._holders.get(term, [])
            count = bisect_left(holders, before)
            latest = holders[max(count - _HOLDERS_PER_TERM, 0) : count]
            gain = weight * _rarity(count, before)
            for place in latest:
                scores[place] += gain
            visited += len(latest)
            if visited > _HOLDERS_PER_SEARCH:
                break
        return {place: score / self._lengths[place] for place, score in scores.items()}

    def _count_before(self, issue: OtherIssue) -> int:
        # A draft is the newest, even if this machine's clock is behind GitHub's.
        return bisect_left(self._issues, _order(issue), key=_order) if issue.number else len(self._issues)

    def _profile_at(self, place: int) -> Profile:
        if place not in self._profiles:
            self._profiles[place] = self._weigh(self._issues[place], *self._terms[place], place)
        return self._profiles[place]

    def _weigh(self, issue: OtherIssue, title: Counter[str], body: Counter[str], before: int) -> Profile:
        rarity = {
            term: _rarity(bisect_left(self._holders.get(term, ()), before), before)
            for term in [*title, *body]
        }
        text = {term: math.log1p(count) * rarity[term] for term, count in body.items()}
        for term in title:
            text[term] = text.get(term, 0) + _TITLE_WEIGHT * rarity[term]
        return Profile(issue, _unit({term: rarity[term] for term in title}), _unit(text))


def _order(issue: OtherIssue) -> tuple[datetime, int]:
    return issue.created_at, issue.number


def terms_in(text: str) -> Counter[str]:
    """Count the stemmed words and the numbers of a text."""
    terms = words.telling_terms(text)
    terms.update(_NUMBER.findall(text))
    return terms


def _terms(issue: OtherIssue) -> tuple[Counter[str], Counter[str]]:
    return terms_in(clues.plain(issue.title)), terms_in(opening(issue))


def _rarity(holders: int, issues: int) -> float:
    return math.log((issues + 1 + _IMAGINED_ISSUES) / (holders + 1))


def _unit(vector: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*vector.values())
    return {term: weight / length for term, weight in vector.items()}
