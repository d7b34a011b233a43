"""Gets the base's results, from the cache if possible, and tells new failures from old ones."""

import posixpath
from collections import Counter
from dataclasses import replace

from viber_gh.jobs.verify import cache
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.layout import is_a_setting
from viber_gh.jobs.verify.report import FailedTest
from viber_gh.jobs.verify.results.model import Status, SuiteRun, headline
from viber_gh.jobs.verify.selection import rerun, selection_of
from viber_gh.jobs.verify.subjects import supporting_files

_CAN_RUN_SOME_FILES = ("pytest", "jest", "vitest")


def run_base(lab: Lab, change: Change, head: SuiteRun) -> SuiteRun:
    """Return the base's results, for at least those tests whose result there can matter."""
    units = _units_that_matter(lab, change, head)
    for scope in dict.fromkeys([None, units]):
        if (cached := cache.load(lab, change.base, scope)) and _still_holds(lab, change, cached, head):
            return cached
    if units is None:
        lab.notify("running the tests on the base")
        run = lab.run_all(change.base)
    elif existing := [each for each in head.cases if each.unit in units and each.unit in change.base.files]:
        lab.notify("running the changed test files on the base")
        run = replace(lab.run(change.base, selection_of(lab, existing, whole_units=True)), units=units)
    else:
        return SuiteRun(units=units)
    cache.save(lab, change.base, run)
    return run


def _units_that_matter(lab: Lab, change: Change, head: SuiteRun) -> frozenset[str] | None:
    """Name the files to run on the base, or return None for all.

    If every test passes and only test files can have changed which tests run, the others tell nothing new.
    """
    words = {posixpath.basename(word) for each in lab.commands for word in each.text.split()}
    edits_the_command = any(posixpath.basename(path) in words for path in change.code_paths)
    if head.is_green and not edits_the_command and _only_adds_tests(change, head):
        return frozenset()
    reported = {each.unit for each in head.cases}
    with_tests = {path for side in change.sources for path, source in side.items() if source.definitions}
    if (
        not head.is_green
        or not with_tests
        or not all(lab.stages[each.stage].runner in _CAN_RUN_SOME_FILES for each in head.cases)
        or not reported.issuperset(with_tests)
        or supporting_files(change, head)
        or any(map(is_a_setting, change.paths))
    ):
        return None
    skipped = {each.unit for each in head.cases if each.status is Status.SKIPPED}
    return frozenset(skipped | reported.intersection(change.paths))


def _only_adds_tests(change: Change, head: SuiteRun) -> bool:
    """Tell whether the change adds test functions, and leaves the base's as they were, and running."""
    old, new = change.sources
    ran = {owner.key for each in head.cases if (owner := change.owners[1].of(each.unit, each.name))}
    return (
        any(not pair.old for pair in change.pairs)
        and not any(pair.old and pair.is_changed for pair in change.pairs)
        and not any(each.status is Status.SKIPPED for each in head.cases)
        and all(pair.new and pair.new.key in ran for pair in change.pairs if head.cases)
        and all(path in new and new[path].definitions for path in change.paths_with_tests)
        and not any(Counter(old[path].rest) - Counter(new[path].rest) for path in old)
        # In Rust, a line of a source file can take a whole module's tests away.
        and not any(is_a_setting(path) or path.endswith((".rs", ".sh")) for path in change.paths)
    )


def _still_holds(lab: Lab, change: Change, cached: SuiteRun, head: SuiteRun) -> bool:
    """Check the cached results that differ from the head's, since the machine may have changed."""
    if head.failure or cached.failure or head.cut_short() - cached.cut_short():
        return False
    before = cached.by_id()
    differing = [
        each
        for each in head.cases
        if each.id in before
        and (before[each.id].status, before[each.id].message) != (each.status, each.message)
    ]
    if not differing:
        return True
    if not all(each.name for each in differing) or not selection_of(lab, differing):
        return False
    lab.notify("running the tests whose result has changed on the base")
    now = rerun(lab, change.base, differing).by_id
    return all(each.id in now and now[each.id].status is before[each.id].status for each in differing)


def failures(head: SuiteRun, base: SuiteRun) -> tuple[list[FailedTest], list[FailedTest]]:
    """Split the head's failures into the new ones and those that the base has too."""
    before = base.by_id()
    failed = [each for each in head.cases if each.has_failed]
    # In Go, a test fails with its subtest and a package with its test.
    parents = {each.id.rpartition("/")[0] for each in failed if "/" in each.name}
    parents |= {each.unit for each in failed if each.name}
    new: list[FailedTest] = []
    old: list[FailedTest] = []
    for case in failed:
        if case.id not in parents or (case.name and case.message) or case.status is Status.BROKEN:
            was_failing = case.id in before and before[case.id].status is case.status
            (old if was_failing else new).append(FailedTest(id=case.id, file=case.unit, message=case.message))
    if failure := head.failure:
        is_old = base.failure and base.failure.command == failure.command and head.ran_a_test
        is_old = is_old and not failure.timed_out
        message = headline(f"{failure.cause} {_last_words(failure.output)}")
        (old if is_old else new).append(FailedTest(id=failure.command, message=message))
    return new, old


def _last_words(output: str) -> str:
    lines = [line for line in output.split("\n") if line.strip()]
    return next((line for line in lines if line.lower().startswith("error")), " ".join(lines[-2:]))
