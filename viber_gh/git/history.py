"""Commits with their whole messages, and the paths that they changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.command import git, names
from viber_gh.git.snapshot import CommitTree

_LOG = ("log", "-z", "--no-show-signature", "--no-notes", "--no-follow", "--format=%H %ct %P%n%B")


@dataclass(frozen=True)
class Logged:
    sha: str
    committed_at: int
    parents: int
    message: str


def log(snapshot: CommitTree, limit: int, *paths: str, first_parent: bool = False) -> list[Logged]:
    """Newest first. With paths, only the commits that changed any of them."""
    options = [f"-{limit}", "--first-parent" if first_parent else "--date-order"]
    return _logged(snapshot.directory, *options, snapshot.commit, "--", *paths)


def between(root: Path, base: str, head: str) -> list[Logged]:
    """Oldest first, without merges."""
    return _logged(root, "--reverse", "--no-merges", f"{base}..{head}", "--")


def _logged(directory: Path, *arguments: str) -> list[Logged]:
    output = git(directory, *_LOG, *arguments).decode(errors="replace")
    found = []
    for facts, _, message in (record.partition("\n") for record in output.split("\0") if record):
        sha, date, *parents = facts.split()
        found.append(Logged(sha, int(date), len(parents), message.strip()))
    return found


def paths_changed(snapshot: CommitTree, commits: Sequence[str]) -> dict[str, list[str]]:
    options = ("--stdin", "-r", "-z", "--root", "--no-renames", "--name-only")
    output = git(
        snapshot.directory, "diff-tree", *options, stdin="".join(f"{each}\n" for each in commits).encode()
    )
    changed: dict[str, list[str]] = {each: [] for each in commits}
    paths: list[str] = []
    for name in names(output):
        if name in changed:
            paths = changed[name]
        else:
            paths.append(name)
    return changed
