"""How far a plan has come, from the files beside it."""

import json
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from viber_gh.errors import BadInput
from viber_gh.formats.plans import progress
from viber_gh.formats.plans.tasks import Layout, Plan, Task
from viber_gh.formats.sources import Source, text_of
from viber_gh.system.lazy import cached_property

VIBER_1_STATE = "work/state.json"
HELD = "held"


class State(StrEnum):
    OPEN = "open"
    DONE = "done"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class PlanProgress:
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
        """An id that is used twice tells of its first task alone."""
        if task.is_ticked:
            return State.DONE
        return self.recorded.get(task.id, State.OPEN) if self._first_with.get(task.id) is task else State.OPEN

    def having(self, *states: State) -> list[Task]:
        return [task for task in self.plan.tasks if self.state_of(task) in states]

    @property
    def open_ids(self) -> list[str]:
        return [task.id for task in self.having(State.OPEN)]

    @property
    def closed_ids(self) -> list[str]:
        return [task.id for task in self.having(State.DONE, State.SKIPPED)]

    @property
    def unfinished(self) -> list[Task]:
        """viber 1.0 does not count a skipped task as settled, and 0.x does."""
        unsettled = [State.OPEN, State.SKIPPED] if self.is_viber_1 else [State.OPEN]
        return [*self.having(*unsettled), *self.plan.unread]


def status_path(plan_path: str) -> str:
    """Plans that share a folder each have their own."""
    folder, name = posixpath.split(plan_path)
    return posixpath.join(
        folder, "status.md" if name == "plan.md" else f"{name.removesuffix('.md')}.status.md"
    )


def read_standing(source: Source, plan: Plan) -> PlanProgress:
    path = status_path(plan.path)
    try:
        found = progress.parse((status := text_of(source, path)) or "")
    except progress.UnreadableProgress as error:
        raise BadInput(f"{path}:{error}", "Write it like `done: T1 T3`.") from error
    state_path = posixpath.join(posixpath.dirname(plan.path), VIBER_1_STATE)
    state = text_of(source, state_path)
    states = _states_in(state, state_path) if state else {}
    recorded = {name: State(each) for name, each in states.items() if each in (State.DONE, State.SKIPPED)}
    set_aside = frozenset([*found.set_aside, *(name for name, each in states.items() if each == HELD)])
    recorded |= dict.fromkeys(found.skipped, State.SKIPPED) | dict.fromkeys(found.done, State.DONE)
    is_viber_1 = state is not None if (status is None) != (state is None) else plan.layout is Layout.VIBER_1
    return PlanProgress(plan, recorded, found.other_lines, is_viber_1, set_aside)


def _states_in(text: str, path: str) -> dict[str, str]:
    try:
        tasks = json.loads(text).get("tasks", {})
        states = {f"T{key.upper().removeprefix('T')}": task["state"].lower() for key, task in tasks.items()}
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError) as error:
        example = '{"tasks": {"1": {"state": "done"}}}'
        where = f"{path}:{getattr(error, 'lineno', 1)}"
        raise BadInput(
            f"{where}: this is not viber's state of tasks.", f"Write it like {example}."
        ) from error
    return states
