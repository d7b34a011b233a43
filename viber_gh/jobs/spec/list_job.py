"""Lists the open and the archived runs, or those of them that touched a path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.standing import State
from viber_gh.formats.runs.run import HISTORY_DEPTH, read_any_run
from viber_gh.formats.trees import WorkingTree
from viber_gh.git import history
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec.archive.index import read_archive
from viber_gh.jobs.spec.archive.move import OUTCOME
from viber_gh.jobs.spec.chosen import every_open_folder
from viber_gh.system.encoding import lossy
from viber_gh.text import markdown

_COMMIT = re.compile(r"\b([0-9a-f]{7})[0-9a-f]{0,57}\b")
_OUR_PAGES = ("spec.md", "plan.md", OUTCOME)
_THEIR_PAGES = (*folders.SPEC_OF.values(), "plan.md", "design.md", folders.TASKS)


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
    tool: str | None = None
    """`spec-kit`, `OpenSpec` or `Kiro`, if the folder is theirs."""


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
    theirs = filter(None, (_summary(tree, each, conventions) for each in folders.archived_folders(tree)))
    return [
        *(
            RunSummary(each.key, each.folder, each.title, "archived", each.done, each.total, each.issue)
            for each in archive
        ),
        *(replace(each, state="archived") for each in theirs),
        *filter(None, (_summary(tree, each, conventions) for each in every_open_folder(tree, conventions))),
    ]


def _summary(tree: WorkingTree, folder: str, conventions: Conventions) -> RunSummary | None:
    try:
        run = read_any_run(tree, folder, conventions.runs)
    except BadInput as error:
        return RunSummary(Path(folder).name, folder, error.cause, "unreadable", 0, 0, "")
    if not run:
        return None
    done = len(run.standing.having(State.DONE)) if run.standing else 0
    total = len(run.standing.plan.tasks) if run.standing else 0
    state = "open" if run.why_unfinished else "finished"
    return RunSummary(run.key, folder, run.title, state, done, total, run.issue, run.tool)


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
    pages = tree.contents(
        [f"{run.path}/{name}" for run in runs for name in (_THEIR_PAGES if run.tool else _OUR_PAGES)]
    )
    found = set()
    for page, content in pages.items():
        text = lossy(content)
        is_named = any(path in text for path in wanted) and naming.search(text)
        if is_named or (page.endswith(OUTCOME) and changes.intersection(_COMMIT.findall(text))):
            found.add(page.rpartition("/")[0])
    return [run for run in runs if run.path in found]
