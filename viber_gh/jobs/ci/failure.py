"""One cause of red checks, with all that is known about it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Literal

from viber_gh.jobs.ci import known_tests
from viber_gh.jobs.ci.code import Code
from viber_gh.jobs.ci.known_tests import FailingTest
from viber_gh.jobs.ci.logs.excerpt import Excerpt
from viber_gh.jobs.ci.logs.marks import Mark, shape_of
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR
from viber_gh.jobs.ci.places import Place, places_in

if TYPE_CHECKING:
    from viber_gh.github.reads.checks import Check

_FOLDERS = re.compile(r"(?<!\S)\S*[/\\]")


class Cause(StrEnum):
    """Whose a failure is. The values are shown, and are in the JSON."""

    THIS_CHANGE = "this change"
    BASE = "base"
    FLAKY = "flaky"
    INFRASTRUCTURE = "infrastructure"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Verdict:
    """A cause, and the sentence that gives its evidence."""

    cause: Cause
    evidence: str
    url: str = ""
    """The other run that the evidence speaks of."""


@dataclass(frozen=True)
class Reproduction:
    """The command that repeats a failure locally."""

    command: str
    source: Literal["config", "workflow"]


@dataclass(frozen=True)
class Symptoms:
    """What a log says, with its tests and places looked up in the repository if there is one."""

    excerpt: Excerpt
    tests: Sequence[FailingTest]
    places: Sequence[Place]
    is_checked: bool

    @classmethod
    def of(cls, excerpt: Excerpt, code: Code | None) -> "Symptoms":
        places = places_in(excerpt.lines, code)
        if code is None:
            return cls(excerpt, [FailingTest(name, None) for name in excerpt.tests], places, is_checked=False)
        tests = known_tests.look_up(excerpt.tests, places, code)
        unnamed = {each.known.path: None for each in tests if each.known}
        places += (Place(path, None) for path in unnamed if all(path != each.path for each in places))
        return cls(excerpt, tests, places, is_checked=True)

    @property
    def test_names(self) -> list[str]:
        """The failing tests, without those that the repository turned out to lack."""
        return [each.name for each in self.tests if each.known or not self.is_checked]


@dataclass(frozen=True, kw_only=True)
class Failure:
    """A failure of one check, or of several that fail in the same way."""

    name: str
    step: str
    url: str
    symptoms: Symptoms
    verdict: Verdict
    reproduction: Reproduction | None
    checks: "Sequence[Check]" = ()
    """Empty for a log that was given as a file."""
    changed: frozenset[str] | None = None
    """The files that the change touches, if they are known."""
    note: str = ""
    """Why there is no log."""
    key: str = ""
    """It stays the same from one push to the next."""

    @property
    def is_required(self) -> bool:
        return any(each.is_required for each in self.checks)

    @property
    def may_be_the_authors(self) -> bool:
        return self.verdict.cause in (Cause.THIS_CHANGE, Cause.UNKNOWN)

    @property
    def is_nobodys_fault(self) -> bool:
        """Whether its jobs may pass if they only run again."""
        return self.verdict.cause in (Cause.FLAKY, Cause.INFRASTRUCTURE)

    def touches(self, place: Place) -> bool | None:
        return None if self.changed is None else place.path in self.changed


def fingerprint(excerpt: Excerpt) -> Counter[str]:
    """Say what went wrong in a way that two machines share: the failing tests, or else the errors."""
    if excerpt.tests:
        return Counter(name.replace("\\", "/") for name in excerpt.tests)
    for marks in ((Mark.ERROR, Mark.VERDICT, Mark.PLACE), (Mark.COMPLAINT, Mark.WARNING, Mark.PLAIN)):
        errors = [line.text.removeprefix(RUNNER_ERROR) for line in excerpt.best_first if line.mark in marks]
        if errors:
            return Counter(shape_of(_FOLDERS.sub("", each)) for each in errors)
    return Counter()
