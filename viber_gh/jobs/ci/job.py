"""Reads a commit's checks and explains those that failed. Other jobs get the failures from here."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.errors import exit_code_of
from viber_gh.github.model import PullRequest
from viber_gh.github.reads.checks import Check, read_checks, required_checks
from viber_gh.github.writer import WriteOutcome
from viber_gh.jobs.ci.comment import ChecksSection, section_for
from viber_gh.jobs.ci.diagnosis import Diagnoser
from viber_gh.jobs.ci.failure import Failure
from viber_gh.jobs.ci.output import failure_to_json
from viber_gh.jobs.ci.reruns import plan_reruns
from viber_gh.jobs.ci.revision import Revision, find_revision
from viber_gh.jobs.ci.standing import Standing, Wait, standing_of
from viber_gh.jobs.ci.tasks import task_for, title_of
from viber_gh.jobs.context import Context
from viber_gh.system import cancellation
from viber_gh.text.counts import first_of

__all__ = [
    "ChecksSection",
    "CiOptions",
    "CiResult",
    "Failure",
    "failure_to_json",
    "failures_of",
    "run",
    "section_for",
    "standing_of",
    "task_for",
    "title_of",
]

PENDING = 8
# After a push it takes GitHub some seconds to start anything.
_LOOKS_FOR_A_START = 6


@dataclass(frozen=True, kw_only=True)
class CiOptions:
    """The flags of `viber-gh ci`, other than those for a saved log."""

    pull: str | None = None
    watch: bool = False
    interval: float = 10
    rerun: bool = False


@dataclass(frozen=True)
class CiResult:
    """How a commit's checks stand, and why those that failed did."""

    revision: Revision
    standing: Standing
    failures: Sequence[Failure]
    echoes: Sequence[Check]
    """The jobs that only report another's failure."""
    diagnoser: Diagnoser

    @property
    def left_out(self) -> list[str]:
        """The names of the jobs that only follow from a failure."""
        return [each.name for each in (*self.echoes, *self.standing.knocked_out)]

    @property
    def state(self) -> str:
        """One of `failed`, `pending`, `cancelled`, `passed` and `none`."""
        standing = self.standing
        if standing.failed or standing.awaits_replies:
            return "failed"
        if standing.any_is(Wait.RUNNING, Wait.APPROVAL, Wait.NEVER_STARTED):
            return "pending"
        if standing.unfinished:
            return "cancelled"
        return "passed" if standing.passed else "none"

    @property
    def exit_code(self) -> int:
        """That of `gh pr checks`, to which no checks at all are an error and a cancelled one is not."""
        return {"failed": 1, "none": 1, "pending": PENDING}.get(self.state, 0)


@dataclass(frozen=True)
class RerunResult:
    """What came of starting jobs again."""

    outcomes: Sequence[WriteOutcome]
    notes: Sequence[str]
    exit_code: int


def run(ctx: Context, options: CiOptions) -> CiResult:
    """Read the checks, wait for them if asked to, and diagnose the failed ones."""
    ctx.config  # noqa: B018 - A broken config is reported before anything is asked of GitHub.
    revision = find_revision(ctx, options.pull)
    repo = revision.subject.repo
    required = required_checks(ctx.client, repo, revision.base) if revision.number and revision.base else []
    standing = _watch(ctx, revision, required, options) if options.watch else _read(ctx, revision, required)
    diagnoser = Diagnoser(ctx, revision)
    found = diagnoser.diagnose(standing.failed)
    return CiResult(revision, standing, found.failures, found.echoes, diagnoser)


def rerun(ctx: Context, result: CiResult) -> RerunResult:
    """Start again the jobs that are flaky or lost their infrastructure."""
    planned = plan_reruns(result.revision.subject, result.failures, result.diagnoser.other_runs)

    def preview(outcomes: Sequence[WriteOutcome]) -> None:
        for each in outcomes:
            ctx.user.note(f"To run again: {each.write.key}")

    outcomes = ctx.apply(planned.writes, preview=preview)
    is_all_running = (
        outcomes
        and all(each.url for each in outcomes)
        and not (ctx.dry_run or planned.notes)
        and all(each.is_nobodys_fault for each in result.failures)
    )
    return RerunResult(
        outcomes, planned.notes, exit_code_of(outcomes) or (PENDING if is_all_running else result.exit_code)
    )


def failures_of(ctx: Context, pull: PullRequest) -> Sequence[Failure]:
    """Diagnose an open pull request's failed checks. For a green one, nothing is asked of GitHub."""
    if pull.state != "OPEN" or not pull.may_have_failed_checks:
        return []
    revision = Revision.of(pull)
    return Diagnoser(ctx, revision).diagnose(_read(ctx, revision, []).failed).failures


def _read(ctx: Context, revision: Revision, required: Sequence[str]) -> Standing:
    return standing_of(
        read_checks(ctx.client, revision.subject.repo, revision.commit, revision.number), required
    )


def _watch(ctx: Context, revision: Revision, required: Sequence[str], options: CiOptions) -> Standing:
    """Wait until a check fails or none is running. A rerun waits for the latter, as GitHub demands."""
    idle_looks, told = 0, ""
    while True:
        standing = _read(ctx, revision, required)
        running = [each.name for each in standing.unfinished if each.why is Wait.RUNNING]
        may_yet_start = standing.any_is(Wait.NEVER_STARTED) or not (standing.passed or standing.unfinished)
        idle_looks = 0 if running else idle_looks + 1
        if standing.failed and not (options.rerun and running):
            return standing
        if not running and not (may_yet_start and idle_looks <= _LOOKS_FOR_A_START):
            return standing
        if (waiting_for := first_of(running, 3) or "checks to start") != told:
            ctx.user.note(f"Waiting for {(told := waiting_for)}.")
        cancellation.check()
        ctx.client.sleep(options.interval)
