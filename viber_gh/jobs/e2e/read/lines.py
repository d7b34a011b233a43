"""Reads the steps in a table's cell, and the id in a scenario's heading."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator

from viber_gh.jobs.e2e.read import cells
from viber_gh.text.outline import ITEM

_NUMBERED = re.compile(r"(?:^|\s)\d{1,2}[.)]\s+(?=\D)")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ID = re.compile(
    r"(?:(?:test case|test|scenario|case)\s+)?"
    r"((?:[a-z]{1,6}[-_]){0,2}[a-z]{0,4}\d+(?:\.\d+)*)(?:[.:)]|\s+[-–—]|\s|$)\s*(.*)",
    re.IGNORECASE,
)


def parts_of(cell: str) -> Iterator[str]:
    """Split a cell into its steps, which are numbered or on lines of their own."""
    for line in _BREAK.split(cell):
        for part in _NUMBERED.split(line) if _NUMBERED.match(line) else [line]:
            item = ITEM.fullmatch(part)
            if text := (item["text"] if item else part).strip():
                yield html.unescape(text) if re.search(r"&(?:lt|gt|amp|quot);", text) else text


def numbered_parts(cell: str) -> Iterator[tuple[int, str]]:
    """Yield a cell's parts, each with the place of the outermost item that holds it, or 0 above the list."""
    lines = _BREAK.split(cell)
    _, items = cells.entries(cells.Cell("\n".join(lines), 0, spans_lines=True))
    starts = [each.line for each in items]
    for index, line in enumerate(lines):
        for offset, part in enumerate(parts_of(line)):
            yield bisect_right(starts, index + offset if len(lines) == 1 else index), part


def id_and_title(heading: str) -> tuple[str, str]:
    match = _ID.fullmatch(heading)
    if not match or (not match[2] and match[1][0].isdigit()):
        return "", re.sub(r"(?i)^(?:test case|test|scenario):\s*", "", heading)
    return match[1].upper(), match[2] or heading
