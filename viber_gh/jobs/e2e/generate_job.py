"""`e2e generate`: walks each new or changed scenario in Chromium, writes its test, and runs it."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e import app, automation, runner
from viber_gh.jobs.e2e.generation import TestGenerator
from viber_gh.jobs.e2e.project import AppUnderTest, Project
from viber_gh.jobs.e2e.results import ScenarioResult, Walk, all_passed
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.selection import ScenarioSelection, load_project
from viber_gh.jobs.e2e.testfiles import TestFolder
from viber_gh.jobs.e2e.walk.process import WalkRequest, walk_all
from viber_gh.system import browser
from viber_gh.text import escape, redact


@dataclass(frozen=True)
class GenerateOptions:
    """Which scenarios to generate tests for, and how."""

    selection: ScenarioSelection
    force: bool = False
    """Also walk the scenarios whose test is up to date."""
    accept_edits: bool = False
    run_tests: bool = True
    use_model: bool = True
    workers: int | None = None


@dataclass(frozen=True)
class GenerateResult:
    """How each scenario went, and what became of its test."""

    scenarios: list[ScenarioResult]
    ran_tests: bool
    phrases_file: str
    outdated: list[str]
    """The tests that an earlier release wrote."""

    @property
    def exit_code(self) -> int:
        return 0 if all_passed(self.scenarios) else 1


def run(ctx: Context, options: GenerateOptions) -> GenerateResult:
    """Bring the scenarios' tests up to date. A dry run walks the scenarios, and writes no file."""
    project = load_project(ctx, options.selection)
    results = _write_tests(ctx, project, options)
    runs_tests = options.run_tests and not ctx.dry_run
    if runs_tests:
        _confirm(ctx, project, results, options.workers)
    if not ctx.dry_run:
        # A test that was neither walked nor run has nothing new to say.
        _update_automation(project, [each for each in results if runs_tests or each.steps or not each.file])
    return GenerateResult(results, runs_tests, project.config.phrases, TestFolder(project).outdated())


def _write_tests(ctx: Context, project: Project, options: GenerateOptions) -> list[ScenarioResult]:
    model = (ctx.config.models.smart or ctx.config.models.any) if options.use_model else None
    model_timeout = ctx.model_timeout if model else 0
    generator = TestGenerator(project, ctx.user, dry_run=ctx.dry_run)
    results: dict[tuple[str, str], ScenarioResult] = {}
    to_walk: dict[AppUnderTest, list[Scenario]] = {}
    for scenario in project.scenarios:
        result = generator.result_without_walk(
            scenario, force=options.force, accept_edits=options.accept_edits
        )
        if result:
            results[scenario.key] = result
        else:
            to_walk.setdefault(project.app_of(scenario), []).append(scenario)

    def write_test(scenario: Scenario, walk: Walk) -> None:
        for secret in walk.secrets:
            redact.remember(secret, expires=True)
        results[scenario.key] = generator.write(scenario, walk)
        ctx.user.note(escape.one_line(f"Walked {scenario.name}"))

    for under_test, scenarios in to_walk.items():
        browser.find()
        request = WalkRequest(
            scenarios=scenarios,
            root=project.root,
            base_url=under_test.base_url,
            aliases={each.source: (each.base_url, project.config.base_url) for each in project.suites},
            phrases=project.phrases,
            functions_folder=(project.root / project.config.phrases).parent,
            allows_functions=project.language == "python",
            password_variables=project.config.throwaway_passwords,
            model=model,
            model_timeout=model_timeout,
        )
        with app.running(under_test, project, ctx.user):
            walk_all(request, ctx.folder, project.environment, ctx.user, write_test)
    generator.finish()
    return [results[each.key] for each in project.scenarios]


def _confirm(ctx: Context, project: Project, results: Sequence[ScenarioResult], workers: int | None) -> None:
    """Run the tests, and correct each result. A scenario has passed only if its walk and its test have."""
    tested = [each for each in results if each.status in ("passed", "failed")]
    runs = runner.run(project, [each.scenario for each in tested], workers, ctx.user)
    for result, test in zip(tested, runs, strict=True):
        if test.status == "passed" and result.status == "failed":
            result.status = "flaky"
        elif test.status != "passed" and result.status == "passed":
            result.status, result.reason, result.failing_step = test.status, test.reason, test.failing_step
            if result.steps:
                result.reason += " It passed a moment before, so it may leave data behind: see e2e.reset."


def _update_automation(project: Project, results: Sequence[ScenarioResult]) -> None:
    for suite in project.suites:
        if suite.keeps_automation:
            own = [each for each in results if each.scenario.source == suite.source]
            automation.update(project.root / suite.source, own, project.root)
