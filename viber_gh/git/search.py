"""Finds the text files that hold something."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from viber_gh.git.command import git, names
from viber_gh.system.encoding import decode, encode

WORKING_TREE = "--untracked"
_LONGEST_LINE = 1_000


class FoundLine(NamedTuple):
    """A line of a file, counted from 1."""

    path: str
    number: int
    text: str


def grep(directory: Path, where: str, texts: Iterable[str], *pathspecs: str) -> list[str]:
    """List the files that hold any of the texts, in a commit or in the `WORKING_TREE`."""
    return _grep(directory, ["-I", "-F"], [where], texts, pathspecs)


def lines_holding(directory: Path, tree: str, words: Iterable[str]) -> list[FoundLine]:
    """List the lines of a tree's text files that hold any of the words, as whole words."""
    options = (
        "-z",
        "-n",
        "-I",
        "-F",
        "-w",
        "--no-color",
        "--no-column",
        "--full-name",
        "-f",
        "-",
        tree,
        "--",
        ":/",
    )
    stdin = encode("".join(f"{each}\n" for each in words))
    output = decode(git(directory, "grep", *options, stdin=stdin, ok=(0, 1), literal_paths=False))
    found = re.findall(rf"^{tree}:([^\0]+)\0(\d+)\0(.{{0,{_LONGEST_LINE}}})", output, re.MULTILINE)
    return [FoundLine(path, int(number), text) for path, number, text in found]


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
