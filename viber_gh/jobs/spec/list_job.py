"""Lists the open and the archived runs, or those of them that touched a path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.plans.standing import State
from viber_gh.formats.runs.run import HISTORY_DEPTH, read_run
from viber_gh.formats.trees import WorkingTree
from viber_gh.git import history
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec.archive.index import read_archive
from viber_gh.jobs.spec.archive.move import OUTCOME
from viber_gh.jobs.spec.chosen import open_folders
from viber_gh.system.encoding import lossy
from viber_gh.text import markdown

_COMMIT = re.compile(r"\b([0-9a-f]{7})[0-9a-f]{0,57}\b")


@dataclass(frozen=True)
class SpecListOptions:
    """Which runs to list: those that touched any of the paths, or all."""

    paths: Sequence[str] = ()
    only_open: bool | None = None
    """False lists only the archived runs, and None lists both kinds."""


@dataclass(frozen=True)
class RunSummary:
    """A row of `spec list`. The fields' names are its JSON keys."""

    key: str
    path: str
    title: str
    state: str
    """`open`, `finished`, `unreadable` or `archived`."""
    done: int
    total: int
    issue: str


@dataclass(frozen=True)
class SpecListResult:
    """The runs that fit, and how many there are in all."""

    runs: Sequence[RunSummary]
    total: int


def run(ctx: Context, options: SpecListOptions) -> SpecListResult:
    tree = WorkingTree(ctx.root)
    every = _every_run(tree, ctx.conventions)
    runs = [each for each in every if options.only_open in (None, each.state != "archived")]
    paths = [ctx.from_root(path.replace("\\", "/")) for path in options.paths]
    if outside := next((path for path in paths if path.split("/")[0] == ".."), None):
        raise BadInput(f"{outside} is outside the repository.", "Give a file or a folder in it.")
    if paths and "." not in paths:
        runs = _touching(tree, runs, paths)
    return SpecListResult(runs, len(every))


def _every_run(tree: WorkingTree, conventions: Conventions) -> list[RunSummary]:
    """List the archive and then the open runs, each oldest first."""
    archive = read_archive(tree, conventions.archive, tree.names(conventions.archive))
    return [
        *(
            RunSummary(each.key, each.folder, each.title, "archived", each.done, each.total, each.issue)
            for each in archive
        ),
        *filter(None, (_open(tree, folder) for folder in open_folders(tree, conventions))),
    ]


def _open(tree: WorkingTree, folder: str) -> RunSummary | None:
    try:
        run = read_run(tree, folder)
    except BadInput as error:
        return RunSummary(Path(folder).name, folder, error.cause, "unreadable", 0, 0, "")
    if not run:
        return None
    done = len(run.standing.having(State.DONE)) if run.standing else 0
    total = len(run.standing.plan.tasks) if run.standing else 0
    state = "open" if run.why_unfinished else "finished"
    return RunSummary(run.key, folder, run.title, state, done, total, run.issue)


def _touching(tree: WorkingTree, runs: Sequence[RunSummary], paths: Sequence[str]) -> list[RunSummary]:
    """Keep the runs that name a path or a file below it, or whose outcome names a commit that changed it."""
    # A folder's name alone is also a word of prose.
    wanted = [f"{path}/" if (tree.root / path).is_dir() else path for path in paths]
    naming = markdown.naming(wanted)
    try:
        head = CommitTree.of(tree.root, None)
        changes = {each.sha[:7] for each in history.log(head, HISTORY_DEPTH, *paths) if each.parents}
    except BadInput:
        changes = set()  # This is no clone, or it has no commit yet.
    pages = tree.contents([f"{run.path}/{name}" for run in runs for name in ("spec.md", "plan.md", OUTCOME)])
    found = set()
    for page, content in pages.items():
        text = lossy(content)
        is_named = any(path in text for path in wanted) and naming.search(text)
        if is_named or (page.endswith(OUTCOME) and changes.intersection(_COMMIT.findall(text))):
            found.add(page.rpartition("/")[0])
    return [run for run in runs if run.path in found]
