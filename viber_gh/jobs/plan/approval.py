"""Decides what needs a person's yes or a warning: a step, its changed checks, the default branch."""

from viber_gh.git.branch import default_branch
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.user import User


def approves(user: User, step: PlanStep) -> bool:
    return user.said_yes or user.ask(f"Do you approve {step.task.name}?")


def warn_on_default_branch(ctx: Context) -> None:
    defaults = (default_branch(ctx.root, remote.name) for remote in ctx.clone.remotes)
    if (branch := ctx.branch) and branch in defaults:
        ctx.user.warn(
            f"Each step is a commit, and you are on {branch}. "
            "For a pull request, first run: git switch -c NAME"
        )


def warn_if_terms_changed(user: User, step: PlanStep, record: ActiveStep) -> bool:
    """Warn if the step's files or checks were edited after it began, and return whether they were."""
    if was_changed := record.terms not in (None, step.terms):
        user.warn(
            f"The {'words' if step.task.has_box else 'files or the check'} of {step.task.id} "
            "were changed in the plan after it began, so finishing it needs a yes."
        )
    return was_changed
