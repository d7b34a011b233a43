"""`plan approve`: shows a plan with its commands, and records the user's yes to that text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.formats.plans.standing import State
from viber_gh.formats.plans.tasks import Plan
from viber_gh.jobs import trust
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import lookup, read_job
from viber_gh.jobs.plan.active_step import ActiveStepStore
from viber_gh.jobs.plan.approved_text import ApprovedText
from viber_gh.jobs.plan.step import PlanStep


@dataclass(frozen=True)
class ApproveResult:
    """The plan, what the user was shown of it, and whether they approved it."""

    plan: str
    text: str
    commands: Sequence[str]
    is_approved: bool

    def to_json(self) -> dict[str, object]:
        return {"plan": self.plan, "text": self.text, "commands": self.commands, "approved": self.is_approved}


def run(ctx: Context, name: str | None) -> ApproveResult:
    path = lookup.plan_path(ctx, name)
    progress = lookup.progress_at(ctx.clone.root, path)
    if errors := [
        each for each in read_job.lint_plans(ctx, [str(ctx.root / path)]).findings if each.level == "error"
    ]:
        raise ViberError(f"The plan fails lint. {errors[0]}", f"See all with: viber-gh plan lint {path}")
    steps = (PlanStep(progress.plan, task) for task in progress.having(State.OPEN))
    commands = list(dict.fromkeys(each.text for step in steps for each in step.commands))
    approval = ApprovedText(ctx.root, progress.plan)
    text, shown = approval.current, approval.to_read
    if ctx.user.wants_previews:
        ctx.user.quote(shown)
        ctx.user.note("These commands would run:" if commands else "It names no command.")
        for command in commands:
            ctx.user.note("  $ " + command.replace("\n", "\n    "))
    if not ctx.dry_run:
        ctx.user.confirm("Approve this plan, with its commands?", "approve")
        approval.approve(text)
        trust.remember(ctx.root, commands)
        _renew_terms(ctx.root, progress.plan)
    return ApproveResult(path, shown, commands, is_approved=not ctx.dry_run)


def _renew_terms(root: Path, plan: Plan) -> None:
    """Let the yes stand for the active step's new files and checks, so that it is not asked twice."""
    store = ActiveStepStore(root)
    with store.locked():
        if (record := store.load()) and record.plan == plan.path:
            for task in (each for each in plan.tasks if each.id == record.task):
                store.save(replace(record, terms=PlanStep(plan, task).terms))
