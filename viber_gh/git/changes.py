"""Reads what past commits changed and said. What the clone lacks is left out, and never fetched."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from viber_gh.git.command import answer, git, start_git
from viber_gh.git.snapshot import CommitTree
from viber_gh.system.encoding import decode, lossy

_SETTINGS = ("protocol.allow=never", "core.bigFileThreshold=512k", "blame.showRoot=false")
_PLAIN = ("--no-color", "--no-relative", "--no-show-signature", "--no-notes", "--no-ext-diff", "--no-follow")
_PRERELEASES = ("nightly", "canary", "snapshot", "alpha", "beta", "[0-9.-]rc", "[0-9.-]dev", "[0-9.-]pre")
_RELEASE_TAGS = ("--refs=*[0-9].[0-9]*", *(f"--exclude=*{word}*" for word in _PRERELEASES))
_AT_ONCE = 500


@dataclass(frozen=True)
class LoggedMessage:
    """What a commit says, and when it was made."""

    sha: str
    at: datetime
    text: str


@dataclass(frozen=True)
class CommitDiff:
    """The lines that a commit removed, and those that it added."""

    sha: str
    at: datetime
    removed: Sequence[str]
    added: Sequence[str]


@dataclass(frozen=True)
class LineOrigin:
    """The commit that last changed a line."""

    sha: str
    date: str
    subject: str


def _offline(directory: Path, *arguments: str) -> bytes:
    return start_git(directory, *(word for each in _SETTINGS for word in ("-c", each)), *arguments)()


def _records(log: bytes) -> Iterator[str]:
    """Split a log whose format starts with `%x00%x01`."""
    return map(lossy, log.split(b"\0\x01")[1:])


def changed_paths(directory: Path, commits: Sequence[str]) -> dict[str, list[str]]:
    """List the files that each commit changed. For a merge, they are those that it brought in."""
    if not commits:
        return {}
    shape = ("--no-walk", "--ignore-missing", "--first-parent", "-m", "--name-only", "--no-renames", "-z")
    log = _offline(directory, "log", *_PLAIN, *shape, "--format=%x00%x01%H %P", *commits, "--")
    found = {}
    for record in _records(log):
        header, _, names = record.partition("\0")
        sha, *parents = header.split()
        if parents:  # The oldest commit of a shallow clone only seems to add every file.
            found[sha] = list(filter(None, names.lstrip("\n").split("\0")))
    return found


def messages_since(tree: CommitTree, since: datetime, limit: int) -> Iterator[LoggedMessage]:
    """Yield the messages of the commits since a time, newest first."""
    scope = (f"--since={since.isoformat()}", f"-{limit}", tree.commit, "--")
    for record in _records(_offline(tree.directory, "log", *_PLAIN, "--format=%x00%x01%H %cI %B", *scope)):
        sha, at, text = record.split(" ", 2)
        yield LoggedMessage(sha, datetime.fromisoformat(at), text)


def diffs(directory: Path, commits: Sequence[str], pathspecs: Iterable[str]) -> Iterator[CommitDiff]:
    """Yield the commits' changes to the files that match."""
    if not commits:
        return
    shape = ("--no-walk=unsorted", "-p", "-U0", "--no-textconv", "--no-renames")
    log = _offline(directory, "log", *_PLAIN, *shape, "--format=%x00%x01%H %cI", *commits, "--", *pathspecs)
    for record in _records(log):
        header, *lines = record.split("\n")
        removed, added, in_hunk = [], [], False
        for line in lines:
            if line.startswith(("diff ", "@@")):
                in_hunk = line.startswith("@@")
            elif in_hunk and line.startswith("-"):
                removed.append(line[1:])
            elif in_hunk and line.startswith("+"):
                added.append(line[1:])
        sha, at = header.split()
        yield CommitDiff(sha, datetime.fromisoformat(at), removed, added)


def present(tree: CommitTree, texts: Sequence[str]) -> set[str]:
    """Return those of the texts, each a part of a line, that some file still holds."""
    if not texts:
        return set()
    options = ("-h", "-I", "-F", "--no-color", "-f", "-", tree.commit, "--", ":/")
    stdin = "".join(f"{text}\n" for text in texts).encode()
    lines = lossy(git(tree.directory, "grep", *options, stdin=stdin, ok=(0, 1), literal_paths=False))
    return {text for text in texts if text in lines}


def lines_with(tree: CommitTree, name: str) -> dict[str, list[int]]:
    """Number the lines that have a name as a whole word, by file."""
    options = ("-z", "-n", "-o", "-I", "-F", "-w", "--no-color", "--no-column", "--full-name", "-e", name)
    output = decode(_offline(tree.directory, "grep", *options, tree.commit, "--", ":/"))
    found: dict[str, list[int]] = {}
    for path, number in dict.fromkeys(re.findall(rf"{tree.commit}:([^\0]+)\0(\d+)\0", output)):
        found.setdefault(path, []).append(int(number))
    return found


def origin_of(tree: CommitTree, path: str, line: int) -> LineOrigin | None:
    """Find the commit that last changed more than a line's spacing, if the clone goes back that far."""
    top = answer(tree.directory, "rev-parse", "--show-cdup", ok=(0, 128))
    options = ("--porcelain", "-w", "--no-textconv", "--ignore-revs-file=", f"-L{line},{line}", tree.commit)
    header, *lines = lossy(_offline(tree.directory / top, "blame", *options, "--", path)).split("\n")
    facts = {key: value for key, _, value in (each.partition(" ") for each in lines)}
    # The oldest commit of a shallow clone only seems to have written every line.
    if not header or "boundary" in facts:
        return None
    date = datetime.fromtimestamp(int(facts["committer-time"]), UTC).date().isoformat()
    return LineOrigin(header.split()[0], date, facts["summary"])


def releases(directory: Path, commits: Sequence[str]) -> dict[str, str]:
    """Name the nearest release tag that holds each commit, where there is one."""
    found: dict[str, str] = {}
    for start in range(0, len(commits), _AT_ONCE):
        wanted = commits[start : start + _AT_ONCE]
        named = _offline(directory, "name-rev", "--tags", *_RELEASE_TAGS, *wanted)
        found |= dict(re.findall(r"^(\w+) tags/([^~^\s]+)", decode(named), re.MULTILINE))
    return found


def commit_before(tree: CommitTree, time: datetime) -> CommitTree | None:
    """Open the branch as it was at a time, if the clone goes back that far."""
    options = ("-1", "--first-parent", f"--before={time.isoformat()}", tree.commit, "--")
    sha = answer(tree.directory, "rev-list", *options)
    return CommitTree(tree.directory, sha) if sha else None
