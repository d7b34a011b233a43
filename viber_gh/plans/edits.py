"""Carries what a person typed into a generated file over to its next version."""

import re

from viber_gh.git.compare import changes, merge

_TASK_START = re.compile(r"^(?=<!-- TASK -->\n### )", re.MULTILINE)
_TASK_ID = re.compile(r"^### (T\d{1,5})\b", re.MULTILINE)
_TASK_END = "<!-- /TASK -->\n"
_FIELD = re.compile(r"^(?=- [A-Z][\w-]*: )", re.MULTILINE)


def task_ids(plan: str) -> list[str]:
    return _TASK_ID.findall(plan)


def carry_over(generated: str, edited: str, fresh: str) -> str:
    """Task by task, so that a clash in one leaves the others whole. Tasks added by hand stay."""
    before, typed, after = _sections(generated), _sections(edited), _sections(fresh)
    merged = {
        name: _merged(before[name], typed[name], text) if name in before and name in typed else text
        for name, text in after.items()
    }
    own = {name: text for name, text in typed.items() if name not in before or name not in after}
    ordered = sorted([*merged.items(), *own.items()], key=lambda section: int(section[0][1:] or 0))
    return "\n".join(text for _, text in ordered)


def _sections(text: str) -> dict[str, str]:
    """What precedes the tasks, under "", then each task with what follows it."""
    opening, *tasks = (section.rstrip("\n") + "\n" for section in _TASK_START.split(text))
    sections = {"": opening}
    name = ""
    for task in tasks:
        ids = task_ids(task)
        if ids and ids[0] not in sections:
            name = ids[0]
            sections[name] = task
        else:
            sections[name] += f"\n{task}"
    return sections


def _merged(generated: str, edited: str, fresh: str) -> str:
    if edited == generated or fresh == generated:
        return fresh if edited == generated else edited
    if (clean := merge(generated, edited, fresh)) is not None:
        return clean
    old, typed, known = generated.split("\n"), edited.split("\n"), set(fresh.split("\n"))
    [found] = changes([(old, typed)])
    added = [typed[index] for change in found for index in change.new]
    notes = "\n".join(line for line in added if line not in known or not line).strip("\n")
    # An indented copy of a field cannot be mistaken for the field.
    kept = "\n" + _FIELD.sub("  ", notes) + "\n\n" if notes else ""
    body, end, tail = fresh.partition(_TASK_END)
    return body.rstrip("\n") + "\n" + kept + end + tail if kept else fresh
