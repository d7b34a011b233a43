"""Reads the steps in a table's cell, and the id in a scenario's heading."""

import html
import re
from collections.abc import Iterator

from viber_gh.text.outline import ITEM

_NUMBERED = re.compile(r"(?:^|\s)\d{1,2}[.)]\s+(?=\D)")
_ID = re.compile(
    r"(?:(?:test case|test|scenario|case)\s+)?"
    r"((?:[a-z]{1,6}[-_]){0,2}[a-z]{0,4}\d+(?:\.\d+)*)(?:[.:)]|\s+[-–—]|\s|$)\s*(.*)",
    re.IGNORECASE,
)


def parts_of(cell: str) -> Iterator[str]:
    """Split a cell into its steps, which are numbered or on lines of their own."""
    for line in re.split(r"<br ?/?>", cell, flags=re.IGNORECASE):
        for part in _NUMBERED.split(line) if _NUMBERED.match(line) else [line]:
            item = ITEM.fullmatch(part)
            if text := (item["text"] if item else part).strip():
                yield html.unescape(text) if re.search(r"&(?:lt|gt|amp|quot);", text) else text


def id_and_title(heading: str) -> tuple[str, str]:
    match = _ID.fullmatch(heading)
    if not match or (not match[2] and match[1][0].isdigit()):
        return "", re.sub(r"(?i)^(?:test case|test|scenario):\s*", "", heading)
    return match[1].upper(), match[2] or heading
