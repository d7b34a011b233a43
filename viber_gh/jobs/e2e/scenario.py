"""The model of a scenario, whichever format it was written in."""

import re
from dataclasses import dataclass, field
from typing import Literal

from viber_gh.text.slugs import slug

Kind = Literal["action", "expectation", "given"]
"""A `given` is done if it can be, and else checked."""

GAUGE_ENDINGS = (".spec", ".spec.md")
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


def is_nothing(value: str) -> bool:
    """Tell whether a field's value only says that there is none, as `n/a` does."""
    return bool(_NOTHING.fullmatch(value.strip(" `*_")))
