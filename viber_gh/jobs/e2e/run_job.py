"""`e2e run`: runs the scenarios' tests against the app, and writes the reports."""

from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e import report, runner
from viber_gh.jobs.e2e.project import SCRATCH
from viber_gh.jobs.e2e.results import ScenarioResult, all_passed
from viber_gh.jobs.e2e.selection import ScenarioSelection, load_project
from viber_gh.jobs.e2e.testfiles import TestFolder
from viber_gh.system import files


@dataclass(frozen=True)
class RunTestsOptions:
    """Which scenarios' tests to run, and where the reports go."""

    selection: ScenarioSelection
    report_folder: Path | None = None
    workers: int | None = None


@dataclass(frozen=True)
class RunTestsResult:
    """How each scenario's test went, and where the reports are."""

    scenarios: list[ScenarioResult]
    report_folder: Path
    outdated: list[str]
    """The tests that an earlier release wrote."""

    @property
    def exit_code(self) -> int:
        return 0 if all_passed(self.scenarios) else 1


def run(ctx: Context, options: RunTestsOptions) -> RunTestsResult:
    """Run the test of each scenario. One whose test is missing or stale counts as unresolved."""
    project = load_project(ctx, options.selection)
    if ctx.dry_run:
        raise BadInput(
            "Running tests changes the app, so there is no dry run of it.", "Try: viber-gh e2e check"
        )
    results = runner.run(project, project.scenarios, options.workers, ctx.user)
    if not (folder := options.report_folder):
        files.hide_scratch_from_git(project.root)
        folder = files.inside(project.root, project.root / SCRATCH)
    report.write(ctx.folder / folder, results)
    return RunTestsResult(results, folder, TestFolder(project).outdated())
