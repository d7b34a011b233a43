"""Finds other issues that say the same. A wrong match costs more than a missed one, so the bar is high."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import own_words, plain
from viber_gh.jobs.triage.report import Duplicate
from viber_gh.text import escape

# Both were set on public trackers with benchmarks/triage_duplicates.py. Tasks come in families whose
# members read alike, so they need more.
_BUG_THRESHOLD = 0.6
_THRESHOLD = 0.8
_SAME_TEXT = 0.95
_WHOLE_TEXT_TERMS = 12
_ERROR = re.compile(
    r"(?:error|exception|panic|fatal|错误|报错|エラー)\w{0,20}[:：] *+([^\n]{8,300})", re.IGNORECASE
)
_ERROR_TERMS = 4
_VERSION = re.compile(r"\d++(?:\.\d++)++")
_UPGRADE = re.compile(r"\b(?:upgrade|update|bump)\b", re.IGNORECASE)
_SHOWN = 3
_READ_CHARACTERS = 3000
_FEW_TERMS = 2
_SAME_SENTENCE = 0.6
# Keeps rarity sensible in a repository that has only a handful of issues.
_IMAGINED_ISSUES = 30


@lru_cache(maxsize=5000)
def _terms(title: str, body: str) -> tuple[Counter[str], Counter[str]]:
    heading = words.telling_terms(title)
    return heading, heading + words.telling_terms(own_words(body[: 4 * _READ_CHARACTERS])[:_READ_CHARACTERS])


def _cosine(one: Counter[str], other: Counter[str], rarity: Mapping[str, float]) -> float:
    def weight(terms: Counter[str], term: str) -> float:
        return (1 + math.log(terms[term])) * rarity[term]

    shared = math.fsum(weight(one, term) * weight(other, term) for term in one.keys() & other.keys())
    lengths = (
        [math.hypot(*(weight(terms, term) for term in terms)) for terms in (one, other)] if shared else [1, 1]
    )
    return shared / (lengths[0] * lengths[1])


def _rarity(title: str, body: str, others: Sequence[OtherIssue]) -> dict[str, float]:
    holders = Counter(_terms(title, body)[1].keys())
    for other in others:
        holders.update(_terms(other.title, other.body)[1].keys())
    return {term: math.log((len(others) + _IMAGINED_ISSUES) / count) for term, count in holders.items()}


def search_words(title: str, others: Sequence[OtherIssue]) -> list[str]:
    """List the title's words, rarest first."""
    rarity = _rarity(title, "", others)
    names = [name for name in words.names_in(title) if not words.is_stopword(name)]
    weights = {name: rarity[words.terms_of[name][-1]] for name in names if words.terms_of[name]}
    unspaced = [term for term in rarity if not term.isascii() and term in title]
    return [*sorted(weights, key=lambda name: -weights[name]), *unspaced]


@lru_cache(maxsize=5000)
def _errors(body: str) -> dict[frozenset[str], str]:
    """Find the error messages that say enough to be one fault's own, by their terms."""
    messages = (each.strip(" .。`\"'") for each in _ERROR.findall(body[: 4 * _READ_CHARACTERS]))
    found = {frozenset(words.telling_terms(message)): message for message in messages}
    return {terms: text for terms, text in found.items() if len(terms - words.vague_terms()) >= _ERROR_TERMS}


class IssueIndex:
    """A repository's issues, ready to be compared with one. Only earlier issues are ever returned."""

    def __init__(self, issues: Sequence[OtherIssue]) -> None:
        self._issues = issues

    def duplicates(self, issue: OtherIssue, *, is_bug: bool) -> list[Duplicate]:
        """Return at most three earlier issues that most likely say the same, best first."""
        return _find(plain(issue.title), plain(issue.body), self._before(issue), is_bug=is_bug)

    def similar(self, issue: OtherIssue, limit: int) -> list[tuple[OtherIssue, float]]:
        """Return the earlier issues whose text is most alike, each with a cosine from 0 to 1, best first."""
        others = self._before(issue)
        rarity = _rarity(issue.title, issue.body, others)
        terms = _terms(issue.title, issue.body)[1]
        scored = [(each, min(_cosine(terms, _terms(each.title, each.body)[1], rarity), 1)) for each in others]
        return sorted((pair for pair in scored if pair[1]), key=lambda pair: -pair[1])[:limit]

    def _before(self, issue: OtherIssue) -> Sequence[OtherIssue]:
        # A draft is the newest, even if this machine's clock is behind GitHub's.
        if not issue.number:
            return self._issues
        return [
            each for each in self._issues if (each.created_at, each.number) < (issue.created_at, issue.number)
        ]


