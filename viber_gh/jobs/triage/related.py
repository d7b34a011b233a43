"""Finds what a maintainer would look up next: a file's tests, importers, owners, commits and past specs."""

import re
from collections.abc import Sequence
from dataclasses import replace

from viber_gh.config.conventions import VIBER_CONFIG, archive_named_in
from viber_gh.git.snapshot import CommitTree, LogEntry
from viber_gh.jobs.triage.ranking import Search
from viber_gh.jobs.triage.related_tests import tests_of
from viber_gh.jobs.triage.report import AffectedFile
from viber_gh.jobs.triage.roles import path_matcher
from viber_gh.system.files import CONFIG_PATHS
from viber_gh.text import markdown
from viber_gh.text.paths import importers_of

_SHOWN = 3
_CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")


def with_relations(files: Sequence[AffectedFile], tree: CommitTree, search: Search) -> list[AffectedFile]:
    """Add to each file its tests, its importers, its owners and its latest commits."""
    if not files:
        return []
    rules = _owner_rules(tree)
    tests = tests_of(files, tree, search.index)
    return [
        replace(
            file,
            tests=tests[file.path][:_SHOWN],
            imported_by=_users(file.path, search),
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


def _users(path: str, search: Search) -> tuple[str, ...]:
    found = importers_of(path, search.index.sources.values())
    return tuple(sorted(found, key=lambda each: (each not in search.features, each)))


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
