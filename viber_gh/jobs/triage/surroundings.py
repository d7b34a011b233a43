"""Signals from around a file: its tests, its history, the files near it, and what kind of file it is."""

import math
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence

from viber_gh.git.snapshot import LogEntry
from viber_gh.jobs.triage import words
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.index import CodeIndex, IndexedTest
from viber_gh.jobs.triage.paths import is_import_of, module_of
from viber_gh.jobs.triage.roles import ending_of, endings, is_tooling
from viber_gh.jobs.triage.signals import Signals, rarity, terms_of_path

_TEST_NAMES = 16
_VOTING_TESTS = 6
_SWEEPING_COMMIT = 20


def closest_tests(clues: Clues, index: CodeIndex, found: Signals) -> list[tuple[IndexedTest, float]]:
    """Find the tests that use the issue's rarest names."""

    def telling(name: str) -> float:
        terms = words.terms_of[name]
        return found.rarity.get(terms[-1], 0) * (2 if name in clues.title_names else 1) if terms else 0

    said = {name for name in clues.title_names | clues.code_names if not words.is_stopword(name)}
    said.update(filter(words.looks_like_code, clues.body_names))
    scores: Counter[int] = Counter()
    for name in sorted(said, key=lambda name: (-telling(name), name))[:_TEST_NAMES]:
        spaced = f" {name} "
        users = [number for number, test in enumerate(index.tests) if spaced in test.names]
        weight = round(100 * rarity(len(users), len(index.tests)) * (2 if name in clues.title_names else 1))
        scores.update(dict.fromkeys(users, weight))
    ranked = sorted(
        (
            (score / math.log(200 + len(index.tests[number].names)), number)
            for number, score in scores.items()
        ),
        reverse=True,
    )
    return [(index.tests[number], score / (ranked[0][0] or 1)) for score, number in ranked[:_VOTING_TESTS]]


def add_test_votes(found: Signals, tests: Sequence[tuple[IndexedTest, float]], paths: Sequence[str]) -> None:
    for test, strength in tests:
        about = terms_of_path(module_of(test.path)[-3:]) - {"test"}
        for path in paths:
            module = module_of(path)
            if name := terms_of_path(module[-1:]):
                found.raise_to("test_name", path, strength * len(name & about) / len(name))
            if folder := terms_of_path(module[-2:-1]):
                found.raise_to("test_folder", path, strength * len(folder & about) / len(folder))
            if any(
                is_import_of(each, test.path, path) for each in test.imports.split() if module[-1] in each
            ):
                found.raise_to("test_import", path, strength)


def add_history(found: Signals, clues: Clues, log: Sequence[LogEntry], paths: Mapping[str, object]) -> None:
    """Score files that change often, and files whose commits were described in the issue's words."""
    focused = [entry for entry in log if len(entry.paths) <= _SWEEPING_COMMIT]
    weights = dict.fromkeys(clues.prose_terms, 0.4) | dict.fromkeys(clues.title_terms, 1.0)
    shared = [terms_of_path([entry.subject]) & weights.keys() for entry in focused]
    holders = Counter(term for terms in shared for term in terms)
    for age, (entry, terms) in enumerate(zip(focused, shared, strict=True)):
        likeness = math.fsum(weights[term] * rarity(holders[term], len(focused)) for term in terms)
        for path in (path for path in entry.paths if path in paths):
            found.scores["changes"][path] += 1
            found.raise_to("changed_lately", path, 1 / math.log(3 + age))
            found.raise_to("like_a_commit", path, likeness)
            found.scores["like_commits"][path] += likeness**2 / math.sqrt(len(entry.paths))


def add_nature(found: Signals, index: CodeIndex, paths: Sequence[str]) -> None:
    languages = Counter(ending_of(path) for path in index.sources)
    for path in paths:
        source, ending = index.sources[path], ending_of(path)
        found.scores["length"][path] = math.log(50 + source.length) / 3
        found.scores["defines_little"][path] = 1 / (1 + len(source.defines))
        found.scores["style_file"][path] = float(ending in endings("style"))
        found.scores["header"][path] = float(ending in endings("header") or path.endswith(".d.ts"))
        found.scores["language_share"][path] = math.sqrt(languages[ending] / len(index.sources))
        found.scores["tooling"][path] = float(is_tooling(path))
        found.scores["depth"][path] = math.log1p(path.count("/"))


def add_neighbours(
    found: Signals,
    index: CodeIndex,
    log: Sequence[LogEntry],
    leaders: Mapping[str, float],
    paths: Sequence[str],
) -> None:
    """Score the files that a leading file imports, sits beside or changes with, where its fault may lie."""
    focused = [set(entry.paths) for entry in log if len(entry.paths) <= _SWEEPING_COMMIT]
    imported = Counter(
        each.rpartition("/")[2] for source in index.sources.values() for each in source.imports.split()
    )
    for path in paths:
        found.scores["widely_imported"][path] = math.log1p(imported[module_of(path)[-1]]) / 4
    for leader, weight in leaders.items():
        together = Counter(path for changed in focused if leader in changed for path in changed)
        for path in (path for path in paths if path != leader):
            name = module_of(path)[-1]
            is_imported = any(
                is_import_of(each, leader, path)
                for each in index.sources[leader].imports.split()
                if name in each
            )
            is_beside = posixpath.dirname(path) == posixpath.dirname(leader)
            found.scores["imported_by_leaders"][path] += weight if is_imported else 0
            found.scores["beside_leaders"][path] += weight if is_beside else 0
            found.scores["changes_with_leaders"][path] += weight * together[path] / (2 + together[leader])
