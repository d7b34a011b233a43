"""Reads many objects in one run of git. A name is a hash, or `COMMIT:PATH`."""

import io
from collections.abc import Sequence
from pathlib import Path

from viber_gh.git.command import git
from viber_gh.system.encoding import encode


def _batch(directory: Path, mode: str, names: Sequence[str]) -> bytes:
    stdin = encode("".join(f"{name}\n" for name in names))
    return git(directory, "cat-file", mode, "--buffer", stdin=stdin) if names else b""


def sizes(directory: Path, names: Sequence[str], kind: str) -> list[int | None]:
    """Return each object's size, or None for one that the clone lacks or that is not of this kind."""
    answers = _batch(directory, "--batch-check=%(objectsize) %(objecttype)", names).split(b"\n")[:-1]
    found = (answer.removesuffix(f" {kind}".encode()) for answer in answers)
    return [int(size) if size.isdigit() else None for size in found]


def contents(directory: Path, names: Sequence[str]) -> list[bytes]:
    """Return each object's content, which is empty for one that the clone lacks."""
    stream = io.BytesIO(_batch(directory, "--batch=%(objectsize)", names))
    headers = (stream.readline().strip() for _ in names)
    return [stream.read(int(size) + 1)[:-1] if size.isdigit() else b"" for size in headers]
