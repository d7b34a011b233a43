"""Finds the open runs, and the one that the user means."""

import os
import posixpath

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats import choosing
from viber_gh.formats.plans.checklists import folders as their_folders
from viber_gh.formats.runs.run import Run, read_any_run
from viber_gh.formats.trees import WorkingTree
from viber_gh.jobs.context import Context

_START_ONE = "`viber-gh spec list` shows them, and `viber-gh spec new` starts one."


def open_folders(tree: WorkingTree, conventions: Conventions) -> list[str]:
    folders = (f"{conventions.runs}/{name}" for name in sorted(tree.names(conventions.runs)))
    return [
        each for each in folders if any((tree.root / each / name).exists() for name in ("plan.md", "spec.md"))
    ]


def every_open_folder(tree: WorkingTree, conventions: Conventions) -> list[str]:
    """List our open runs, and then the open folders of spec-kit, OpenSpec and Kiro."""
    theirs = (
        each for each in their_folders.open_folders(tree) if posixpath.dirname(each) != conventions.archive
    )
    return list(dict.fromkeys([*open_folders(tree, conventions), *theirs]))


def chosen_folder(ctx: Context, typed: str | None, *, only_ours: bool = False) -> str:
    """Find a run by its path or its name. With neither, take the branch's run or the only one."""
    folders = (open_folders if only_ours else every_open_folder)(WorkingTree(ctx.root), ctx.conventions)
    if not typed:
        folders = choosing.likeliest(ctx.root, ctx.conventions, ctx.branch, folders)
    if not typed or not (os.sep in typed or "/" in typed or typed in (".", "..")):
        return choosing.one_of(folders, typed, "open run", _START_ONE)
    for path in (ctx.from_root(typed), typed.rstrip("/")):
        folder = posixpath.dirname(path) if path not in folders and path.endswith(".md") else path
        if folder in folders:
            return folder
    raise BadInput(f"{typed} is not a run in {ctx.conventions.runs}.", _START_ONE)


def chosen_run(ctx: Context, typed: str | None, *, only_ours: bool = False) -> Run:
    folder = chosen_folder(ctx, typed, only_ours=only_ours)
    if not (run := read_any_run(WorkingTree(ctx.root), folder, ctx.conventions.runs)):
        raise BadInput(f"{folder} has no plan.md or spec.md that is a file.", _START_ONE)
    return run
