"""`plan done`: checks the active step, commits it and marks it as done."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.plans.standing import PlanProgress
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import approval, commit
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.approved_text import ApprovedText
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.message import CommitOptions
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep, StepPreview


@dataclass(frozen=True)
class DoneOptions:
    """Which step to finish, and how to commit it."""

    name: str | None = None
    task: str | None = None
    message: str = ""
    fixup: bool = False
    allow_empty: bool = False
    approve: bool = False
    """A person has said yes to the step."""
    trust: bool = False
    """A person has said yes to the plan's commands."""


@dataclass(frozen=True)
class DoneResult:
    """The step that was finished, or no step if none was open."""

    progress: PlanProgress
    step: PlanStep | None = None
    commit: str | None = None
    note: str = ""
    paths: Sequence[str] = ()


def run(ctx: Context, options: DoneOptions) -> DoneResult | StepPreview:
    runner = StepRunner.open(ctx, options.name, ctx.user.note)
    with runner.locked():
        if not (step := runner.choose_to_finish(options.task)):
            if left_out := runner.uncommitted():
                ctx.user.warn(f"These belong to no open task, so commit them yourself: {listed(left_out)}")
            return DoneResult(runner.progress)
        if not options.task and (begun := runner.active_step()) and begun.task != step.task.id:
            raise BadInput(
                f"{begun.task} was begun, and is no longer open, so nothing was committed.",
                f"Begin {step.task.id} with: viber-gh plan next",
            )
        if options.fixup:
            runner.require_fit_for_fixups()
        if ctx.dry_run:
            approved = ApprovedText(runner.root, step.plan)
            # Trusting one step's commands trusts those of all that are open.
            steps = runner.open_steps() if options.trust else [step]
            return StepPreview(steps, text=approved.to_read if approved.is_wanting else "")
        # The step's commit may hold the plan, after which all of its commands count as the user's.
        runner.require_trusted(ctx.user, runner.open_commands(), is_approved=options.trust)
        return _check_and_commit(ctx, runner, step, options)


def _check_and_commit(ctx: Context, runner: StepRunner, step: PlanStep, options: DoneOptions) -> DoneResult:
    record = runner.active_step(step) or ActiveStep(runner.path, step.task.id, runner.head, runner.head)
    try:
        passed = runner.check(step, record, allow_empty=options.allow_empty, message=options.message)
    except Rejected as rejection:
        ctx.user.quote(rejection.output)
        raise
    was_changed = approval.warn_if_terms_changed(ctx.user, step, record)
    if (step.needs_a_yes or was_changed) and not (options.approve or approval.approves(ctx.user, step)):
        raise BadInput(f"{step.task.name} waits for a person's yes.", "Once you have it, add --approve.")
    finished = commit.finish(
        runner, step, record, passed, CommitOptions(options.message, as_fixup=options.fixup)
    )
    if left_out := runner.uncommitted():
        ctx.user.warn(f"These are not committed, though the check saw them: {listed(left_out)}")
        if step.is_feedback and finished.commit and not record.knows_the_start:
            ctx.user.note("If one is the task's work, `git add` it and run: git commit --amend --no-edit")
    return DoneResult(runner.progress, step, finished.commit, finished.note, passed.paths)
