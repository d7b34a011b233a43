"""Tells a plan's layout, and reads it."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from viber_gh.formats.plans import header, read_steps, read_tasks
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.checklists.read import read_checklist
from viber_gh.formats.plans.tasks import Plan, Task, require_few_enough
from viber_gh.formats.sources import Source, text_of
from viber_gh.text import escape, markdown, outline

SIZE_LIMIT = 5_000_000
_TASK_IN_A_FENCE = re.compile(r"^(?:##|\d+[.)] )", re.MULTILINE)


def parse(text: str, path: str) -> Plan:
    text = escape.uncoloured(text)  # As copied from an agent's terminal.
    title, body = header.title_of(text), header.split(text)[1]
    sections = outline.sections(body)
    headed = [each for each in sections if read_tasks.HEADING.fullmatch(each.title)]
    # A plain plan may have a heading such as `T5 is slow` or `Step 2 may fail`.
    may_be_plain = bool(
        outline.items([line for each in sections if each.name == "steps" for line in each.lines])
    )
    if headed and (not may_be_plain or any(map(read_tasks.has_fields, headed))):
        plan = read_tasks.read(sections, path, title)
    elif read_steps.is_typed(sections, surely=may_be_plain):
        plan = read_steps.read_typed(sections, path, title)
    else:
        plan = read_steps.read_plain(sections, path, title)
    require_few_enough(plan)
    plan = _with_texts(plan, body, sections)
    swallowed = tuple(
        Task(id="", title="the rest, after an unclosed fence", line=fence.lines.start + 1)
        for fence in markdown.fences(body)
        if not fence.closed and not fence.quoted and _TASK_IN_A_FENCE.search(fence.code)
    )
    return replace(
        plan,
        unread=plan.unread + swallowed,
        header=header.header_of(text),
        criteria=read_tasks.criteria(sections, path),
    )


def _with_texts(plan: Plan, text: str, sections: Sequence[outline.Section]) -> Plan:
    """Give each task its own text, and the plan all the rest as its preamble."""
    lines, starts = text.split("\n"), [each.number for each in sections]
    rest, tasks = dict(enumerate(lines, 1)), []
    for task, following in zip(plan.tasks, [*plan.tasks[1:], None], strict=False):
        place, end = bisect_right(starts, task.line), following.line if following else len(lines) + 1
        below = sections[place : bisect_right(starts, end)]
        end = next((each.number for each in below if each.level <= sections[place - 1].level), end)
        own = (rest.pop(number) for number in range(task.line, end))
        tasks.append(replace(task, text=_without_markers(own)))
    return replace(plan, tasks=tuple(tasks), preamble=_without_markers(rest.values()))


def _without_markers(lines: Iterable[str]) -> str:
    return "\n".join(line for line in lines if line.strip() not in read_tasks.MARKERS).strip()


def read_plan(source: Source, path: str) -> Plan | None:
    """Read a plan's file, if it exists. A plan that lists no criteria gets those of the spec beside it."""
    folder, name = posixpath.split(path)
    if name == folders.TASKS and (layout := folders.layout_of(source, folder)):
        content = source.read(path)
        return None if content is None else read_checklist(source, path, content, layout)
    if (text := text_of(source, path)) is None:
        return None
    plan, spec_path = parse(text, path), posixpath.join(folder, "spec.md")
    if plan.criteria or name != "plan.md" or not (spec := text_of(source, spec_path)):
        return plan
    return replace(plan, criteria=read_tasks.criteria(outline.sections(header.split(spec)[1]), spec_path))
