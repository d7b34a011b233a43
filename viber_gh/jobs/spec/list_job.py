"""Lists the open and the archived runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.trees import WorkingTree
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec import listing
from viber_gh.jobs.spec.listing import RunSummary


@dataclass(frozen=True)
class SpecListOptions:
    """Which runs to list: those that touched any of the paths, or all."""

    paths: Sequence[str] = ()
    only_open: bool | None = None
    """False lists only the archived runs, and None lists both kinds."""


@dataclass(frozen=True)
class SpecListResult:
    """The runs that fit, and how many there are in all."""

    runs: Sequence[RunSummary]
    total: int


def run(ctx: Context, options: SpecListOptions) -> SpecListResult:
    tree = WorkingTree(ctx.root)
    every = listing.every_run(tree, ctx.conventions)
    runs = [each for each in every if options.only_open in (None, each.state != "archived")]
    paths = [ctx.from_root(path.replace("\\", "/")) for path in options.paths]
    if outside := next((path for path in paths if path.split("/")[0] == ".."), None):
        raise BadInput(f"{outside} is outside the repository.", "Give a file or a folder in it.")
    if paths and "." not in paths:
        runs = listing.touching(tree, runs, paths)
    return SpecListResult(runs, len(every))
