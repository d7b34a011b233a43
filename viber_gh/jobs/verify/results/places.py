"""Finds the repository's file for what a runner calls a file, a class or a package."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from viber_gh.system import encoding
from viber_gh.system.lazy import cached_property
from viber_gh.text.paths import Paths

_CODE = (".py", ".java", ".kt", ".scala", ".groovy", ".cs", ".php", ".rb")


@dataclass(frozen=True)
class Places:
    """The files of a tree that is checked out in `top`, for a runner that was started in `folder` of it."""

    top: Path
    folder: str
    files: Collection[str]
    # Each of a file's tests asks for it, and a project can have hundreds of files called tests.py.
    _modules: dict[str, str | None] = field(default_factory=dict)

    @cached_property
    def _paths(self) -> Paths:
        return Paths(self.files)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        by_stem = defaultdict(list)
        for path in self.files:
            if path.endswith(_CODE):
                by_stem[posixpath.splitext(posixpath.basename(path))[0]].append(path)
        return by_stem

    def text(self, path: str) -> str:
        return encoding.lossy((self.top / path).read_bytes()) if path in self.files else ""

    def file(self, spelled: str) -> str | None:
        """Find the one file that an absolute or a relative path stands for."""
        path = spelled.replace("\\", "/").removeprefix(f"{self.top.as_posix()}/")
        for whole in (posixpath.normpath(posixpath.join(self.folder, path)), path):
            if whole in self.files:
                return whole
        fitting = [each for each in self._paths.ending_like(path)[0] if each.endswith(f"/{path}")]
        return fitting[0] if len(fitting) == 1 else None

    def module(self, dotted: str) -> tuple[str, list[str]] | None:
        """Split a name such as `tests.test_cart.TestTotal` into its file and the names inside that file."""
        parts = dotted.split(".")
        for count in range(len(parts), 0, -1):
            wanted = ".".join(parts[:count])
            if wanted not in self._modules:
                self._modules[wanted] = self._file_of_module(wanted)
            if path := self._modules[wanted]:
                return path, parts[count:]
        return None

    def _file_of_module(self, wanted: str) -> str | None:
        modules = {
            path: posixpath.splitext(path)[0].replace("/", ".")
            for path in self._by_stem.get(wanted.rpartition(".")[2], ())
        }
        here = f"{self.folder.replace('/', '.')}.{wanted}"
        fitting = (
            [path for path, name in modules.items() if name == here]
            or [path for path, name in modules.items() if name == wanted]
            or [path for path, name in modules.items() if name.endswith(f".{wanted}")]
        )
        return fitting[0] if len(fitting) == 1 else None

    def named(self, name: str) -> list[str]:
        """List the files with this name, in any folder."""
        return self._paths.ending_like(name)[0]
