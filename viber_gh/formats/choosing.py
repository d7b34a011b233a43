"""Finds the plan or the run that the user means."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.plans import edits, homes
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.tasks import Layout
from viber_gh.formats.runs.of_branch import run_naming
from viber_gh.formats.sources import Folder
from viber_gh.system import encoding, files

_MOST_LISTED = 8


def branch_run(root: Path, conventions: Conventions, branch: str | None) -> str | None:
    """Return the folder of the open run that belongs to the branch, if there is one."""
    return run_naming(root, conventions, branch) if branch else None


def likeliest(root: Path, conventions: Conventions, branch: str | None, paths: Sequence[str]) -> list[str]:
    """Narrow plans or folders down to those that are meant when none is named.

    Other tools' folders pile up with tasks left open, so they come after the branch's own and after ours.
    """

    def within(folder: str | None) -> list[str]:
        return [path for path in paths if folder in (path, posixpath.dirname(path))]

    source = Folder(root)
    of_branch = folders.of_branch(source, branch)
    theirs = {path for folder in folders.open_folders(source) for path in within(folder)}
    ours = [path for path in paths if path not in theirs or path.startswith(f"{conventions.runs}/")]
    if found := within(branch_run(root, conventions, branch)) or within(of_branch) or ours:
        return found
    current = of_branch or folders.current_feature(source)
    return within(current) if current else list(paths)


def fitting(paths: Sequence[str], typed: str | None) -> list[str]:
    """List the paths that fit: by their whole name, else their slug, else any part of their name."""
    names = {path: homes.name_of(path).lower() for path in paths}
    word = (typed or "").lower().removesuffix(".md")
    return (
        [path for path, name in names.items() if name == word]
        or [path for path, name in names.items() if word and name.partition("_")[2] == word]
        or [path for path, name in names.items() if word in name]
    )


def one_of(paths: Sequence[str], typed: str | None, noun: str, if_none: str) -> str:
    """Pick the one path that fits."""
    found = fitting(paths, typed)
    if len(found) > 1:
        listed = ", ".join(found[-_MOST_LISTED:])
        if len(found) > _MOST_LISTED:
            listed += ", …"
        verb = f"fit `{typed}`" if typed else "are here"
        raise BadInput(f"{len(found)} {noun}s {verb}: {listed}", "Name one.")
    if not found:
        raise BadInput(f"There is no {noun} {f'`{typed}`' if typed else 'here'}.", if_none)
    return found[0]


def plan_at(root: Path, conventions: Conventions, folder: Path, typed: str | None) -> str | None:
    """Return the plan's path from the root, if `typed` is a file or a folder as seen from `folder`."""
    if not typed or not (given := folder / typed).exists():
        return None
    path = files.relative(given, root)
    if not any(
        homes.is_plan(each, conventions) and (root / each).is_file() for each in (path, f"{path}/plan.md")
    ):
        own = path if given.is_dir() else posixpath.dirname(path)
        if layout := folders.layout_of(Folder(root), own):
            return _checklist_in(root, own, path, layout)
    if not (given / "plan.md" if given.is_dir() else given).is_file():
        raise BadInput(f"{typed} holds no plan.md.", "Give the plan's file.")
    return posixpath.normpath(f"{path}/plan.md" if given.is_dir() else path)


def _checklist_in(root: Path, folder: str, given: str, layout: Layout) -> str:
    tasks = posixpath.normpath(posixpath.join(folder, folders.TASKS))
    if not (root / tasks).is_file():
        raise BadInput(f"{folder} has no {folders.TASKS} yet.", f"Have {layout} write the tasks first.")
    # spec-kit's plan.md is a design, whose numbered lists must not be taken for steps.
    if given not in (folder, tasks):
        raise BadInput(
            f"{given} is not a plan: {layout} keeps its tasks in {folders.TASKS}.", f"Give {tasks}."
        )
    return tasks


def plan_named(root: Path, conventions: Conventions, branch: str | None, typed: str | None) -> str:
    """Return the path of the plan with that name, or without one, the branch's plan or the only plan."""
    paths, source = homes.every_plan(root, conventions), Folder(root)
    if not typed:
        with_tasks = [path for path in paths if not _is_an_empty_review(root, path)]
        paths = likeliest(root, conventions, branch, with_tasks or paths)
    elif not fitting(paths, typed):
        paths = homes.checklists_in(root, folders.archived_folders(source))
    remedy = "`viber-gh plan list` shows them, and `viber-gh spec new` starts one."
    return one_of(paths, typed, "plan", remedy)


def _is_an_empty_review(root: Path, path: str) -> bool:
    """Tell whether `pr-feedback` wrote the plan for a pull request on which nothing was owed."""
    if not path.startswith(files.SCRATCH.as_posix()):
        return False
    return not edits.task_ids(encoding.lossy((root / path).read_bytes()))
