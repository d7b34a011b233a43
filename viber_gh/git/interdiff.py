"""Finds what a branch's author changed between two versions of it, leaving out what the base branch did.

The old version of each file is first carried over to the new base by a three-way merge, and then compared
with the new version. This is done in memory, so nothing in the clone changes.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git import objects
from viber_gh.git.command import git
from viber_gh.git.commits import Span
from viber_gh.git.compare import merge
from viber_gh.git.diff import FileDiff, Version, file_diffs
from viber_gh.system.encoding import decode, encode
from viber_gh.system.lazy import cached_property

_SUBMODULE = "160000"
# Each option undoes a setting that users may have, which would change the output.
_DIFF = ("diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--unified=3")


@dataclass(frozen=True)
class FileChange:
    """A file that the author changed between two versions."""

    path: str
    old_path: str
    status: str
    """`added`, `deleted`, `renamed`, `changed` or `mode changed`."""
    before: str
    after: str
    has_conflict: bool = False
    """The base changed the same lines. `before` and `after` are then the two versions' own changed lines."""

    @property
    def is_binary(self) -> bool:
        return "\0" in self.before or "\0" in self.after

    @cached_property
    def patch(self) -> list[str]:
        """The hunks of a unified diff."""
        return [] if self.is_binary else _unified(self.before, self.after)

    @property
    def added(self) -> int:
        return sum(line.startswith("+") for line in self.patch)

    @property
    def removed(self) -> int:
        return sum(line.startswith("-") for line in self.patch)


@dataclass(frozen=True)
class _File:
    """One file in the four trees. It is None in a tree that lacks it."""

    old_base: Version | None
    old: Version | None
    new_base: Version | None
    new: Version | None

    @property
    def versions(self) -> tuple[Version | None, ...]:
        return self.old_base, self.old, self.new_base, self.new


def interdiff(root: Path, old: Span, new: Span) -> list[FileChange]:
    """List the files in which the new version does something else to its base than the old did to its own."""
    files = [
        each for each in _files(root, old, new) if (each.old_base, each.old) != (each.new_base, each.new)
    ]
    versions = [version for each in files for version in each.versions if version]
    blobs = list({each.entry.sha for each in versions if each.entry.mode != _SUBMODULE})
    texts = dict(zip(blobs, map(decode, objects.contents(root, blobs)), strict=True))
    return sorted(filter(None, (_change(each, texts) for each in files)), key=lambda change: change.path)


def _files(root: Path, old: Span, new: Span) -> list[_File]:
    """Pair the files that either version touches, through the renames of the base and of the author."""
    by_base = {_source(each): each for each in file_diffs(root, old.base, new.base)}
    moved = {_source(each): each.path for each in file_diffs(root, old.head, new.head)}
    now = {_source(each): each for each in file_diffs(root, new.base, new.head)}
    files = []
    for earlier in file_diffs(root, old.base, old.head):
        in_base = by_base.get(_source(earlier))
        path = in_base.path if in_base else _source(earlier)
        if later := now.pop(path, None) or now.pop(moved.get(earlier.path, ""), None):
            files.append(_File(earlier.old, earlier.new, later.old, later.new))
        else:
            untouched = in_base.new if in_base else earlier.old
            files.append(_File(earlier.old, earlier.new, untouched, untouched))
    return files + [_File(each.old, each.old, each.old, each.new) for each in now.values()]


def _source(diff: FileDiff) -> str:
    return diff.old.path if diff.old else diff.path


def _change(file: _File, texts: dict[str, str]) -> FileChange | None:
    was_deleted_by_base = file.old_base and not file.new_base
    if not file.new and (not file.old or was_deleted_by_base):
        return None
    # A submodule has no text, so its commit stands in.
    old_base, old, new_base, new = (
        texts.get(each.entry.sha, f"{each.entry.sha}\n") if each else "" for each in file.versions
    )
    before, after = _carried(old_base, old, new_base), new
    has_conflict = before is None
    if before is None:
        before, after = _changed_lines(old_base, old), _changed_lines(new_base, new)
    if not (status := _status(file, is_edited=before != after)):
        return None
    paths = [each.path for each in (file.old, file.new) if each]
    return FileChange(paths[-1], paths[0], status, before, after, has_conflict)


def _carried(old_base: str, old: str, new_base: str) -> str | None:
    """Return the old version as it would be on the new base, or None if the two conflict."""
    if old == old_base:
        return new_base
    if new_base in (old_base, old) or "\0" in old_base + old + new_base:
        return old
    return merge(old_base, old, new_base)


def _status(file: _File, *, is_edited: bool) -> str | None:
    if not (file.old and file.new):
        return "added" if file.new else "deleted"
    old_base, new_base = file.old_base, file.new_base
    kept_path = new_base.path if old_base and new_base and file.old.path == old_base.path else file.old.path
    if file.new.path != kept_path:
        return "renamed"
    if is_edited:
        return "changed"
    kept_mode = new_base if old_base and new_base and file.old.entry.mode == old_base.entry.mode else file.old
    return "mode changed" if file.new.entry.mode != kept_mode.entry.mode else None


def _changed_lines(base: str, version: str) -> str:
    return "".join(f"{line}\n" for line in _unified(base, version) if line.startswith(("+", "-")))


def _unified(before: str, after: str) -> list[str]:
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "old").write_bytes(encode(before))
        Path(directory, "new").write_bytes(encode(after))
        diff = decode(git(Path(directory), *_DIFF, "old", "new", ok=(0, 1), config=["core.autocrlf=false"]))
    _, start, hunks = diff.partition("\n@@")
    return (start + hunks).strip("\n").split("\n") if start else []
