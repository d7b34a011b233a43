"""The result of one test, and of one run of a project's tests."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from viber_gh.text import escape

DETAIL_LIMIT = 4_000
_MESSAGE_LIMIT = 300


class Status(StrEnum):
    """How a test ended."""

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    BROKEN = "broken"
    """Its file or package did not load or compile."""


@dataclass(frozen=True)
class Case:
    """One test with one set of parameters. Without a name, it stands for all of its unit."""

    unit: str
    """What the runner loads it from: a file, a Go package's folder or a crate's root. It may be empty."""
    name: str
    status: Status
    message: str = ""
    detail: str = ""
    """More of what the failure printed."""
    is_assertion: bool = False
    """Whether an assertion failed, rather than an error being raised."""
    seconds: float | None = None
    """How long it took, where that decides how it is run again."""
    stage: int = 0
    """Which part of the test command ran it."""

    @property
    def id(self) -> str:
        if self.unit in ("", ".") and self.name:
            return self.name
        return f"{self.unit}::{self.name}" if self.name else self.unit

    @property
    def has_failed(self) -> bool:
        return self.status in (Status.FAILED, Status.BROKEN)


@dataclass(frozen=True)
class CommandFailure:
    """A part of the test command that failed, with no failed test to account for that."""

    command: str
    cause: str
    output: str
    timed_out: bool = False


@dataclass(frozen=True)
class SuiteRun:
    """What one run of the test command reported."""

    cases: tuple[Case, ...] = ()
    failure: CommandFailure | None = None
    units: frozenset[str] | None = None
    """The only units that it was asked to run, or None if it ran all."""

    @property
    def is_green(self) -> bool:
        return not self.failure and not any(each.has_failed for each in self.cases)

    @property
    def ran_a_test(self) -> bool:
        return any(each.name and each.status in (Status.PASSED, Status.FAILED) for each in self.cases)

    def by_id(self) -> dict[str, Case]:
        return {each.id: each for each in self.cases}

    def covers(self, unit: str) -> bool:
        return self.units is None or unit in self.units

    def cut_short(self) -> set[str]:
        """Return the units that did not load or that crashed, whose other tests may have no result."""
        return {each.unit for each in self.cases if each.has_failed and not each.name}


def headline(text: str) -> str:
    """Make one short line of a failure's first paragraph."""
    line = escape.one_line(escape.uncoloured(text.strip()[: 4 * _MESSAGE_LIMIT]))
    return line if len(line) <= _MESSAGE_LIMIT else f"{line[: _MESSAGE_LIMIT - 1]}…"


def numbered(cases: Iterable[Case]) -> tuple[Case, ...]:
    """Tell tests with the same id apart, by adding ` #2` and so on to the later ones."""
    seen: Counter[str] = Counter()
    distinct = []
    for case in cases:
        seen[case.id] += 1
        is_repeat = case.name and seen[case.id] > 1
        distinct.append(replace(case, name=f"{case.name} #{seen[case.id]}") if is_repeat else case)
    return tuple(distinct)
