"""The scenarios, the app and the tests' folder that one e2e command works with."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from viber_gh.config.schema import E2eConfig
from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.bindings.store import BindingStore
from viber_gh.jobs.e2e.scenario import Scenario, Suite
from viber_gh.jobs.e2e.steps.phrases import Phrase
from viber_gh.system import files

Language = Literal["python", "ts"]
SCRATCH = files.SCRATCH / "e2e"


@dataclass(frozen=True)
class AppUnderTest:
    """Where an app answers, and the command that starts it."""

    base_url: str
    launch: str


@dataclass(frozen=True)
class Project:
    """What the flags, the config and the scenario files say, taken together."""

    root: Path
    config: E2eConfig
    suites: Sequence[Suite]
    phrases: Sequence[Phrase]
    out: Path
    """The tests' folder."""
    bindings: BindingStore
    language: Language
    base_url: str
    """From a flag, which overrides every file's own."""
    environment: Mapping[str, str]
    """For the app, the walk and the tests: our own, and the throwaway passwords."""

    @property
    def scenarios(self) -> list[Scenario]:
        return [each for suite in self.suites for each in suite.scenarios]

    def suite_of(self, scenario: Scenario) -> Suite:
        return next(each for each in self.suites if each.source == scenario.source)

    def app_of(self, scenario: Scenario) -> AppUnderTest:
        """Find a scenario's app: by the flag, else by its file's header, else by the config."""
        suite = self.suite_of(scenario)
        base = self.base_url or suite.base_url or self.config.base_url
        if not base:
            raise BadInput(
                f"{suite.source} does not say where the app is.", "Add --base-url, or set e2e.base-url."
            )
        if "://" not in base:
            base = f"http://{base}"
        if not re.fullmatch(r"https?://[^\s/]+(?:/\S*)?", base):
            raise BadInput(f"{base} is not an address.", "Write it like http://localhost:8000.")
        # Without the slash, a relative address would replace the last folder.
        is_folder = not re.search(r"://[^/]+/.*(?:\.\w+$|[?#])", base)
        return AppUnderTest(f"{base.rstrip('/')}/" if is_folder else base, suite.launch or self.config.launch)

    def relative(self, path: Path) -> str:
        return files.relative(path, self.root)
