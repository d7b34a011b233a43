"""Ends `plan run`: verifies all that has changed since the plan's baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import ViberError
from viber_gh.formats.plans.results import Command
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan.checks import Rejected
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.verify import job as verify


@dataclass(frozen=True)
class Ending:
    """What became of the project's tests."""

    tests: str
    """`passed`, `no new failure`, `failed`, `not configured` or `not reached`."""
    report: verify.Report | None = None
    weakened: Sequence[verify.WeakenedTest] = ()
    failure: Rejected | None = None
    """Why the tests failed, if there is no report to say so."""

    @property
    def has_failed(self) -> bool:
        return self.tests == "failed" or bool(self.weakened)


def check(ctx: Context, runner: StepRunner, command: str) -> Ending:
    ending = _check(ctx, runner, command)
    if not ending.has_failed and not runner.progress.open_ids:
        runner.baseline.close()
    return ending


def _check(ctx: Context, runner: StepRunner, command: str) -> Ending:
    head, plan = runner.head, runner.progress.plan
    change = runner.tests.change(runner.baseline.commit, head)
    # A review's tasks quote strangers, who may accept nothing.
    accept = verify.acceptances_in(task.text for task in plan.tasks if not task.addresses)
    if command and change.paths:
        try:
            report = verify.report_on(ctx, change, command, plan, runner.notify, tip=head, accept=accept)
        except verify.CannotRun:
            runner.notify("the tests do not run in a fresh copy, so they run here, with no baseline")
        except ViberError as error:
            return Ending("failed", failure=Rejected(error.cause, error.remedy))
        else:
            tests = "failed" if report.new_failures else "no new failure" if report.old_failures else "passed"
            return Ending(tests, report, report.weakened)
    weakened, _ = verify.sort_out(runner.tests.weakened_in_source(change), change, head, accept)
    try:
        runner.run_checks([Command(command)] if command else [], runner.tree())
    except Rejected as failure:
        return Ending("failed", weakened=weakened, failure=failure)
    return Ending("passed" if command else "not configured", weakened=weakened)
