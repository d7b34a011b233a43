"""Finds the base's tests that a change deletes, skips, strips of assertions or loosens."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from viber_gh.jobs.verify.change import Change, Pair
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.layout import is_a_setting
from viber_gh.jobs.verify.proof import Proof
from viber_gh.jobs.verify.report import Outcome, WeakenedTest, Weakness
from viber_gh.jobs.verify.results.model import Case, Status, SuiteRun, headline
from viber_gh.jobs.verify.selection import function_of, rerun
from viber_gh.jobs.verify.source.model import Assertion, Definition, Strength
from viber_gh.jobs.verify.source.owners import Owners
from viber_gh.jobs.verify.subjects import supporting_files, unit_of
from viber_gh.text.counts import counted, first_of

Finding = tuple[Weakness, str]
"""What happened to a test, and the evidence."""

_LIKE_A_HELPER = ("check", "verify", "validate", "compare", "ensure", "run_test", "runtest", "test")


def _by_definition(run: SuiteRun, owners: Owners) -> dict[object, list[Case]]:
    """Group the results by their definition's key. Those without a definition are under None."""
    grouped: dict[object, list[Case]] = defaultdict(list)
    for case in (each for each in run.cases if each.name):
        owner = owners.of(case.unit, case.name)
        grouped[owner.key if owner else None].append(case)
    return grouped


def _ran(cases: Sequence[Case]) -> list[Case]:
    return [each for each in cases if each.status is not Status.SKIPPED]


