"""Reads and writes local files: whole or not at all, and never outside their folder."""

import glob
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from viber_gh.errors import BadInput
from viber_gh.system import encoding

SCRATCH = Path(".temp", "viber")
CONFIG_PATHS = (Path(".github", "viber-gh.yml"), Path(".github", "viber-gh.yaml"))
CONFIG_LIMIT = 100_000
E2E_WORKFLOW = Path(".github", "workflows", "viber-gh-e2e.yml")


def is_inside(root: Path, path: Path) -> bool:
    """Tell whether a path really leads into `root`. A pull request can commit a symbolic link."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


def inside(root: Path, path: Path) -> Path:
    """Return the path, or raise an error if it leads outside `root`."""
    if not is_inside(root, path):
        raise BadInput(f"{path} leads outside {root}.", "Remove the symbolic link and run this again.")
    return path


def relative(path: str | Path, start: str | Path = os.curdir) -> str:
    """Give the path from `start`, with forward slashes. Symbolic links are followed only up to `start`."""
    whole, real = Path(os.path.abspath(path)), os.path.realpath(start)  # noqa: PTH100
    top = next((each for each in reversed([whole, *whole.parents]) if os.path.realpath(each) == real), real)
    return Path(os.path.relpath(whole, top) if whole.drive == Path(top).drive else whole).as_posix()


def require_within(limit: int, size: int, name: object) -> None:
    if size > limit:
        raise BadInput(f"{name} is larger than the limit of {limit:,} bytes.", "Shorten it.")


def _read(stream: BinaryIO, name: object, limit: int) -> bytes:
    """Read up to the limit. A pipe has no size to ask for, and may never end."""
    require_within(limit, len(content := stream.read(limit + 1)), name)
    return content


def read_text(path: Path, *, limit: int, name: Path | None = None) -> str | None:
    """Read a file that a person may have edited, or return None if there is none. Errors call it `name`."""
    if not path.exists():
        return None
    return encoding.strict(read_bytes(path, limit=limit, name=name), str(name or path))


def read_bytes(path: Path, *, limit: int, name: Path | None = None) -> bytes:
    with path.open("rb") as stream:
        return _read(stream, name or path, limit)


def read_named(name: str, *, limit: int) -> bytes:
    """Read the file that a flag names, or standard input for `-`."""
    if name == "-":
        return _read(sys.stdin.buffer, "Standard input", limit)
    if not Path(name).exists() or Path(name).is_dir():
        raise BadInput(f"There is no file {name}.", "Give a file, or - to read standard input.")
    with Path(name).open("rb") as stream:
        return _read(stream, name, limit)


def write_bytes(path: Path, content: bytes) -> None:
    """Replace a file atomically, keeping its mode."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Delete the temporary files of a killed `write_bytes`. No other write may be under way."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.tmp"):
        draft.unlink()


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def cache_folder(name: str, *, create: bool = True) -> Path | None:
    """Return a folder in the user's cache, or None if there is none to write in, as in some containers."""
    import platformdirs

    # The App sets this to its data folder, and platformdirs would not obey it on every system.
    named = os.environ.get("XDG_CACHE_HOME")
    folder = (Path(named, "viber-gh") if named else platformdirs.user_cache_path("viber-gh")) / name
    if create:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


def hide_scratch_from_git(root: Path) -> None:
    ignore = inside(root, root / SCRATCH / ".gitignore")
    if not ignore.exists():
        write_text(ignore, "*\n")
