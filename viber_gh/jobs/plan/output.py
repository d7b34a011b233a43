"""The results of the `plan` subcommands as JSON. Programs rely on the keys: change none."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from viber_gh.formats.plans import homes
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.jobs.plan.step import PlanStep, StepPreview

if TYPE_CHECKING:
    from viber_gh.jobs.plan.done_job import DoneResult
    from viber_gh.jobs.plan.next_job import NextResult
    from viber_gh.jobs.plan.read_job import ShowPlanResult
    from viber_gh.jobs.plan.run_job import RunPlanResult


def _plan(progress: PlanProgress) -> dict[str, object]:
    plan = progress.plan
    return {
        "plan": plan.path,
        "name": homes.name_of(plan.path),
        "title": plan.title,
        "layout": plan.layout,
        "done": len(progress.having(State.DONE)),
        "total": len(plan.tasks),
    }


def _step(step: PlanStep | None) -> dict[str, object] | None:
    if not step:
        return None
    return {
        "id": step.task.id,
        "title": step.task.title,
        "type": step.type,
        "files": list(step.task.files),
        "commands": [each.text for each in step.commands],
        "needs_red_check": step.task.needs_red_check,
        "bugfix": step.task.role,
        "needs_a_yes": step.needs_a_yes,
        "addresses": step.task.addresses,
        "reply_file": step.reply_file,
    }


def list_json(plans: Sequence[PlanProgress]) -> dict[str, object]:
    return {"plans": [_plan(each) for each in plans]}


def show_json(result: "ShowPlanResult") -> dict[str, object]:
    tasks = [
        {
            "id": row.task.id,
            "title": row.task.title,
            "type": row.task.type,
            "state": row.state,
            "round": row.round,
            "depends_on": row.waits_for,
            "covers": list(row.task.covers),
            "files": list(row.task.files),
            "line": row.task.line,
            "group": next(iter(row.task.groups), None),
            "parent": next(reversed(row.task.parents), None),
        }
        for row in result.rows
    ]
    return _plan(result.progress) | {"errors": result.error_count, "tasks": tasks}


def files_json(action: str, paths: Sequence[str]) -> dict[str, object]:
    """Tell what `plan open` or `plan delete` did, such as "would delete", and to which files."""
    return {action.replace(" ", "_"): list(paths)}


def next_json(result: "NextResult") -> dict[str, object]:
    return {"plan": result.progress.plan.path, "step": _step(result.step), "brief": result.brief}


def _preview(preview: StepPreview) -> dict[str, object]:
    steps = [_step(each) for each in preview.steps]
    tests, text = [each.text for each in preview.tests], preview.text or None
    return {"agent": preview.agent_command, "steps": steps, "tests": tests, "text": text}


def done_json(result: "DoneResult | StepPreview") -> dict[str, object]:
    if isinstance(result, StepPreview):
        return _preview(result)
    return {
        "plan": result.progress.plan.path,
        "step": _step(result.step),
        "commit": result.commit,
        "note": result.note or None,
        "paths": list(result.paths),
        "open": result.progress.open_ids,
    }


def run_json(result: "RunPlanResult | StepPreview") -> dict[str, object]:
    if isinstance(result, StepPreview):
        return _preview(result)
    steps = [
        {
            "id": each.step.task.id,
            "status": each.status,
            "reason": each.reason or None,
            "commit": each.commit,
            "patch": each.patch,
            "note": each.note or None,
        }
        for each in result.outcomes
    ]
    return {
        "plan": result.progress.plan.path,
        "steps": steps,
        "open": result.progress.open_ids,
        "set_aside": result.set_aside,
        "stopped": result.stopped,
        "tests": result.ending.tests,
        "weakened": [asdict(each) for each in result.ending.weakened],
        "verify": result.ending.report.to_json() if result.ending.report else None,
        "reviews": [each.to_json() for each in result.reviews],
        "not_reviewed": result.not_reviewed.cause if result.not_reviewed else None,
        "question": result.question,
    }
