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
    tasks += (task for task in _open_review_tasks(progress) if task.id == begun and task not in tasks)
    tasks.sort(key=lambda task: (task.id != begun, task.id in progress.set_aside))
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
    wanted, tasks = f"T{name.upper().removeprefix('T')}", ready(progress, begun)
    for task in (*tasks, *_open_review_tasks(progress)):
        if task.id == wanted:
            return task
    if wanted in progress.closed_ids:
        raise BadInput(
            f"{wanted} is not ready, because it is closed.",
            f"To do it again, take it out of {progress.file}.",
        )
    is_known = any(task.id == wanted for task in progress.plan.tasks)
    why = "it waits for another task" if is_known else "the plan has no such task"
    raise BadInput(
        f"{name} is not ready, because {why}.",
        f"These are: {', '.join(task.id for task in tasks) or 'none'}.",
    )


def _open_review_tasks(progress: PlanProgress) -> list[Task]:
    """List a review's open tasks. They wait for each other only to share a file, so any order will do."""
    return [task for task in progress.having(State.OPEN) if task.addresses]
