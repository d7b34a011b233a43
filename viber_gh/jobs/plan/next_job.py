"""`plan next`: begins the next step that is ready."""

import shlex
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.plans.standing import PlanProgress
from viber_gh.formats.runs import spec_rules
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import approval
from viber_gh.jobs.plan.approved_text import ApprovedText
from viber_gh.jobs.plan.brief import brief
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep


@dataclass(frozen=True)
class NextOptions:
    """Which step to begin."""

    name: str | None = None
    task: str | None = None
    again: bool = False
    """Begin afresh, even if the step is active already."""


@dataclass(frozen=True)
class NextResult:
    """The step with its instructions, or no step if none is open."""

    progress: PlanProgress
    step: PlanStep | None = None
    brief: str = ""


def run(ctx: Context, options: NextOptions) -> NextResult:
    runner = StepRunner.open(ctx, options.name, ctx.user.note)
    with runner.locked():
        if not (step := runner.choose(options.task)):
            return NextResult(runner.progress)
        if (approved := ApprovedText(runner.root, step.plan)).is_a_draft and not ctx.dry_run:
            raise BadInput(
                approved.why, f"Read and approve it with: viber-gh plan approve {shlex.quote(runner.path)}"
            )
        if unwritten := next(spec_rules.unwritten(runner.source, step.plan), None):
            ctx.user.warn(f"{unwritten} Until then, the spec fails lint and is not archived.")
        if approved.is_wanting:
            ctx.user.warn(f"{approved.why} Finishing a step needs a yes: viber-gh plan approve")
        if not options.again and (record := runner.active_step(step)):
            approval.warn_if_terms_changed(ctx.user, step, record)
        elif not ctx.dry_run:
            approval.warn_on_default_branch(ctx)
            runner.begin(step)
        return NextResult(runner.progress, step, brief(runner, step, None, for_agent=False))
