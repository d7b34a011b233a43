"""Writes the instructions that a person or an agent needs to do one step."""

from viber_gh.formats.plans.tasks import StepType
from viber_gh.formats.sources import text_of
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.plan.subject import PLACEHOLDER, SUBJECT_LIMIT
from viber_gh.templating.render import render_uncached

_CONTEXT_LIMIT = 20_000
_EARLIER_STEPS = 4


def output_name(step: PlanStep) -> str:
    return f"{step.task.id}.txt"


def brief(runner: StepRunner, step: PlanStep, record: ActiveStep | None, *, for_agent: bool) -> str:
    plan = step.plan
    spec = plan.path.removesuffix("plan.md") + "spec.md"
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
        context="" if step.is_feedback else plan.preamble[:_CONTEXT_LIMIT],
        spec=spec if plan.path.endswith("plan.md") and (runner.root / spec).is_file() else None,
        criteria=[each for each in plan.criteria if each.id in step.task.covers],
        findings=[(name, text) for name, text in findings if text],
        record=record,
        placeholder=PLACEHOLDER,
        subject_limit=SUBJECT_LIMIT,
    ).strip()
