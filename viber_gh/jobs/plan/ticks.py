"""Keeps the boxes of another tool's tasks.md true while its tasks are done.

spec-kit, OpenSpec and Kiro teach an agent to tick its task. Such a tick only says that the agent has ended:
the task stays open until it is checked and committed.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.plans.checklists import boxes
from viber_gh.formats.plans.read import read_plan
from viber_gh.formats.plans.tasks import Plan, Task
from viber_gh.formats.trees import StoredTree, WorkingTree
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.system import cancellation, files
from viber_gh.system.encoding import encode


def reopened(plan: Plan, name: str) -> Plan:
    """Return the plan with that task open, even if it is ticked or optional."""
    tasks = (
        replace(task, is_ticked=False, is_optional=False) if task.id == name else task for task in plan.tasks
    )
    return replace(plan, tasks=tuple(tasks))


class Ticks:
    """The boxes of the checklist at `path`."""

    def __init__(self, root: Path, path: str) -> None:
        self._root, self._path = root, path
        self._taken_back: str | None = None
        """The task whose box the agent ticked in its last try."""

    def _tasks_now(self) -> tuple[Task, ...]:
        plan = read_plan(WorkingTree(self._root), self._path)
        return plan.tasks if plan else ()

    def _ticked_in(self, tree: str) -> set[str] | None:
        """Return the ids of the tasks that are ticked in a git tree, or None if it lacks the file."""
        plan = read_plan(StoredTree(CommitTree(self._root, tree)), self._path)
        return {task.id for task in plan.tasks if task.is_ticked} if plan else None

    def ticked_since(self, tree: str) -> list[Task]:
        if (before := self._ticked_in(tree)) is None:
            return []
        return [task for task in self._tasks_now() if task.is_ticked and task.id not in before]

    def is_under_way(self, record: ActiveStep, head: str) -> bool:
        """Tell whether the active task is yet to be committed. The user may have done that without us."""
        if record.base == head:
            return True
        committed = self._ticked_in(head)
        return committed is not None and record.task not in committed

    def finished_by_hand(self, head: str, name: str | None) -> Task | None:
        """Find the task that was done and ticked without `plan next`. `name` is what was asked for."""
        ticked = self.ticked_since(head)
        if name:
            return next((task for task in ticked if task.is_called(name)), None)
        parents = {each for task in ticked for each in task.parents}
        if len(own := [task for task in ticked if task.id not in parents]) > 1:
            raise BadInput(
                f"{listed([task.id for task in own])} are ticked and not committed.",
                "Commit them yourself, or name the one to commit it all under, with --task.",
            )
        return own[0] if own else None

    def require_no_other(self, step: PlanStep, record: ActiveStep) -> None:
        """Reject a step during which the boxes of other tasks were ticked."""
        own = (step.task.id, *step.task.parents)
        if others := [task.id for task in self.ticked_since(record.tree) if task.id not in own]:
            raise Rejected(
                f"{step.task.id} was begun, and {listed(others)} got ticked, which nothing has checked.",
                "Untick that. If the tick is your own, begin afresh with: viber-gh plan next --again",
            )

    def is_claimed(self, step: PlanStep) -> bool:
        """Tell whether whoever did the task has ticked its box."""
        is_ticked = any(task.is_ticked for task in self._tasks_now() if task.id == step.task.id)
        return is_ticked or self._taken_back == step.task.id

    def take_back_own(self, step: PlanStep, guarded: Mapping[str, str | None]) -> None:
        """Undo the agent's marks if they are on its own task alone, so that they are not held against it."""
        self._taken_back = None
        if not step.plan.is_checklist or (now := WorkingTree(self._root).read(self._path)) is None:
            return
        task, lines = step.task, {each.line for each in step.parents}
        lines.update(range(task.line, task.line + task.text.count("\n") + 1))
        before = encode(guarded[self._path] or "")
        if now != before and boxes.differ_only_in_boxes(before, now, lines):
            self._taken_back = task.id if self.is_claimed(step) else None
            files.write_bytes(self._file, before)

    @property
    def _file(self) -> Path:
        """The file itself, since replacing a symbolic link to it would make a second copy."""
        return files.inside(self._root, self._root / self._path).resolve()

    @contextmanager
    def ticking(self, step: PlanStep) -> Iterator[None]:
        """Tick the step's box for the block, which commits it. If no commit is made, untick it."""
        # A check may have run for long, so the box is looked up anew.
        task = next((each for each in self._tasks_now() if each.id == step.task.id), None)
        if not task or task.title != step.task.title:
            raise ViberError(f"{step.task.id} has just been changed in {self._path}.", "Run this again.")
        before, head = self._file.read_bytes(), Checkout(self._root).head
        after = before if task.is_ticked else boxes.ticked(before, task.line, step.plan.layout)
        files.write_bytes(self._file, after)
        try:
            yield
        except (ViberError, cancellation.Cancelled):
            if self._file.read_bytes() == after and Checkout(self._root).head == head:
                files.write_bytes(self._file, before)
            raise
