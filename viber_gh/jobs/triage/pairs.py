"""Measures what speaks for and against two issues being the same. `duplicates` weighs the measures."""

import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from viber_gh.jobs.triage import clues, similarity, words
from viber_gh.jobs.triage.similarity import Profile
from viber_gh.text import traces

_READ_CHARACTERS = 8000
_INNER_FRAMES = 5
_ERROR_TERMS = 4
_FEW_TERMS = 2
_LOOK_ALIKE = 0.6
# A template may say "If you get an error: can you…?", and no program prints a Markdown link.
_PROMPT = re.compile(r"(?i)\]\(|\?[\s*_]*$|^please\b")
_ERROR = re.compile(
    r"(?:error|exception|panic|fatal|错误|报错|エラー)\w{0,20}[:：] *+([^\n]{8,300})", re.IGNORECASE
)
# A runtime says these of any fault of their sort.
_STOCK_MESSAGE = re.compile(
    r"object reference not set|cannot read propert|'NoneType' object|nil pointer dereference|for nil\b"
    r"|out(?:side)? (?:of|the) (?:range|bounds)|Option::unwrap|maximum (?:call stack|recursion)",
    re.IGNORECASE,
)
_VERSION = re.compile(r"\d+(?:\.\d+)+")
_FAULT = re.compile(
    r"\b(?:no|not|never|cannot|\w+n['’]t|unable|impossible|fail\w*|\w*error|\w*exception|crash\w*|panic\w*"
    r"|broken|wrong|incorrect|missing|hangs?|freez\w+|leaks?|blank)\b|报错|崩溃|失败|无法|エラー|できない|失敗",
    re.IGNORECASE,
)
_TASK = re.compile(
    r"(?:^|[:\]]|\bto)\W*+(?:add|allow|avoid|backport|bump|disable|document|enable|implement|improve|make"
    r"|migrate|move|port|provide|release|remove|replace|support|update|upgrade|use)\b",
    re.IGNORECASE,
)
# "Add dark mode" and "[Feature request] Dark mode support" are one title.
_FILLER = frozenset(words.telling_terms("add support new feature request report title"))


@dataclass(frozen=True)
class Facts:
    """What an issue says beside its terms. Each fact is worked out when it is first needed."""

    profile: Profile

    @cached_property
    def subject(self) -> Set[str]:
        """The title's terms. One fault is reported for many versions, but a task is for one."""
        terms = self.profile.title.keys() - _FILLER
        if self.tells_of_a_fault and not self.sets_a_task:
            return {term for term in terms if not _VERSION.fullmatch(term)}
        return terms

    @cached_property
    def tells_of_a_fault(self) -> bool:
        return bool(_FAULT.search(self.profile.issue.title))

    @cached_property
    def sets_a_task(self) -> bool:
        return bool(_TASK.search(self.profile.issue.title))

    @cached_property
    def errors(self) -> Mapping[frozenset[str], str]:
        """The error messages that say enough to be one fault's own, by their terms."""
        messages = (each.strip(" .。`\"'") for each in _ERROR.findall(self._body) if not _PROMPT.search(each))
        found = {
            frozenset(words.telling_terms(each)): each for each in messages if not _STOCK_MESSAGE.search(each)
        }
        return {
            terms: text for terms, text in found.items() if len(terms - words.vague_terms()) >= _ERROR_TERMS
        }

    @cached_property
    def calls(self) -> Set[tuple[str, str | None]]:
        """The file and the function of the innermost frames. Folders and lines differ between machines."""
        inner = traces.frames(self._body)[:_INNER_FRAMES]
        return {(frame.path.rpartition("/")[2], frame.function) for frame in inner}

    @cached_property
    def _body(self) -> str:
        return clues.visible(clues.plain(self.profile.issue.body[:_READ_CHARACTERS]))


