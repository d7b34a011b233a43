"""`e2e check`: finds the scenarios whose test is missing or stale. It needs no browser and no app."""

from dataclasses import dataclass

from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.selection import ScenarioSelection, load_project
from viber_gh.jobs.e2e.testfiles import TestFolder


@dataclass(frozen=True)
class CheckTestsResult:
    """Where the tests and the scenarios no longer agree."""

    checked: int
    stale: list[tuple[Scenario, str]]
    """Each scenario that needs a new test, with the reason."""
    orphans: list[str]
    """The tests whose scenario is gone."""
    outdated: list[str]
    """The tests that an earlier release wrote."""

    @property
    def exit_code(self) -> int:
        return 1 if self.stale or self.orphans else 0


def run(ctx: Context, selection: ScenarioSelection) -> CheckTestsResult:
    """Compare each scenario with the stamp in its test."""
    project = load_project(ctx, selection)
    tests = TestFolder(project)
    stale = [
        (each, reason) for each in project.scenarios if not each.manual and (reason := tests.staleness(each))
    ]
    orphans = [project.relative(each.path) for each in tests.orphans()]
    return CheckTestsResult(len(project.scenarios), stale, orphans, tests.outdated())
