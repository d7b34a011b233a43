"""`e2e generate`: walks each new or changed scenario in Chromium, writes its test, and runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from viber_gh.errors import BadInput
from viber_gh.jobs.context import Context
from viber_gh.jobs.e2e import app, automation, runner
from viber_gh.jobs.e2e.bindings.binding import Binding, Bindings
from viber_gh.jobs.e2e.bindings.question import Answer, Question, Resolver
from viber_gh.jobs.e2e.generation import TestGenerator, diff_of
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
    repair: bool = False
    """Walk every scenario, and have the actions that no longer work bound again."""
    use_agent: bool = False
    resolver: Resolver | None = None
    """Who is asked for what the rules and the model leave open."""
    on_result: Callable[[ScenarioResult], None] | None = None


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
    if options.use_agent:
        if ctx.dry_run:
            raise BadInput("A dry run starts no agent.", "Leave out --agent or --dry-run.")
        from viber_gh.jobs.e2e.resolvers.agent import agent_resolver

        with agent_resolver(ctx, project.out) as agent:
            results = _write_tests(
                ctx, project, replace(options, resolver=agent, on_result=agent.post_office.note_result)
            )
    else:
        results = _write_tests(ctx, project, options)
    runs_tests = options.run_tests and not ctx.dry_run
    if runs_tests:
        _confirm(ctx, project, results, options.workers)
    if not ctx.dry_run:
        # A test that was neither walked nor run has nothing new to say.
        _update_automation(project, [each for each in results if runs_tests or each.steps or not each.file])
    return GenerateResult(results, runs_tests, project.config.phrases, TestFolder(project).outdated())


class _Recorder:
    """Takes what the walks send: passes on their questions, and saves their bindings and their tests."""

    def __init__(self, ctx: Context, project: Project, options: GenerateOptions) -> None:
        self._ctx, self._project, self._options = ctx, project, options
        self.generator = TestGenerator(project, ctx.user, dry_run=ctx.dry_run, repairs=options.repair)
        self.results: dict[tuple[str, str], ScenarioResult] = {}
        self.resolver = options.resolver
        if options.use_model and (model := ctx.config.models.smart or ctx.config.models.any):
            from viber_gh.jobs.e2e.resolvers.model import ModelResolver

            self.resolver = ModelResolver(model, ctx.model_timeout, ctx.user, options.resolver)
        self._old_bindings = {each.key: project.bindings.saved_text(each) for each in project.scenarios}

    def answer(self, question: Question) -> Answer | None:
        return self.resolver.answer(question) if self.resolver else None

    def offers_for(self, sentence: str) -> Sequence[Binding]:
        return self._project.bindings.offers_for(sentence)

    def save(self, scenario: Scenario, bindings: Bindings) -> None:
        self._project.bindings.update(scenario, bindings, dry_run=self._ctx.dry_run)

    def walked(self, scenario: Scenario, walk: Walk) -> None:
        for secret in walk.secrets:
            redact.remember(secret, expires=True)
        self.results[scenario.key] = result = self.generator.write(scenario, walk)
        store = self._project.bindings
        if self._options.repair and (path := store.path_of(scenario)):
            old, new = self._old_bindings[scenario.key], store.saved_text(scenario)
            result.diff = diff_of(self._project.relative(path), old, new) + result.diff
        self._ctx.user.note(escape.one_line(f"Walked {scenario.name}"))
        if self._options.on_result:
            self._options.on_result(result)


def _write_tests(ctx: Context, project: Project, options: GenerateOptions) -> list[ScenarioResult]:
    recorder = _Recorder(ctx, project, options)
    to_walk: dict[AppUnderTest, list[Scenario]] = {}
    for scenario in project.scenarios:
        result = recorder.generator.result_without_walk(
            scenario, force=options.force, accept_edits=options.accept_edits
        )
        if result:
            recorder.results[scenario.key] = result
        else:
            to_walk.setdefault(project.app_of(scenario), []).append(scenario)
    for under_test, scenarios in to_walk.items():
        browser.find()
        # A resolver can have a scenario begin again, which takes an app with fresh data.
        while left := [each for each in scenarios if each.key not in recorder.results]:
            request = _request(
                project, under_test, left, has_resolver=bool(recorder.resolver), repairs=options.repair
            )
            with app.running(under_test, project, ctx.user):
                walk_all(request, ctx.folder, project.environment, ctx.user, recorder)
    recorder.generator.finish()
    return [recorder.results[each.key] for each in project.scenarios]


def _request(
    project: Project,
    under_test: AppUnderTest,
    scenarios: Sequence[Scenario],
    *,
    has_resolver: bool,
    repairs: bool,
) -> WalkRequest:
    config = project.config
    aliases = [each if "://" in each else f"https://{each}" for each in config.aliases]
    return WalkRequest(
        scenarios=scenarios,
        root=project.root,
        base_url=under_test.base_url,
        aliases={each.source: (each.base_url, config.base_url, *aliases) for each in project.suites},
        phrases=project.phrases,
        functions_folder=(project.root / config.phrases).parent,
        allows_functions=project.language == "python",
        password_variables=config.throwaway_passwords,
        bindings={each.key: project.bindings.of(each) for each in scenarios},
        has_resolver=has_resolver,
        repairs=repairs,
    )


def _confirm(ctx: Context, project: Project, results: Sequence[ScenarioResult], workers: int | None) -> None:
    """Run the tests, and correct each result. A scenario has passed only if its walk and its test have."""
    tested = [each for each in results if each.file and each.status != "unresolved"]
    runs = runner.run(project, [each.scenario for each in tested], workers, ctx.user)
    for result, test in zip(tested, runs, strict=True):
        has_passed = test.status in ("passed", "manual")
        if has_passed and result.status == "failed":
            result.status = "flaky"
        elif not has_passed and result.status != "failed":
            result.status, result.reason, result.failing_step = test.status, test.reason, test.failing_step
            if result.steps:
                result.reason += " It passed a moment before, so it may leave data behind: see e2e.reset."


def _update_automation(project: Project, results: Sequence[ScenarioResult]) -> None:
    for suite in project.suites:
        if suite.keeps_automation:
            own = [each for each in results if each.scenario.source == suite.source]
            automation.update(project.root / suite.source, own, project.root)
