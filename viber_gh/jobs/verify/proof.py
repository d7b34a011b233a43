"""Runs a change's tests without its code, to see which of them prove it. This is also the red check."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from viber_gh.jobs.verify import stubs, whole_command
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.new_names import NewNames
from viber_gh.jobs.verify.report import ExaminedTest, Outcome
from viber_gh.jobs.verify.results.model import Case, Status, SuiteRun
from viber_gh.jobs.verify.selection import Rerun, function_of, leaves_neighbours_out, quick_packages, rerun
from viber_gh.jobs.verify.source.owners import unit_of
from viber_gh.jobs.verify.subjects import Subject, subjects_of

_BEST_FIRST = list(Outcome)


@dataclass(frozen=True)
class Proof:
    """What one test showed."""

    subject: Subject
    test: ExaminedTest

    @property
    def is_worth_listing(self) -> bool:
        return self.subject.is_direct or self.test.outcome in (Outcome.PROVES, Outcome.ASSERTS_NOTHING)


class Prover:
    """Examines the tests of a change whose head has been run."""

    def __init__(self, lab: Lab, change: Change, head: SuiteRun) -> None:
        self._lab, self._change, self._head = lab, change, head
        self._new_names = NewNames(change)
        self._replaced = {pair.new.key: pair.replaced_assertion for pair in change.pairs if pair.new}
        self._of_units = {each.unit: each for each in head.cases if not each.name}

    def prove(self, base: SuiteRun | None = None, whole_files: Collection[str] = ()) -> list[Proof]:
        """Examine the tests that the change touches. Only if none proves it, try those near them."""
        if not self._head.cases:
            test = whole_command.examine(self._lab, self._change, self._head, base, whole_files)
            return [Proof(Subject(None, (), is_direct=True), test)] if test else []
        subjects = subjects_of(self._change, self._head, base, whole_files)
        proofs = self._examine([each for each in subjects if each.is_direct])
        if not any(each.test.outcome in (Outcome.PROVES, Outcome.NEEDS_A_NEW_NAME) for each in proofs):
            proofs += self._examine([each for each in subjects if not each.is_direct])
        return self._with_stubs_tried(proofs)

    def _examine(self, subjects: Sequence[Subject]) -> list[Proof]:
        lab, change = self._lab, self._change
        if not (passing := _passing(subjects)) or not change.code_paths:
            return [self._proof(each, None) for each in subjects]
        lab.notify("running the change's tests without the change")
        neighbours = quick_packages(self._head, passing)
        red = rerun(lab, change.without_code, [*passing, *neighbours], may_reuse=True)
        proofs = [self._proof(each, red) for each in subjects]
        # A test that relies on an earlier one fails by itself on any code.
        failed = [
            each.subject for each in proofs if each.test.outcome in (Outcome.PROVES, Outcome.ASSERTS_NOTHING)
        ]
        if not neighbours and leaves_neighbours_out(lab, cases := _passing(failed)):
            alone = rerun(lab, change.head, cases)
            if any(not (found := alone.of(each)) or found.status is not Status.PASSED for each in cases):
                lab.notify("one of them needs the other tests, so all run without the change")
                red = rerun(lab, change.without_code, passing, with_all_others=True)
                proofs = [self._proof(each, red) for each in subjects]
        return proofs

    def _proof(self, subject: Subject, red: Rerun | None) -> Proof:
        definition, cases = subject.definition, subject.cases
        asserts = bool(definition.assertions) if definition else True
        if cases:
            judged = [(*self._judge(each, red, asserts=asserts), each) for each in cases]
            failing = [each for each in judged if each[0] is Outcome.FAILS]
            # Go says why a test failed under its subtest.
            outcome, evidence, case = min(
                failing or judged, key=lambda each: (_BEST_FIRST.index(each[0]), not each[1])
            )
            name = replace(case, name=function_of(case)).id if len(cases) > 1 else case.id
            evidence = f"{case.name}: {evidence}" if evidence and name != case.id else evidence
        else:
            name = definition.id if definition else ""
            outcome, evidence = self._without_a_result(definition.path if definition else "")
        test = ExaminedTest(
            id=name,
            file=definition.path if definition else cases[0].unit,
            line=definition.line if definition else None,
            outcome=outcome,
            evidence=evidence,
            asserts=asserts,
            replaces=self._replaced.get(definition.key, "") if definition else "",
        )
        return Proof(subject, test)

    def _without_a_result(self, path: str) -> tuple[Outcome, str]:
        if of_unit := self._of_units.get(unit_of(path)):
            return Outcome.FAILS if of_unit.has_failed else Outcome.SKIPPED, of_unit.message
        return Outcome.UNKNOWN, "The test command did not run it."

    def _judge(self, case: Case, red: Rerun | None, *, asserts: bool) -> tuple[Outcome, str]:
        """Compare a test's result at the head with that on the old code."""
        if case.status is not Status.PASSED:
            return Outcome.FAILS if case.has_failed else Outcome.SKIPPED, case.message
        if not red:
            return Outcome.EITHER_WAY, ""
        if not (old := red.of(case)):
            if red.failure and (line := self._new_names.missed_in(red.failure.output)):
                return Outcome.NEEDS_A_NEW_NAME, line
            if self._is_in_a_new_file(case):
                return Outcome.NEEDS_A_NEW_NAME, "It is in a new module."
            cause = red.failure.cause if red.failure else ""
            return Outcome.UNKNOWN, f"It did not run without the change. {cause}".strip()
        if old.status is Status.PASSED:
            return Outcome.EITHER_WAY, ""
        if old.status is Status.SKIPPED:
            return Outcome.UNKNOWN, f"It is skipped without the change. {old.message}".strip()
        if self._new_names.missed_by(old):
            return Outcome.NEEDS_A_NEW_NAME, old.message
        if not old.name:
            return Outcome.UNKNOWN, f"Its file or package fails as a whole without the change: {old.message}"
        return Outcome.PROVES if old.is_assertion or asserts else Outcome.ASSERTS_NOTHING, old.message

    def _is_in_a_new_file(self, case: Case) -> bool:
        owner = self._change.owners[1].of(case.unit, case.name)
        return owner is not None and owner.path not in self._change.without_code.files

    def _with_stubs_tried(self, proofs: Sequence[Proof]) -> list[Proof]:
        """See whether the tests that need a new name fail once the new functions do nothing."""
        waiting = [
            each.subject
            for each in proofs
            if each.test.outcome is Outcome.NEEDS_A_NEW_NAME
            and each.subject.is_direct
            and each.subject.cases[0].unit.endswith(".py")
        ]
        caught: dict[str, bool] = {}
        for tree in stubs.emptied_trees(self._change) if waiting else ():
            if not caught:
                self._lab.notify("running them with the new functions emptied")
            run = rerun(self._lab, tree, _passing(waiting))
            for subject in waiting:
                results = filter(None, map(run.of, subject.cases))
                caught[subject.cases[0].id] = any(each.name and each.has_failed for each in results)
            if not (waiting := [each for each in waiting if not caught[each.cases[0].id]]):
                break

        def with_its_result(proof: Proof) -> Proof:
            fails = caught.get(proof.subject.cases[0].id) if proof.subject.cases else None
            if fails is None:
                return proof
            return replace(proof, test=replace(proof.test, checks_new_code=fails and proof.test.asserts))

        return list(map(with_its_result, proofs))


def _passing(subjects: Sequence[Subject]) -> list[Case]:
    return [case for each in subjects for case in each.cases if case.status is Status.PASSED]
