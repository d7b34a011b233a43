"""Reads the piece of diff that GitHub stores with a comment."""

import re
from dataclasses import dataclass

_HEADER = re.compile(r"@@ -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@")


@dataclass(frozen=True)
class HunkLine:
    """One line of a hunk, with its numbers on both sides."""

    text: str
    old: int | None
    """Its number before the pull request, if it was there."""
    new: int
    """Its number after the pull request; for a removed line, that of the line that follows."""
    removed: bool


def parse(hunk: str) -> list[HunkLine]:
    """Number a hunk's lines from its header, because the last one is often not the commented one."""
    lines = []
    old = new = 0
    for line in hunk.removesuffix("\n").split("\n"):
        sign, text = line[:1], line[1:].removesuffix("\r")
        if header := _HEADER.match(line):
            old, new = max(int(header[1]), 1), max(int(header[2]), 1)
        elif new and sign != "\\":
            lines.append(HunkLine(text, None if sign == "+" else old, new, removed=sign == "-"))
            if sign != "+":
                old += 1
            if sign != "-":
                new += 1
    return lines
