"""Reads a spec-kit, OpenSpec or Kiro folder as a plan."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from viber_gh.formats.plans import header
from viber_gh.formats.plans.checklists import boxes, criteria, folders, ordering, read_tasks
from viber_gh.formats.plans.tasks import Layout, Plan, require_few_enough
from viber_gh.formats.sources import Source
from viber_gh.text.counts import first_of
from viber_gh.text.findings import Finding

_DOCUMENTS = {
    Layout.SPEC_KIT: ("spec.md", "plan.md", "data-model.md", "research.md", "quickstart.md"),
    Layout.OPENSPEC: ("proposal.md", "design.md"),
    Layout.KIRO: ("requirements.md", "bugfix.md", "design.md"),
}
_KIND_OF_PAGE = re.compile(
    r"^(?:feature specification|(?:implementation )?(?:plan|tasks)|requirements(?: document)?"
    r"|(?:change )?proposal|change)(?:\s*+[:–—]\s*+| - |$)",
    re.IGNORECASE,
)
_DEEPEST_CAPABILITY = 4
_MOST_NAMED = 5


def read_checklist(source: Source, path: str, content: bytes, layout: Layout) -> Plan:
    folder, text = posixpath.dirname(path), boxes.readable(content)
    plan = read_tasks.read(text, path, layout)
    require_few_enough(plan)
    names = source.names(folder)
    documents = [plan.beside(name) for name in _DOCUMENTS[layout] if name in names]
    specs = [plan.beside(folders.SPEC_OF[layout])]
    if layout is Layout.OPENSPEC:
        specs = list(deltas(source, folder))
        documents += specs
    found = [each for spec in specs for each in criteria.read(layout, page(source, spec), spec)]
    plan = replace(
        plan,
        title=title_of(page(source, plan.beside(folders.SPEC_OF[layout]))) or title_of(text),
        tasks=tuple(replace(task, covers=criteria.covered(layout, task, found)) for task in plan.tasks),
        criteria=tuple(found),
        documents=tuple(documents),
    )
    return ordering.ordered(replace(plan, flaws=(*plan.flaws, *_flaws(plan))))


def page(source: Source, path: str) -> str:
    """Read one of the folder's files. One that is missing is empty."""
    return boxes.readable(source.read(path) or b"")


def title_of(text: str) -> str:
    """Read a page's title, without the words that the tool starts every such page with."""
    return _KIND_OF_PAGE.sub("", header.title_of(text))


def deltas(source: Source, change: str) -> Iterator[str]:
    """Yield the paths of an OpenSpec change's delta specs."""
    level = [posixpath.join(change, "specs")]
    for _ in range(_DEEPEST_CAPABILITY):
        level = [f"{folder}/{name}" for folder in level for name in sorted(source.names(folder))]
        yield from (f"{folder}/spec.md" for folder in level if "spec.md" in source.names(folder))


def _flaws(plan: Plan) -> Iterator[Finding]:
    """Warn once of each kind of slip. None stops the work, as the file's own tool accepts them all."""
    ids, known = {task.id for task in plan.tasks}, {each.id for each in plan.criteria}
    ticked = {task.id for task in plan.tasks if task.is_ticked}
    open_tasks = [task for task in plan.tasks if not task.is_ticked]
    yield from _warning(
        plan,
        [(task.line, name) for task in open_tasks for name in task.depends_on if name not in ids],
        "A task depends on what the plan does not have",
        "Correct the id.",
    )
    yield from _warning(
        plan,
        [(task.line, name) for task in open_tasks for name in task.covers if known and name not in known],
        "A task covers what the spec does not have",
        "Correct the id.",
    )
    yield from _warning(
        plan,
        [(task.line, task.id) for task in plan.tasks if task.is_ticked and not ticked.issuperset(task.parts)],
        "A ticked task has parts that are still open",
        "Tick those that are done.",
    )


def _warning(plan: Plan, found: Sequence[tuple[int, str]], message: str, remedy: str) -> Iterator[Finding]:
    if found:
        names = first_of(list(dict.fromkeys(name for _, name in found)), _MOST_NAMED)
        yield Finding(plan.path, found[0][0], "warning", f"{message}: {names}.", remedy)
