"""Chooses the reader for a Markdown document, and finds the lists and tables that it leaves unread."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from viber_gh.jobs.e2e.read import calls, columns, handoff, html_tables, parts, plans, specs, tables
from viber_gh.jobs.e2e.read.tables import Grid, Reading, Row
from viber_gh.jobs.e2e.scenario import GAUGE_ENDINGS, PassedOver, Scenario, Suite
from viber_gh.text import outline, yamltree
from viber_gh.text.outline import Section

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)", re.DOTALL)
_RULE = re.compile(r" {0,3}\|? *+:?-++:? *+(?>\| *+:?-++:? *+)++\|?")


def read(source: str, text: str, sections: list[Section], linked: calls.Linked) -> Suite:
    """Read a document as a plan, unless it has one of the layouts that the reader of plans mistakes."""
    if handoff.is_handoff(source, sections):
        return handoff.read(source, sections)
    plan = plans.read(source, sections)
    if source.lower().endswith(GAUGE_ENDINGS) or any(each.id.startswith("QA-") for each in plan.scenarios):
        return plan
    if matter := _FRONT_MATTER.match(text):
        sections = outline.sections("\n" * matter[0].count("\n") + text[matter.end() :])
    grids = [grid for section in sections for grid in _grids(section)]
    reading = Reading()
    suite = _from_tables(plan, grids, linked)
    if not suite and not any(map(_is_complete, plan.scenarios)) and (found := specs.read(source, sections)):
        suite = Suite(source, found)
    if not suite and _is_in_parts(plan, sections) and (reading := parts.read(sections)).cases:
        if matter and len(reading.cases) == 1:
            _name_by_front_matter(reading, matter[1], source)
        suite = calls.suite(source, reading, linked)
    suite = suite or Suite(source, _without_loose_lists(plan.scenarios, sections))
    if suite.scenarios != plan.scenarios:
        suite.as_plan = plan.scenarios
    suite.passed_over += _unread(suite, sections, grids, reading.data_lines)
    suite.scenarios = list(_in_their_sections(suite.scenarios, sections))
    return suite


def _is_complete(scenario: Scenario) -> bool:
    kinds = {each.kind for each in scenario.steps}
    return "expectation" in kinds and len(kinds) > 1


def _from_tables(plan: Suite, grids: Sequence[Grid], linked: calls.Linked) -> Suite | None:
    """Read the tables, if the plan has nothing better or took a table of several cases for one case."""
    reading = tables.read(grids)
    plan_lines = {step.line for each in plan.scenarios for step in each.steps}
    # A row with one step, and at most a number for an id, may well be a step of the plan's case.
    names = {
        each.line: (each.id, each.title)
        for each in reading.cases
        if len(each.steps) > 1 or (each.section and each.id and not each.id.isdecimal())
    }
    is_merged = any(
        len({names[step.line] for step in each.steps if step.line in names}) > 1 for each in plan.scenarios
    )
    is_read = any(step.line in plan_lines for each in reading.cases for step in each.steps)
    if not reading.cases or (not is_merged and (is_read or any(map(_is_complete, plan.scenarios)))):
        return None
    suite = calls.suite(plan.source, reading, linked)
    rows = {step.line for each in suite.scenarios for step in each.steps}
    suite.scenarios += (
        each
        for each in plan.scenarios
        if _is_complete(each) and rows.isdisjoint(step.line for step in each.steps)
    )
    suite.scenarios.sort(key=lambda each: each.line)
    return suite


def _without_loose_lists(scenarios: Sequence[Scenario], sections: Sequence[Section]) -> list[Scenario]:
    """Drop each list with no label and no result whose heading also has a table with a case in each row."""
    starts = {each.line for each in scenarios}
    groups = {
        section.number
        for section in sections
        if any(line.number in starts and outline.cells(line.text) for line in section.lines)
        and not any(
            columns.role_of(label[0]) for line in section.lines if (label := outline.labelled(line.text))
        )
    }
    return [each for each in scenarios if each.line not in groups or _is_complete(each)]


def _is_in_parts(plan: Suite, sections: Sequence[Section]) -> bool:
    if any(parts.STEP_BLOCK.fullmatch(line.text) for each in sections for line in each.lines):
        return True
    if any(map(_is_complete, plan.scenarios)):
        return False
    has_steps = any(columns.part_named(each.title) == "action" for each in plan.scenarios)
    has_results = any(
        columns.part_named(each.title) == "expected" and not columns.is_doubtful(each.title)
        for each in sections
    )
    return (has_steps and has_results) or parts.has_running_list(sections)


def _name_by_front_matter(reading: Reading, matter: str, source: str) -> None:
    try:
        fields = yamltree.load(matter, source)
    except yamltree.BadYaml:
        reading.passed_over.append(PassedOver(1, "---", "This front matter is not valid YAML."))
        return
    if isinstance(fields, yamltree.Table):
        case = reading.cases[0]
        case.id = case.id or fields.text("key") or fields.text("id")
        case.title = case.title or fields.text("title") or fields.text("name")


def _grids(section: Section) -> Iterator[Grid]:
    """Find a section's tables, in Markdown and in HTML."""
    for _, run in groupby(
        enumerate(section.lines), lambda pair: (pair[1].number - pair[0], "|" in pair[1].text)
    ):
        lines = [line for _, line in run]
        if any(_RULE.fullmatch(line.text) for line in lines[1:2]):
            cells = ((line, outline.cells("|" + line.text.strip().removeprefix("|"))) for line in lines)
            rows = [Row(line.number, list(map(html_tables.from_markdown, row))) for line, row in cells if row]
            if rows:
                yield Grid(section.title, rows)
    texts = {line.number: line.text for line in section.lines}
    if any("<table" in each.lower() for each in texts.values()):
        text = "\n".join(texts.get(number, "") for number in range(min(texts), max(texts) + 1))
        yield from html_tables.grids(text, section.title, min(texts))


def _unread(
    suite: Suite, sections: Sequence[Section], grids: Sequence[Grid], data_lines: set[int]
) -> list[PassedOver]:
    """List each table, and each heading with a list, of which no line was used."""
    used = data_lines | {each.line for each in suite.scenarios} | {each.line for each in suite.passed_over}
    used |= {step.line for each in suite.scenarios for step in each.steps}
    found = []
    for grid in grids:
        if used.isdisjoint(row.line for row in grid.rows):
            reason = tables.NO_COLUMNS
            if tables.read([grid]).cases:
                reason = "This table has another layout than the file's scenarios. Give it a file of its own."
            found.append(PassedOver(grid.rows[0].line, " | ".join(grid.rows[0].cells), reason))
    for section in sections:
        items = [line for line in section.lines if outline.ITEM.fullmatch(line.text)]
        prose = (line.number for line in section.lines if not line.text.lstrip().startswith(("|", "<")))
        if items and section.number not in used and used.isdisjoint(prose):
            found.append(PassedOver(items[0].number, items[0].text, "This list is not part of any scenario."))
    return found


def _in_their_sections(scenarios: Sequence[Scenario], sections: Sequence[Section]) -> Iterator[Scenario]:
    """Give each scenario the title of the heading that it stands under."""
    titles: dict[int, str] = {}
    above: list[Section] = []
    for section in sections:
        above = [each for each in above if each.level < section.level]
        titles[section.number] = above[-1].title if above else ""
        titles |= {line.number: section.title for line in section.lines}
        above.append(section)
    return (replace(each, section=each.section or titles.get(each.line, "")) for each in scenarios)
