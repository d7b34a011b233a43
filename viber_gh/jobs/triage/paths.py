"""Matches paths and module names, as reporters and imports spell them, to files of the repository."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence

from viber_gh.system.lazy import cached_property

_STANDS_FOR_FOLDER = ("__init__", "index", "mod", "lib")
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

    def of_module(self, parts: Sequence[str]) -> tuple[list[str], int]:
        lowered = [part.lower() for part in parts]
        files = self._by_module.get(lowered[-1], [])
        return _best({path: _shared_ending(module_of(path.lower()), lowered) for path in files})


def is_import_of(imported: str, importer: str, path: str) -> bool:
    module = module_of(path)
    if imported.startswith("."):
        resolved = posixpath.normpath(posixpath.join(posixpath.dirname(importer), imported))
        return tuple(resolved.split("/")) == module or resolved == path.rpartition(".")[0]
    parts = [part for part in imported.split("/") if part not in ("crate", "super", "self", "@")]
    if path.endswith(".go"):
        # Go imports a folder.
        return len(module) > 1 and _shared_ending(parts, module[:-1]) == len(module) - 1
    # The last part may be a name inside the module.
    for spelled in (parts, parts[:-1]) if path.endswith((".rs", ".java", ".kt")) else (parts,):
        shared = _shared_ending(spelled, module)
        beside = posixpath.dirname(importer) == posixpath.dirname(path)
        if shared and shared == min(len(spelled), len(module)) and (shared > 1 or beside or len(module) <= 2):
            return True
    return False
