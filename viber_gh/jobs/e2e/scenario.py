"""The model of a scenario, whichever format it was written in."""

import re
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from viber_gh.text.slugs import slug

Kind = Literal["action", "expectation", "given"]
"""A `given` is done if it can be, and else checked."""

GAUGE_ENDINGS = (".spec", ".spec.md")
BINDINGS_ENDING = ".bindings.yml"
NO_STEPS = "It has no steps."
_RUN_FILE = re.compile(r".*/([^/]+/qa(?:\.e2e)?\.md)")
_NOTHING = re.compile(r"(?:none|n/?a|no|nothing|unknown|[-–—])?\.?", re.IGNORECASE)


@dataclass(frozen=True)
class ScenarioStep:
    """One action or expected result, as its author worded it."""

    text: str
    kind: Kind
    line: int
    table: tuple[tuple[str, ...], ...] = ()
    block: str | None = None
    """A doc string, or a request's body."""
    number: int | None = None
    """The number of the author's step that it is a part or a result of. A precondition has none."""
    data: str = ""
    """The test data that the document gives for this step."""
    call: str = ""
    """The author's words, such as `Repeat steps 2-4`, if this is one of the steps that they stand for."""

    @property
    def attachment(self) -> str:
        """Its data, in whichever form the document gives it."""
        return self.data or self.block or "\n".join(" | ".join(row) for row in self.table)


@dataclass(frozen=True)
class NumberedStep:
    """One step as its author numbered it, with its results."""

    number: int
    line: int
    text: str
    expected: tuple[str, ...]
    data: str
    calls: tuple[str, ...]
    """The steps and results that it stands for, if it calls others."""

    @classmethod
    def of(cls, number: int, sentences: list[ScenarioStep]) -> "NumberedStep":
        called = [each for each in sentences if each.call]
        own = [each for each in sentences if not each.call]
        texts = [each.text for each in own if each.kind != "expectation"]
        expected = [each.text for each in own if each.kind == "expectation"]
        if called:
            texts = [called[0].call]
        elif not texts:
            texts, expected = expected[:1], expected[1:]
        data = "\n".join(each.attachment for each in own if each.attachment)
        calls = tuple(each.text for each in called)
        return cls(number, sentences[0].line, "\n".join(texts), tuple(expected), data, calls)


@dataclass(frozen=True)
class PassedOver:
    """A part of a file that gave no scenario and no step."""

    line: int
    text: str
    reason: str


@dataclass(frozen=True)
class Account:
    """A test account from a file's `Accounts:` line."""

    role: str
    login: str
    password_variable: str


@dataclass(frozen=True)
class Scenario:
    """A titled list of steps, which becomes one test."""

    id: str
    title: str
    source: str
    """The file, from the repository's root."""
    line: int
    steps: tuple[ScenarioStep, ...]
    covers: str = ""
    manual: str = ""
    """Why it cannot be automated, if so."""
    route: str = ""
    accounts: tuple[Account, ...] = ()
    section: str = ""
    """The heading, the suite or the folder that it stands in."""
    data: str = ""
    """The test data that the document gives for the whole scenario."""

    @property
    def preconditions(self) -> list[ScenarioStep]:
        return [each for each in self.steps if each.number is None]

    @property
    def numbered_steps(self) -> list[NumberedStep]:
        """The steps after the preconditions, grouped as their author numbered them."""
        groups = groupby(self.steps, lambda each: each.number)
        return [NumberedStep.of(number, list(group)) for number, group in groups if number is not None]

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.id

    @property
    def name(self) -> str:
        """The title, after the id unless that was made from the title."""
        ending = self.id.removeprefix(slug(self.title))
        if ending == self.id != self.title:
            return f"{self.id} {self.title}"
        return f"{self.title} ({ending[1:]})" if ending and ending != self.id else self.title


@dataclass
class Suite:
    """The scenarios of one file, and what its header says about the app."""

    source: str
    scenarios: list[Scenario] = field(default_factory=list)
    base_url: str = ""
    launch: str = ""
    keeps_automation: bool = False
    """It is a `qa.e2e.md`, whose `## Automation` section is ours to update."""
    passed_over: list[PassedOver] = field(default_factory=list)
    error: str = ""
    """Why the file could not be read, if it was only found in a folder."""
    as_plan: list[Scenario] = field(default_factory=list)
    """Markdown of another layout, read as a test plan. An earlier release may have made tests of these."""


def home_of(source: str) -> str:
    """Identify a scenario file so that a run's scenarios keep their tests when the run is archived."""
    return run[1] if (run := _RUN_FILE.fullmatch(source)) else source


def is_nothing(value: str) -> bool:
    """Tell whether a field's value only says that there is none, as `n/a` does."""
    return bool(_NOTHING.fullmatch(value.strip(" `*_")))
