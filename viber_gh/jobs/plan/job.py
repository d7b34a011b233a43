"""What other jobs may use of `plan`."""

from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import question
from viber_gh.jobs.plan.bugfix import test_command
from viber_gh.jobs.plan.draft_job import DraftResult
from viber_gh.jobs.plan.draft_job import instructions as planning_instructions
from viber_gh.jobs.plan.draft_job import mark as mark_as_draft
from viber_gh.jobs.plan.draft_job import run as draft
from viber_gh.jobs.plan.driver import RunDisplay
from viber_gh.jobs.plan.lookup import progress_at
from viber_gh.jobs.plan.output import run_json
from viber_gh.jobs.plan.run_job import RunPlanOptions, RunPlanResult, require_no_event, run
from viber_gh.jobs.plan.scratch import Scratch

__all__ = [
    "DraftResult",
    "RunDisplay",
    "RunPlanOptions",
    "RunPlanResult",
    "draft",
    "mark_as_draft",
    "planning_instructions",
    "progress_at",
    "question_for",
    "require_no_event",
    "run",
    "run_json",
    "test_command",
]


def question_for(ctx: Context, plan: str) -> str:
    """Return the path of the question for a bug's reporter. It is drafted first, except on a dry run."""
    scratch = Scratch.of(ctx.root, plan)
    return scratch.path(question.NAME) if ctx.dry_run else question.draft(scratch, ctx.code().commit)
