"""`plan run`: has the user's coding agent do each open step, and then verifies the whole change."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from viber_gh.errors import BadInput
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import UNWRITTEN, Role
from viber_gh.jobs.agent import ROLES, Agent
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import approval, bugfix, ending, question
from viber_gh.jobs.plan.branch_review import BranchReview
from viber_gh.jobs.plan.coder import Coder
from viber_gh.jobs.plan.driver import Driver, RunDisplay, StepOutcome
from viber_gh.jobs.plan.ending import Ending
from viber_gh.jobs.plan.reviewer import NotReviewed, Review, Reviewer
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
    review: bool = False
    reviewer: str | None = None


@dataclass(frozen=True)
class RunPlanResult:
    """What became of each try, and of the project's tests."""

    progress: PlanProgress
    outcomes: Sequence[StepOutcome]
    ending: Ending
    stopped: str | None = None
    """The status of the step at which the run stopped early."""
    question: str | None = None
    """The draft of a question for the reporter of a bug that was not reproduced."""
    is_reviewed: bool = False
    """Whether a review was asked for."""
    reviews: Sequence[Review] = ()
    not_reviewed: NotReviewed | None = None
    """Why the whole branch has no review, if it was to get one."""

    @property
    def set_aside(self) -> list[str]:
        return [task.id for task in self.progress.having(State.OPEN) if task.id in self.progress.set_aside]

    @property
    def exit_code(self) -> int:
        has_a_fault = self.not_reviewed or any(each.is_blocked for each in self.reviews)
        return 1 if has_a_fault or self.ending.has_failed or self.set_aside or self.stopped == "halted" else 0


def run(ctx: Context, options: RunPlanOptions) -> RunPlanResult | StepPreview:
    require_no_event("plan run")
    runner = StepRunner.open(ctx, options.name, options.display.doing)
    agent = Agent.of(ctx.config, options.agent)
    reviewing = _reviewing_agent(ctx, options)
    with runner.locked():
        _require_written_checks(runner.progress)
        if options.fixup:
            runner.require_fit_for_fixups()
        command = bugfix.test_command(runner.progress.plan) or ctx.config.test_command
        tests = [Command(command)] if command else []
        if ctx.dry_run:
            return _preview(runner.open_steps(), agent, tests)
        commands = [] if options.agent or agent.is_preset else [agent.command]
        if reviewing and ctx.config.plans.reviewer and not (options.reviewer or reviewing.is_preset):
            commands.append(reviewing.command)
        commands += [*runner.open_commands(), *(each.text for each in tests)]
        runner.require_trusted(ctx.user, commands, is_approved=options.trust)
        approval.warn_on_default_branch(ctx)

        reviewer = Reviewer(runner, reviewing.read_only()) if reviewing else None
        coder = Coder(runner, agent, tests)
        driver = Driver(
            runner, coder, ctx.user, options.display, ctx.config.plans.tries, options.fixup, reviewer
        )
        with options.display.live():
            return _finish(ctx, driver, driver.run(retry=options.retry), command)


def _reviewing_agent(ctx: Context, options: RunPlanOptions) -> Agent | None:
    if not (options.review or options.reviewer):
        return None
    return Agent.of(ctx.config, options.reviewer or ctx.config.plans.reviewer or options.agent)


def _finish(ctx: Context, driver: Driver, stopped: str | None, command: str) -> RunPlanResult:
    """Have the whole branch reviewed and verified, unless the work did not get that far."""
    runner = driver.runner
    result = RunPlanResult(
        runner.progress,
        driver.outcomes,
        Ending("not reached"),
        stopped,
        is_reviewed=bool(driver.reviewer),
        reviews=driver.reviews,
    )
    open_roles = {task.role for task in runner.progress.having(State.OPEN)}
    if Role.REPRODUCE in open_roles:
        return replace(result, question=question.draft(runner.scratch, runner.head))
    if stopped or Role.FIX in open_roles:
        return result
    if driver.reviewer and not runner.progress.open_ids:
        try:
            review = BranchReview(runner, driver.coder.agent, driver.reviewer, driver.coder.tests).run()
            driver.reviews += filter(None, [review])
        except NotReviewed as failure:
            result = replace(result, not_reviewed=failure)
    return replace(result, ending=ending.check(ctx, runner, command))


def require_no_event(name: str) -> None:
    """Refuse to start an agent in a workflow, where a stranger's event could be the cause."""
    if os.environ.get("GITHUB_EVENT_NAME"):
        raise BadInput(f"`{name}` is never started by an event.", "Run it in a terminal.")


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
