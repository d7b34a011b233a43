"""Finds the commits that the lines and files at HEAD come from."""

import re
from collections.abc import Sequence
from pathlib import Path

from viber_gh.git.command import answer

_ENTRY = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)


def commits_by_line(root: Path, path: str, since: str) -> dict[int, str]:
    """Blame a file. Lines from before `since` get a commit from its history, not always their own."""
    # A commit that blame is told to ignore would still be in the way of a rebase.
    options = ("--incremental", "--no-textconv", "--no-ignore-revs-file")
    entries = _ENTRY.findall(answer(root, "blame", *options, f"{since}..HEAD", "--", path))
    return {line: sha for sha, first, count in entries for line in range(int(first), int(first) + int(count))}


def commits_touching(root: Path, paths: Sequence[str], since: str) -> set[str]:
    """List the commits after `since` that changed any of the paths."""
    if not paths:
        return set()
    return set(answer(root, "rev-list", "--stdin", lines=[f"{since}..HEAD", "--", *paths]).split())
