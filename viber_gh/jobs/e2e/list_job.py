"""`e2e list`: shows what is read from the scenario files. It needs no browser and no app."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e.scenario import Suite
from viber_gh.jobs.e2e.selection import ScenarioSelection, read_project


@dataclass(frozen=True)
class ListResult:
    """Each file that was looked at, with its scenarios and what was passed over."""

    suites: Sequence[Suite]

    @property
    def exit_code(self) -> int:
        return 0 if any(each.scenarios for each in self.suites) else 1


def run(ctx: Context, selection: ScenarioSelection) -> ListResult:
    """Read the files as `generate` does, and keep those that hold no scenario too."""
    return ListResult(read_project(ctx, selection).suites)
