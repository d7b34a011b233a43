"""Finds the plan or the run that the user means."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.plans import homes
from viber_gh.formats.runs.of_branch import run_naming
from viber_gh.system import files

_MOST_LISTED = 8


def branch_run(root: Path, conventions: Conventions, branch: str | None) -> str | None:
    """Return the folder of the open run that belongs to the branch, if there is one."""
    return run_naming(root, conventions, branch) if branch else None


def one_of(paths: Sequence[str], typed: str | None, noun: str, if_none: str) -> str:
    """Pick the one path that fits: by its whole name, else its slug, else any part of its name."""
    names = {path: homes.name_of(path).lower() for path in paths}
    word = (typed or "").lower().removesuffix(".md")
    fitting = (
        [path for path, name in names.items() if name == word]
        or [path for path, name in names.items() if word and name.partition("_")[2] == word]
        or [path for path, name in names.items() if word in name]
    )
    if len(fitting) > 1:
        listed = ", ".join(fitting[-_MOST_LISTED:])
        if len(fitting) > _MOST_LISTED:
            listed += ", …"
        verb = f"fit `{typed}`" if typed else "are here"
        raise BadInput(f"{len(fitting)} {noun}s {verb}: {listed}", "Name one.")
    if not fitting:
        raise BadInput(f"There is no {noun} {f'`{typed}`' if typed else 'here'}.", if_none)
    return fitting[0]


def plan_at(root: Path, folder: Path, typed: str | None) -> str | None:
    """Return the plan's path from the root, if `typed` is a file or a folder as seen from `folder`."""
    if not typed or not (given := folder / typed).exists():
        return None
    if not (given / "plan.md" if given.is_dir() else given).is_file():
        raise BadInput(f"{typed} holds no plan.md.", "Give the plan's file.")
    path = files.relative(given, root)
    return posixpath.normpath(f"{path}/plan.md" if given.is_dir() else path)


def plan_named(root: Path, conventions: Conventions, branch: str | None, typed: str | None) -> str:
    """Return the path of the plan with that name, or without one, the branch's plan or the only plan."""
    if not typed and (folder := branch_run(root, conventions, branch)):
        return f"{folder}/plan.md"
    remedy = "`viber-gh plan list` shows them, and `viber-gh spec new` starts one."
    return one_of(homes.every_plan(root, conventions), typed, "plan", remedy)
