"""What one sentence, at its place in a scenario, is bound to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from viber_gh.jobs.e2e.bindings.operations import Operation
from viber_gh.jobs.e2e.scenario import Scenario

Verdict = Literal["nothing", "failed", "manual"]


@dataclass(frozen=True)
class StepKey:
    """Names a step so that it keeps its binding when others are added or removed."""

    text: str
    data: str = ""
    occurrence: int = 1
    """Which of the scenario's steps with those words it is."""


@dataclass(frozen=True)
class Moment:
    """The point in a walk just after one action of a step."""

    step: StepKey
    action: int


@dataclass(frozen=True, kw_only=True)
class Binding:
    """Operations or a verdict. With neither, the step waits for a resolver, and the rules do not try it."""

    operations: tuple[Operation, ...] = ()
    verdict: Verdict | None = None
    reason: str = ""
    by: str = ""
    """`model`, `agent` or `person`."""
    follows_rules: bool = False
    """The phrases and the grammar do the first part of the sentence."""
    moment: Moment | None = None
    """When a result is checked, if not at its own place."""
    not_checked: str = ""
    """A detail of the sentence that its checks leave out."""
    held_before: bool = False

    @property
    def is_open(self) -> bool:
        return not (self.operations or self.verdict)


Bindings = Mapping[StepKey, Binding]


def keys_of(scenario: Scenario) -> list[StepKey]:
    seen: Counter[tuple[str, str]] = Counter()
    keys = []
    for step in scenario.steps:
        words = (" ".join(step.text.split()), step.attachment)
        seen[words] += 1
        keys.append(StepKey(*words, seen[words]))
    return keys


def manual_reason(scenario: Scenario, bindings: Bindings) -> str:
    """Say why a scenario can have no test: a browser cannot do one of its actions, or make any check."""
    steps = [(step, bindings.get(key)) for step, key in zip(scenario.steps, keys_of(scenario), strict=True)]
    manual = [(step, each) for step, each in steps if each and each.verdict == "manual"]
    results = sum(step.kind == "expectation" for step, _ in steps)
    blocking = [(step, each) for step, each in manual if step.kind != "expectation"]
    if not blocking and len(manual) == results:
        blocking = manual
    return f"“{blocking[0][0].text}”: {blocking[0][1].reason}" if blocking else ""


def left_to_a_person(bindings: Bindings) -> str:
    """Name the results of a scenario that its test cannot check."""
    manual = [f"“{key.text}”: {each.reason}" for key, each in bindings.items() if each.verdict == "manual"]
    return f"Its test leaves to a person {'; '.join(manual)}" if manual else ""
