"""Finds the open runs, and the one that the user means."""

import os

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats import choosing
from viber_gh.formats.runs.run import Run, read_run
from viber_gh.formats.trees import WorkingTree
from viber_gh.jobs.context import Context

_START_ONE = "`viber-gh spec list` shows them, and `viber-gh spec new` starts one."


def open_folders(tree: WorkingTree, conventions: Conventions) -> list[str]:
    folders = (f"{conventions.runs}/{name}" for name in sorted(tree.names(conventions.runs)))
    return [
        each for each in folders if any((tree.root / each / name).exists() for name in ("plan.md", "spec.md"))
    ]


def chosen_folder(ctx: Context, typed: str | None) -> str:
    """Find a run by its path or its name. With neither, take the branch's run or the only one."""
    if not typed and (own := choosing.branch_run(ctx.root, ctx.conventions, ctx.branch)):
        return own
    folders = open_folders(WorkingTree(ctx.root), ctx.conventions)
    if not typed or not (os.sep in typed or "/" in typed or typed in (".", "..")):
        return choosing.one_of(folders, typed, "open run", _START_ONE)
    for path in (ctx.from_root(typed), typed.rstrip("/")):
        folder = path.removesuffix("/plan.md").removesuffix("/spec.md")
        if folder in folders:
            return folder
    raise BadInput(f"{typed} is not a run in {ctx.conventions.runs}.", _START_ONE)


def chosen_run(ctx: Context, typed: str | None) -> Run:
    folder = chosen_folder(ctx, typed)
    if not (run := read_run(WorkingTree(ctx.root), folder)):
        raise BadInput(f"{folder} has no plan.md or spec.md that is a file.", _START_ONE)
    return run
