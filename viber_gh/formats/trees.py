"""Lists, searches and reads a repository's files in the same way from the working tree and from git."""

import io
import os
import stat
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.sources import Committed, Folder
from viber_gh.git import objects, search
from viber_gh.git.snapshot import FILE, LINK, SUBMODULE
from viber_gh.git.staging import Index

_ENDINGS = (".md", ".markdown", ".mdx")
_DOCUMENTS = [f":(top,icase)*{ending}" for ending in _ENDINGS]


def is_document(path: str) -> bool:
    return path.lower().endswith(_ENDINGS)


@dataclass(frozen=True)
class WorkingTree(Folder):
    """The working tree."""

    limit: int = SIZE_LIMIT

    def mode_of(self, path: str) -> str | None:
        """Return git's mode for a path, or None for a folder and for what is not there."""
        file = self.root / path
        if file.is_symlink():
            return LINK
        return FILE if file.exists() and not file.is_dir() else None

    def under(self, folder: str) -> dict[str, str]:
        """Return the mode of each file below a folder. No link is followed."""
        found = {}
        for parent, folders, names in os.walk(self.root / folder, onerror=_unless_missing):
            here = Path(parent).relative_to(self.root).as_posix()
            if ".git" in (*folders, *names):
                found[here] = SUBMODULE
                folders.clear()
                continue
            found |= {
                path: mode for name in (*folders, *names) if (mode := self.mode_of(path := f"{here}/{name}"))
            }
        return dict(sorted(found.items()))

    def matching(self, pattern: str) -> list[str]:
        return search.matching(self.root, None, pattern, _DOCUMENTS)

    def symlinks(self, folder: str = "") -> dict[str, bytes]:
        """Read the target of each link that git tracks, or of each in one folder, tracked or not."""
        with Index.copy_of_own(self.root) as index:
            listed = index.listed(folder or ".", "--stage")
        tracked = [entry.partition("\t")[2] for entry in listed if entry.startswith(LINK)]
        paths = {*tracked, *(self.under(folder) if folder else ())}
        links = (path for path in paths if (self.root / path).is_symlink())
        # Where links cannot be made, git checks one out as a file that holds its target.
        return self.contents(tracked) | {path: bytes((self.root / path).readlink()) for path in links}

    def contents(self, paths: Sequence[str]) -> dict[str, bytes]:
        """Read the plain files within the size limit. There are thousands, and `Path` is slow to make."""
        root, is_link = str(self.root), os.path.islink

        @cache
        def is_real(folder: str) -> bool:
            return not folder or (is_real(folder.rpartition("/")[0]) and not is_link(f"{root}/{folder}"))

        found = {}
        for path in paths:
            with suppress(FileNotFoundError, NotADirectoryError):
                facts = os.lstat(f"{root}/{path}")
                if (
                    stat.S_ISREG(facts.st_mode)
                    and facts.st_size <= self.limit
                    and is_real(path.rpartition("/")[0])
                ):
                    with io.FileIO(f"{root}/{path}") as file:
                        found[path] = file.readall()
        return found


@dataclass(frozen=True)
class StoredTree(Committed):
    """A commit or a tree in git."""

    limit: int = SIZE_LIMIT

    def mode_of(self, path: str) -> str | None:
        return entry.mode if (entry := self.commit_tree.entries.get(path)) else None

    def under(self, folder: str) -> dict[str, str]:
        start = f"{folder}/"
        return {
            path: entry.mode for path, entry in self.commit_tree.entries.items() if path.startswith(start)
        }

    def matching(self, pattern: str) -> list[str]:
        return search.matching(self.commit_tree.directory, self.commit_tree.commit, pattern, _DOCUMENTS)

    def symlinks(self, folder: str = "") -> dict[str, bytes]:
        """Read the target of each link, or of each in one folder."""
        entries, start = self.commit_tree.entries, f"{folder}/".lstrip("/")
        links = {
            path: each.sha for path, each in entries.items() if each.mode == LINK and path.startswith(start)
        }
        return dict(
            zip(links, objects.contents(self.commit_tree.directory, list(links.values())), strict=True)
        )

    def contents(self, paths: Sequence[str]) -> dict[str, bytes]:
        sizes = self.commit_tree.sizes([path for path in paths if path in self.commit_tree.files])
        return self.commit_tree.read([path for path, size in sizes.items() if size <= self.limit])


@dataclass(frozen=True, kw_only=True)
class CheckedOutTree(StoredTree):
    """A tree whose unchanged files are read from the working tree, which is quicker than unpacking them."""

    changed: Container[str]

    def contents(self, paths: Sequence[str]) -> dict[str, bytes]:
        same = [path for path in paths if path in self.commit_tree.entries and path not in self.changed]
        found = WorkingTree(self.commit_tree.directory).contents(same)
        return found | super().contents(
            [path for path in paths if path in self.commit_tree.entries and path not in found]
        )


Tree = WorkingTree | StoredTree


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error
