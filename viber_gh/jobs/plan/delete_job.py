"""`plan delete`: deletes a plan and its progress, after asking."""

import posixpath
from contextlib import suppress
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.standing import VIBER_1_STATE, status_path
from viber_gh.formats.plans.tasks import Layout
from viber_gh.formats.trees import WorkingTree
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import lookup
from viber_gh.system import files


def run(ctx: Context, name: str | None) -> list[str]:
    """Delete the plan's files, and return their paths. A dry run only returns them."""
    root, path = ctx.root, lookup.plan_path(ctx, name)
    _require_a_plan(ctx, path)
    paths = _files_of(root, path)
    if ctx.dry_run:
        return paths
    ctx.user.confirm(f"Delete {', '.join(paths)}?", verb="delete")
    for each in paths:
        (root / each).unlink()
    for folder in sorted({(root / each).parent for each in paths} - {root}, reverse=True):
        with suppress(OSError):
            folder.rmdir()
    return paths


def _require_a_plan(ctx: Context, path: str) -> None:
    folder = files.inside(ctx.root, (ctx.root / path).parent)
    if folder.resolve() != (ctx.root.resolve() / path).parent:
        raise BadInput(f"{path} is reached through a symbolic link.", "Name the plan where it really is.")
    if homes.is_plan(path, ctx.conventions):
        return
    plan = lookup.progress_at(ctx.root, path).plan
    if plan.is_checklist:
        return
    source = WorkingTree(ctx.root)
    if any(folders.layout_of(source, each.as_posix()) for each in Path(path).parents[:-1]):
        raise BadInput(f"{path} is part of a spec, so it was not deleted.", f"Its plan is {folders.TASKS}.")
    # Any how-to has numbered steps, so those alone do not make a plan.
    if not plan.tasks or (plan.layout is Layout.PLAIN and "plan" not in path.lower()):
        remedy = "`viber-gh plan list` shows the plans."
        raise BadInput(f"{path} is not a plan, so it was not deleted.", remedy)


def _files_of(root: Path, path: str) -> list[str]:
    """List a VIPER plan's whole folder. Of any other, list the plan and its progress, since a spec stays."""
    tree, folder = WorkingTree(root), posixpath.dirname(path)
    beside = [status_path(path)]
    if path.endswith("/plan.md"):
        if posixpath.dirname(folder) == homes.VIPER_PLANS:
            return [each for each in tree.under(folder) if tree.mode_of(each)]
        beside.append(f"{folder}/{VIBER_1_STATE}")
    own = (each for each in beside if files.is_inside(root / folder, (root / each).parent))
    return [path, *filter(tree.mode_of, own)]
