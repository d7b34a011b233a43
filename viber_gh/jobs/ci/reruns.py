"""Decides which failed jobs to start again: those that are nobody's fault, once for a commit."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.github.model import Subject
from viber_gh.github.reads.checks import Check, Run
from viber_gh.github.writes.reruns import RerunJobs
from viber_gh.jobs.ci.failure import Failure
from viber_gh.jobs.ci.other_runs import OtherRuns
from viber_gh.text.counts import first_of


@dataclass(frozen=True)
class Reruns:
    """The writes, and why each other job that might have been started again is not."""

    writes: Sequence[RerunJobs]
    notes: Sequence[str]


def plan_reruns(subject: Subject, failures: Sequence[Failure], other_runs: OtherRuns) -> Reruns:
    wanted: dict[Run, list[Check]] = {}
    notes = []
    for failure in (each for each in failures if each.is_nobodys_fault):
        for check in failure.checks:
            # GitHub's own record of attempts makes "once" hold on every machine.
            attempts = other_runs.attempts(check)
            is_unknown = check.run and check.run.attempt != 1 and not attempts
            if is_unknown or sum(job.conclusion != "success" for job in attempts) > 1:
                notes.append(f"{check.name} was already run again for this commit.")
            elif check.run:
                wanted.setdefault(check.run, []).append(check)

    writes = []
    for run, checks in wanted.items():
        failed = [check for failure in failures for check in failure.checks if check.run == run]
        is_all = len(checks) == len(failed)
        # A rerun makes its workflow busy, so GitHub takes one job, or all that failed.
        started = checks if is_all else checks[:1]
        notes += (f"{each.name} must wait until {checks[0].name} has run." for each in checks[len(started) :])
        writes.append(
            RerunJobs(
                subject=subject,
                key=first_of([each.name for each in started], 5),
                run_id=run.id,
                run_url=run.url,
                attempt=run.attempt or max((job.attempt for job in other_runs.jobs_of(run)), default=1),
                job_id=None if is_all else checks[0].id,
            )
        )
    return Reruns(writes, notes)
