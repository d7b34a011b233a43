"""Finds what differs between two trees, file by file."""

import re
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.command import git, names
from viber_gh.git.snapshot import TreeEntry
from viber_gh.system.encoding import decode

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
# Each option undoes a setting that users may have, which would change the output.
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--unified=0", "--inter-hunk-context=0")


@dataclass(frozen=True)
class Version:
    """A file on one side of a diff."""

    path: str
    entry: TreeEntry

    @property
    def is_plain_file(self) -> bool:
        return self.entry.mode.startswith("100")

    def content(self, root: Path) -> bytes:
        return git(root, "cat-file", "blob", self.entry.sha)


@dataclass(frozen=True)
class FileDiff:
    """A file that changed. An added one has no old version, and a deleted one no new."""

    old: Version | None
    new: Version | None
    path: str
    """Its new path, or its old one if it was deleted."""


@dataclass(frozen=True)
class Hunk:
    """Old lines that became new lines, counted from 1. An empty side starts at the line after the gap."""

    old: range
    new: range


def file_diffs(root: Path, old: str, new: str) -> list[FileDiff]:
    """List the changed files. One that was renamed is listed once."""
    fields = iter(names(git(root, "diff-tree", "-r", "-z", "--raw", "--find-renames", old, new, "--")))
    found = []
    for facts in fields:
        old_mode, new_mode, old_sha, new_sha, status = facts.removeprefix(":").split()
        old_path = next(fields)
        new_path = next(fields) if status.startswith("R") else old_path
        before = None if status == "A" else Version(old_path, TreeEntry(old_mode, old_sha))
        after = None if status == "D" else Version(new_path, TreeEntry(new_mode, new_sha))
        found.append(FileDiff(before, after, new_path))
    return found


def hunks(root: Path, old: Version, new: Version) -> list[Hunk]:
    """List the changed lines. A binary file, a link and a submodule have none."""
    if not (old.is_plain_file and new.is_plain_file):
        return []
    patch = decode(git(root, *_DIFF, old.entry.sha, new.entry.sha, "--"))
    return [
        Hunk(hunk_lines(each[1], each[2]), hunk_lines(each[3], each[4])) for each in _HUNK.finditer(patch)
    ]


def hunk_lines(start: str, count: str | None, *, base: int = 1) -> range:
    """Turn one side of a hunk's header into its lines, counted from `base`."""
    size = int(count or 1)
    # For an empty side, git names the line before the gap.
    first = int(start) + base - 1 if size else int(start) + base
    return range(first, first + size)
