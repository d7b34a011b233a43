"""Fetches commits by their hashes, and compares two versions of a branch commit by commit."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.checkout import Checkout
from viber_gh.git.command import GitFailed, answer, git

# Only objects arrive: no ref, tag or FETCH_HEAD is written, and no upkeep is started.
_FETCH = (
    *("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"),
    *("--no-auto-gc", "--no-prune", "--refmap="),
)
_GIVE_UP = ("http.lowSpeedLimit=1000", "http.lowSpeedTime=60")
_PAIR = re.compile(r"^ *(?:\d+|-): +([0-9a-f]+|-+) ([=!<>]) +(?:\d+|-): +([0-9a-f]+|-+) ?(.*)$", re.MULTILINE)
_FATES = {"=": "same", "!": "changed", "<": "dropped", ">": "new"}


@dataclass(frozen=True)
class Span:
    """One version of a branch: its head, and the commit at which it leaves its base."""

    base: str
    head: str


@dataclass(frozen=True)
class CommitChange:
    """What became of a commit between two versions of a branch."""

    status: str
    """`same`, `changed`, `dropped` or `new`."""
    sha: str
    """Abbreviated. It is the new version's, unless the commit was dropped."""
    subject: str


def fetch_commits(checkout: Checkout, remote: str, commits: Sequence[str]) -> None:
    """Fetch those of the commits that the clone lacks and the remote still has.

    It raises only if the remote cannot be read at all.
    """
    present = checkout.present(commits)
    if not (missing := [each for each in dict.fromkeys(commits) if each not in present]):
        return
    try:
        git(checkout.root, *_FETCH, "--", remote, *missing, config=_GIVE_UP)
    except GitFailed:
        git(checkout.root, "ls-remote", "--", remote, "HEAD", config=_GIVE_UP)
        # One pruned commit fails the whole fetch.
        for commit in missing if len(missing) > 1 else ():
            with suppress(GitFailed):
                git(checkout.root, *_FETCH, "--", remote, commit, config=_GIVE_UP)


def span_of(root: Path, head: str, base_tip: str) -> Span | None:
    """Find where a head leaves its base branch. In a shallow clone that can be unknown."""
    base = answer(root, "merge-base", base_tip, head)
    return Span(base, head) if base else None


def commit_changes(root: Path, old: Span, new: Span) -> list[CommitChange]:
    """Pair the commits of two versions, as `git range-diff` does. Merges are left out."""
    if old.base == old.head:
        return _all_as("new", root, new)
    if new.base == new.head:
        return _all_as("dropped", root, old)
    ranges = (f"{each.base}..{each.head}" for each in (old, new))
    pairs = _PAIR.findall(answer(root, "range-diff", "--no-color", "--no-patch", "--no-notes", *ranges))
    return [
        CommitChange(_FATES[sign], before if sign == "<" else after, subject)
        for before, sign, after, subject in pairs
    ]


def _all_as(status: str, root: Path, span: Span) -> list[CommitChange]:
    options = ("--reverse", "--no-merges", "--no-show-signature", "--format=%h %s")
    lines = answer(root, "log", *options, f"{span.base}..{span.head}", "--").split("\n")
    return [CommitChange(status, line.partition(" ")[0], line.partition(" ")[2]) for line in lines if line]
