"""Indexes each file, cached by its git hash, so that a new commit costs only what it changed."""

import marshal
import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from viber_gh.git import objects
from viber_gh.git.snapshot import SIZE_LIMIT, CommitTree
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.cache import Cache
from viber_gh.jobs.triage.roles import FileRole, ending_of, is_machine_made, roles_by_path, with_role
from viber_gh.system.lazy import cached_property
from viber_gh.text import symbols
from viber_gh.text.paths import Paths

_BATCH_BYTES = 750_000
_MOST_WORKERS = 4
_KEYS_PER_QUERY = 900
_BUNDLE_NAMES = 60
_BUNDLE_SHARE = 0.5
_BUNDLE_PARTS = 5


class SourceFile(NamedTuple):
    """What the index knows of a source file."""

    path: str
    length: int
    counts: Mapping[str, int]
    """Of the issue's terms only, which keeps memory small in a large repository."""
    defines: Sequence[str]
    imports: str
    """Each is followed by a space."""


@dataclass(frozen=True)
class CodeIndex:
    """The searchable files of one commit."""

    roles: Mapping[str, FileRole]
    sources: Mapping[str, SourceFile]
    newly_read: int

    @cached_property
    def paths(self) -> Paths:
        """Every file, whatever its role."""
        return Paths(self.roles)


def _record(content: bytes, path: str) -> list[object] | None:
    if is_machine_made(content):
        return None
    ending, counts = ending_of(path), words.count_terms(content)
    imports = " ".join([*symbols.imports(content, ending), ""])
    return [sum(counts.values()), counts, sorted(symbols.defined_names(content, ending)), imports]


class _Batch(NamedTuple):
    """Files that one worker reads and indexes together, by path and hash."""

    directory: Path
    hashes: dict[str, str]


def _batches(tree: CommitTree, sizes: Mapping[str, int]) -> list[_Batch]:
    batches = []
    room = 0
    for path, size in sizes.items():
        if room <= 0:
            batches.append(_Batch(tree.directory, {}))
            room = _BATCH_BYTES
        batches[-1].hashes[path] = tree.files[path]
        room -= size
    return batches


def _read_batch(batch: _Batch) -> dict[str, bytes]:
    contents = objects.contents(batch.directory, list(batch.hashes.values()))
    return {
        path: marshal.dumps(_record(content, path))
        for path, content in zip(batch.hashes, contents, strict=True)
    }


def _read_all(batches: Sequence[_Batch]) -> Iterator[dict[str, bytes]]:
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(batches) // 2)
    # Only a fork starts fast enough to pay, and it is safe only on Linux and without other threads.
    if workers < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield from map(_read_batch, batches)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        yield from pool.map(_read_batch, batches)


def _roles(tree: CommitTree, cache: Cache) -> dict[str, FileRole]:
    key, by_value = f"roles of {tree.commit}", {role.value: role for role in FileRole}
    if stored := cache.load([key]).get(key):
        return dict(zip(tree.files, map(by_value.__getitem__, stored), strict=True))
    roles = roles_by_path(tree)
    cache.store({key: bytes(roles.values())})
    return roles


def _records(tree: CommitTree, paths: Sequence[str], cache: Cache) -> Iterator[tuple[str, bytes, bool]]:
    """Yield each file's record and whether it had to be read. Files that are too large yield none."""
    keys = {path: f"{tree.files[path]} {ending_of(path)}" for path in paths}
    missing = []
    for start in range(0, len(paths), _KEYS_PER_QUERY):
        some = paths[start : start + _KEYS_PER_QUERY]
        stored = cache.load([keys[path] for path in some])
        yield from ((path, stored[keys[path]], False) for path in some if keys[path] in stored)
        missing += [path for path in some if keys[path] not in stored]
    sizes = {path: size for path, size in tree.sizes(missing).items() if size <= SIZE_LIMIT}
    for records in _read_all(_batches(tree, sizes)):
        cache.store({keys[path]: record for path, record in records.items()})
        yield from ((path, record, True) for path, record in records.items())


def build(tree: CommitTree, wanted: Set[str], cache: Cache) -> CodeIndex:
    """Index the source files of a commit, keeping the counts of the wanted terms only."""
    roles = _roles(tree, cache)
    if FileRole.SOURCE not in roles.values():
        # A repository of documents or settings is still worth searching.
        roles = {path: FileRole.SOURCE if role is FileRole.SIDE else role for path, role in roles.items()}
    paths = with_role(roles, FileRole.SOURCE)
    sources: dict[str, SourceFile] = {}
    newly_read = 0
    for path, stored, is_new in _records(tree, paths, cache):
        newly_read += is_new
        if record := marshal.loads(stored):
            length, counts, defines, imports = record
            kept = {term: counts[term] for term in counts.keys() & wanted}
            sources[path] = SourceFile(path, length, kept, defines, imports)
    for path in _bundles(sources):
        del sources[path]
    roles |= {path: FileRole.LEFT_OUT for path in paths if path not in sources}
    return CodeIndex(roles, dict(sorted(sources.items())), newly_read)


def _bundles(sources: Mapping[str, SourceFile]) -> list[str]:
    """Find single-file builds, which carry no notice but define all that many smaller files define."""
    largest = sorted(sources.values(), key=lambda source: (-len(source.defines), source.path))
    bundles: list[str] = []
    for source in largest[:_BUNDLE_PARTS]:
        if len(source.defines) >= _BUNDLE_NAMES:
            own = set(source.defines)
            smaller = (each for each in largest if each.length < source.length * 0.9)
            parts = [each for each in smaller if each.defines and own.issuperset(each.defines)]
            covered = {name for part in parts for name in part.defines}
            if len(parts) >= _BUNDLE_PARTS and len(covered) >= _BUNDLE_SHARE * len(own):
                bundles.append(source.path)
    return bundles
