"""Keeps symbolic links into and out of a run whole when it moves."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path

from viber_gh.jobs.spec.archive.move import Move
from viber_gh.system import files
from viber_gh.system.encoding import decode, encode


def _resolved(path: str, target: bytes) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), decode(target)))


def destinations(targets: Mapping[str, bytes]) -> Iterator[str]:
    """Yield where the links lead, from the repository's root."""
    return (_resolved(path, target) for path, target in targets.items())


def repaired(targets: Mapping[str, bytes], move: Move) -> dict[str, bytes]:
    """Return, by its new path, the new target of each relative link that the move would break."""
    new = {}
    for was_at, target in targets.items():
        is_at, wanted = move.where_now(was_at)[0], move.where_now(_resolved(was_at, target))[0]
        if _resolved(is_at, target) != wanted:
            new[is_at] = encode(posixpath.relpath(wanted, posixpath.dirname(is_at) or "."))
    return new


def write(root: Path, path: str, content: bytes) -> None:
    """Replace a file's content or, as git sees it, a link's: its target."""
    file = root / path
    files.inside(root, file.parent)
    files.remove_drafts(file)
    if not file.is_symlink():
        files.write_bytes(file, content)
        return
    draft = file.with_name(f".{file.name}.{os.urandom(4).hex()}.tmp")
    draft.symlink_to(decode(content))
    draft.replace(file)
