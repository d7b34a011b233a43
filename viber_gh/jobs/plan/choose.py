"""Chooses the task of a plan to work on. `begun` is the id of the active task, if there is one."""

from collections.abc import Set

from viber_gh.errors import BadInput
from viber_gh.formats.plans.order import Order
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import Task


def ready(progress: PlanProgress, begun: str | None, passing_over: Set[str] = frozenset()) -> list[Task]:
    """List the tasks that can be done now: the active one first, and those that were set aside last."""
    closed = progress.closed_ids
    closed += (task.id for task in _open_review_tasks(progress) if task.id in passing_over)
    tasks = list(Order(progress.plan).ready(closed))
    tasks += (task for task in _out_of_turn(progress, begun) if task.id == begun and task not in tasks)
    tasks.sort(key=lambda task: (task.id != begun, task.id in progress.set_aside, not task.is_begun))
    return [task for task in tasks if task.id not in passing_over]


def first(progress: PlanProgress, begun: str | None) -> Task | None:
    tasks = ready(progress, begun)
    # Going on to another task would commit this one's work under its name.
    if any(task.id == begun and task not in tasks for task in progress.having(State.OPEN)):
        raise BadInput(
            f"{begun} was begun, and the plan now has it wait for another task.",
            f"Let the other wait for {begun}. Or stash the work and run `plan next --task ID`.",
        )
    return next(iter(tasks), None)


def named(progress: PlanProgress, begun: str | None, name: str) -> Task:
    fitting = [task.id for task in progress.plan.tasks if task.is_called(name)]
    wanted, tasks = name if name in fitting else next(iter(fitting), None), ready(progress, begun)
    for task in (*tasks, *_out_of_turn(progress, begun)):
        if task.id == wanted:
            return task
    if wanted in progress.closed_ids and wanted not in _optional_ids(progress):
        reopen = "untick it in" if progress.plan.is_checklist else "take it out of"
        raise BadInput(
            f"{wanted} is not ready, because it is closed.", f"To do it again, {reopen} {progress.file}."
        )
    why = "it waits for another task" if wanted else "the plan has no such task"
    raise BadInput(
        f"{name} is not ready, because {why}.",
        f"These are: {', '.join(task.id for task in tasks) or 'none'}.",
    )


def _out_of_turn(progress: PlanProgress, begun: str | None) -> list[Task]:
    """List the tasks that can be asked for by name, ready or not.

    A checklist's order is only that of its lines, so just what a task says that it depends on must be done.
    """
    if not progress.plan.is_checklist:
        return _open_review_tasks(progress)
    unticked, open_ids = progress.having(State.OPEN, State.SKIPPED), set(progress.open_ids)
    return [task for task in unticked if task.id == begun or open_ids.isdisjoint(task.depends_on)]


def _optional_ids(progress: PlanProgress) -> list[str]:
    return [task.id for task in progress.having(State.SKIPPED) if task.is_optional]


def _open_review_tasks(progress: PlanProgress) -> list[Task]:
    """List a review's open tasks. They wait for each other only to share a file, so any order will do."""
    return [task for task in progress.having(State.OPEN) if task.addresses]
