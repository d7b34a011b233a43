"""Finds the earlier issues that are most like an issue, and tells which of them have its subject."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import words

if TYPE_CHECKING:
    from viber_gh.jobs.triage.duplicates import IssueIndex

_NEAREST = 10
_SIMILAR = 0.3
_RELATED = 0.38
_AREA_TAG = re.compile(r"^[\w/-]{1,15}: ")
# A word in this many titles, such as the project's own name, is no subject.
_COMMON_SHARE, _COMMON_COUNT = 0.05, 8


@dataclass(frozen=True)
class Neighbour:
    """An earlier issue with a similar text."""

    issue: OtherIssue
    likeness: float
    has_same_subject: bool
    """The titles share two telling words or a name from the code. Texts can be alike by their logs alone."""


def of(issue: OtherIssue, index: "IssueIndex", issues: Sequence[OtherIssue]) -> list[Neighbour]:
    """List the similar earlier issues, most similar first."""
    similar = [
        (other, likeness) for other, likeness in index.similar(issue, _NEAREST) if likeness >= _SIMILAR
    ]
    if not similar:
        return []
    holders = Counter(term for each in issues for term in _subject_of(each.title))
    common = max(_COMMON_SHARE * len(issues), _COMMON_COUNT)
    ours = {term: weight for term, weight in _subject_of(issue.title).items() if holders[term] < common}
    return [
        Neighbour(other, likeness, sum(ours.get(term, 0) for term in _subject_of(other.title)) > 1)
        for other, likeness in similar
    ]


def most_related(neighbours: Sequence[Neighbour], text: str) -> OtherIssue | None:
    """Pick an issue on the same subject, unless the text shows that its writer knows of one."""
    related = [each.issue for each in neighbours if each.has_same_subject and each.likeness >= _RELATED]
    return related[0] if related and not any(is_mentioned(each, text) for each in related) else None


def is_mentioned(issue: OtherIssue, text: str) -> bool:
    return bool(re.search(rf"(?:#|/issues/){issue.number}\b", text))


def _subject_of(title: str) -> dict[str, int]:
    """Weigh a title's telling words. `macOS` is one word, and a name such as `parse_header` counts twice."""
    subject = dict.fromkeys(filter(words.without_grammar, words.non_latin_terms(title)), 1)
    for name in words.names_in(_AREA_TAG.sub("", title)):
        terms = words.terms_of[name]
        if terms and not words.is_stopword(name) and terms[-1] not in words.vague_terms():
            subject[terms[-1]] = 2 if "_" in name.strip("_") else 1
    return subject
