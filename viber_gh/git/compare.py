"""Compares and merges texts with git's own diff, outside any repository."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.command import git
from viber_gh.git.diff import hunk_lines
from viber_gh.system.encoding import decode, encode

_HEADER = re.compile(r"^diff --git a/old/(\d+) |^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
# Each option undoes a setting that users may have, which would change the output.
# The histogram algorithm takes quadratic time on a large file with many edits.
_DIFF = (
    *("diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--text"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--unified=0", "--inter-hunk-context=0"),
    *("--patience", "--ignore-all-space"),
)


@dataclass(frozen=True)
class Change:
    """Old lines that became new lines, both counted from 0. One side may be empty."""

    old: range
    new: range


def changes(pairs: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[list[Change]]:
    """List the changes from each pair's old lines to its new, in one run of git. Spacing is ignored."""
    found: list[list[Change]] = [[] for _ in pairs]
    differing = [(index, pair) for index, pair in enumerate(pairs) if pair[0] != pair[1]]
    if not differing:
        return found
    with tempfile.TemporaryDirectory() as directory:
        for side, name in enumerate(("old", "new")):
            Path(directory, name).mkdir()
            for index, pair in differing:
                Path(directory, name, str(index)).write_bytes(encode("\n".join([*pair[side], ""])))
        diff = decode(git(Path(directory), *_DIFF, "old", "new", ok=(0, 1)))
    current: list[Change] = []
    for match in _HEADER.finditer(diff):
        if match[1]:
            current = found[int(match[1])]
        else:
            current.append(
                Change(hunk_lines(match[2], match[3], base=0), hunk_lines(match[4], match[5], base=0))
            )
    return found


def merge(base: str, edited: str, fresh: str) -> str | None:
    """Apply both sets of changes to `base`, or return None if they conflict."""
    with tempfile.TemporaryDirectory() as directory:
        texts = {"edited": edited, "base": base, "fresh": fresh}
        for name, text in texts.items():
            Path(directory, name).write_bytes(encode(text))
        ours, theirs = (
            git(Path(directory), "merge-file", "--stdout", side, *texts) for side in ("--ours", "--theirs")
        )
    return decode(ours) if ours == theirs else None
