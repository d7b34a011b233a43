"""Reads commits with their whole messages, and tells which of them changed a path or a line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.command import answer, git
from viber_gh.git.snapshot import CommitTree
from viber_gh.system.encoding import lossy

_LOG = ("log", "-z", "--no-show-signature", "--no-notes", "--no-follow", "--format=%H %ct %P%n%B")
_BLAME_ENTRY = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)


@dataclass(frozen=True)
class Logged:
    """A commit from the log. `parents` is how many it has."""

    sha: str
    committed_at: int
    parents: int
    message: str


def log(tree: CommitTree, limit: int, *paths: str, first_parent: bool = False) -> list[Logged]:
    """List commits, newest first. With paths, list only those that changed any of them."""
    options = [f"-{limit}", "--first-parent" if first_parent else "--date-order"]
    return _logged(tree.directory, *options, tree.commit, "--", *paths)


def between(root: Path, base: str, head: str) -> list[Logged]:
    """List the commits after `base`, oldest first and without merges."""
    return _logged(root, "--reverse", "--no-merges", f"{base}..{head}", "--")


def _logged(directory: Path, *arguments: str) -> list[Logged]:
    output = lossy(git(directory, *_LOG, *arguments))
    found = []
    for facts, _, message in (record.partition("\n") for record in output.split("\0") if record):
        sha, date, *parents = facts.split()
        found.append(Logged(sha, int(date), len(parents), message.strip()))
    return found


def paths_changed(tree: CommitTree, commits: Sequence[str]) -> dict[str, list[str]]:
    options = ("--stdin", "-r", "-z", "--root", "--no-renames", "--name-only")
    output = answer(tree.directory, "diff-tree", *options, lines=commits, ok=(0,))
    changed: dict[str, list[str]] = {each: [] for each in commits}
    paths: list[str] = []
    for name in filter(None, output.split("\0")):
        if name in changed:
            paths = changed[name]
        else:
            paths.append(name)
    return changed


def commits_by_line(root: Path, path: str, since: str) -> dict[int, str]:
    """Blame a file. Lines from before `since` get a commit from its history, not always their own."""
    # A commit that blame is told to ignore would still be in the way of a rebase.
    options = ("--incremental", "--no-textconv", "--no-ignore-revs-file")
    entries = _BLAME_ENTRY.findall(answer(root, "blame", *options, f"{since}..HEAD", "--", path))
    return {line: sha for sha, first, count in entries for line in range(int(first), int(first) + int(count))}


def commits_touching(root: Path, paths: Sequence[str], since: str) -> set[str]:
    """List the commits after `since` that changed any of the paths."""
    if not paths:
        return set()
    return set(answer(root, "rev-list", "--stdin", lines=[f"{since}..HEAD", "--", *paths]).split())
