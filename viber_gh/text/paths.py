"""Matches paths and module names, as reporters and imports spell them, to files of the repository."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Protocol

from viber_gh.system.lazy import cached_property

_STANDS_FOR_FOLDER = ("__init__", "index", "mod", "lib")
_IMPORTED_BY_MEMBER = (".rs", ".java", ".kt")
_COMPILED = {"js": ("ts", "tsx", "jsx"), "pyc": ("py",)}


def module_of(path: str) -> tuple[str, ...]:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return tuple(folders) if stem in _STANDS_FOR_FOLDER and folders else (*folders, stem)


def _shared_ending(one: Sequence[str], other: Sequence[str]) -> int:
    pairs = enumerate(zip(reversed(one), reversed(other), strict=False))
    return next((count for count, (ours, theirs) in pairs if ours != theirs), min(len(one), len(other)))


def _best(scores: dict[str, int]) -> tuple[list[str], int]:
    depth = max(scores.values(), default=0)
    return [path for path, score in scores.items() if score == depth], depth


class Paths:
    """A set of files, searched by how a path or a module's name ends."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = list(paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in self._paths:
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    @cached_property
    def _at_top(self) -> list[str]:
        return [path for path in self._paths if "/" not in path]

    @cached_property
    def _by_module(self) -> dict[str, list[str]]:
        by_module = defaultdict(list)
        for path in self._paths:
            by_module[module_of(path)[-1].lower()].append(path)
        return by_module

    def ending_like(self, spelled: str) -> tuple[list[str], int]:
        """Find the files whose paths share the longest ending with this one, and how many parts that is."""
        *folders, name = spelled.split("/")
        stem, _, ending = name.rpartition(".")
        names = (name, *(f"{stem}.{each}" for each in _COMPILED.get(ending, ())))
        files = next(filter(None, map(self._by_name.get, names)), [])
        return _best({path: 1 + _shared_ending(path.split("/")[:-1], folders) for path in files})

    def named_by(self, spelled: str) -> str | None:
        """Find the one file that a path or a name stands for, if there is no doubt about it."""
        if (whole := spelled.removeprefix("./")) in self._by_name.get(spelled.rpartition("/")[2], ()):
            return whole
        if "." not in spelled and "/" not in spelled:
            # `README` stands for README.md, and `Makefile` for Makefile.am.
            at_top = [path for path in self._at_top if path.partition(".")[0] == spelled]
            files = at_top or self._by_name.get(spelled, [])
            return files[0] if len(files) == 1 and not spelled.islower() else None
        files, depth = self.ending_like(spelled)
        if len(files) != 1:
            return None
        # `blog/views.py` is not `flask/views.py`, but `/home/kim/flask/views.py` is.
        return files[0] if depth > 1 or "/" not in spelled else None

    def of_module(self, parts: Sequence[str]) -> tuple[list[str], int]:
        lowered = [part.lower() for part in parts]
        files = self._by_module.get(lowered[-1], [])
        return _best({path: _shared_ending(module_of(path.lower()), lowered) for path in files})


class Importer(Protocol):
    """A file with what it imports. Each import is a path without its ending, followed by a space."""

    @property
    def path(self) -> str: ...

    @property
    def imports(self) -> str: ...


def importers_of(path: str, files: Iterable[Importer]) -> list[str]:
    """List those of the files that import the path."""
    module = module_of(path)
    # Go imports a folder.
    name = path.split("/")[-2] if path.endswith(".go") and "/" in path else module[-1]
    marks = [f"{name} "]
    if path.endswith(_IMPORTED_BY_MEMBER):
        marks.append(f"{name}/")
    if posixpath.basename(path).partition(".")[0] in _STANDS_FOR_FOLDER:
        marks += [". ", "./ "]
    files = [file for file in files if file.path != path]
    found = {
        file.path
        for mark in marks
        for file in files
        if mark in file.imports
        and any(
            _is_import_of(each, file.path.rpartition("/")[0], path)
            for each in _imports_with(mark, file.imports)
        )
    }
    return sorted(found)


def _imports_with(mark: str, imports: str) -> Iterator[str]:
    found = imports.find(mark)
    while found >= 0:
        end = imports.index(" ", found)
        yield imports[imports.rfind(" ", 0, found) + 1 : end]
        found = imports.find(mark, end + 1)


def _is_import_of(imported: str, from_folder: str, path: str) -> bool:
    if imported.startswith("."):
        resolved = posixpath.normpath(posixpath.join(from_folder, imported))
        return tuple(resolved.split("/")) == module_of(path) or resolved == path.rpartition(".")[0]
    return _is_absolute_import_of(imported, path, is_beside=from_folder == path.rpartition("/")[0])


@lru_cache(maxsize=1024)
def _is_absolute_import_of(imported: str, path: str, *, is_beside: bool) -> bool:
    module = module_of(path)
    parts = [part for part in imported.split("/") if part not in ("crate", "super", "self", "@")]
    if path.endswith(".go"):
        return len(module) > 1 and _shared_ending(parts, module[:-1]) == len(module) - 1
    # The last part may be a name inside the module.
    for spelled in (parts, parts[:-1]) if path.endswith(_IMPORTED_BY_MEMBER) else (parts,):
        shared = _shared_ending(spelled, module)
        is_whole = shared and shared == min(len(spelled), len(module))
        if is_whole and (shared > 1 or is_beside or len(module) <= 2):
            return True
    return False
