"""The temporary folder in which trees are checked out and tested, away from the user's working tree."""

import hashlib
import os
import posixpath
import shutil
import time
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from viber_gh.git import working
from viber_gh.git.snapshot import SUBMODULE, CommitTree
from viber_gh.git.staging import OwnIndex
from viber_gh.system import files
from viber_gh.system.encoding import encode

_ENVIRONMENTS = (".venv", "venv")
_INSTALLED = ("node_modules", "vendor", *_ENVIRONMENTS)
_COMPILED = (".so", ".pyd")
_OWN_TO_EACH_CHECKOUT = (".cache", ".vite", ".vite-temp")


class ScratchCheckout:
    """A worktree that borrows what is installed in the user's. It moves from one tree to the next."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder
        self.tree: CommitTree | None = None
        untracked = OwnIndex(root).listed(".", "--others", "--directory")
        self._installed = [path for path in map(Path, untracked) if path.name in _INSTALLED]
        # An install leaves these among the sources: a version module, an extension, local settings.
        self.generated = [
            path
            for path in working.ignored(root)
            if path.endswith((".py", *_COMPILED)) or posixpath.basename(path).startswith(".env")
        ]
        self.generated += {".env"}.intersection(untracked).difference(self.generated)

    @property
    def environments(self) -> list[Path]:
        """The user's virtual environments that it links to."""
        return [self.root / path for path in self._installed if path.name in _ENVIRONMENTS]

    @property
    def borrows_compiled_code(self) -> bool:
        return any(path.endswith(_COMPILED) for path in self.generated)

    def move_to(self, tree: CommitTree) -> None:
        """Check the tree out, and delete what the last run left, except for Python's bytecode."""
        moved = working.changed(self.root, self.tree.commit, tree.commit) if self.tree else []
        earlier = {path: _changed_at(self.folder / path) for path in moved if path.endswith(".py")}
        submodules = [Path(path) for path, entry in tree.entries.items() if entry.mode == SUBMODULE]
        for link in (self.folder / path for path in submodules):
            if link.is_symlink():
                link.unlink()
        working.fill(self.folder, tree.commit, keeping=["__pycache__", *_INSTALLED])
        # Bytecode is reused if the source has the same size and was written in the same second.
        for path, seconds in earlier.items():
            if path in tree.files and _changed_at(self.folder / path) <= seconds:
                os.utime(self.folder / path, (time.time(), seconds + 1))
        self.tree = tree
        self._borrow_all(submodules)

    def _borrow_all(self, submodules: Sequence[Path]) -> None:
        for path in submodules:
            if (self.root / path).is_dir() and not any((self.folder / path).iterdir()):
                (self.folder / path).rmdir()
        for path in (*self._installed, *submodules):
            self._borrow(path)
        for path in map(Path, self.generated):
            if self._is_free(path) and (self.root / path).is_file():
                shutil.copy2(self.root / path, self.folder / path)

    def _is_free(self, path: Path) -> bool:
        place = self.folder / path
        return (
            place.parent.is_dir()
            and files.is_inside(self.folder, place.parent)
            and not os.path.lexists(place)
        )

    def _borrow(self, path: Path) -> None:
        if not self._is_free(path):
            return
        if path.name == "node_modules" and (self.root / path).is_dir():
            _mirror_packages(self.root / path, self.folder / path)
        else:
            (self.folder / path).symlink_to(self.root / path)

    def variables(self, changed: Collection[str], inside: str) -> dict[str, str]:
        """Return the variables that make a command in that subfolder find this code, not the user's."""
        root, folder = str(self.root), str(self.folder)
        inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
        # An editable install would otherwise supply the user's code.
        import_paths = [
            *(str(self.folder / each) for each in dict.fromkeys(self._import_roots(changed))),
            *(folder + each.removeprefix(root) for each in inherited if Path(each).is_relative_to(root)),
            *filter(None, inherited),
        ]
        programs = [str(self.folder / each / "node_modules" / ".bin") for each in dict.fromkeys([inside, ""])]
        variables = {
            "PYTHONPATH": os.pathsep.join(import_paths),
            "PATH": os.pathsep.join([*programs, os.environ.get("PATH", "")]),
            "CARGO_TARGET_DIR": str(self._cargo_target()),
        }
        if any(path.name == ".venv" for path in self._installed):
            variables["UV_NO_SYNC"] = "1"  # uv would point the user's environment at this folder.
        return variables

    def _import_roots(self, changed: Collection[str]) -> Iterator[str]:
        known = self.tree.files if self.tree else {}
        yield ""
        for path in (each for each in ("src/module.py", *changed) if each.endswith(".py")):
            folders = [each.as_posix() for each in Path(path).parents[:-1]]
            packages = [each for each in folders if f"{each}/__init__.py" in known]
            sources = [each for each in folders if posixpath.basename(each) == "src" and each not in packages]
            yield from sources[:1] or map(posixpath.dirname, packages[-1:])

    def _cargo_target(self) -> Path:
        """Keep compiled dependencies between runs. In the user's own folder, ours would pass for theirs."""
        if not (self.tree and any(path.endswith("Cargo.toml") for path in self.tree.files)):
            return self.folder.parent / "target"
        key = hashlib.sha256(encode(str(self.root))).hexdigest()[:16]
        return files.cache_folder(f"cargo/{key}") or self.folder.parent / "target"


def _changed_at(file: Path) -> int:
    return int(file.lstat().st_mtime) if os.path.lexists(file) else 0


def _mirror_packages(source: Path, copy: Path) -> None:
    """Link each package by itself, so that a workspace's relative links lead to this folder's code."""
    copy.mkdir()
    for entry in source.iterdir():
        if entry.is_symlink():
            (copy / entry.name).symlink_to(entry.readlink())
        elif entry.is_dir() and (entry.name.startswith("@") or entry.name == ".bin"):
            _mirror_packages(entry, copy / entry.name)
        elif entry.is_file():
            # A package manager rewrites its records here, and would do so through a link.
            shutil.copy2(entry, copy)
        elif entry.name not in _OWN_TO_EACH_CHECKOUT:
            (copy / entry.name).symlink_to(entry)