@dataclass(frozen=True)
class Pair:
    """An issue, and an earlier one whose text is alike."""

    later: Facts
    earlier: Facts
    cosine: float

    @cached_property
    def error(self) -> str | None:
        """An error message that both quote."""
        return next((text for terms, text in self.later.errors.items() if terms in self.earlier.errors), None)

    @cached_property
    def frames_agree(self) -> bool | None:
        """Whether most of the innermost frames are shared. None means that one issue has no stack trace."""
        if not (self.later.calls and self.earlier.calls):
            return None
        ours, theirs = self.later.calls, self.earlier.calls
        return len(ours & theirs) > min(len(ours), len(theirs)) / 2

    def is_one_crash(self) -> bool:
        """Tell whether both fail at the same place, with the same error or the very same words."""
        ours, theirs = self.later.profile.issue, self.earlier.profile.issue
        is_copy = (ours.title, ours.body.split()) == (theirs.title, theirs.body.split())
        return bool(self.frames_agree and (self.error or is_copy))

    def is_ruled_out(self) -> bool:
        """Tell whether the two fail in different places, or say too little to be known as the same."""
        if self.is_one_crash():
            return False
        return self.frames_agree is False or not (self.error or self._has_shared_subject())

    def features(self, nearest: Sequence["Pair"], *, is_bug: bool) -> dict[str, float]:
        """Measure the pair. `nearest` are all of the later issue's pairs, this one included."""
        later, earlier = self.later, self.earlier
        coverage = (_coverage(later.profile, earlier.profile) + _coverage(earlier.profile, later.profile)) / 2
        fault = (later.tells_of_a_fault + earlier.tells_of_a_fault + is_bug) / 3
        task = (later.sets_a_task + earlier.sets_a_task) / 2
        alike = (each.earlier.profile.issue for each in nearest if each.cosine > _LOOK_ALIKE * self.cosine)
        # A family of look-alikes is a series of separate issues, unless they were closed for one original.
        look_alikes = len({issue.duplicate_of or issue.number for issue in alike})
        days = max((later.profile.issue.created_at - earlier.profile.issue.created_at).days, 0)
        return {
            "constant": 1,
            "log_cosine": math.log(self.cosine),
            "same_title": later.subject == earlier.subject,
            "title_coverage": coverage,
            # People describe one fault in different words, and different tasks in the same words.
            "coverage_of_faults": coverage * fault,
            "cosine_of_tasks": self.cosine * task,
            "same_error": self._error_share(nearest),
            "one_word_swapped": _has_one_own_word(later, earlier) and _has_one_own_word(earlier, later),
            "log_look_alikes": math.log(look_alikes),
            "log_weeks_apart": math.log1p(days / 7),
        }

    def _has_shared_subject(self) -> bool:
        """Tell whether both say something of their titles. Bodies alone may share a template."""
        later, earlier = self.later.profile, self.earlier.profile
        shared = (later.text.keys() & earlier.text.keys()) - words.vague_terms()
        subject = shared & (self.later.subject | self.earlier.subject)
        if len(subject) >= _FEW_TERMS:
            return True
        # One word is a subject only if both bodies go on about it.
        bodies = (similarity.terms_in(similarity.opening(each.issue)) for each in (later, earlier))
        return len(shared) >= _FEW_TERMS and all(subject & body.keys() for body in bodies)

    def _error_share(self, nearest: Sequence["Pair"]) -> float:
        """Share out the evidence of an error, since one that many issues quote wraps many faults."""
        return 1 / sum(each.error == self.error for each in nearest) if self.error else 0


def _coverage(one: Profile, other: Profile) -> float:
    """Measure how much of one issue's title the other says anywhere, from 0 to 1."""
    return math.fsum(weight**2 for term, weight in one.title.items() if term in other.text)


def _has_one_own_word(one: Facts, other: Facts) -> bool:
    """Tell whether a title is the other's but for one word, which the other issue never says."""
    own = one.subject - other.subject - words.vague_terms()
    return len(own) == 1 and not any(term[0].isdigit() or term in other.profile.text for term in own)
