"""Finds the text files that hold something."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from viber_gh.git.command import decode, encode, git

WORKING_TREE = "--untracked"


def grep(
    directory: Path,
    where: str,
    patterns: Iterable[str],
    pathspecs: Sequence[str] = (),
    *,
    literally: bool = True,
) -> list[str]:
    """`where` is a commit, a tree or the working tree."""
    options = ("-z", "-l", "-I", "-F" if literally else "-E", "--no-color", "--full-name", "-f", "-")
    stdin = encode("".join(f"{each}\n" for each in patterns))
    found = git(
        directory, "grep", *options, where, "--", *pathspecs, stdin=stdin, ok=(0, 1), literal_paths=False
    )
    return [name.removeprefix(f"{where}:") for name in decode(found).split("\0") if name]
