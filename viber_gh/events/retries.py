"""Runs a job again when GitHub changed between its read and its write."""

from collections.abc import Callable

from viber_gh.github.failures import StaleRead
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.comments import PostComment
from viber_gh.jobs.event_context import EventContext

# Of the runs that race for one branch, each round lets one through.
_ATTEMPTS = 10


def until_current(ctx: EventContext, job: Callable[[], None]) -> None:
    """Run the job again, up to ten times in all, if GitHub changed between its read and its write."""
    outcomes = ctx.result.outcomes
    for _ in range(_ATTEMPTS - 1):
        start = len(outcomes)
        job()
        if not any(map(_was_overtaken, outcomes[start:])):
            return
        outcomes[start:] = [each for each in outcomes[start:] if not _was_overtaken(each)]
        ctx.forget_subject()
    job()


def _was_overtaken(outcome: WriteOutcome) -> bool:
    # The comment that another run has just posted may tell of an earlier state.
    lost_the_race = isinstance(outcome.write, PostComment) and outcome.status is WriteStatus.ALREADY
    return lost_the_race or isinstance(outcome.error, StaleRead)
