"""Reads the plans whose steps run in order: VIPER's typed ones, and plain numbered ones."""

import difflib
import re
from collections.abc import Sequence

from viber_gh.findings import Finding
from viber_gh.outline import Section, items, section_lines
from viber_gh.plans.read_tasks import files_of, paths_in
from viber_gh.plans.tasks import Layout, Plan, StepType, Task

_STEP = re.compile(r"step ?(\d{1,5})(?:[a-z]|\.\d+)?\b[\s.:)*–—-]*+(\w*+)[\s.:*–—-]*+(.*)", re.IGNORECASE)
_TYPES = {each.lower(): each for each in StepType}
_ARROW = re.compile(r"→|->|=>|⟶|➔|➡\ufe0f?")
_CODE = re.compile(r"`([^`]++)`")
_PLAIN_SECTIONS = {"Goal": "Say what the plan is for.", "Verification": "Say how the result is checked."}


def is_typed(sections: Sequence[Section], *, surely: bool) -> bool:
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
            mend = f"Did you mean {_TYPES[near[0]]}?" if near else f"The types are {', '.join(StepType)}."
            flaws.append(Finding(path, section.number, "error", f"`{match[2]}` is not a type of step.", mend))
        if int(match[1]) != expected:
            message = (
                f"Step {match[1]} comes where step {expected} is due, and steps run in the order written."
            )
            flaws.append(Finding(path, section.number, "warning", message, "Number them from 1."))
        expected = int(match[1]) + 1
        steps.append(
            Task(id=f"T{place}", title=match[3], type=kind, files=files_of(section), line=section.number)
        )
    if not any(each.name == "step types" for each in sections):
        mend = "Start with `## Step Types`, and a bullet for each type."
        flaws.append(Finding(path, 1, "warning", "The plan has no legend, which VIPER looks for.", mend))
    return Plan(path=path, layout=Layout.VIPER, title=title, tasks=tuple(steps), flaws=tuple(flaws))


def read_plain(sections: Sequence[Section], path: str, title: str) -> Plan:
    steps = []
    titles = (each.name for each in sections if re.match(r"steps\b(?! to)", each.name))
    for place, item in enumerate(items(section_lines(sections, *titles)), 1):
        arrows = list(_ARROW.finditer(_CODE.sub(lambda code: "`" * len(code[0]), item.text)))
        action, target = (
            (item.text[: arrows[-1].start()], item.text[arrows[-1].end() :]) if arrows else (item.text, "")
        )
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
        Finding(path, 1, "warning", f"The plan has nothing under `## {name}`.", mend)
        for name, mend in _PLAIN_SECTIONS.items()
        if steps and not section_lines(sections, name.lower())
    ]
    return Plan(path=path, layout=Layout.PLAIN, title=title, tasks=tuple(steps), flaws=tuple(flaws))