class Weakening:
    """Compares a change's tests with the base's: their source, and their results where there are any."""

    def __init__(self, change: Change, head: SuiteRun, base: SuiteRun, proofs: Sequence[Proof]) -> None:
        self._change, self._head, self._base = change, head, base
        self._before, self._after = (
            _by_definition(base, change.owners[0]),
            _by_definition(head, change.owners[1]),
        )
        self._outcomes = {
            each.subject.definition.key: each.test.outcome for each in proofs if each.subject.definition
        }
        self._of_units = {each.unit: each for each in head.cases if not each.name}
        self._gained: Counter[Assertion] = Counter()
        for pair in change.pairs:
            self._gained += Counter(pair.new.assertions if pair.new else ()) - Counter(
                pair.old.assertions if pair.old else ()
            )
        base_ids = base.by_id().keys()
        self._appeared = [
            each for each in head.cases if each.name and each.id not in base_ids and base.covers(each.unit)
        ]

    def find(self, lab: Lab | None) -> list[WeakenedTest]:
        """List the weakened tests. With a lab, rewritten ones are also run as they were."""
        found, rewritten = [], []
        for pair in self._change.pairs:
            if not pair.old:
                continue
            finding = self._of_kept(pair.old, pair.new) if pair.new else self._of_gone(pair.old)
            if finding:
                found.append(self._weakened(pair, finding))
            elif self._may_hide_a_failure(pair):
                rewritten.append(pair)
        if lab and self._change.code_paths:
            found += self._bent(lab, rewritten)
        return [*found, *self._without_a_definition()]

    def _weakened(self, pair: Pair, finding: Finding) -> WeakenedTest:
        assert pair.old
        cases, place = self._before[pair.old.key], pair.new or pair.old
        names = {replace(each, name=function_of(each)).id for each in cases}
        name = names.pop() if len(names) == 1 else pair.old.id
        line = pair.new.line if pair.new else None
        return WeakenedTest(
            id=name, file=place.path, line=line, kind=finding[0], evidence=headline(finding[1])
        )

    def _of_gone(self, old: Definition) -> Finding | None:
        cases = self._before[old.key]
        if (cases and not _ran(cases)) or old.tokens in self._change.copied_before or self._was_merged(old):
            return None
        what = "It is" if old.path in self._change.head.files else "Its file is"
        return Weakness.DELETED, f"{what} gone, and no other test has gained what it checked."

    def _was_merged(self, old: Definition) -> bool:
        """Tell whether a test lives on in others: by all its assertions, or as a row of their table."""
        edited = [pair for pair in self._change.pairs if pair.new and pair.is_changed]
        has_all_values = old.values <= {word for pair in edited if pair.new for word in pair.new.words}
        if old.assertions and has_all_values and all(each in self._gained for each in old.assertions):
            return True
        for pair in edited:
            assert pair.new
            cases = len(self._after[pair.new.key])
            has_new_rows = cases > max(len(self._before[pair.old.key]) if pair.old else 0, 1)
            words = (
                pair.new.words.union(self._change.sources[1][pair.new.path].rest)
                if has_new_rows
                else frozenset()
            )
            if (
                pair.new.assertions
                and words
                and old.values <= words
                and (old.calls & words) >= _main_calls(old)
            ):
                return True
        return False

    def _of_kept(self, old: Definition, new: Definition) -> Finding | None:
        return self._by_results(old, new) or self._by_assertions(old, new)

    def _by_results(self, old: Definition, new: Definition) -> Finding | None:
        before, after = self._before[old.key], self._after[new.key]
        if not before:
            return (
                (Weakness.SKIPPED, "It has a new mark or call that skips it.")
                if new.skips > old.skips
                else None
            )
        of_unit = self._of_units.get(unit_of(new.path))
        if len(_ran(after)) >= len(_ran(before)) or self._head.failure or (of_unit and of_unit.has_failed):
            return None
        was_skipped = {each.id for each in before if each.status is Status.SKIPPED}
        skipped = [each for each in after if each.status is Status.SKIPPED and each.id not in was_skipped]
        if skipped or of_unit:
            why = skipped[0].message if skipped else of_unit and of_unit.message
            return Weakness.SKIPPED, f"It ran at the base, and is now skipped. {why}"
        if not after:
            return Weakness.NOT_RUN, "It ran at the base, and the test command no longer runs it."
        kept = {each.id for each in after}
        appeared = "\n".join(each.name for each in self._appeared)
        lost = [
            each.name
            for each in _ran(before)
            if each.id not in kept
            and (each.name.removeprefix(function_of(each)) or each.name) not in appeared
        ]
        return (
            (Weakness.DELETED, f"It has lost {counted(len(lost), 'case')}: {first_of(lost, 3)}")
            if lost
            else None
        )

    def _by_assertions(self, old: Definition, new: Definition) -> Finding | None:
        lost = Counter(old.assertions) - Counter(new.assertions)
        own = [each for each in new.assertions if each not in old.assertions]
        unmoved = [each for each in lost if each not in self._gained and each not in new.assertions]
        has_a_new_helper = any(
            name.lower().lstrip("_").startswith(_LIKE_A_HELPER) for name in new.calls - old.calls
        )
        if not unmoved or has_a_new_helper:
            return None
        if not new.assertions:
            return (
                Weakness.STRIPPED,
                f"It no longer has an assertion that can fail. It had: {unmoved[0].text}",
            )
        if not own:
            count = f"{len(unmoved)} of its {len(old.assertions)} assertions"
            return Weakness.STRIPPED, f"It has lost {count}, and gained none: {unmoved[0].text}"
        exact = {each.subject for each in new.assertions if each.strength is Strength.EXACT}
        loose = {each.subject: each for each in own if each.strength is Strength.LOOSE}
        for each in unmoved if self._outcomes.get(new.key) is not Outcome.PROVES else ():
            if each.strength is Strength.EXACT and each.subject in loose and each.subject not in exact:
                return Weakness.LOOSENED, f"{each.text} became {loose[each.subject].text}"
        return None

    def _may_hide_a_failure(self, pair: Pair) -> bool:
        """Tell whether a test was merged away, or was rewritten so that it passes on both codes."""
        if not (pair.old and pair.new):
            return True
        if self._outcomes.get(pair.new.key) is not Outcome.EITHER_WAY:
            return False
        old, new = self._change.sources
        return pair.is_changed or bool(Counter(old[pair.old.path].rest) - Counter(new[pair.new.path].rest))

    def _bent(self, lab: Lab, pairs: Sequence[Pair]) -> Iterator[WeakenedTest]:
        """Yield the tests whose old version fails on the new code, though nothing shows a new behaviour."""
        passed = [
            (pair, [case for case in self._before[pair.old.key] if case.status is Status.PASSED])
            for pair in pairs
            if pair.old
        ]
        if not (cases := [case for _, own in passed for case in own]):
            return
        lab.notify("running the old versions of the rewritten tests with the change")
        run = rerun(lab, self._change.with_old_tests, cases)
        for pair, own in passed:
            if failed := next((each for each in map(run.of, own) if each and each.is_assertion), None):
                said = next((each.message for each in map(run.of, own) if each and each.message), failed.name)
                if pair.new:
                    why = f"Its old version fails with the change, and its new one passes without it: {said}"
                    yield self._weakened(pair, (Weakness.LOOSENED, why))
                else:
                    yield self._weakened(
                        pair, (Weakness.DELETED, f"It is gone, and fails with the change: {said}")
                    )

    def _without_a_definition(self) -> Iterator[WeakenedTest]:
        """Judge by their results alone the tests of unchanged files, and those in other languages."""
        if self._head.failure:
            return
        now, lost = self._head.by_id(), defaultdict(list)
        moved = {function_of(each).rpartition("::")[2] for each in self._appeared}
        for case in _ran(self._before[None]):
            result = now.get(case.id) or self._of_units.get(case.unit)
            if result and result.status is Status.SKIPPED:
                why = headline(f"It ran at the base, and is now skipped. {result.message}")
                yield WeakenedTest(id=case.id, file=case.unit, kind=Weakness.SKIPPED, evidence=why)
            elif not result and function_of(case).rpartition("::")[2] not in moved:
                lost[case.unit].append(case)
        appeared = Counter(
            each.unit for each in self._appeared if not self._change.owners[1].of(each.unit, each.name)
        )
        functions = {(each.unit, function_of(each)) for each in self._head.cases}
        for unit, cases in lost.items():
            gone = [
                each for each in cases if (unit, function_of(each)) not in functions or self._is_chosen_anew
            ]
            if len(gone) > appeared[unit] and self._holds_tests(unit, gone[0]):
                kind = Weakness.DELETED if unit in self._change.test_paths else Weakness.NOT_RUN
                names = first_of([each.name for each in gone], 3)
                why = f"{counted(len(gone), 'test')} ran at the base and not now: {names}"
                name = gone[0].id if len(gone) == 1 else unit or gone[0].id
                yield WeakenedTest(id=name, file=unit, kind=kind, evidence=headline(why))

    @property
    def _is_chosen_anew(self) -> bool:
        """Whether settings or fixtures have changed. Otherwise a test's cases come from the code."""
        return any(map(is_a_setting, self._change.paths)) or bool(supporting_files(self._change, self._head))

    def _holds_tests(self, unit: str, case: Case) -> bool:
        """Leave out the examples in a source file's documentation, which go with their function."""
        is_python_source = unit.endswith(".py") and not self._change.layout.is_for_tests(unit)
        return not is_python_source and not case.name.endswith("(doc test)")


def _main_calls(definition: Definition) -> frozenset[str]:
    return frozenset(name for name in definition.calls if name and not name.startswith(("assert", "to")))
