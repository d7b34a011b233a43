"""Finds the plan that the user means, and reads it with its progress."""

import posixpath
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats import choosing
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.standing import PlanProgress, State, read_standing
from viber_gh.formats.plans.tasks import Plan
from viber_gh.formats.sources import Folder
from viber_gh.jobs.context import Context


@dataclass(frozen=True)
class _Anywhere(Folder):
    """Reads a plan that may lie outside the repository. A link in the repository still may not lead out."""

    limit: int = SIZE_LIMIT

    def read(self, path: str) -> bytes | None:
        if not path.startswith("../"):
            return super().read(path)
        file = self.root / path
        return Folder(file.parent, limit=self.limit).read(file.name)


def plan_path(ctx: Context, name: str | None) -> str:
    """Return the path from the root of the plan that a file, a folder or part of a name stands for."""
    given = choosing.plan_at(ctx.root, ctx.conventions, ctx.folder, name)
    return given or choosing.plan_named(ctx.root, ctx.conventions, ctx.branch, name)


def unfinished_plan(ctx: Context) -> str | None:
    """Among the plans with an open task, return the branch's own or else the only one."""
    paths = []
    for path in homes.every_plan(ctx.root, ctx.conventions):
        with suppress(BadInput):
            if progress_at(ctx.root, path).having(State.OPEN):
                paths.append(path)
    paths = choosing.likeliest(ctx.root, ctx.conventions, ctx.branch, paths)
    return choosing.one_of(paths, None, "plan", "") if paths else None


def is_in_a_run(ctx: Context, path: str) -> bool:
    """Tell whether the plan is in a folder that `spec archive` takes."""
    is_an_open_change = posixpath.dirname(posixpath.dirname(path)) == folders.OPENSPEC_CHANGES
    return is_an_open_change or path.startswith(f"{ctx.conventions.runs}/")


def plan_at(root: Path, path: str) -> Plan:
    if not (plan := read_plan(_Anywhere(root), path)):
        raise BadInput(f"There is no file {path}.", "`viber-gh plan list` shows the plans.")
    return plan


def progress_at(root: Path, path: str) -> PlanProgress:
    return read_standing(_Anywhere(root), plan_at(root, path))
