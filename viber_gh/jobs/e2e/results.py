"""The result of each scenario and of each of its steps."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from viber_gh.jobs.e2e.program import Statement
from viber_gh.jobs.e2e.readback import Sentence
from viber_gh.jobs.e2e.scenario import Scenario

Status = Literal["passed", "failed", "flaky", "unresolved", "manual"]


@dataclass
class StepResult:
    """How one step went in the walk. Its fields are the keys of the JSON output."""

    text: str
    line: int
    status: Literal["passed", "failed", "unresolved", "manual", "not reached"]
    reason: str = ""
    nearest: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    held_before: bool = False
    """It was already true before the action, so it does not show that the action worked."""
    bound_by: str | None = None
    """`model`, `agent` or `person`. None if a phrase or the grammar read it."""
    operations: list[str] = field(default_factory=list)
    is_action: bool = False
    """It is an action that could not be done, so the steps after it are not reached."""


@dataclass
class ScenarioResult:
    """How one scenario went, in the walk or in a run of its test."""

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
    sentences: list[Sentence] = field(default_factory=list)
    """What its test does for each step."""
    diff: str = ""
    """What a repair changed in its bindings and its test."""


@dataclass(frozen=True)
class Walk:
    """What was recorded while one scenario was walked in the browser."""

    results: list[StepResult]
    statements: list[list[Statement]]
    """Those of each step."""
    secrets: set[str]
    """The values of the environment variables that it used."""


def all_passed(results: Sequence[ScenarioResult]) -> bool:
    """Tell whether every scenario that can be automated has passed."""
    return all(each.status in ("passed", "manual") for each in results)


def tally(statuses: Iterable[Status] | Mapping[Status, int]) -> str:
    """Count the statuses, as in `2 passed, 1 failed`."""
    counts = Counter(statuses)
    return ", ".join(f"{counts[each]} {each}" for each in get_args(Status) if counts[each])
