"""Reads how far a plan has come from the files beside it."""

import json
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from viber_gh.errors import BadInput
from viber_gh.formats.plans import homes, progress
from viber_gh.formats.plans.tasks import Layout, Plan, Task
from viber_gh.formats.sources import Source, text_of
from viber_gh.system.lazy import cached_property

VIBER_1_STATE = "work/state.json"
HELD = "held"
_SET_ASIDE = re.compile(r"^- (\S+): set aside", re.MULTILINE)


class State(StrEnum):
    """What a plan's progress says of a task."""

    OPEN = "open"
    DONE = "done"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class PlanProgress:
    """A plan, and the state of each of its tasks."""

    plan: Plan
    recorded: Mapping[str, State]
    """By task id. It may name tasks that the plan does not have."""
    other_lines: tuple[str, ...]
    is_viber_1: bool
    set_aside: frozenset[str]
    """Open tasks that `plan run` has given up on."""

    @cached_property
    def _first_with(self) -> dict[str, Task]:
        return {task.id: task for task in reversed(self.plan.tasks)}

    def state_of(self, task: Task) -> State:
        """Return the task's state. If two tasks share an id, what is recorded counts for the first alone."""
        if task.is_ticked:
            return State.DONE
        if task.is_optional:
            return State.SKIPPED
        return self.recorded.get(task.id, State.OPEN) if self._first_with.get(task.id) is task else State.OPEN

    def having(self, *states: State) -> list[Task]:
        return [task for task in self.plan.tasks if self.state_of(task) in states]

    @property
    def file(self) -> str:
        """The path of the file in which progress is recorded."""
        if self.plan.is_checklist:
            return self.plan.path
        return self.plan.beside(VIBER_1_STATE) if self.is_viber_1 else status_path(self.plan.path)

    @property
    def rulings_file(self) -> str:
        return rulings_path(self.plan)

    @property
    def open_ids(self) -> list[str]:
        return [task.id for task in self.having(State.OPEN)]

    @property
    def closed_ids(self) -> list[str]:
        return [task.id for task in self.having(State.DONE, State.SKIPPED)]

    @property
    def unfinished(self) -> list[Task]:
        """The tasks that keep the plan from being finished. In viber 1.0, skipped ones do too."""
        unsettled = [State.OPEN, State.SKIPPED] if self.is_viber_1 else [State.OPEN]
        return [*self.having(*unsettled), *self.plan.unread]


def status_path(plan_path: str) -> str:
    """Return the path of a plan's status file. Plans that share a folder each have their own."""
    folder, name = posixpath.split(plan_path)
    return posixpath.join(
        folder, "status.md" if name == "plan.md" else f"{name.removesuffix('.md')}.status.md"
    )


def rulings_path(plan: Plan) -> str:
    """Return the path of the notes on tasks that were set aside. Another tool's folder gets none."""
    if plan.is_checklist:
        return (homes.scratch_of(plan.path) / "rulings.md").as_posix()
    return plan.beside("rulings.md")


def read_standing(source: Source, plan: Plan) -> PlanProgress:
    if plan.is_checklist:
        noted = _SET_ASIDE.findall(text_of(source, rulings_path(plan)) or "")
        return PlanProgress(plan, {}, (), is_viber_1=False, set_aside=frozenset(noted))
    path = status_path(plan.path)
    try:
        found = progress.parse((status := text_of(source, path)) or "")
    except progress.UnreadableProgress as error:
        raise BadInput(f"{path}:{error}", "Write it like `done: T1 T3`.") from error
    state_path = plan.beside(VIBER_1_STATE)
    state = text_of(source, state_path)
    states = _states_in(state, state_path) if state else {}
    recorded = {name: State(each) for name, each in states.items() if each in (State.DONE, State.SKIPPED)}
    set_aside = frozenset([*found.set_aside, *(name for name, each in states.items() if each == HELD)])
    recorded |= dict.fromkeys(found.skipped, State.SKIPPED) | dict.fromkeys(found.done, State.DONE)
    # If only one of the two files is there, that one decides.
    has_one_file = (status is None) != (state is None)
    is_viber_1 = state is not None if has_one_file else plan.layout is Layout.VIBER_1
    return PlanProgress(plan, recorded, found.other_lines, is_viber_1, set_aside)


def _states_in(text: str, path: str) -> dict[str, str]:
    try:
        tasks = json.loads(text).get("tasks", {})
        states = {f"T{key.upper().removeprefix('T')}": task["state"].lower() for key, task in tasks.items()}
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError) as error:
        example = '{"tasks": {"1": {"state": "done"}}}'
        where = f"{path}:{getattr(error, 'lineno', 1)}"
        cause = f"{where}: this is not viber's state of tasks."
        raise BadInput(cause, f"Write it like {example}.") from error
    return states
