"""Sorts a commit's checks into failed, waiting and passed, without those that later runs have replaced."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from viber_gh.github.reads.checks import Check, CommitChecks, Run

_FAILED = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE", "ACTION_REQUIRED")
_PASSED = ("SUCCESS", "NEUTRAL", "SKIPPED")
# These are red while reviewers wait for an answer, which is pr-feedback's to report.
_OUR_OWN = ("viber-gh/feedback", "viber-gh / Review feedback")
# These can pass before the project's checks have started, so they do not show that the commit has passed.
_NOT_THE_PROJECTS = (*_OUR_OWN, "viber-gh / Specs and forms")
# GitHub calls a job cancelled also when its time ran out or its runner went away.
_NOT_BY_A_PERSON = (
    "exceeded the maximum execution time",
    "shutdown signal",
    "lost communication",
    "not acquired",
)


class Wait(StrEnum):
    """Why a check has no result. The values are shown, and are in the JSON."""

    RUNNING = "running"
    APPROVAL = "waiting for approval"
    NEVER_STARTED = "never started"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Unfinished:
    """A check, or a whole workflow, that has no result."""

    name: str
    why: Wait
    is_required: bool
    url: str


@dataclass(frozen=True)
class Standing:
    """How a commit's checks stand."""

    failed: Sequence[Check]
    """The required ones first."""
    unfinished: Sequence[Unfinished]
    passed: int
    knocked_out: Sequence[Check]
    """Cancelled because another job of their run failed."""
    awaits_replies: bool
    """Whether viber-gh's own check of the review is red."""

    def any_is(self, *reasons: Wait) -> bool:
        return any(each.why in reasons for each in self.unfinished)


def standing_of(found: CommitChecks, required: Sequence[str] = ()) -> Standing:
    """Sort the checks. `required` names those that the base branch demands, started or not."""
    runs = _newest_runs([*found.runs, *(each.run for each in found.checks if each.run)])
    checks = sorted(_current(found.checks, runs), key=lambda each: (not each.is_required, each.name))
    failed = [each for each in checks if _has_failed(each) and each.name not in _OUR_OWN]
    red_runs = {each.run.id for each in failed if each.run}
    rest = [each for each in checks if each.state not in _PASSED and not _has_failed(each)]
    knocked_out = [
        each for each in rest if each.state == "CANCELLED" and each.run and each.run.id in red_runs
    ]
    unfinished = [
        Unfinished(each.name, _wait_of(each.state), each.is_required, each.url)
        for each in rest
        if each not in knocked_out
    ]

    # A run may have no check yet, or none for a job that needs others.
    busy = {each.run.id for each in rest if each.run and each.state != "CANCELLED"}
    for run in (each for each in runs.values() if each.id not in busy | red_runs):
        # A job whose matrix cannot be worked out fails the run, and never gets a check.
        states = {each.state for each in found.checks if each.run == run}
        if run.state in ("STARTUP_FAILURE", "FAILURE") and states.issubset(_PASSED):
            summary = "The workflow, or one of its jobs, did not start. The run's page says why."
            failed.append(
                Check(
                    name=run.workflow,
                    state="STARTUP_FAILURE",
                    url=run.url,
                    is_required=False,
                    summary=summary,
                )
            )
        elif run.state == "ACTION_REQUIRED" or not run.is_finished:
            unfinished.append(Unfinished(run.workflow, _wait_of(run.state), False, run.url))
    started = {each.name for each in checks}
    unfinished += (Unfinished(name, Wait.NEVER_STARTED, True, "") for name in required if name not in started)
    return Standing(
        failed=failed,
        unfinished=sorted(unfinished, key=lambda each: not each.is_required),
        passed=sum(each.state in _PASSED and each.name not in _NOT_THE_PROJECTS for each in checks),
        knocked_out=knocked_out,
        awaits_replies=any(_has_failed(each) and each.name in _OUR_OWN for each in checks),
    )


def _has_failed(check: Check) -> bool:
    if check.state == "CANCELLED":
        return any(words in each.message for each in check.annotations for words in _NOT_BY_A_PERSON)
    return check.state in _FAILED and not (check.run and check.state == "ACTION_REQUIRED")


def _wait_of(state: str) -> Wait:
    if state in ("ACTION_REQUIRED", "WAITING"):
        return Wait.APPROVAL
    if state == "EXPECTED":
        return Wait.NEVER_STARTED
    return Wait.CANCELLED if state in ("CANCELLED", "STALE") else Wait.RUNNING


def _newest_runs(runs: Iterable[Run]) -> dict[tuple[int, str], Run]:
    return {(run.workflow_id, run.event): run for run in sorted(runs, key=lambda run: run.id)}


def _current(checks: Sequence[Check], runs: dict[tuple[int, str], Run]) -> list[Check]:
    """Keep the newest check of each name. Two jobs of one attempt may share a name, and both count."""
    by_name: dict[tuple[object, str], list[Check]] = {}
    for check in sorted(checks, key=lambda each: each.id):
        source = (check.run.workflow_id, check.run.event) if check.run else check.service
        earlier = by_name.get((source, check.name), [])
        by_name[source, check.name] = [*(each for each in earlier if _ran_beside(each, check)), check]
    current = []
    for check in (each for alike in by_name.values() for each in alike):
        newest = runs[check.run.workflow_id, check.run.event] if check.run else None
        is_of_older_run = newest and check.run and check.run.id != newest.id
        if not (newest and is_of_older_run and (check.state == "CANCELLED" or not newest.is_finished)):
            current.append(check)
    return current


def _ran_beside(earlier: Check, later: Check) -> bool:
    return bool(earlier.run and later.run and earlier.run.id == later.run.id and later.run.attempt == 1)
