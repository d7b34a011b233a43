"""Finds the files that import one that a plan changes, and that the plan does not account for."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from viber_gh.config.conventions import TEST_FILE
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.standing import PlanProgress
from viber_gh.formats.runs import spec_rules
from viber_gh.formats.sources import Folder
from viber_gh.git.checkout import Checkout
from viber_gh.git.search import tracked_holding
from viber_gh.text import symbols
from viber_gh.text.counts import first_of
from viber_gh.text.findings import Finding
from viber_gh.text.paths import importers_of, module_of

_CODE = (
    ".py",
    ".js",
    ".jsx",
    ".mjs",
    ".ts",
    ".tsx",
    ".vue",
    ".go",
    ".rs",
    ".java",
    ".kt",
    ".rb",
    ".php",
    ".c",
    ".cc",
    ".cpp",
    ".h",
)
_MOST_CHANGED = 100
_MOST_READ = 2_000
_MOST_NAMED = 5


@dataclass(frozen=True)
class _Importer:
    path: str
    imports: str


def unplanned(progress: PlanProgress, root: Path) -> Iterator[Finding]:
    """Warn once for each changed file, unless work has begun. Tests are left out, since they are run."""
    plan = progress.plan
    if progress.recorded or plan.path.startswith("../") or any(task.addresses for task in plan.tasks):
        return
    changed = {
        path: task
        for task in reversed(plan.tasks)
        for path in task.files
        if _is_source(path) and (root / path).is_file()
    }
    if not changed or not (checkout := Checkout.around(root)):
        return
    source = Folder(root, limit=SIZE_LIMIT)
    said = "\n".join([plan.preamble, *spec_rules.out_of_scope(source, plan)])
    for path, task in list(changed.items())[:_MOST_CHANGED]:
        users = [
            each
            for each in _importers(checkout, path)
            if not (any(other.claims(each) for other in plan.tasks) or _is_named(each, said))
        ]
        if users:
            message = (
                f"{task.id} changes `{path}`, and no task has what uses it: {first_of(users, _MOST_NAMED)}."
            )
            remedy = (
                "Add what must change to a task, and name the rest, or their folder, under `Out of scope`."
            )
            yield Finding(plan.path, task.line_of("files"), "warning", message, remedy)


def _is_source(path: str) -> bool:
    return path.endswith(_CODE) and not TEST_FILE.search(path)


def _importers(checkout: Checkout, path: str) -> list[str]:
    # Go imports a folder.
    name = posixpath.basename(posixpath.dirname(path)) if path.endswith(".go") else module_of(path)[-1]
    naming = list(filter(_is_source, tracked_holding(checkout.root, name)))[:_MOST_READ] if name else []
    files = [
        _Importer(each, " ".join([*symbols.imports(content, each.rpartition(".")[2]), ""]))
        for each, content in checkout.read_working(naming).items()
        if content
    ]
    return importers_of(path, files)


def _is_named(path: str, text: str) -> bool:
    """Tell whether a text names a file, or a folder that holds it as in `shop/web/`."""
    words = {word.strip("`'\"()[],.:;*") for word in text.split()}
    folders = (f"{each.as_posix()}/" for each in Path(path).parents[:-1])
    return path in words or not words.isdisjoint(folders)
