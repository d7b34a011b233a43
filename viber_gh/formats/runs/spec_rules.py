"""The rules for a spec: its goal, its criteria and what is out of scope must be written."""

import re
from collections.abc import Iterator

from viber_gh.formats.plans import header
from viber_gh.formats.plans.tasks import Layout, Plan
from viber_gh.formats.sources import Source, text_of
from viber_gh.text import outline
from viber_gh.text.findings import Finding
from viber_gh.text.outline import Section

_GOAL, _CRITERIA, _OUT_OF_SCOPE = "Goal", "Acceptance criteria", "Out of scope"
# For each part, the names of its heading and what belongs under it.
_PARTS = {
    _GOAL: (("goal", "goals"), "Say what is different for users afterwards."),
    _CRITERIA: (("acceptance criteria", "requirements"), "List what must hold when the change is done."),
    _OUT_OF_SCOPE: (("out of scope", "non-goals"), "Say what the change leaves alone, or write `Nothing`."),
}
_PLACEHOLDER = re.compile(
    r"[\W\d_]*+(?:(?:TODO|TBD|FIXME)\b(?:[*_]*(?::.*| [-–—].*)|\W*)|(?i:todo|tbd)\W*|\.\.\.|…)"
)


def _sections(source: Source, plan: Plan) -> Iterator[tuple[str, str, Section, bool]]:
    """Yield each part's name, file and section, and whether that has sections below it."""
    if plan.layout not in (Layout.VIBER_0, Layout.VIBER_1) or any(task.addresses for task in plan.tasks):
        return
    for path in [plan.beside("spec.md"), plan.path] if plan.path.endswith("/plan.md") else [plan.path]:
        sections = outline.sections(header.split(text_of(source, path) or "")[1])
        for section, following in zip(sections, [*sections[1:], None], strict=True):
            for name in (name for name, (headings, _) in _PARTS.items() if section.name in headings):
                yield name, path, section, following is not None and following.level > section.level


def unwritten(source: Source, plan: Plan) -> Iterator[Finding]:
    """Find the parts that are empty, or that still have a placeholder."""
    for name, path, section, has_more in _sections(source, plan):
        remedy = _PARTS[name][1]
        if not section.lines and not has_more:
            yield Finding(path, section.number, "error", f"`{name}` is empty.", remedy)
        for line in (each for each in section.lines if _PLACEHOLDER.fullmatch(each.text.strip())):
            yield Finding(path, line.number, "error", f"`{name}` is not written yet.", remedy)


def missing_parts(source: Source, plan: Plan) -> Iterator[Finding]:
    """Find the parts that have no heading. People may word or translate theirs, so this is for drafts."""
    present = {name for name, *_ in _sections(source, plan)}
    for name in (each for each in _PARTS if each not in present):
        yield Finding(plan.beside("spec.md"), 1, "error", f"There is no `## {name}`.", _PARTS[name][1])


def decisions(source: Source, plan: Plan) -> list[str]:
    """List the items under the `Decisions` heading of the spec, if it has one."""
    spec = header.split(text_of(source, plan.beside("spec.md")) or "")[1]
    return [item.text for item in outline.items(outline.section_lines(outline.sections(spec), "decisions"))]


def out_of_scope(source: Source, plan: Plan) -> list[str]:
    """List what the spec and the plan say that the change leaves alone."""
    found = []
    for name, _, section, _ in _sections(source, plan):
        if name == _OUT_OF_SCOPE:
            found += [item.text for item in outline.items(section.lines)] or [
                each.text for each in section.lines
            ]
    return [each for each in found if not _PLACEHOLDER.fullmatch(each.strip())]
