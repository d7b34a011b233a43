"""Finds the base's tests that a change deletes, skips, strips of assertions or loosens."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from viber_gh.jobs.verify.change import Change, Pair
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.lost_assertions import LostAssertions
from viber_gh.jobs.verify.lost_results import LostResults, that_ran
from viber_gh.jobs.verify.proof import Proof
from viber_gh.jobs.verify.report import Finding, Outcome, WeakenedTest, Weakness
from viber_gh.jobs.verify.results.model import Case, Status, SuiteRun, headline
from viber_gh.jobs.verify.selection import function_of, rerun
from viber_gh.jobs.verify.source.model import Definition
from viber_gh.system.lazy import cached_property


class Weakening:
    """Compares a change's tests with the base's: their source, and their results where there are any."""

    def __init__(self, change: Change, head: SuiteRun, base: SuiteRun, proofs: Sequence[Proof]) -> None:
        self._change = change
        self._results = LostResults(change, head, base)
        self._assertions = LostAssertions(change)
        self._outcomes = {
            each.subject.definition.key: each.test.outcome for each in proofs if each.subject.definition
        }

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
            found += self._hiding_a_failure(lab, rewritten)
        found += self._assertions.of_shared_helpers()
        found += self._results.without_their_snapshots(self._assertions.deleted_snapshots())
        return [*found, *self._results.without_a_definition()]

    def _cases_before(self, pair: Pair) -> list[Case]:
        return self._results.before[pair.old.key] if pair.old else []

    def _weakened(self, pair: Pair, finding: Finding) -> WeakenedTest:
        assert pair.old
        names = {replace(each, name=function_of(each)).id for each in self._cases_before(pair)}
        return WeakenedTest(
            id=names.pop() if len(names) == 1 else pair.old.id,
            file=(pair.new or pair.old).path,
            line=pair.new.line if pair.new else None,
            kind=finding[0],
            evidence=headline(finding[1]),
        )

    def _of_kept(self, old: Definition, new: Definition) -> Finding | None:
        proves = self._outcomes.get(new.key) is Outcome.PROVES
        return self._results.of(old, new) or self._assertions.of(old, new, proves=proves)

    def _of_gone(self, old: Definition) -> Finding | None:
        cases = self._results.before[old.key]
        was_skipped = cases and not that_ran(cases)
        if was_skipped or old.tokens in self._change.copied_before or self._was_merged(old):
            return None
        what = "It is" if old.path in self._change.head.files else "Its file is"
        return Weakness.DELETED, f"{what} gone, and no other test has gained what it checked."

    def _was_merged(self, old: Definition) -> bool:
        """Tell whether a test lives on in others: by all its assertions, or as a row of their table."""
        has_moved_assertions = old.assertions and self._assertions.gained.issuperset(old.assertions)
        if has_moved_assertions and old.values <= self._words_of_edited_tests:
            return True
        needed = old.values | {name for name in old.calls if name and not name.startswith(("assert", "to"))}
        for path, tables in self._tests_with_new_rows.items():
            # The rows may be outside the test.
            missing = needed - self._words_around_tests[path]
            if any(missing <= each.words for each in tables):
                return True
        return False

    @cached_property
    def _words_of_edited_tests(self) -> set[str]:
        return {
            word for pair in self._change.pairs if pair.new and pair.is_changed for word in pair.new.words
        }

    @cached_property
    def _words_around_tests(self) -> dict[str, set[str]]:
        return {path: set(source.rest) for path, source in self._change.sources[1].items()}

    @cached_property
    def _tests_with_new_rows(self) -> dict[str, list[Definition]]:
        """The edited tests that have several cases and more than before, by their file."""
        found = defaultdict(list)
        for pair in self._change.pairs:
            if not (pair.new and pair.new.assertions and pair.is_changed):
                continue
            if len(self._results.after[pair.new.key]) > max(len(self._cases_before(pair)), 1):
                found[pair.new.path].append(pair.new)
        return found

    def _may_hide_a_failure(self, pair: Pair) -> bool:
        """Tell whether a test was merged away, or was rewritten so that it passes on both codes."""
        if not (pair.old and pair.new):
            return True
        if self._outcomes.get(pair.new.key) is not Outcome.EITHER_WAY:
            return False
        return pair.is_changed or (pair.old.path, pair.new.path) in self._losing_code_around_tests

    @cached_property
    def _losing_code_around_tests(self) -> set[tuple[str, str]]:
        """The old and the new files of tests, where the new one lacks part of a table, helper or fixture."""
        old, new = self._change.sources
        moves = {(pair.old.path, pair.new.path) for pair in self._change.pairs if pair.old and pair.new}
        return {(start, end) for start, end in moves if Counter(old[start].rest) - Counter(new[end].rest)}

    def _hiding_a_failure(self, lab: Lab, pairs: Sequence[Pair]) -> Iterator[WeakenedTest]:
        """Yield the tests whose old version fails on the new code, though nothing shows a new behaviour."""
        passed = [
            (pair, [case for case in self._cases_before(pair) if case.status is Status.PASSED])
            for pair in pairs
        ]
        if not (cases := [case for _, own in passed for case in own]):
            return
        lab.notify("running the old versions of the rewritten tests with the change")
        run = rerun(lab, self._change.with_old_tests, cases)
        for pair, own in passed:
            results = list(filter(None, map(run.of, own)))
            if not (failed := [each for each in results if each.is_assertion]):
                continue
            said = next((each.message for each in failed if each.message), failed[0].name)
            if pair.new:
                why = f"Its old version fails with the change, and its new one passes without it: {said}"
                yield self._weakened(pair, (Weakness.LOOSENED, why))
            else:
                why = f"It is gone, and fails with the change: {said}"
                yield self._weakened(pair, (Weakness.DELETED, why))
