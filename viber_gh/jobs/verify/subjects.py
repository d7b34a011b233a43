"""Chooses the tests that may prove a change."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.layout import has_a_tests_name, is_prose
from viber_gh.jobs.verify.results.model import Case, Status, SuiteRun
from viber_gh.jobs.verify.selection import function_of
from viber_gh.jobs.verify.source.model import Definition
from viber_gh.jobs.verify.source.owners import unit_of


@dataclass(frozen=True)
class Subject:
    """A test function, with its results at the head."""

    definition: Definition | None
    """None if its file did not change, or is in a language that is not read."""
    cases: Sequence[Case]
    is_direct: bool
    """Whether the change adds, edits or mends it, and not just something that it may use."""


def supporting_files(change: Change, head: SuiteRun) -> list[str]:
    """List the changed files that any test may use, such as fixtures and expected output."""
    units = {each.unit for each in head.cases}
    with_tests = {path for side in change.sources for path, source in side.items() if source.definitions}
    return [
        path
        for path in change.test_paths
        if not (path in units or path in with_tests or has_a_tests_name(path) or _is_inert(change, path))
    ]


def _is_inert(change: Change, path: str) -> bool:
    is_a_readme = is_prose(path) and posixpath.basename(path).lower().startswith("readme")
    return is_a_readme or (path.endswith("__init__.py") and not any(change.contents([path])[1].values()))


def subjects_of(
    change: Change, head: SuiteRun, base: SuiteRun | None, whole_files: Collection[str]
) -> list[Subject]:
    """Group the head's results by function. Every test in `whole_files` counts as direct."""
    grouped: dict[object, list[Case]] = defaultdict(list)
    for case in (each for each in head.cases if each.name):
        owner = change.owners[1].of(case.unit, case.name)
        grouped[owner.key if owner else (case.unit, function_of(case))].append(case)
    pairs = {pair.new.key: pair for pair in change.pairs if pair.new}
    has_new_support = bool(supporting_files(change, head))
    changed_units = set(map(unit_of, change.paths_with_tests))
    around = _units_changed_around_their_tests(change)
    before, unknown = (base.by_id(), base.cut_short()) if base else ({}, set())

    def is_new_or_mended(case: Case) -> bool:
        if case.id in before:
            return before[case.id].has_failed and case.status is Status.PASSED
        may_be_new = case.unit in changed_units or (has_new_support and change.layout.is_for_tests(case.unit))
        return bool(base and base.covers(case.unit) and case.unit not in unknown and may_be_new)

    subjects = []
    for key, cases in grouped.items():
        pair = pairs.pop(key, None) if isinstance(key, tuple) else None
        definition = pair.new if pair else None
        was_only_moved = pair and pair.old and pair.new and pair.old.key != pair.new.key
        if (pair and pair.is_changed) or (definition.path if definition else cases[0].unit) in whole_files:
            subjects.append(Subject(definition, cases, is_direct=True))
        elif not was_only_moved and (new := list(filter(is_new_or_mended, cases))):
            subjects.append(Subject(definition, new, is_direct=True))
        elif has_new_support or cases[0].unit in around:
            subjects.append(Subject(definition, cases, is_direct=False))
    return [*subjects, *(Subject(each.new, (), is_direct=True) for each in pairs.values() if each.is_changed)]


def _units_changed_around_their_tests(change: Change) -> set[str]:
    old, new = change.sources
    return {
        unit_of(path)
        for path in change.paths_with_tests
        if path not in old or path not in new or old[path].rest != new[path].rest
    }
