"""Reads the scenarios in spec-kit's and OpenSpec's specifications, which set Given, When and Then in bold."""

import re
from collections.abc import Iterator, Sequence

from viber_gh.jobs.e2e.read.cases import KEYWORDS
from viber_gh.jobs.e2e.scenario import Kind, Scenario, ScenarioStep
from viber_gh.text import outline
from viber_gh.text.outline import Section

_KEYWORD = re.compile(
    r"(?:\*\*|__)(?i:(given|when|then|and|but)):?(?:\*\*|__):?|^(GIVEN|WHEN|THEN|AND|BUT)\b:?"
)
_STORY = re.compile(r"(?i)user story (\d+)\W*+(.*?)(?:\(priority.*)?")
_SCENARIO = re.compile(r"(?i)scenario:\s*(.*)")
_REQUIREMENT = re.compile(r"(?i)requirement:\s*(.*)")


def read(source: str, sections: Sequence[Section]) -> list[Scenario]:
    """Read each list item that is a whole scenario, and each heading above the clauses of one."""
    found: list[Scenario] = []
    above: list[Section] = []
    for section in sections:
        above = [*(each for each in above if each.level < section.level), section]
        if any(each.name == "removed requirements" for each in above):
            continue
        items = [
            (item, clauses)
            for item in outline.items(section.lines)
            if (clauses := list(_clauses(item, "given")))
        ]
        whole = [(item, steps) for item, steps in items if _is_whole(steps)]
        if whole and not _SCENARIO.fullmatch(section.title):
            found += _of_story(source, above, whole)
        elif steps := _joined([item for item, _ in items]):
            named = _SCENARIO.fullmatch(section.title)
            covers = next((match[1] for each in above if (match := _REQUIREMENT.fullmatch(each.title))), "")
            found.append(
                Scenario("", named[1] if named else section.title, source, section.number, steps, covers)
            )
    return found


def _clauses(item: outline.Item, kind: Kind) -> Iterator[ScenarioStep]:
    """Split an item that starts with a keyword. `And` has the kind of the clause before, at first `kind`."""
    if not _KEYWORD.match(item.text):
        return
    lines = [(item.number, item.text)]
    for line in item.below:
        nested = outline.ITEM.fullmatch(line.text)
        if nested or line.indent:
            lines.append((line.number, nested["text"] if nested else line.text.strip()))
    for number, written in lines:
        lead, *pieces = _KEYWORD.split(written)
        if lead.strip():
            yield ScenarioStep(lead.strip(), kind, number)
        for bold, capitals, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            kind = KEYWORDS.get((bold or capitals).lower(), kind)
            if text := text.strip(" ,;"):
                yield ScenarioStep(text, kind, number)


def _is_whole(steps: Sequence[ScenarioStep]) -> bool:
    return steps[0].kind != "expectation" and any(each.kind == "expectation" for each in steps)


def _joined(items: Sequence[outline.Item]) -> tuple[ScenarioStep, ...]:
    """Return the clauses of all the items, if together they are a scenario."""
    steps: list[ScenarioStep] = []
    for item in items:
        steps += _clauses(item, steps[-1].kind if steps else "given")
    return tuple(steps) if steps and _is_whole(steps) else ()


def _of_story(
    source: str, above: Sequence[Section], items: Sequence[tuple[outline.Item, list[ScenarioStep]]]
) -> Iterator[Scenario]:
    """Name each scenario after its user story and its first result."""
    story = next((match for each in above if (match := _STORY.fullmatch(each.title))), None)
    heading, covers = (story[2].strip(), f"US{story[1]}") if story else (above[-1].title, "")
    for place, (item, steps) in enumerate(items, 1):
        result = next(each.text for each in steps if each.kind == "expectation")
        identifier = f"{covers}-{item.label or place}" if story else ""
        title = f"{heading}: {result}" if heading else result
        yield Scenario(identifier, title, source, item.number, tuple(steps), covers)
