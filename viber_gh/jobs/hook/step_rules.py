"""Tells beforehand which edits `plan done` would reject. Where that is not certain, the edit is allowed."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from viber_gh.formats.plans import homes
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.standing import PlanProgress, State, read_standing
from viber_gh.formats.plans.tasks import StepType, Task
from viber_gh.formats.sources import Folder
from viber_gh.git import working
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import OwnIndex
from viber_gh.jobs.hook.hosts import Edit
from viber_gh.system import files
from viber_gh.text.counts import first_of

_NAMED_PATHS = 8
# No tree of a step has these, even where git does not ignore them.
_LITTER = {"__pycache__", "node_modules", ".DS_Store"}


def refusal(root: Path, record: Mapping[str, Any], path: str, edit: Edit) -> str | None:
    """Say why the step in `record`, which is step.json, does not allow the edit of that path."""
    source = Folder(root, limit=SIZE_LIMIT)
    if not (plan := read_plan(source, record["plan"])):
        return None
    progress = read_standing(source, plan)
    task = next((each for each in progress.having(State.OPEN) if each.id == record["task"]), None)
    # After a commit by hand or a switch of branches, the user has left the step behind.
    if not task or CommitTree.of(root, None).commit != record["base"]:
        return None
    return _Step(root, record, progress, task).refusal(path, edit)


@dataclass(frozen=True)
class _Step:
    root: Path
    record: Mapping[str, Any]
    progress: PlanProgress
    task: Task

    @property
    def may_write(self) -> bool:
        return self.task.type in (None, StepType.IMPLEMENT)

    def refusal(self, path: str, edit: Edit) -> str | None:
        if path == self.progress.file:
            return f"{path} is the plan's progress, which viber-gh records once {self.task.id} has passed."
        if path == self.progress.plan.path and self.record.get("guarded"):
            return f"{path} is the plan, which may not change while `viber-gh plan run` is at work."
        reason = self._broken_rule(path, edit)
        is_exempt = not reason or self._is_the_plans(path) or self._is_unseen(path) or self._has_changed(path)
        return None if is_exempt else reason

    def _broken_rule(self, path: str, edit: Edit) -> str | None:
        task = self.task
        if not self.may_write:
            return f"{task.id} is a step of type {task.type}, in which no file may change."
        if not (task.may_change_any_file or task.claims(path)):
            remedy = "ask the user whether to add it to the task's Files"
            if self.record.get("guarded"):
                remedy = "say so in your last message"
            allowed = first_of(task.files, _NAMED_PATHS)
            return f"{task.id} may change only {allowed}. If it cannot do without {path}, {remedy}."
        if task.role or path in task.repro:
            # This loads the parsers of tests, which other tasks can do without.
            from viber_gh.jobs.hook import bug_rules

            return bug_rules.refusal(CommitTree(self.root, self.record["base"]), task, path, edit)
        return None

    def _is_the_plans(self, path: str) -> bool:
        """Tell whether it is the plan or a file that is kept beside it, which no task need claim."""
        plan = self.progress.plan
        if path in (plan.path, self.progress.rulings_file) or path.startswith(plan.beside("replies/")):
            return True
        if not (self.may_write and path.startswith(f"{posixpath.dirname(plan.path)}/")):
            return False
        from viber_gh.config import conventions, loading

        runs = conventions.load(self.root, loading.load(self.root)).runs
        return plan.path.startswith((f"{runs}/", homes.VIPER_PLANS))

    def _is_unseen(self, path: str) -> bool:
        """Tell whether a change to it would be in no tree, as one to an ignored file."""
        parts, ignored = path.split("/"), self.record.get("ignored", [])
        if parts[0] == ".git":
            return True
        if OwnIndex(self.root).listed(path):
            return False
        if _LITTER.intersection(parts) or path.startswith(f"{files.SCRATCH.as_posix()}/"):
            return True
        was_ignored = any(path == each or (each.endswith("/") and path.startswith(each)) for each in ignored)
        return was_ignored or path.endswith(".pyc") or working.is_ignored(self.root, path)

    def _has_changed(self, path: str) -> bool:
        """Tell whether it differs already, so that the edit may be the undoing that `plan done` asks for."""
        now = working.tree_now(self.root, self.record.get("ignored", []))
        # The task's own files count from the commit on, and others from the step's start.
        start = self.record["base" if self.may_write and self.task.claims(path) else "tree"]
        return path in working.changed(self.root, start, now)
