"""Indexes each file, cached by its git hash, so that a new commit costs only what it changed."""

import marshal
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.snapshot import SIZE_LIMIT, CommitTree
from viber_gh.jobs.triage import symbols, words
from viber_gh.jobs.triage.cache import Cache
from viber_gh.jobs.triage.roles import FileRole, ending_of, endings, is_machine_made, roles_by_path

_BATCH_BYTES = 1_000_000
_MOST_WORKERS = 4
_KEYS_PER_QUERY = 900
_BUNDLE_NAMES = 60
_BUNDLE_SHARE = 0.5
_BUNDLE_PARTS = 5
_UNTELLING = re.compile(r" (?:test_[^ ]*+|[0-9]++(?= ))")


@dataclass(frozen=True, slots=True)
class SourceFile:
    """What the index knows of a source file."""

    path: str
    length: int
    counts: Mapping[str, int]
    """Of the issue's terms only, which keeps memory small in a large repository."""
    defines: Sequence[str]
    imports: str
    """Each is followed by a space."""


@dataclass(frozen=True, slots=True)
class IndexedTest:
    """What the index knows of a test file."""

    path: str
    names: str
    """Those that it uses, each between spaces."""
    imports: str
    """Each is followed by a space."""


@dataclass(frozen=True)
class CodeIndex:
    """The searchable files of one commit."""

    roles: Mapping[str, FileRole]
    sources: Mapping[str, SourceFile]
    tests: Sequence[IndexedTest]
    newly_read: int


def _telling_names(content: bytes) -> str:
    return _UNTELLING.sub("", f" {' '.join(set(words.names(content)))} ")


def _record(content: bytes, path: str, is_test: bool) -> list[object] | None:
    if is_machine_made(content):
        return None
    ending = ending_of(path)
    imports = " ".join([*symbols.imports(content, ending), ""])
    if is_test:
        return [_telling_names(content), imports]
    counts = words.count_terms(content)
    return [sum(counts.values()), counts, sorted(symbols.defined_names(content, ending)), imports]


@dataclass(frozen=True)
class _Batch:
    directory: Path
    commit: str
    hashes: dict[str, str]
    tests: set[str]


def _batches(tree: CommitTree, roles: Mapping[str, FileRole], sizes: Mapping[str, int]) -> Iterator[_Batch]:
    groups: list[list[str]] = []
    room = 0
    for path in (path for path in sizes if roles[path] is not FileRole.LEFT_OUT):
        if room <= 0:
            groups.append([])
            room = _BATCH_BYTES
        groups[-1].append(path)
        room -= sizes[path]
    for group in groups:
        tests = {path for path in group if roles[path] is FileRole.TEST}
        yield _Batch(tree.directory, tree.commit, {path: tree.files[path] for path in group}, tests)


def _read_batch(batch: _Batch) -> dict[str, bytes]:
    tree = CommitTree(batch.directory, batch.commit)
    tree.files = batch.hashes
    contents = tree.read(list(batch.hashes))
    return {
        path: marshal.dumps(_record(content, path, path in batch.tests)) for path, content in contents.items()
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
    cache.store({key: bytes(role.value for role in roles.values())})
    return roles


def build(tree: CommitTree, terms: Iterable[str], *, may_write: bool) -> CodeIndex:
    with closing(Cache(may_write=may_write)) as cache:
        return _build(tree, frozenset(terms), cache)


def _build(tree: CommitTree, wanted: frozenset[str], cache: Cache) -> CodeIndex:
    roles = _roles(tree, cache)
    if FileRole.SOURCE not in roles.values():
        # A repository of documents or settings is still worth searching.
        roles = {path: FileRole.SOURCE if role is FileRole.SIDE else role for path, role in roles.items()}
    keys = {
        path: f"{tree.files[path]}{role.name[0]}{ending_of(path)}"
        for path, role in roles.items()
        if role is FileRole.SOURCE or (role is FileRole.TEST and ending_of(path) not in endings("style"))
    }
    sources: dict[str, SourceFile] = {}
    tests: list[IndexedTest] = []

    def add(path: str, stored: bytes) -> None:
        record = marshal.loads(stored)
        if record is None:
            roles[path] = FileRole.LEFT_OUT
        elif roles[path] is FileRole.TEST:
            tests.append(IndexedTest(path, *record))
        else:
            length, counts, defines, imports = record
            sources[path] = SourceFile(
                path, length, {term: counts[term] for term in wanted.intersection(counts)}, defines, imports
            )

    missing = []
    paths = list(keys)
    for start in range(0, len(paths), _KEYS_PER_QUERY):
        some = paths[start : start + _KEYS_PER_QUERY]
        stored = cache.load([keys[path] for path in some])
        for path in some:
            if keys[path] in stored:
                add(path, stored[keys[path]])
            else:
                missing.append(path)
    sizes = tree.sizes(missing)
    roles |= {path: FileRole.LEFT_OUT for path in missing if sizes.get(path, SIZE_LIMIT + 1) > SIZE_LIMIT}
    for records in _read_all(list(_batches(tree, roles, sizes))):
        cache.store({keys[path]: record for path, record in records.items()})
        for path, record in records.items():
            add(path, record)

    for path in _bundles(sources):
        del sources[path]
        roles[path] = FileRole.LEFT_OUT
    return CodeIndex(
        roles,
        dict(sorted(sources.items())),
        sorted(tests, key=lambda test: test.path),
        sum(size <= SIZE_LIMIT for size in sizes.values()),
    )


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
