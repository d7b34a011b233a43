"""Finds a source file's tests: those that import it, and those that are named for it or for its function."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage.index import CodeIndex, SourceFile
from viber_gh.jobs.triage.report import AffectedFile
from viber_gh.jobs.triage.roles import FileRole, ending_of, endings, is_named_as_test, with_role
from viber_gh.jobs.triage.signals import terms_of_path
from viber_gh.text import symbols
from viber_gh.text.paths import importers_of, module_of

_ALL_ARE_READ = 300
_READ_FOR_EACH_FILE = 10
_NAMES_TRIED = 200


class _Test(NamedTuple):
    """A test file that was read."""

    path: str
    text: str
    imports: str


def tests_of(files: Sequence[AffectedFile], tree: CommitTree, index: CodeIndex) -> dict[str, tuple[str, ...]]:
    """List each file's tests, best first. Of a large suite, only those with the closest paths are read."""
    sources = [file for file in files if file.path in index.sources]
    styles = tuple(f".{ending}" for ending in endings("style"))
    paths = [path for path in with_role(index.roles, FileRole.TEST) if not path.endswith(styles)]
    if len(paths) > _ALL_ARE_READ or not sources:
        lowered = {path: path.lower() for path in paths}
        paths = sorted({path for file in sources for path in _closest(file, lowered)})
    tests = [
        _Test(path, text, " ".join([*symbols.imports(text.encode(), ending_of(path)), ""]))
        for path, text in tree.texts(paths).items()
    ]
    found = {file.path: _best_first(file, index.sources[file.path], tests) for file in sources}
    return {file.path: found.get(file.path, ()) for file in files}


def _closest(file: AffectedFile, lowered_paths: Mapping[str, str]) -> list[str]:
    """Find the tests whose paths have the rarest words of the file's name, its folder and its function."""
    *folders, name = module_of(file.path)
    closeness: dict[str, float] = defaultdict(float)
    for weight, parts in ((3, [name]), (1, folders[-2:]), (1, _symbols(file))):
        for term in sorted(terms_of_path(parts)):
            start = term.removesuffix("i")  # The stem of `query` is `queri`.
            holders = [path for path, lowered in lowered_paths.items() if start in lowered]
            for path in holders:
                closeness[path] += weight / len(holders) ** 0.5
    for path in closeness:
        closeness[path] += name.lower() in posixpath.basename(lowered_paths[path])
    closest = sorted(closeness, key=lambda path: (-closeness[path], path))
    # Fixtures sit beside the tests, and so are as close.
    return sorted(closest[: 4 * _READ_FOR_EACH_FILE], key=is_named_as_test, reverse=True)[
        :_READ_FOR_EACH_FILE
    ]


def _best_first(file: AffectedFile, source: SourceFile, tests: Sequence[_Test]) -> tuple[str, ...]:
    importing = set(importers_of(file.path, tests))
    names = _symbols(file)
    fits = {}
    for test in tests:
        is_for_file = _is_named_for(test.path, module_of(file.path)[-1])
        # Some projects name a test for the function, as in `res.sendFile.js`.
        is_for_function = bool(names) and names[-1] in posixpath.basename(test.path)
        if (
            test.path in importing
            or (is_for_function and names[-1] in test.text)
            or (is_for_file and any(name in test.text for name in source.defines[:_NAMES_TRIED]))
        ):
            # A file among the tests that is not named as one is often a fixture.
            strong = [is_for_file, is_for_function, is_named_as_test(test.path)]
            weak = [test.path in importing, posixpath.dirname(test.path) == posixpath.dirname(file.path)]
            fits[test.path] = 2 * sum(strong) + sum(weak) + sum(name in test.text for name in names)
    return tuple(sorted(fits, key=lambda path: (-fits[path], path)))


def _symbols(file: AffectedFile) -> list[str]:
    return [name for name in (file.symbol or "").split(".") if len(name) > 3]


def _is_named_for(test: str, stem: str) -> bool:
    """Tell whether a test file's name holds a source file's, as `CartTest.java` holds `Cart`."""
    name = module_of(test)[-1]
    wanted = terms_of_path([stem])
    return bool(wanted) and wanted <= terms_of_path([name]) | {name.lower().replace("test", "")}
