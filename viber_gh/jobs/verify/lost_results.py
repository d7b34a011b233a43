"""Finds in their results the tests that ran at the base, and that a change skips or no longer runs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.layout import is_a_setting
from viber_gh.jobs.verify.report import Finding, WeakenedTest, Weakness
from viber_gh.jobs.verify.results.model import Case, Status, SuiteRun, headline
from viber_gh.jobs.verify.selection import function_of
from viber_gh.jobs.verify.source.model import Definition
from viber_gh.jobs.verify.source.owners import Owners, unit_of
from viber_gh.jobs.verify.subjects import supporting_files
from viber_gh.system.lazy import cached_property
from viber_gh.text.counts import counted, first_of

# As in `test_total[prices0]`. Such a name goes to another case once a row is put before it.
_NAMED_BY_POSITION = re.compile(r"[A-Za-z_#]\d+(?:\W|$)")
_NOW_SKIPPED = "It ran at the base, and is now skipped."


def that_ran(cases: Sequence[Case]) -> list[Case]:
    return [each for each in cases if each.status is not Status.SKIPPED]


def _by_definition(run: SuiteRun, owners: Owners) -> dict[object, list[Case]]:
    """Group the results by their definition's key. Those without a definition are under None."""
    grouped: dict[object, list[Case]] = defaultdict(list)
    for case in (each for each in run.cases if each.name):
        owner = owners.of(case.unit, case.name)
        grouped[owner.key if owner else None].append(case)
    return grouped


def _parameters(case: Case) -> str:
    """Return what tells a case from the others of its function, or else its whole name."""
    return case.name.removeprefix(function_of(case)) or case.name


def _own_name(case: Case) -> str:
    return function_of(case).rpartition("::")[2]


class LostResults:
    """Compares the head's results with the base's. `before` and `after` have them by definition."""

    def __init__(self, change: Change, head: SuiteRun, base: SuiteRun) -> None:
        self._change, self._head = change, head
        self.before = _by_definition(base, change.owners[0])
        self.after = _by_definition(head, change.owners[1])
        self._of_units = {each.unit: each for each in head.cases if not each.name}
        known = base.by_id()
        self._appeared = [
            each for each in head.cases if each.name and each.id not in known and base.covers(each.unit)
        ]
        # A command that fails on both sides, such as a linter, has kept the same tests from running.
        is_old = head.failure and base.failure and head.failure.command == base.failure.command
        self._ended_early = bool(head.failure) and not is_old

    def of(self, old: Definition, new: Definition) -> Finding | None:
        """Compare the results of two versions of a test."""
        before, after = self.before[old.key], self.after[new.key]
        if not before:
            why = "It has a new mark or call that skips it."
            return (Weakness.SKIPPED, why) if new.skips > old.skips else None
        of_unit = self._of_units.get(unit_of(new.path))
        if self._ended_early or (of_unit and of_unit.has_failed):
            return None
        ran = {each.id: each for each in that_ran(before)}
        was_skipped = {each.id for each in before} - ran.keys()
        skipped = [each for each in after if each.status is Status.SKIPPED and each.id not in was_skipped]
        if len(that_ran(after)) >= len(ran):
            # New cases do not make up for an old one that is skipped.
            for case in skipped:
                if case.id in ran and not _NAMED_BY_POSITION.search(_parameters(case)):
                    why = f"{case.name} ran at the base, and is now skipped. {case.message}"
                    return Weakness.SKIPPED, why
            return None
        if result := next(iter(skipped), of_unit):
            return Weakness.SKIPPED, f"{_NOW_SKIPPED} {result.message}"
        if not after:
            return Weakness.NOT_RUN, "It ran at the base, and the test command no longer runs it."
        kept = {each.id for each in after}
        if lost := [each.name for each in ran.values() if each.id not in kept and not self._has_moved(each)]:
            return Weakness.DELETED, f"It has lost {counted(len(lost), 'case')}: {first_of(lost, 3)}"
        return None

    def _has_moved(self, case: Case) -> bool:
        return _parameters(case) in self._appeared_names

    @cached_property
    def _appeared_names(self) -> str:
        return "\n".join(each.name for each in self._appeared)

    def without_a_definition(self) -> Iterator[WeakenedTest]:
        """Judge by their results alone the tests of unchanged files, and those in other languages."""
        if self._ended_early:
            return
        now, lost = self._head.by_id(), defaultdict(list)
        moved = set(map(_own_name, self._appeared))
        for case in that_ran(self.before[None]):
            result = now.get(case.id) or self._of_units.get(case.unit)
            if result and result.status is Status.SKIPPED:
                why = headline(f"{_NOW_SKIPPED} {result.message}")
                yield WeakenedTest(id=case.id, file=case.unit, kind=Weakness.SKIPPED, evidence=why)
            elif not result and _own_name(case) not in moved and self._counts_as_lost(case):
                lost[case.unit].append(case)
        owners = self._change.owners[1]
        appeared = Counter(each.unit for each in self._appeared if not owners.of(each.unit, each.name))
        changed = set(self._change.test_paths)
        for unit, gone in lost.items():
            if len(gone) > appeared[unit]:
                kind = Weakness.DELETED if unit in changed else Weakness.NOT_RUN
                names = first_of([each.name for each in gone], 3)
                why = f"{counted(len(gone), 'test')} ran at the base and not now: {names}"
                name = unit if unit and len(gone) > 1 else gone[0].id
                yield WeakenedTest(id=name, file=unit, kind=kind, evidence=headline(why))

    def _counts_as_lost(self, case: Case) -> bool:
        """Leave out what goes with the code: examples in its documentation, and cases that it supplies."""
        is_python_source = case.unit.endswith(".py") and not self._change.layout.is_for_tests(case.unit)
        if is_python_source or case.name.endswith("(doc test)"):
            return False
        return (case.unit, function_of(case)) not in self._functions or self._has_new_settings_or_fixtures

    @cached_property
    def _functions(self) -> set[tuple[str, str]]:
        return {(each.unit, function_of(each)) for each in self._head.cases}

    @cached_property
    def _has_new_settings_or_fixtures(self) -> bool:
        return any(map(is_a_setting, self._change.paths)) or bool(supporting_files(self._change, self._head))

    def without_their_snapshots(self, deleted: Collection[tuple[str, str]]) -> Iterator[WeakenedTest]:
        """Yield the tests that still pass, of those that `deleted` names by file and title."""
        for case in self._head.cases if deleted else ():
            if case.status is Status.PASSED and (case.unit, case.name.replace(" > ", " ")) in deleted:
                why = "Its snapshot is gone, so the runner takes whatever the code gives."
                yield WeakenedTest(id=case.id, file=case.unit, kind=Weakness.STRIPPED, evidence=why)
