"""Finds what a maintainer would look up next: a file's tests, importers, owners, commits and past specs."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from viber_gh.config.conventions import VIBER_CONFIG, archive_named_in
from viber_gh.git.snapshot import CommitTree, LogEntry
from viber_gh.jobs.triage.paths import is_import_of, module_of
from viber_gh.jobs.triage.ranking import Search
from viber_gh.jobs.triage.report import AffectedFile
from viber_gh.jobs.triage.roles import is_named_as_test, path_matcher
from viber_gh.jobs.triage.signals import terms_of_path
from viber_gh.system.files import CONFIG_PATHS
from viber_gh.text import markdown

_SHOWN = 3
_CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")


def with_relations(files: Sequence[AffectedFile], tree: CommitTree, search: Search) -> list[AffectedFile]:
    rules = _owner_rules(tree) if files else []
    return [
        replace(
            file,
            tests=_tests(file, search),
            imported_by=_importers(file.path, search),
            owners=_owners(file.path, rules),
            commits=_latest_commits(file.path, tree, search),
        )
        for file in files
    ]


def _latest_commits(path: str, tree: CommitTree, search: Search) -> tuple[LogEntry, ...]:
    if recent := [entry for entry in search.log if path in entry.paths]:
        return tuple(recent[:_SHOWN])
    wait_for_log = tree.start_log(1, path)
    return tuple(wait_for_log())


def _imports(imports: str, importer: str, path: str) -> bool:
    """Tell whether a file's imports, each followed by a space, include the path."""
    name = _import_name(path)
    # An import that does not name the file can only mean it by its folder, as `.` and `../` do.
    if name not in imports and ". " not in imports and "./ " not in imports:
        return False
    return any(
        is_import_of(each, importer, path) for each in imports.split() if name in each or each[-1] in "./"
    )


@cache
def _import_name(path: str) -> str:
    return path.split("/")[-2] if path.endswith(".go") and "/" in path else module_of(path)[-1]


def _importers(path: str, search: Search) -> tuple[str, ...]:
    sources = search.index.sources.values()
    found = [each.path for each in sources if each.path != path and _imports(each.imports, each.path, path)]
    shortlisted = search.features.keys()
    return tuple(sorted(found, key=lambda each: (each not in shortlisted, each)))


def _tests(file: AffectedFile, search: Search) -> tuple[str, ...]:
    """Find the tests that import the file, or that are named for it and use something that it defines."""
    source = search.index.sources.get(file.path)
    if source is None:
        return ()
    stem = module_of(file.path)[-1]
    symbols = [f" {each} " for each in (file.symbol or "").split(".") if len(each) > 3]
    scored = []
    for test in search.index.tests:
        named = _is_named_for(test.path, stem)
        imports = _imports(test.imports, test.path, file.path)
        # Some projects name a test for the function, as in `res.sendFile.js`.
        for_symbol = bool(symbols) and symbols[-1].strip() in test.path.rpartition("/")[2]
        if (
            imports
            or (for_symbol and symbols[-1] in test.names)
            or (named and any(f" {each} " in test.names for each in source.defines[:200]))
        ):
            beside = posixpath.dirname(test.path) == posixpath.dirname(file.path)
            uses = sum(each in test.names for each in symbols)
            # A file among the tests that is not named as one is often a fixture.
            fit = 2 * sum([named, for_symbol, is_named_as_test(test.path)]) + sum([imports, beside]) + uses
            scored.append((-fit, test.path))
    return tuple(path for _, path in sorted(scored)[:_SHOWN])


def _is_named_for(test: str, stem: str) -> bool:
    """Tell whether a test file's name holds a source file's, as `CartTest.java` holds `Cart`."""
    if _without_separators(stem)[:4] not in _without_separators(test):
        return False  # This spares most tests the slower comparison.
    name = module_of(test)[-1]
    return terms_of_path([stem]) <= terms_of_path([name]) | {name.lower().replace("test", "")}


def _without_separators(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


def _owner_rules(tree: CommitTree) -> list[tuple[str, list[str]]]:
    rules = []
    for line in next(iter(tree.texts(_CODEOWNERS).values()), "").splitlines():
        if parts := re.findall(r"(?:\\.|[^\s\\])+", re.sub(r"(?:^|\s)#.*", "", line)):
            rules.append((parts[0], parts[1:]))
    return rules


def _owners(path: str, rules: Sequence[tuple[str, list[str]]]) -> tuple[str, ...]:
    """Look a path up in CODEOWNERS. The last rule that matches decides, even if it names nobody."""
    for pattern, owners in reversed(rules):
        literal = max(re.split(r"[*?/\\]", pattern), key=len)
        if literal in path and not pattern.startswith("!") and path_matcher([pattern])(path):
            # Unlike in .gitignore, `docs/*` stops at the folder's own files.
            deeper = (
                pattern.endswith("/*")
                and "**" not in pattern
                and path.count("/") > pattern.lstrip("/").count("/")
            )
            if not deeper:
                return tuple(owners)
    return ()


def past_specs(tree: CommitTree, files: Sequence[AffectedFile]) -> tuple[str, ...]:
    """List the archived specs that name any of the files, newest first."""
    texts = tree.texts([each.as_posix() for each in (*CONFIG_PATHS, VIBER_CONFIG)])
    folder = f"{archive_named_in(texts.values())}/"
    paths = [file.path for file in files if "\n" not in file.path]
    if not paths or not any(path.startswith(folder) for path in tree.files):
        return ()
    whole_path = markdown.naming(paths)
    naming = (
        each for each, text in tree.texts(tree.holding(paths, folder)).items() if whole_path.search(text)
    )
    return tuple(
        sorted({folder + each.removeprefix(folder).partition("/")[0] for each in naming}, reverse=True)[
            :_SHOWN
        ]
    )
