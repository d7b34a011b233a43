"""Says why one pull request waits for the user, and what to run next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from viber_gh.github.reads.checks import CommitChecks
from viber_gh.github.reads.inbox import Involvement, ListedPull
from viber_gh.jobs.ci.job import standing_of
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback import job as feedback
from viber_gh.text.counts import counted, first_of

_NAMED_CHECKS = 2


class Reason(StrEnum):
    """Why a pull request waits for the user. The values are in the JSON."""

    OWED = "owed"
    RED = "red"
    CONFLICTS = "conflicts"
    APPROVED = "approved"
    REQUESTED = "requested"
    TEAM_REQUESTED = "team requested"
    ANSWERED = "answered"
    PUSHED = "pushed"
    UNSENT = "unsent review"


@dataclass(frozen=True, kw_only=True)
class InboxRow:
    """A pull request, with the reasons that it waits for the user."""

    listed: ListedPull
    is_own: bool
    reasons: Mapping[Reason, str]
    """Each with its words."""
    command: str
    owed: int = 0
    blocking: int = 0
    red: Sequence[str] | None = None
    """The names of the failed checks. None if the checks were not read."""
    answered: int = 0

    @property
    def waits(self) -> bool:
        return bool(self.reasons)

    @property
    def why(self) -> str:
        return "; ".join(self.reasons.values()) or "waits for others"


def of_author(ctx: Context, listed: ListedPull, checks: CommitChecks | None, reference: str) -> InboxRow:
    """Judge one of the user's own. `reference` names it on a command line."""
    owed = feedback.owed_by_author(ctx, listed.pull)
    blocking = sum(each.is_blocking for each in owed)
    standing = standing_of(checks) if checks else None
    red = list(dict.fromkeys(each.name for each in standing.failed)) if standing else []
    is_known = standing is not None or not listed.pull.may_have_failed_checks
    is_green = is_known and not (standing and (red or standing.unfinished or standing.awaits_replies))

    reasons = {}
    if owed:
        reasons[Reason.OWED] = f"{len(owed)} to answer ({blocking or 'none'} blocking)"
    if red:
        reasons[Reason.RED] = f"red: {first_of(red, _NAMED_CHECKS)}"
    if listed.has_conflicts:
        reasons[Reason.CONFLICTS] = f"conflicts with {listed.pull.base_branch}"
    if listed.is_approved and is_green and not (reasons or listed.is_draft):
        reasons[Reason.APPROVED] = "approved"
    commands = {Reason.RED: "viber-gh ci", Reason.CONFLICTS: "gh pr checkout", Reason.APPROVED: "gh pr merge"}
    command = commands.get(next(iter(reasons), Reason.OWED), "viber-gh pr-feedback")
    return InboxRow(
        listed=listed,
        is_own=True,
        reasons=reasons,
        command=f"{command} {reference}",
        owed=len(owed),
        blocking=blocking,
        red=red if is_known else None,
    )


def of_reviewer(ctx: Context, listed: ListedPull, found: Involvement, reference: str) -> InboxRow:
    """Judge someone else's. `reference` names it on a command line."""
    standing = feedback.reviewer_standing(ctx, listed.pull, listed.force_pushes)
    last, answered = standing.last_review, len(standing.answered)

    reasons = {}
    if listed.node_id in found.direct.ids:
        reasons[Reason.REQUESTED] = "asked to review again" if last else "asked to review"
    elif listed.node_id in found.requested.ids:
        reasons[Reason.TEAM_REQUESTED] = "your team is asked to review"
    if answered:
        reasons[Reason.ANSWERED] = f"{counted(answered, 'comment')} answered"
    # The pushes to a draft are work in progress.
    if last and standing.was_pushed_to and not listed.is_draft:
        reasons[Reason.PUSHED] = f"pushed since your {'approval' if last.is_approval else 'review'}"
    if listed.pull.viewer_has_draft:
        reasons[Reason.UNSENT] = "your review is not submitted"
    command = f"viber-gh pr-feedback {reference} --as-reviewer"
    if list(reasons) == [Reason.UNSENT]:
        command = f"gh pr view {reference} --web"
    return InboxRow(listed=listed, is_own=False, reasons=reasons, command=command, answered=answered)
