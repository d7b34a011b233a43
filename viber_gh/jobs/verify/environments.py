"""Keeps the user's Python environments from pointing at the temporary worktree.

A test command such as `make test` may run `pip install -e .`. That writes the worktree's path into the
environment, which would stop working once the worktree is deleted.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from viber_gh.system import files

_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT")
_HOLDING_PATHS = (
    "bin/*",
    "lib/*/site-packages/*.pth",
    "lib/*/site-packages/*.egg-link",
    "lib/*/site-packages/*editable*.py",
    "lib/*/site-packages/*.dist-info/direct_url.json",
)
_LARGEST = 100_000


@contextmanager
def kept_pointing_at(root: Path, worktree: Path, borrowed: Iterable[Path]) -> Iterator[None]:
    """Afterwards, mend each file that names the worktree, in the borrowed environments and the active one."""
    folders = [*borrowed, *(root / path for name in _ACTIVE if (path := os.environ.get(name)))]
    before = _contents(folders)
    try:
        yield
    finally:
        spellings = {
            worktree.as_uri().encode(): root.as_uri().encode(),
            os.fsencode(worktree): os.fsencode(root),
        }
        for file, content in _contents(folders).items():
            mended = content
            for temporary, lasting in spellings.items():
                mended = mended.replace(temporary, lasting)
            if mended != content:
                files.write_bytes(file, before.get(file, mended))


def _contents(folders: Sequence[Path]) -> dict[Path, bytes]:
    """Read the text files in which an installer writes paths."""
    found = {}
    for file in (each for folder in folders for pattern in _HOLDING_PATHS for each in folder.glob(pattern)):
        with suppress(OSError):
            is_small = file.is_file() and not file.is_symlink() and file.stat().st_size <= _LARGEST
            if is_small and b"\0" not in (content := file.read_bytes()):
                found[file] = content
    return found
