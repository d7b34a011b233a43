"""Reads the pull request's failed checks, and decides which of them go into the plan."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import ViberError
from viber_gh.jobs.ci import job as ci
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.review import PullFeedback

_WITH_CHECKS = ("checks", "owed", "all")


@dataclass(frozen=True)
class FailedChecks:
    """The failures, and those of them that get a task."""

    failures: Sequence[ci.Failure]
    picked: Sequence[ci.Failure]
    were_read: bool
    may_have_local_fix: bool
    """Whether the clone is at another commit than the one that failed."""
    other_picks: str | None
    """What is left of `--pick` for the review's items, if it names a check."""


def occurrence_of(failure: ci.Failure) -> int:
    """Return a number that changes when the check runs again. A commit status has only its link."""
    return failure.checks[0].id or zlib.crc32(failure.url.encode(errors="replace"))


def read(ctx: Context, review: PullFeedback, pick: str | None) -> FailedChecks:
    """Diagnose the checks. If that fails, the review is planned without them."""
    failures: Sequence[ci.Failure] = []
    were_read = True
    try:
        failures = ci.failures_of(ctx, review.pull)
    except ViberError as error:
        ctx.user.warn(f"The checks are left out. {error.cause} {error.remedy}")
        were_read = False

    words = re.findall(r"[^\s,;]+", pick or "")
    task_ids = {task.key: task.id for task in review.state.tasks}
    named = {word: each for each in failures for word in words if word in (each.key, task_ids.get(each.key))}
    groups = {word.lower() for word in words}
    picked = [
        each
        for each in failures
        if each in named.values()
        or (each.may_be_the_authors and (pick is None or groups.intersection(_WITH_CHECKS)))
        or (each.may_be_the_authors and each.is_required and "blocking" in groups)
    ]
    others = (" ".join(word for word in words if word not in named) or "none") if named else None
    is_elsewhere = not review.checkout or review.checkout.head != review.pull.head_sha
    return FailedChecks(failures, picked, were_read, is_elsewhere, others)
