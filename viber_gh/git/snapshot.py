"""Reads one commit and its ancestors. Nothing here looks at the working tree, so a bare clone will do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from viber_gh.errors import BadInput
from viber_gh.git import objects
from viber_gh.git.command import GitFailed, git, start_git
from viber_gh.git.search import grep
from viber_gh.system.encoding import decode, lossy
from viber_gh.system.lazy import cached_property

SIZE_LIMIT = 2_000_000
FILE, LINK, SUBMODULE = "100644", "120000", "160000"
_LOG = ("log", "-z", "--no-merges", "--no-renames", "--no-show-signature", "--no-follow", "--no-notes")


@dataclass(frozen=True)
class LogEntry:
    """A commit, with the paths that it changed."""

    sha: str
    date: str
    subject: str
    paths: tuple[str, ...]


class TreeEntry(NamedTuple):
    """A file as a git tree records it."""

    mode: str
    sha: str


class CommitTree:
    """The files of a commit. `commit` may also be a tree's hash, for everything but the log."""

    def __init__(self, directory: Path, commit: str) -> None:
        self.directory = directory
        self.commit = commit

    @classmethod
    def of(cls, directory: Path, revision: str | None) -> "CommitTree":
        """Open a revision, or HEAD."""
        name = f"{revision or 'HEAD'}^{{commit}}"
        try:
            found = git(directory, "rev-parse", "-q", "--verify", "--end-of-options", name, ok=(0, 1))
        except GitFailed as error:
            if "not a git repository" not in error.cause:
                raise
            raise BadInput(
                "This folder is not a git repository.", "Run this in a clone of the code."
            ) from error
        if not found.strip().isalnum():
            if revision:
                raise BadInput(
                    f"This clone has no commit `{revision}`.", "Check the name, or run `git fetch`."
                )
            raise BadInput("This repository has no commits yet.", "Commit the code first.")
        return cls(directory, decode(found).strip())

    @cached_property
    def _listing(self) -> list[str]:
        return decode(git(self.directory, "ls-tree", "-r", "-z", "--full-tree", self.commit)).split("\0")

    @cached_property
    def files(self) -> Mapping[str, str]:
        """The hash of each plain file. Symbolic links and submodules are left out."""
        entries = (entry.partition("\t") for entry in self._listing if entry.startswith("100"))
        return {path: facts[len("100644 blob ") :] for facts, _, path in entries}

    @cached_property
    def entries(self) -> Mapping[str, TreeEntry]:
        found = (entry.partition("\t") for entry in self._listing if entry)
        return {path: TreeEntry(facts[:6], facts.rpartition(" ")[2]) for facts, _, path in found}

    def sizes(self, paths: Sequence[str]) -> dict[str, int]:
        """Return the size of each file whose content the clone has."""
        found = objects.sizes(self.directory, [self.files[path] for path in paths], "blob")
        return {path: size for path, size in zip(paths, found, strict=True) if size is not None}

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        """Read files whose size is known to be within the limit."""
        found = objects.contents(self.directory, [self.files[path] for path in paths])
        return dict(zip(paths, found, strict=True))

    def texts(self, paths: Sequence[str]) -> dict[str, str]:
        """Read those of the paths that are files within the size limit."""
        sizes = self.sizes([path for path in paths if path in self.files])
        contents = self.read([path for path, size in sizes.items() if size <= SIZE_LIMIT])
        return {path: lossy(content) for path, content in contents.items()}

    def holding(self, texts: Sequence[str], folder: str) -> list[str]:
        """List the files in a folder that hold any of the texts."""
        return grep(self.directory, self.commit, texts, f":(top,literal){folder}")

    def start_log(self, limit: int, path: str | None = None) -> Callable[[], list[LogEntry]]:
        """Start reading the log, newest first, and return a function that waits for it."""
        scope = [f":(top,literal){path}"] if path else []
        shape = ("--no-relative", "--no-color", "--name-only", "--format=%x01%H %cs %P%x02%s")
        output = start_git(self.directory, *_LOG, *shape, f"-{limit}", self.commit, "--", *scope)
        return lambda: _log_entries(decode(output()))


def _log_entries(log: str) -> list[LogEntry]:
    entries = []
    for record in log.split("\x01")[1:]:
        header, _, names = record.partition("\0")
        facts, found, subject = header.partition("\x02")
        # The oldest commit of a shallow clone has no parent, and only seems to add every file.
        if found and len(facts.split()) > 2:
            sha, date, *_ = facts.split()
            entries.append(LogEntry(sha, date, subject, tuple(filter(None, names.lstrip("\n").split("\0")))))
    return entries
