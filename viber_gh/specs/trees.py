"""A repository's files as archiving sees them, in the working tree or in git."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import FILE, LINK, SUBMODULE
from viber_gh.plans.read import SIZE_LIMIT
from viber_gh.sources import Committed, Folder

_ENDINGS = (".md", ".markdown", ".mdx")
_DOCUMENTS = [f":(top,icase)*{ending}" for ending in _ENDINGS]


def is_document(path: str) -> bool:
    return path.lower().endswith(_ENDINGS)


@dataclass(frozen=True)
class Working(Folder):
    limit: int = SIZE_LIMIT

    def mode_of(self, path: str) -> str | None:
        """None for a folder, and for what is not there."""
        file = self.root / path
        return LINK if file.is_symlink() else FILE if file.exists() and not file.is_dir() else None

    def under(self, folder: str) -> dict[str, str]:
        """The mode of each file. No link is followed."""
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

    def holding(self, words: Sequence[str]) -> list[str]:
        return Checkout(self.root).files_holding(words, None, *_DOCUMENTS)

    def contents(self, paths: Sequence[str]) -> dict[str, bytes]:
        """Of those that are plain files within the size limit."""
        found = Checkout(self.root).read_working(paths)
        return {path: content for path, content in found.items() if content is not None}


@dataclass(frozen=True)
class Stored(Committed):
    limit: int = SIZE_LIMIT

    def mode_of(self, path: str) -> str | None:
        return entry.mode if (entry := self.snapshot.entries.get(path)) else None

    def under(self, folder: str) -> dict[str, str]:
        start = f"{folder}/"
        return {path: entry.mode for path, entry in self.snapshot.entries.items() if path.startswith(start)}

    def holding(self, words: Sequence[str]) -> list[str]:
        return self.snapshot.holding(words, *_DOCUMENTS)

    def contents(self, paths: Sequence[str]) -> dict[str, bytes]:
        sizes = self.snapshot.sizes([path for path in paths if path in self.snapshot.files])
        return self.snapshot.read([path for path, size in sizes.items() if size <= self.limit])


Tree = Working | Stored


def _unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error
