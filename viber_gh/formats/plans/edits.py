"""Carries what a person typed into a generated file over to its next version."""

import re

from viber_gh.formats.plans.read_tasks import HEADING, MARKERS
from viber_gh.git.compare import changes, merge
from viber_gh.text import markdown

_TASK_ID = re.compile(r"^ {0,3}#{1,6}[ \t]+\**T(?:ask )?0*(\d{1,5})\b", re.MULTILINE | re.IGNORECASE)
_TASK_END = MARKERS[1]
_FIELD = re.compile(r"^(?=[-*+] [A-Z][\w-]*: )", re.MULTILINE)
# What a formatter adds, takes away or exchanges.
_FORMATTING = re.compile(r"""[\s\\*_+>|"'-]""")


def task_ids(plan: str) -> list[str]:
    return [f"T{number}" for number in _TASK_ID.findall(plan)]


def carry_over(generated: str, edited: str, fresh: str) -> str:
    """Merge the edits into the fresh plan task by task, so that a conflict stays in its own task.

    Tasks that were added by hand stay.
    """
    before, after = dict(_sections(generated)), dict(_sections(fresh))
    typed: dict[str, str] = {}
    for name, text in _sections(edited):
        if name not in typed:
            typed[name] = text
        elif _unformatted(text) not in (_unformatted(each.get(name, "")) for each in (before, after, typed)):
            typed[name] += f"\n{text}"
    merged = typed | {
        name: _merged(before.get(name, text), typed[name], text) if name in typed else text
        for name, text in after.items()
    }
    return "\n".join(merged[name] for name in sorted(merged, key=lambda name: int(name[1:] or 0)))


def _sections(text: str) -> list[tuple[str, str]]:
    """Split a plan into what precedes the tasks, named "", and each task with what follows it."""
    lines = text.split("\n")
    names, starts, floor = [""], [0], 0
    for heading in markdown.headings(text):
        if task := HEADING.fullmatch(heading.text.strip("* ")):
            above = range(heading.lines.start - 1, floor - 1, -1)
            marker = next((each for each in above if lines[each].strip() in MARKERS), None)
            names.append(f"T{task[1]}")
            starts.append(heading.lines.start if marker is None or _TASK_END in lines[marker] else marker)
            floor = heading.lines.stop
    spans = zip(names, starts, [*starts[1:], len(lines)], strict=True)
    return [(name, "\n".join(lines[start:stop]).rstrip("\n") + "\n") for name, start, stop in spans]


def _unformatted(text: str) -> str:
    return _FORMATTING.sub("", text)


def _merged(generated: str, edited: str, fresh: str) -> str:
    if edited == generated:
        return fresh
    if fresh == generated:
        return edited
    if (clean := merge(generated, edited, fresh)) is not None:
        return clean
    old, typed = generated.split("\n"), edited.split("\n")
    known = set(map(_unformatted, [*old, *fresh.split("\n")])) - {""}
    [found] = changes([(old, typed)])
    added = [typed[index] for change in found for index in change.new]
    notes = "\n".join(line for line in added if _unformatted(line) not in known).strip("\n")
    if not _unformatted(notes):
        return fresh
    # An indented copy of a field cannot be mistaken for the field.
    body, end, tail = fresh.partition(f"{_TASK_END}\n")
    return body.rstrip("\n") + "\n\n" + _FIELD.sub("  ", notes) + "\n\n" + end + tail
