"""`plan run`: has the user's coding agent do each open step, and then runs the project's tests."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import UNWRITTEN
from viber_gh.jobs.agent import ROLES, Agent
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import approval
from viber_gh.jobs.plan.checks import Rejected
from viber_gh.jobs.plan.driver import Driver, RunDisplay, StepOutcome
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep, StepPreview


@dataclass(frozen=True)
class RunPlanOptions:
    """Which plan to run, with which agent."""

    display: RunDisplay
    name: str | None = None
    agent: str | None = None
    retry: bool = False
    fixup: bool = False
    trust: bool = False


@dataclass(frozen=True)
class RunPlanResult:
    """What became of each try, and of the project's tests."""

    progress: PlanProgress
    outcomes: Sequence[StepOutcome]
    tests: str
    """`passed`, `failed`, `not configured` or `not reached`."""
    test_failure: Rejected | None = None
    stopped: str | None = None
    """The status of the step at which the run stopped early."""

    @property
    def set_aside(self) -> list[str]:
        return [task.id for task in self.progress.having(State.OPEN) if task.id in self.progress.set_aside]

    @property
    def exit_code(self) -> int:
        return 1 if self.test_failure or self.set_aside or self.stopped == "halted" else 0


def run(ctx: Context, options: RunPlanOptions) -> RunPlanResult | StepPreview:
    if os.environ.get("GITHUB_EVENT_NAME"):
        raise BadInput("`plan run` is never started by an event.", "Run it in a terminal.")
    project_tests = ctx.config.plans.test or ctx.config.feedback.verify
    tests = [Command(project_tests)] if project_tests else []
    runner = StepRunner.open(ctx, options.name, options.display.doing)
    agent = Agent.of(ctx.config, options.agent)
    with runner.locked():
        _require_written_checks(runner.progress)
        if options.fixup:
            runner.require_fit_for_fixups()
        if ctx.dry_run:
            return _preview(runner.open_steps(), agent, tests)
        commands = [] if options.agent or agent.is_preset else [agent.command]
        commands += [*runner.open_commands(), *(each.text for each in tests)]
        approval.require_trusted(ctx.user, runner, commands, is_approved=options.trust)
        approval.warn_on_default_branch(ctx)

        driver = Driver(
            runner, agent, ctx.user, options.display, ctx.config.plans.tries, options.fixup, tests
        )
        with options.display.live():
            if stopped := driver.run(retry=options.retry):
                return RunPlanResult(runner.progress, driver.outcomes, "not reached", stopped=stopped)
            try:
                runner.run_checks(tests, runner.tree())
            except Rejected as failure:
                return RunPlanResult(runner.progress, driver.outcomes, "failed", failure)
        return RunPlanResult(runner.progress, driver.outcomes, "passed" if tests else "not configured")


def _require_written_checks(progress: PlanProgress) -> None:
    for task in progress.having(State.OPEN):
        if task.verification.startswith(UNWRITTEN):
            where = f"{progress.plan.path}:{task.line_of('verification')}"
            cause = f"{where}: {task.id}'s Verification is not written yet."
            raise BadInput(cause, "Give the command that checks it.")


def _preview(steps: Sequence[PlanStep], agent: Agent, tests: Sequence[Command]) -> StepPreview:
    checks = [*steps[0].commands, *tests] if steps else tests
    command = agent.command_for(ROLES[0], "PROMPT_FILE", [each.text for each in checks])
    return StepPreview(steps, command, tests)
