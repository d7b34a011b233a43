"""Writes the instructions that a person or an agent needs to do one step."""

import re
from collections.abc import Sequence
from pathlib import Path

from viber_gh.formats.plans.tasks import Plan, StepType
from viber_gh.formats.sources import text_of
from viber_gh.jobs.plan import rules
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.plan.subject import PLACEHOLDER, SUBJECT_LIMIT
from viber_gh.jobs.plan.verdict import ReviewFinding
from viber_gh.templating.render import render_uncached

_CONTEXT_LIMIT = 20_000
_EARLIER_STEPS = 4
# Without the tasks, their heading has nothing under it.
_LAST_HEADING = re.compile(r"^#+ .*\Z", re.MULTILINE)


def output_name(step: PlanStep) -> str:
    return f"{step.task.id}.txt"


def spec_of(root: Path, plan: Plan) -> str | None:
    """Return the path of the spec beside a plan, if it has one."""
    if plan.is_checklist:
        return next(iter(plan.documents), None)
    spec = plan.beside("spec.md")
    return spec if plan.path.endswith("plan.md") and (root / spec).is_file() else None


def brief(
    runner: StepRunner,
    step: PlanStep,
    record: ActiveStep | None,
    *,
    for_agent: bool,
    review: Sequence[ReviewFinding] = (),
) -> str:
    """Write the brief. `review` has the findings to mend, if the step's work is done already."""
    plan = step.plan
    # Each try is a new process, which knows nothing of what the steps before it found.
    earlier = [
        PlanStep(plan, task)
        for task in plan.tasks[: plan.tasks.index(step.task)]
        if task.type in (StepType.EXPLORE, StepType.PROPOSE, StepType.REVIEW)
    ][-_EARLIER_STEPS:]
    findings = (
        (each.task.name, text_of(runner.source, runner.scratch.path(output_name(each)))) for each in earlier
    )
    return render_uncached(
        "work/brief.md",
        step=step,
        for_agent=for_agent,
        # A review's preamble tells how to do by hand what is done for you here.
        context="" if step.is_feedback else _LAST_HEADING.sub("", plan.preamble[:_CONTEXT_LIMIT]).strip(),
        spec=None if plan.is_checklist else spec_of(runner.root, plan),
        rules=rules.for_paths(runner.root, [*step.task.files, *step.task.repro]),
        review=review,
        criteria=step.criteria,
        findings=[(name, text) for name, text in findings if text],
        record=record,
        placeholder=PLACEHOLDER,
        subject_limit=SUBJECT_LIMIT,
    ).strip()
