"""What came of each scenario."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from viber_gh.jobs.e2e.scenario import Scenario

Status = Literal["passed", "failed", "flaky", "unresolved", "manual"]


@dataclass
class StepResult:
    text: str
    line: int
    status: Literal["passed", "failed", "unresolved", "not reached"]
    reason: str = ""
    nearest: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    held_before: bool = False
    """It was already true before the action, so it does not show that the action worked."""
    is_action: bool = False


@dataclass
class Result:
    scenario: Scenario
    status: Status
    file: str | None = None
    """The test, from the repository's root."""
    change: str = ""
    """What `generate` did with the test."""
    reason: str = ""
    steps: list[StepResult] = field(default_factory=list)
    failing_step: str = ""
    seconds: float = 0
    screenshot: bytes | None = None
    trace: bytes | None = None


def all_is_well(results: list[Result]) -> bool:
    return all(each.status in ("passed", "manual") for each in results)


def tally(statuses: Iterable[Status] | Mapping[Status, int]) -> str:
    counts = Counter(statuses)
    return ", ".join(f"{counts[each]} {each}" for each in get_args(Status) if counts[each])
