"""Splits the text of a field, such as a table's cell, into the items that its author listed."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from viber_gh.jobs.e2e.read import columns
from viber_gh.jobs.e2e.read.columns import Role
from viber_gh.jobs.e2e.scenario import is_nothing
from viber_gh.text.outline import ITEM, labelled

_NUMBERED = re.compile(
    r"(?P<indent>\s*+)\**(?:(?i:step) ?(?=\d{1,3}\**\s?[.:)–-])|(?=\d{1,3}\\?[.)](?!\d)))"
    r"(?P<number>\d{1,3})(?:\**\s?\\?[.:)–-])(?:\*\*(?=\s))?\s*(?P<text>.*)"
)
_INLINE_NUMBER = re.compile(r"(?<=\s)(\d{1,3})[.)]\s")
_INLINE_ITEM_LIMIT = 999
_JIRA_ITEM = re.compile(r"(?m)^# ")


@dataclass(frozen=True)
class Cell:
    """The text of one field, and where it is in its file."""

    text: str
    line: int
    spans_lines: bool = False
    """Each line of the text is a line of the file, as it is in a Markdown list."""


@dataclass(frozen=True)
class Entry:
    """An item of a list, with the lines below it."""

    text: str
    line: int
    number: int | None = None


def entries(cell: Cell) -> tuple[str, list[Entry]]:
    """Split a cell into the text above its list and the list's outermost items. Without a list, it is one."""
    lines = _JIRA_ITEM.sub("1. ", cell.text).split("\n")
    if len(lines) == 1:
        lines = _split_at_numbers(lines[0])
    matches = {place: match for place, line in enumerate(lines) if (match := _NUMBERED.fullmatch(line))}
    is_numbered = bool(matches)
    if not is_numbered and ITEM.fullmatch(next(filter(str.strip, lines), "")):
        matches = {place: match for place, line in enumerate(lines) if (match := ITEM.fullmatch(line))}
    if not matches:
        return "", [Entry(cell.text.strip(), cell.line)] if cell.text.strip() else []
    margin = len(next(iter(matches.values()))[1])
    starts = [place for place, match in matches.items() if len(match[1]) <= margin + 1]
    found = [
        Entry(
            "\n".join([matches[start]["text"], *lines[start + 1 : end]]).strip(),
            cell.line + start if cell.spans_lines else cell.line,
            int(matches[start]["number"]) if is_numbered else None,
        )
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]
    return "\n".join(lines[: starts[0]]).strip(), found


def _split_at_numbers(line: str) -> list[str]:
    """Split `1. Open it 2. Close it`. The numbers must count up, since a sentence may end in one."""
    if not (first := _NUMBERED.fullmatch(line)):
        return [line]
    starts = [0]
    for match in _INLINE_NUMBER.finditer(line, first.start("text")):
        if len(starts) >= _INLINE_ITEM_LIMIT:
            break
        if int(match[1]) != int(first["number"]) + len(starts):
            continue
        is_quoted = line.count('"', starts[-1], match.start()) % 2 == 1
        if not is_quoted:
            starts.append(match.start())
    return [line[start:end].strip() for start, end in zip(starts, [*starts[1:], len(line)], strict=True)]


def unquoted(found: list[Entry]) -> list[Entry]:
    """Decode a numbered list whose every item is a JSON string, which is how Qase exports steps."""
    if not all(each.number and each.text.startswith('"') for each in found):
        return found
    try:
        return [replace(each, text=json.loads(each.text, strict=False).strip()) for each in found]
    except ValueError:
        return found


def by_label(text: str, first: Role) -> dict[Role, str]:
    """Split a text at lines such as `Expected result:`. What is above them all belongs to `first`."""
    parts: dict[Role, list[str]] = {}
    role = first
    for line in text.split("\n"):
        item = ITEM.fullmatch(line)
        name, value = labelled(item["text"] if item and not item["number"] else line) or ("", "")
        if named := columns.part_named(name):
            role, line = named, value
        parts.setdefault(role, []).append(line)
    return {role: "\n".join(lines).strip() for role, lines in parts.items()}


def sentences(text: str) -> Iterator[str]:
    """Yield each line without its bullet. What a line introduces, by a colon or as a table, stays with it."""
    lines = [line for line in text.split("\n") if line.strip() and not line.lstrip().startswith("```")]
    for place, line in enumerate(lines):
        item = _NUMBERED.fullmatch(line) or ITEM.fullmatch(line)
        sentence = (item["text"] if item else line).strip()
        if sentence.endswith(":") or "".join(lines[place + 1 : place + 2]).lstrip().startswith("|"):
            yield "\n".join([sentence, *map(str.rstrip, lines[place + 1 :])])
            return
        if not is_nothing(sentence):
            yield sentence
