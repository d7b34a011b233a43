"""Collecting: the picked items become a plan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.formats.plans import progress
from viber_gh.formats.plans.sent import Sent
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.locating import clone
from viber_gh.jobs.pr_feedback.planning import documents
from viber_gh.jobs.pr_feedback.planning.suggestions import (
    SuggestionOutcome,
    SuggestionRequest,
    SuggestionStatus,
    apply_suggestions,
)
from viber_gh.jobs.pr_feedback.planning.tasks import PlanUpdate, replan
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.jobs.pr_feedback.workspace import by_task


@dataclass(frozen=True)
class Collected:
    review: PullFeedback
    picked: list[FeedbackEntry]
    planned: PlanUpdate
    suggestions: list[SuggestionOutcome]
    plan: Path | None
    """None when nothing was written."""
    notices: list[str]


def collect(
    review: PullFeedback,
    picked: Sequence[FeedbackEntry],
    *,
    to_apply: SuggestionRequest | None,
    dry_run: bool,
) -> Collected:
    keys = {entry.key for entry in picked}
    if keys & review.state.dismissed.keys():
        # Picking an item takes its dismissal back.
        dismissed = {key: digest for key, digest in review.state.dismissed.items() if key not in keys}
        review = replace(review, state=replace(review.state, dismissed=dismissed))
    suggestions = apply_suggestions(to_apply, review.today, dry_run=dry_run) if to_apply else []
    if not dry_run and any(each.verdict is SuggestionStatus.APPLIED for each in suggestions):
        review = replace(review, today=clone.find_today(review.checkout, review.pull))
    picked = [entry for entry in review.entries if entry.key in keys]
    planned = replan(review, picked)
    if dry_run:
        return Collected(review, picked, planned, suggestions, None, [])
    with review.workspace.locked():
        notices = _write_files(review, picked, planned)
    return Collected(review, picked, planned, suggestions, review.workspace.path("plan.md"), notices)


def _write_files(review: PullFeedback, picked: Sequence[FeedbackEntry], planned: PlanUpdate) -> list[str]:
    pull, workspace, tasks = review.pull, review.workspace, by_task(planned.state.tasks)
    caveat = clone.caveat(review.today, pull)
    plan = documents.plan(
        pull, tasks, picked, review.drafts.by_key, workspace, verify=review.config.verify, caveat=caveat
    )
    # The ids go first: after a crash, a plan with ids that are not recorded would pass for the user's work.
    workspace.write("status.md", progress.dump(planned.progress, len(tasks)))
    workspace.save_state(planned.state)
    notices = [
        workspace.refresh("plan.md", plan),
        workspace.refresh("review.md", documents.review(pull, picked, workspace)),
        workspace.refresh("threads.md", documents.threads(review.entries)),
    ]
    for entry in picked:
        if (sent := review.drafts.by_key[entry.key].sent).texts:
            workspace.write(Sent.file_for(entry.key), sent.dump())
    workspace.path("replies").mkdir(exist_ok=True)
    return list(filter(None, notices))
