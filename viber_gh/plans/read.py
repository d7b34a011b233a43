"""Tells a plan's layout, and reads it."""

import posixpath
from dataclasses import replace

from viber_gh import outline
from viber_gh.errors import BadInput
from viber_gh.plans import header, read_steps, read_tasks
from viber_gh.plans.tasks import Plan
from viber_gh.sources import Source, text_of

SIZE_LIMIT = 5_000_000
_TASK_LIMIT = 5_000


def parse(text: str, path: str) -> Plan:
    sections, title = outline.sections(header.split(text)[1]), header.title_of(text)
    if any(read_tasks.HEADING.fullmatch(each.title) for each in sections):
        plan = read_tasks.read(sections, path, title)
    elif read_steps.is_typed(sections):
        plan = read_steps.read_typed(sections, path, title)
    else:
        plan = read_steps.read_plain(sections, path, title)
    if len(plan.tasks) > _TASK_LIMIT:
        raise BadInput(f"{path} has more than {_TASK_LIMIT:,} tasks.", "Split it.")
    return replace(plan, header=header.header_of(text), criteria=read_tasks.criteria(sections, path))


def read_plan(source: Source, path: str) -> Plan | None:
    """A plan that lists no criteria has those of the spec beside it."""
    if (text := text_of(source, path)) is None:
        return None
    plan, spec_path = parse(text, path), posixpath.join(posixpath.dirname(path), "spec.md")
    if plan.criteria or posixpath.basename(path) != "plan.md" or not (spec := text_of(source, spec_path)):
        return plan
    return replace(plan, criteria=read_tasks.criteria(outline.sections(header.split(spec)[1]), spec_path))
