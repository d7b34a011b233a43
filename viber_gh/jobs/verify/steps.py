"""Runs tests for the steps of a plan: its baseline, the red check, and the two steps of a bug's fix."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.formats.plans.results import Command
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.verify import baseline, cache
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.examination import Examination, examine, run_both
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.new_names import NewNames
from viber_gh.jobs.verify.proof import Prover
from viber_gh.jobs.verify.report import ExaminedTest, FailedTest, Outcome, WeakenedTest
from viber_gh.jobs.verify.results.model import SuiteRun, headline
from viber_gh.jobs.verify.source.model import Definition
from viber_gh.jobs.verify.weakening import Weakening
from viber_gh.jobs.verify.whole_command import gained_an_assertion, telling_line

_FAILS_OUTRIGHT = re.compile(
    r"\bassert(?:True|False|Equal)?\b|\bfail\(|\.(?:Fatal|Error|Fail)|expect\(|panic!|throw "
)


@dataclass(frozen=True)
class RedCheck:
    """What a step's tests showed. `failure` says why they fail even with its change, if they do."""

    tests: Sequence[ExaminedTest]
    failure: str = ""


@dataclass(frozen=True)
class NewFailure:
    """A test that a change adds, and that fails."""

    id: str
    message: str
    is_assertion: bool
    cannot_pass: bool
    """Whether it fails whatever the code does."""


@dataclass(frozen=True)
class Attempt:
    """What came of an attempt to reproduce a bug."""

    failing: Sequence[NewFailure]
    passing: Sequence[Definition | None]
    """The new tests that pass."""
    broken: Sequence[FailedTest]
    """The other new failures."""
    weakened: Sequence[WeakenedTest]


@dataclass(frozen=True)
class StepTests:
    """Runs tests in a temporary worktree of `root`, for at most `seconds` a command."""

    root: Path
    seconds: int
    notify: Callable[[str], None]

    def change(self, base: str, tree: str, also_tests: Collection[str] = ()) -> Change:
        return Change(CommitTree(self.root, base), CommitTree(self.root, tree), also_tests)

    def lab(self, change: Change, commands: Sequence[Command], commit: str | None = None) -> Lab:
        """Open a worktree whose HEAD is that commit, or else the change's base."""
        return Lab(
            change.head,
            commands,
            at_commit=commit or change.base.commit,
            changed=change.paths,
            seconds=self.seconds,
            notify=self.notify,
        )

    def take_baseline(self, commit: str, command: Command) -> list[str]:
        """Run all tests at a commit, unless the cache has their results. Name what fails."""
        with self.lab(self.change(commit, commit), [command]) as lab:
            if not (run := cache.load(lab, tree := CommitTree(self.root, commit))):
                self.notify(f"taking the baseline: {command.text}")
                cache.save(lab, tree, run := lab.run_all(tree))
        return [each.id for each in baseline.failures(run, SuiteRun())[0]]

    def failures(self, change: Change, command: Command) -> tuple[list[FailedTest], list[FailedTest]]:
        """Return a change's new failures, and those that its base has too."""
        with self.lab(change, [command]) as lab:
            return baseline.failures(*run_both(lab, change))

    def examine(self, change: Change, commands: Sequence[Command]) -> Examination:
        with self.lab(change, commands) as lab:
            return examine(lab, change)

    def weakened_in_source(self, change: Change) -> list[WeakenedTest]:
        """List the weakened tests that can be seen without running any."""
        return Weakening(change, SuiteRun(), SuiteRun(), ()).find(None)

    def red_check(
        self, change: Change, commands: Sequence[Command], whole_files: Collection[str] = ()
    ) -> RedCheck:
        """Run a step's own checks with and without its code."""
        self.notify("checking that the tests fail without the change")
        with self.lab(change, commands) as lab:
            head = lab.run_all(change.head)
            if head.failure:
                return RedCheck((), head.failure.output or head.failure.cause)
            proofs = Prover(lab, change, head).prove(whole_files=whole_files)
        return RedCheck([each.test for each in proofs if each.is_worth_listing])

    def attempt(self, change: Change, commands: Sequence[Command]) -> Attempt:
        """Run a change that only adds tests."""
        found = self.examine(change, commands)
        if (failure := found.head.failure) and not found.head.cases:
            if NewNames(change).missed_in(failure.output):
                return Attempt((), (), found.new_failures, found.weakened)
            message = headline(telling_line(failure.output))
            is_assertion = gained_an_assertion(change) and not re.match(
                r"(?!Assert)[\w.]*(?:Error|Exception)\b", message
            )
            return Attempt(
                [NewFailure(failure.command, message, is_assertion, False)], (), (), found.weakened
            )
        new_ids = {each.id for each in found.new_failures}
        subjects = [each.subject for each in found.proofs if each.subject.is_direct]
        failing = [
            NewFailure(case.id, case.message, case.is_assertion, _cannot_pass(each.definition))
            for each in subjects
            for case in each.cases
            if case.id in new_ids
        ]
        own = {each.id for each in failing}
        passing = [
            each.subject.definition
            for each in found.proofs
            if each.test.outcome is Outcome.EITHER_WAY and each.subject.is_direct
        ]
        return Attempt(
            failing, passing, [each for each in found.new_failures if each.id not in own], found.weakened
        )


def _cannot_pass(definition: Definition | None) -> bool:
    return (
        definition is not None and not definition.assertions and bool(_FAILS_OUTRIGHT.search(definition.text))
    )
