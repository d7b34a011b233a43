"""Rebuilds the table in the archive's README.md."""

from dataclasses import dataclass

from viber_gh.formats.trees import WorkingTree
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec.archive import index
from viber_gh.jobs.spec.archive.move import INDEX
from viber_gh.system import files


@dataclass(frozen=True)
class IndexResult:
    """The index's path, and whether it had to change."""

    path: str
    is_changed: bool


def run(ctx: Context) -> IndexResult:
    home = ctx.conventions.archive
    path, content = f"{home}/{INDEX}", index.rebuilt(WorkingTree(ctx.root), home)
    if content and not ctx.dry_run:
        files.write_bytes(files.inside(ctx.root, ctx.root / path), content)
    return IndexResult(path, content is not None)
