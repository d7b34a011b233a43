"""Finds the text files that hold something."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from viber_gh.git.command import git, names
from viber_gh.system.encoding import encode

WORKING_TREE = "--untracked"


def grep(directory: Path, where: str, texts: Iterable[str], *pathspecs: str) -> list[str]:
    """List the files that hold any of the texts, in a commit or in the `WORKING_TREE`."""
    return _grep(directory, ["-I", "-F"], [where], texts, pathspecs)


def tracked_holding(directory: Path, text: str) -> list[str]:
    """List the tracked files that hold the text. An untracked one may be a dump of any size."""
    return _grep(directory, ["-I", "-F"], [], [text], ())


def matching(directory: Path, tree: str | None, pattern: str, pathspecs: Sequence[str]) -> list[str]:
    """List the tracked files that match, even ignored or binary ones. With no tree, add all new files."""
    found = _grep(directory, ["--text", "-E"], [tree] if tree else [], [pattern], pathspecs)
    if tree:
        return found
    new = git(
        directory, "ls-files", "-z", "--others", "--exclude-standard", "--", *pathspecs, literal_paths=False
    )
    return [*found, *names(new)]


def _grep(
    directory: Path, kind: list[str], where: list[str], patterns: Iterable[str], pathspecs: Sequence[str]
) -> list[str]:
    options = ("-z", "-l", *kind, "--no-color", "--full-name", "-f", "-", *where, "--", *pathspecs)
    stdin = encode("".join(f"{each}\n" for each in patterns))
    found = names(git(directory, "grep", *options, stdin=stdin, ok=(0, 1), literal_paths=False))
    return [name.removeprefix(f"{''.join(where)}:") for name in found]
