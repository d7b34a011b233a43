"""Runs the test command on a tree, in a temporary worktree, and reads a result for each test."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from viber_gh.formats.plans.results import Command
from viber_gh.formats.runners import KnownTest, ReadFile
from viber_gh.git import working
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import OwnIndex
from viber_gh.jobs import shell
from viber_gh.jobs.verify import environments, suite
from viber_gh.jobs.verify.checkout import ScratchCheckout
from viber_gh.jobs.verify.results import cargo, go, jest, junit
from viber_gh.jobs.verify.results.model import Case, CommandFailure, SuiteRun, numbered
from viber_gh.jobs.verify.results.places import Places
from viber_gh.jobs.verify.suite import Stage
from viber_gh.system import cancellation
from viber_gh.system.lazy import cached_property

Selection = Mapping[int, Sequence[KnownTest]]
"""The tests to run, by the stage that runs them."""

_PLAIN_OUTPUT = {"NO_COLOR": "1", "CARGO_TERM_COLOR": "never", "RUST_BACKTRACE": "0"}


class Lab(ExitStack):
    """Tests the trees of one change. Leaving its `with` block deletes the worktree."""

    def __init__(
        self,
        head: CommitTree,
        commands: Sequence[Command],
        *,
        at_commit: str,
        changed: Collection[str],
        seconds: int,
        notify: Callable[[str], None],
    ) -> None:
        super().__init__()
        self.root = head.directory
        self.commands = commands
        self.notify = notify
        self.stages = suite.stages_of(commands, _reader(head))
        self._head, self._at_commit, self._changed, self._seconds = head, at_commit, changed, seconds

    @cached_property
    def checkout(self) -> ScratchCheckout:
        folder = self.enter_context(working.worktree(self.root, self._at_commit))
        checkout = ScratchCheckout(self.root, folder)
        self.enter_context(environments.kept_pointing_at(self.root, folder, checkout.environments))
        return checkout

    def run_all(self, tree: CommitTree) -> SuiteRun:
        """Run all the tests, with the package scripts that this tree has."""
        return self._run(tree, dict(enumerate(suite.stages_of(self.commands, _reader(tree)))))

    def run(self, tree: CommitTree, selection: Selection | None) -> SuiteRun:
        """Run at least the selected tests, or with None all. Linters are left out."""
        last = max(selection) if selection else len(self.stages)
        stages = {}
        for number, stage in enumerate(self.stages[: last + 1]):
            runs_other_tests = selection and stage.runner
            is_a_linter = stage.only_checks_the_code and len(self.stages) > 1
            if selection and number in selection:
                stages[number] = stage.narrowed(selection[number], _reader(self._head))
            elif not (runs_other_tests or is_a_linter):
                stages[number] = stage
        run = self._run(tree, stages)
        whole = {number: self.stages[number] for number in stages}
        reported = {each.stage for each in run.cases}
        is_refused = run.failure and not run.failure.timed_out and not reported.issuperset(selection or ())
        # A project's set-up may not take the arguments that pick tests.
        return self._run(tree, whole) if is_refused and whole != stages else run

    def _run(self, tree: CommitTree, stages: Mapping[int, Stage]) -> SuiteRun:
        self.checkout.move_to(tree)
        cases: list[Case] = []
        failure = None
        for number, stage in stages.items():
            # After failed tests, only more tests run. Any other command may rely on all being well.
            if not stage.runner and any(each.has_failed for each in cases):
                break
            cancellation.check()
            found, failure = self._run_stage(stage, tree)
            cases += (replace(each, stage=number) for each in found)
            if failure:
                break
        return SuiteRun(numbered(cases), failure)

    def _run_stage(self, stage: Stage, tree: CommitTree) -> tuple[list[Case], CommandFailure | None]:
        folder = self.checkout.folder
        report = folder.parent / "report"
        report.unlink(missing_ok=True)
        variables = _PLAIN_OUTPUT | self.checkout.variables(self._changed, stage.folder)
        if not stage.runner:
            inherited = os.environ.get("PYTEST_ADDOPTS", "")
            variables["PYTEST_ADDOPTS"] = f"{inherited} {suite.pytest_options(report)}".strip()
        result = shell.run_check(stage.script(report), folder, self._seconds, variables, keep_all=True)
        found = _cases(stage, report, result.printed, Places(folder, stage.folder, tree.files))
        cases = [
            replace(each, message=self._from_root(each.message), detail=self._from_root(each.detail))
            if each.message or each.detail
            else each
            for each in found
        ]
        command, timed_out = stage.command.text, result.exit_code is None
        cause = shell.shortfall(stage.command, result, self._seconds)
        if not cause and stage.runner and not cases:
            cause = f"`{command}` gave no test's result."
        if not cause or (any(each.has_failed for each in cases) and not timed_out):
            return cases, None
        output = go.as_plain_text(result.output) if stage.runner == "go test" else result.output
        return cases, CommandFailure(command, cause, self._from_root(output), timed_out)

    def _from_root(self, text: str) -> str:
        return text.replace(f"{self.checkout.folder}{os.sep}", "")


def _reader(tree: CommitTree) -> ReadFile:
    return lambda path: tree.texts([path]).get(path)


def _cases(stage: Stage, report: Path, printed: str, places: Places) -> list[Case]:
    """Read the results. Of an unknown command, take those that it prints and the reports that it leaves."""
    if stage.runner == "jest":
        return jest.read(report, places)
    if cases := junit.read(report, places) or go.read(printed, places) or cargo.read(printed, places):
        return cases
    written = () if stage.runner else sorted(OwnIndex(places.top).listed(".", "--others"))
    for file in (places.top / path for path in written if path.endswith(".xml")):
        if found := junit.read(file, places):
            cases += found
            file.unlink()  # The next stage must not count it again.
    return cases
