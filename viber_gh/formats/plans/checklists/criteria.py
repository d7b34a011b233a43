"""Reads the criteria of a spec-kit, OpenSpec or Kiro folder, and which of them a task covers."""

import re
from collections.abc import Iterator, Sequence

from viber_gh.formats.plans.tasks import Criterion, Layout, Task
from viber_gh.text import outline
from viber_gh.text.outline import Section

_STORY = re.compile(r"\b(?:US|User Story )-?(\d{1,3})\b", re.IGNORECASE)
_NUMBERED = re.compile(r"[*_]*+((?:N?FR|SC)-\d{1,4}[a-z]?)\b[*_:\s–—-]*+(.*)")
_NUMBERED_LIST = re.compile(r"\b(N?FR|SC)-(\d{1,4}[a-z]?(?>(?:/|\s?(?:[–-]|\.\.)\s?(?:\1-)?)\d{1,4}\b)*+)")
_REQUIREMENT = re.compile(r"Requirement:\s*+(.+)", re.IGNORECASE)
_DELTA = re.compile(r"(MODIFIED|REMOVED) Requirements", re.IGNORECASE)
# Kiro writes its headings in the user's language: `Requirement 1`, `Requisito 1`, `要件1`.
_KIRO_HEADING = re.compile(r"(?>[^\W\d]++[ -]?){0,2}+(\d{1,3})(?!\d|\.\d)")
_KIRO_LIST = re.compile(
    r"(?:\bValidates\W++Requirements?|(?<![^\W_])Requirements?[*_]*+\s?[:：]|^[^\w\n]*+_[^\W\d_]++\s?[:：])(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_KIRO_RANGE = re.compile(
    r"(?<![\w.-])(\d{1,3})(?:\.(\d{1,3}))?(?:\s?[–-]\s?(\d{1,3})(?:\.(\d{1,3}))?)?(?![^\W_])"
)
_LAST = 1000


def read(layout: Layout, text: str, path: str) -> Iterator[Criterion]:
    reader = {Layout.SPEC_KIT: _of_spec_kit, Layout.OPENSPEC: _of_openspec, Layout.KIRO: _of_kiro}[layout]
    return reader(outline.sections(text), path)


def _of_spec_kit(sections: Sequence[Section], path: str) -> Iterator[Criterion]:
    for section in sections:
        items = outline.items(section.lines)
        if story := _STORY.match(section.title):
            title = section.title[story.end() :].strip(" :–—-")
            scenarios = (each.text.replace("**", "") for each in items if each.label)
            yield Criterion(f"US{story[1]}", " ".join([f"{title}.", *scenarios]), path, section.number)
        for item in items:
            if named := _NUMBERED.fullmatch(item.text):
                yield Criterion(named[1], named[2], path, item.number)


def _of_openspec(sections: Sequence[Section], path: str) -> Iterator[Criterion]:
    change = ""
    for section in sections:
        if section.level == 2:
            change = f"({delta[1].lower()}) " if (delta := _DELTA.match(section.title)) else ""
        if named := _REQUIREMENT.fullmatch(section.title):
            statement = " ".join(line.text.strip() for line in section.lines)
            yield Criterion(named[1], change + statement, path, section.number)


def _of_kiro(sections: Sequence[Section], path: str) -> Iterator[Criterion]:
    number, level = "", 0
    for section in sections:
        if (heading := _KIRO_HEADING.match(section.title)) and (not number or section.level <= max(level, 3)):
            number, level = heading[1], section.level
        elif section.level <= level:
            number = ""
        if number:
            # Markdown counts on by itself, whatever numbers are typed.
            items = [each for each in outline.items(section.lines) if each.label is not None]
            is_numbered = len({each.label for each in items}) == len(items)
            for place, item in enumerate(items, 1):
                name = f"{number}.{item.label if is_numbered else place}"
                yield Criterion(name, item.text, path, item.number)


def covered(layout: Layout, task: Task, criteria: Sequence[Criterion]) -> tuple[str, ...]:
    """List the criteria that a task names, also those that the spec does not have."""
    known = [each.id for each in criteria]
    if layout is Layout.SPEC_KIT:
        found = [*_stories(task), *_numbered_in(task.text, known)]
    elif layout is Layout.KIRO:
        found = [name for listed in _KIRO_LIST.findall(task.text) for name in _kiro_ids(listed, known)]
    else:
        text = task.text.lower()
        found = [name for name in known if name.lower() in text]
    return tuple(dict.fromkeys(found))


def _stories(task: Task) -> list[str]:
    tags = " ".join(re.findall(r"\[US[^\[\]]*+\]", task.text.partition("\n")[0]))
    return [f"US{number}" for number in _STORY.findall(tags or " ".join(task.groups))]


def _numbered_in(text: str, known: Sequence[str]) -> Iterator[str]:
    """Read `FR-001`, `FR-001/002` and `FR-001..FR-004`."""
    for kind, listed in _NUMBERED_LIST.findall(text):
        for part in listed.split("/"):
            first, *rest = (f"{kind}-{each}" for each in re.findall(r"\d++[a-z]?", part))
            if rest and first in known and rest[-1] in known:
                yield from known[known.index(first) : known.index(rest[-1]) + 1]
            else:
                yield first


def _kiro_ids(listed: str, known: Sequence[str]) -> Iterator[str]:
    """Read `1.1, 4.1-4.6`, `3` for all of a requirement, and `All`."""
    if re.fullmatch(r"[\W_]*+all(?: requirements)?[\W_]*+", listed, re.IGNORECASE):
        yield from known
    for major, minor, end, end_minor in _KIRO_RANGE.findall(re.sub(r"\([^()]*+\)", "", listed)):
        if minor and not end:
            yield f"{major}.{minor}"
            continue
        if minor and not end_minor:
            end, end_minor = major, end
        low, high = (int(major), int(minor or 0)), (int(end or major), int(end_minor or _LAST))
        yield from (name for name in known if low <= tuple(map(int, name.split("."))) <= high)