def _find(title: str, body: str, others: Sequence[OtherIssue], *, is_bug: bool) -> list[Duplicate]:
    """Return the few other issues that most likely say the same."""
    heading, everything = _terms(title, body)
    subject = heading.keys() - words.vague_terms()
    rarity = _rarity(title, body, others)
    # A message that many issues quote is a wrapper around many faults.
    quoting = Counter(terms for other in others for terms in _errors(other.body))
    errors = {terms: text for terms, text in _errors(body).items() if is_bug and quoting[terms] <= _SHOWN}
    found = []
    for other in others:
        their_heading, theirs = _terms(other.title, other.body)
        if len(shared := (everything.keys() & theirs.keys()) - words.vague_terms()) < _FEW_TERMS:
            continue
        likeness = (_cosine(heading, their_heading, rarity) + _cosine(everything, theirs, rarity)) / 2
        error = next((text for terms, text in errors.items() if terms in _errors(other.body)), None)
        same_subject = len(subject) >= _FEW_TERMS and subject == their_heading.keys() - words.vague_terms()
        # Each is half a proof.
        needed = (_BUG_THRESHOLD if is_bug else _THRESHOLD) / (2 if error or same_subject else 1)
        same_text = (
            is_bug
            and len(shared) >= _WHOLE_TEXT_TERMS
            and _cosine(everything - heading, theirs - their_heading, rarity) >= _SAME_TEXT
        )
        if (likeness >= needed or same_text) and not _is_next_in_a_series(title, body, other, is_bug):
            reason = (
                f"both quote {escape.code(error, 100)}"
                if error
                else _reason(title, body, other, {term: rarity[term] for term in shared})
            )
            was_fixed_before = other.state == "closed as completed"
            found.append(Duplicate(other, likeness, reason, is_regression=is_bug and was_fixed_before))
    originals = [each for each in found if each.issue.state != "closed as a duplicate"]
    return sorted(originals or found, key=lambda each: (-each.likeness, each.issue.number))[:_SHOWN]


def _is_next_in_a_series(title: str, body: str, other: OtherIssue, is_bug: bool) -> bool:
    """Tell whether two issues are alike but separate, as `Upgrade X to 2.1` and `Upgrade X to 2.2` are."""
    versions, their_versions = (set(_VERSION.findall(each)) for each in (title, other.title))
    # But one fault is often reported for two versions.
    if versions != their_versions and (not is_bug or _UPGRADE.search(title)):
        return True
    ours, theirs = (set(_VERSION.sub("", each).lower().split()) for each in (title, other.title))
    if not (ours - theirs and theirs - ours):
        return False
    if all(any(map(str.isdigit, "".join(side))) for side in (ours - theirs, theirs - ours)):
        return True
    spelled = [words.names_in(each) for each in (title, other.title)]
    ours, theirs = ({name for name in names if words.looks_like_code(name)} for names in spelled)
    if ours - theirs and theirs - ours:
        return True
    # One sentence with another subject put in. A paraphrase changes the sentence, or only its verb.
    first, second = (
        [words.terms_of[name] for name in names if not words.is_stopword(name)] for names in spelled
    )
    if SequenceMatcher(None, first, second, autojunk=False).ratio() < _SAME_SENTENCE:
        return False
    (heading, everything), (their_heading, their_text) = _terms(title, body), _terms(other.title, other.body)
    vague = words.vague_terms()
    return bool(
        heading.keys() - their_text.keys() - vague and their_heading.keys() - everything.keys() - vague
    )


def _reason(title: str, body: str, other: OtherIssue, shared: Mapping[str, float]) -> str:
    if title.lower().split() == other.title.lower().split():
        return "the same title"
    said = [*words.names_in(f"{title} {own_words(body)[:_READ_CHARACTERS]}")]
    spellings = {term: term for term in shared if not term.isascii()}
    spellings |= {
        terms[-1]: name for name in reversed(said) if (terms := words.terms_of[name]) and terms[-1] in shared
    }
    rarest = sorted(spellings, key=lambda term: (-shared[term], spellings[term] not in title, term))[:5]
    return "both say " + ", ".join(escape.code(spellings[term]) for term in rarest)
