"""Turns the checkboxes of a tasks.md into tasks, with their ids, parents and stated dependencies."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from viber_gh.formats.plans.checklists import boxes
from viber_gh.formats.plans.checklists.boxes import Box
from viber_gh.formats.plans.tasks import Layout, Plan, Task
from viber_gh.text import outline
from viber_gh.text.counts import counted, first_of
from viber_gh.text.findings import Finding

# Besides T012, real files have T012a, NL-T012 and D012.
_LETTERED = (
    r"(?:[A-Z][A-Z\d]{0,9}-){0,2}(?:T-?[A-Z]{0,3}\d{1,5}|[A-Z]\d{3})(?:[a-zA-Z]\d?|[.-]\d{1,3}|-[a-zA-Z]\b)?"
)
_DOTTED = r"\d{1,4}[a-z]?(?>\.\d{1,4}[a-z]?)*+"
_TAG = r"\[(?:P|US[^\[\]]{1,20})\]|\(P\)"
_ID = re.compile(
    rf"(?>(?:{_TAG})\s*+)*+[*_`\[]*+(?:Task )?(?P<id>{_LETTERED}|{_DOTTED})"
    r"(?P<end>[*_`\].:)\\]*+)(?:\s++[–—:-](?=\s))?(?:\s++|$|(?<=\.))"
)
_TAGS = re.compile(rf"(?>[*`]*+(?:{_TAG})[*`]*+\s*+)*+")
_PARALLEL = re.compile(r"\[P\]|\(P\)")
_DEPENDS = re.compile(
    r"(?:[(;,]\s*+depends(?: on)?|(?<![^\W_])depends(?: on)?[*_]*+:|(?:^|\. )[ \t*-]*+depends on)"
    r"([^();\n]*+)",
    re.IGNORECASE | re.MULTILINE,
)
_NAMED_ID = rf"{_LETTERED}|{_DOTTED}"
_ID_OR_RANGE = re.compile(
    rf"(?>[\s:*_`,/&+]|and\b|tasks?\b)*+({_NAMED_ID})"
    rf"(?:\s?(?:[–—-]|\.\.|to\b|through\b)\s?({_NAMED_ID}))?(?![^\W_])"
)
_MOST_NAMED = 5


def read(text: str, path: str, layout: Layout) -> Plan:
    found, lines = list(boxes.find(text, layout)), text.split("\n")
    names = {box.line: _id_of(box, layout) for box in found}
    chosen, loose = _sort_out(found, names, layout)
    tasks, flaws, seen = [], [], Counter[str]()
    for place, box in enumerate(chosen, 1):
        end = chosen[place].line - 1 if place < len(chosen) else len(lines)
        own = [lines[box.line - 1], *boxes.own_lines(box, lines[box.line : end])]
        name = names[box.line] or f"T{place}"
        seen[name] += 1
        tasks.append(_task(box, name if seen[name] == 1 else f"{name}#{seen[name]}", own, layout))
    if again := [task for task in tasks if "#" in task.id]:
        listed = first_of([task.id for task in again], _MOST_NAMED)
        message = f"Some ids are used again, so the later tasks are called {listed}."
        flaws.append(Finding(path, again[0].line, "warning", message, "Give each task an id of its own."))
    if loose:
        message = f"No task is read from {counted(len(loose), 'open item')} without an id, from here on."
        flaws.append(Finding(path, loose[0].line, "warning", message, "Number those that are tasks."))
    tasks = _with_dependencies(_with_parents(tasks, chosen))
    return Plan(path=path, layout=layout, title="", tasks=tuple(tasks), flaws=tuple(flaws))


def _id_of(box: Box, layout: Layout) -> str | None:
    match = _ID.match(box.text)
    # `3 tests pass` has no id.
    is_a_count = match and match["id"].isdigit() and not match["end"] and layout is not Layout.KIRO
    return match["id"] if match and not is_a_count else None


def _sort_out(
    found: Sequence[Box], names: dict[int, str | None], layout: Layout
) -> tuple[list[Box], list[Box]]:
    """Return the boxes that are tasks, and the open ones that neither are a task nor belong to one.

    Where tasks have ids, a box without one is a task only if it stands among them.
    """
    with_tasks = {box.headings for box in found if names[box.line]}
    if layout is Layout.OPENSPEC or not with_tasks:
        return list(found), []
    chosen: list[Box] = []
    loose = []
    for box in found:
        above = chosen[-1] if chosen and chosen[-1].headings == box.headings else None
        is_a_detail = above and (above.is_heading or box.indent > above.indent + 1)
        if names[box.line] or (box.headings in with_tasks and not is_a_detail):
            chosen.append(box)
        elif not (is_a_detail or box.is_ticked):
            loose.append(box)
    return chosen, loose


def _task(box: Box, name: str, lines: Sequence[str], layout: Layout) -> Task:
    start = match.end() if (match := _ID.match(box.text)) and _id_of(box, layout) else 0
    start = tags.end() if (tags := _TAGS.match(box.text, start)) else start
    wrapped = takewhile(lambda line: line.strip() and not outline.ITEM.fullmatch(line), lines[1:])
    title = " ".join(" ".join([box.text[start:], *wrapped]).replace("**", "").split())
    is_begun = box.mark == "-"
    return Task(
        id=name,
        title=title,
        text="\n".join(lines).strip(),
        line=box.line,
        has_box=True,
        is_ticked=box.is_ticked,
        is_begun=is_begun,
        is_optional=box.is_starred and not is_begun and layout is not Layout.OPENSPEC,
        is_parallel=bool(_PARALLEL.search(box.text)),
        groups=box.headings,
    )


def _with_parents(tasks: Sequence[Task], found: Sequence[Box]) -> list[Task]:
    """Make 2.1 a part of 2, and an indented task a part of the one above it."""
    done: dict[str, Task] = {}
    above: list[tuple[Box, Task]] = []
    for task, box in zip(tasks, found, strict=True):
        above = [
            each for each in above if each[0].indent + 1 < box.indent and each[0].headings == box.headings
        ]
        by_number = None if "#" in task.id else done.get(task.id.rpartition(".")[0])
        if parent := by_number or (above[-1][1] if above else None):
            is_optional = task.is_optional or (parent.is_optional and not task.is_begun)
            done[task.id] = replace(task, parents=(*parent.parents, parent.id), is_optional=is_optional)
        above.append((box, done.setdefault(task.id, task)))
    parts = defaultdict(list)
    for task in done.values():
        if task.parents and not task.is_optional:
            parts[task.parents[-1]].append(task.id)
    return [replace(task, parts=tuple(parts[task.id])) for task in done.values()]


def _with_dependencies(tasks: Sequence[Task]) -> list[Task]:
    ids = [task.id for task in tasks]
    return [
        replace(task, depends_on=tuple(dict.fromkeys([*task.parts, *_stated(task, ids)]))) for task in tasks
    ]


def _stated(task: Task, ids: Sequence[str]) -> Iterator[str]:
    """Read `(depends on T002, T004-T007)`. The list ends where prose begins."""
    for listed in _DEPENDS.findall(task.text):
        position = 0
        while match := _ID_OR_RANGE.match(listed, position):
            first, last = match.groups()
            position, names = match.end(), [first]
            if last:
                names = [each for each in ids if _rank(first) <= _rank(each) <= _rank(last)]
            yield from (each for each in names if each != task.id and each not in task.parents)


def _rank(name: str) -> list[str]:
    """Return a key by which ids sort as people count, since a file need not have them in order."""
    return [part.zfill(5) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
