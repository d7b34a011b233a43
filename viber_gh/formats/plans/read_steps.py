"""Reads the plans whose steps run in order: VIPER's typed ones, and plain numbered ones."""

import difflib
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from viber_gh.formats.plans import fields, prose_checks
from viber_gh.formats.plans.read_tasks import files_in, paths_in, unread_fields
from viber_gh.formats.plans.tasks import Layout, Plan, StepType, Task
from viber_gh.text.findings import Finding
from viber_gh.text.outline import ITEM, Line, Section, items, section_lines

_STEP = re.compile(r"step ?(\d{1,5})(?:[a-z]|\.\d+)?\b[\s.:)*–—-]*+(\w*+)[\s.:*–—-]*+(.*)", re.IGNORECASE)
_TYPES = {each.lower(): each for each in StepType}
_ARROW = re.compile(r"→|->|=>|⟶|➔|➡\ufe0f?")
_LINE_NUMBERS = re.compile(r"(?<=\w):L?\d++(?>[-–:,]L?\d++)*+(?![\w/])")
_CODE = re.compile(r"`([^`]++)`")
_BOX = re.compile(r"\s*+(?:[-*+•–]|\d{1,3}[.)])\s++\[([ xX])\]")
_CRAMPED = re.compile(r"^(\s?(?:\d{1,3}[.)]|[-•]))(?=[^\s\d>-])")
_PLAIN_SECTIONS = {"Goal": "Say what the plan is for.", "Verification": "Say how the result is checked."}


def is_typed(sections: Sequence[Section], *, surely: bool) -> bool:
    """Tell whether these are VIPER's steps. With `surely`, a `Step N` heading must also name a type."""
    steps = filter(None, (_STEP.fullmatch(each.title) for each in sections))
    return any(each.name == "step types" for each in sections) or any(
        not surely or each[2].lower() in _TYPES for each in steps
    )


def read_typed(sections: Sequence[Section], path: str, title: str) -> Plan:
    steps, flaws = [], []
    headed = [(each, match) for each in sections if (match := _STEP.fullmatch(each.title))]
    expected = 1
    for place, (section, match) in enumerate(headed, 1):
        if not (kind := _TYPES.get(match[2].lower())):
            near = difflib.get_close_matches(match[2].lower()[:20], _TYPES, n=1)
            remedy = f"Did you mean {_TYPES[near[0]]}?" if near else f"The types are {', '.join(StepType)}."
            flaws.append(
                Finding(path, section.number, "error", f"`{match[2]}` is not a type of step.", remedy)
            )
        if int(match[1]) != expected:
            message = (
                f"Step {match[1]} comes where step {expected} is due, and steps run in the order written."
            )
            flaws.append(Finding(path, section.number, "warning", message, "Number them from 1."))
        expected = int(match[1]) + 1
        own, lines = fields.read(section), _with_subsections(sections, section)
        boxes = [box[1] for line in lines if (box := _BOX.match(line.text))]
        step = Task(
            id=f"T{place}",
            title=match[3],
            type=kind,
            files=files_in(own),
            is_ticked=bool(boxes) and " " not in boxes,
            line=section.number,
        )
        if kind is StepType.VERIFY:
            checks = prose_checks.read([Line(section.number, match[3]), *lines])
            step = replace(step, checks=tuple(checks.commands), is_checked_by_eye=not checks.commands)
            flaws += _unreadable(checks, f"Step {match[1]}", path)
        elif kind is StepType.IMPLEMENT:
            own.unread = [each for each in own.unread if each.meant == "files"]
            flaws += (replace(each, level="warning") for each in unread_fields(f"Step {match[1]}", own, path))
        steps.append(step)
    if not any(each.name == "step types" for each in sections):
        remedy = "Start with `## Step Types`, and a bullet for each type."
        flaws.append(Finding(path, 1, "warning", "The plan has no legend, which VIPER looks for.", remedy))
    return Plan(path=path, layout=Layout.VIPER, title=title, tasks=tuple(steps), flaws=tuple(flaws))


def _with_subsections(sections: Sequence[Section], section: Section) -> list[Line]:
    later = sections[bisect_right(sections, section.number, key=lambda each: each.number) :]
    below = takewhile(lambda each: each.level > section.level and not _STEP.fullmatch(each.title), later)
    return [line for each in (section, *below) for line in each.lines]


def _unreadable(checks: prose_checks.Checks, subject: str, path: str) -> Iterator[Finding]:
    for line, fault in checks.unreadable:
        yield Finding(path, line, "error", f"{subject} {fault}.", fault.remedy)


def _lost_steps(lines: Sequence[Line], path: str) -> Iterator[Finding]:
    """Report a line with a file of its own that would join the step above, and replace that one's file."""
    for above, line in pairwise(lines):
        is_wrapped = line.number == above.number + 1 and not ITEM.fullmatch(line.text)
        if is_wrapped and all(_ARROW.search(_CODE.sub("", each.text)) for each in (above, line)):
            message = "This line looks like a step, and is not read as one."
            yield Finding(path, line.number, "error", message, "Number it.")


def read_plain(sections: Sequence[Section], path: str, title: str) -> Plan:
    steps = []
    titles = (each.name for each in sections if re.match(r"steps\b(?! to)", each.name))
    lines = [replace(each, text=_CRAMPED.sub(r"\1 ", each.text)) for each in section_lines(sections, *titles)]
    for place, item in enumerate(items(lines), 1):
        arrows = list(_ARROW.finditer(_CODE.sub(lambda code: "`" * len(code[0]), item.text)))
        action, target = item.text, ""
        if arrows:
            action, target = item.text[: arrows[-1].start()], item.text[arrows[-1].end() :]
        target = _LINE_NUMBERS.sub("", target)
        steps.append(
            Task(
                id=f"T{place}",
                title=action.strip(),
                files=tuple(paths_in(", ".join(_CODE.findall(target)) or target.rstrip("."))),
                is_ticked=item.is_ticked,
                line=item.number,
            )
        )
    flaws = [
        Finding(path, 1, "warning", f"The plan has nothing under `## {name}`.", remedy)
        for name, remedy in _PLAIN_SECTIONS.items()
        if steps and not section_lines(sections, name.lower())
    ]
    flaws += _lost_steps(lines, path)
    if steps and (written := section_lines(sections, "verification")):
        checks = prose_checks.read(written)
        by_eye = not checks.commands or bool(checks.by_eye)
        steps[-1] = replace(steps[-1], checks=tuple(checks.commands), is_checked_by_eye=by_eye)
        flaws += _unreadable(checks, "The Verification", path)
    return Plan(path=path, layout=Layout.PLAIN, title=title, tasks=tuple(steps), flaws=tuple(flaws))
