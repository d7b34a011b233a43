"""Lints the open runs in a working tree."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.runs.run import keys_in
from viber_gh.formats.trees import WorkingTree
from viber_gh.git import branch
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec.archive import index
from viber_gh.jobs.spec.archive.move import INDEX
from viber_gh.jobs.spec.check import check_runs
from viber_gh.jobs.spec.chosen import chosen_folder
from viber_gh.jobs.spec.listing import open_folders
from viber_gh.text.findings import Finding, LintResult


@dataclass(frozen=True)
class SpecCheckOptions:
    """Which runs to check. Without `names` it is all the open ones, and the archive's index too."""

    names: Sequence[str] = ()
    require_archived: bool = False
    base: str | None = None
    """Check only the runs that were changed since this revision."""


def run(ctx: Context, options: SpecCheckOptions) -> LintResult:
    """Lint the runs, and warn if the archive's index is out of date."""
    tree, conventions = WorkingTree(ctx.root), ctx.conventions
    folders = [chosen_folder(ctx, name) for name in options.names] or open_folders(tree, conventions)
    if options.base:
        folders = _changed_since(ctx, options.base, folders)
    runs, found = check_runs(ctx, tree, folders, require_archived=options.require_archived)
    readme = f"{conventions.archive}/{INDEX}"
    if not options.names and index.rebuilt(tree, conventions.archive) and (ctx.root / readme).exists():
        found.append(Finding(readme, 1, "warning", "The index is out of date.", "Run: viber-gh spec index"))

    if any(not each.why_unfinished for each in runs):
        step = "spec archive"
    else:
        step = "plan show" if folders else "spec new ISSUE"
    return LintResult(found, len(folders), "run", f"viber-gh {step}")


def _changed_since(ctx: Context, base: str, folders: Sequence[str]) -> list[str]:
    paths = branch.changed_paths(ctx.root, ctx.code(base).commit, ctx.code().commit, or_directly=True)
    keys = keys_in(ctx.conventions.runs, paths)
    return [each for each in folders if each.rpartition("/")[2] in keys]
