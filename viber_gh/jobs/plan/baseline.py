"""The commit at which work on a plan began. What failed there already is not blamed on a task."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import PlanProgress
from viber_gh.git.checkout import Checkout
from viber_gh.git.staging import git_folder
from viber_gh.jobs.plan.checks import listed
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.verify.job import FailedTest, StepTests
from viber_gh.system import files


@dataclass(frozen=True)
class Baseline:
    """The baseline of the plan at `plan`. `command` runs the project's tests, and may be empty."""

    tests: StepTests
    plan: str
    command: str

    @property
    def _file(self) -> Path:
        return git_folder(self.tests.root) / "viber-gh" / "baselines.json"

    def _stored(self) -> dict[str, dict[str, str]]:
        with suppress(OSError, ValueError):
            return dict(json.loads(self._file.read_bytes()))
        return {}

    def _store(self, commit: str, state: str) -> None:
        files.write_text(
            self._file, json.dumps(self._stored() | {self.plan: {"commit": commit, "state": state}})
        )

    @property
    def commit(self) -> str:
        """The noted commit, or HEAD if there is none or a rebase has left it behind."""
        checkout = Checkout(self.tests.root)
        head, noted = checkout.head or "", self._stored().get(self.plan, {}).get("commit")
        return noted if noted and not checkout.missing_from(head, [noted]) else head

    def begin(self, progress: PlanProgress) -> str:
        """Note HEAD, unless work on the plan is under way. Return the baseline's commit."""
        is_under_way = progress.closed_ids and self._stored().get(self.plan, {}).get("state") == "open"
        self._store(commit := self.commit if is_under_way else Checkout(self.tests.root).head or "", "open")
        return commit

    def close(self) -> None:
        """Note that the work has passed, so that a review's next round gets a baseline of its own."""
        self._store(self.commit, "closed")

    def take(self, progress: PlanProgress, command: Command) -> None:
        """Run the tests before the first task, and tell the user of those that fail already."""
        if failing := self.tests.take_baseline(self.begin(progress), command):
            self.tests.notify(f"failing before the first task: {listed(failing)}")

    def excuses(self, step: PlanStep, command: Command, tree: str) -> bool:
        """Tell whether a task's run of all the tests failed only on tests that were failing before it."""
        if command.text.split() != self.command.split() or step.task.fixes_a_check or not step.may_write:
            return False
        try:
            new, old = self.tests.failures(self.tests.change(self.commit, tree), command)
        except ViberError:
            return False
        if new or not old or any(not each.file or _is_about(step, each) for each in old):
            return False
        self.tests.notify(
            f"these failed before the plan began, and do not count: {listed([each.id for each in old])}"
        )
        return True


def _is_about(step: PlanStep, test: FailedTest) -> bool:
    """Tell whether the task names the test or its file, and so may be meant to mend it."""
    name = test.id.rpartition("::")[2].partition("[")[0]
    return (
        step.task.claims(test.file)
        or name in step.task.text
        or (test.file != "." and test.file in step.task.text)
    )
