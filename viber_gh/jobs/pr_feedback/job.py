"""Turns a pull request's review and failed checks into a plan's tasks, and posts the replies."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from viber_gh.errors import BadInput, exit_code_of
from viber_gh.github.writer import WriteOutcome
from viber_gh.github.writes.base import Write
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.locating import clone
from viber_gh.jobs.pr_feedback.planning import checks, documents, picking, tasks
from viber_gh.jobs.pr_feedback.planning.checks import FailedChecks
from viber_gh.jobs.pr_feedback.planning.suggestions import (
    SuggestionOutcome,
    SuggestionStatus,
    apply_suggestions,
)
from viber_gh.jobs.pr_feedback.posting import replies
from viber_gh.jobs.pr_feedback.reading.boilerplate import fold
from viber_gh.jobs.pr_feedback.reading.items import read_items
from viber_gh.jobs.pr_feedback.review import PullFeedback, read_review
from viber_gh.jobs.pr_feedback.reviewer.standing import owed_by_author, reviewer_standing
from viber_gh.system import cancellation

__all__ = [
    "FeedbackOptions",
    "FeedbackResult",
    "PlanResult",
    "ReplyResult",
    "fold",
    "owed_by_author",
    "read_items",
    "reviewer_standing",
    "run",
]


@dataclass(frozen=True, kw_only=True)
class FeedbackOptions:
    """The flags of `viber-gh pr-feedback`, and what a terminal or an event adds to them."""

    pull: str | None = None
    pick: str | None = None
    list_all: bool = False
    dismiss: Sequence[str] = ()
    apply_suggestions: bool = False
    reply: bool = False
    resolve: bool = False
    defer: Sequence[str] = ()
    message: str | None = None

    choose: Callable[[Sequence[FeedbackEntry], Set[str]], list[FeedbackEntry]] | None = None
    """Asks which of the entries go into the plan. It also gets the keys that start out ticked."""
    preview: Callable[[PullFeedback, Sequence[WriteOutcome]], None] | None = None
    on_outcome: Callable[[PullFeedback, WriteOutcome], None] | None = None

    for_event: bool = False
    """Return the writes for the caller to apply. An event has no folder in which to record them."""
    defer_reason: str = ""
    """Escaped Markdown, for the issues of the deferred items."""
    deleted_reply: str = ""
    """The body of a reply whose deletion started this run. It must not be sent again."""

    @property
    def posts(self) -> bool:
        return self.reply or self.resolve or bool(self.defer)


@dataclass(frozen=True)
class PlanResult:
    """What came of listing the items and writing the plan."""

    review: PullFeedback
    picked: list[FeedbackEntry]
    dismissed: list[str]
    suggestions: list[SuggestionOutcome]
    update: tasks.PlanUpdate
    checks: FailedChecks
    plan: Path | None
    """None in a dry run."""

    @property
    def task_ids(self) -> dict[str, str]:
        """The task of each picked item and check, by key."""
        picked = {entry.key for entry in self.picked} | {failure.key for failure in self.checks.picked}
        return {task.key: task.id for task in self.update.state.tasks if task.key in picked}

    @property
    def exit_code(self) -> int:
        return 1 if any(each.status is SuggestionStatus.REFUSED for each in self.suggestions) else 0


@dataclass(frozen=True)
class ReplyResult:
    """What came of replying, resolving and deferring."""

    review: PullFeedback
    writes: Sequence[Write]
    outcomes: Sequence[WriteOutcome]
    unanswered: Sequence[FeedbackEntry]
    """The items that were to be answered, but have no reply that can be posted."""

    @property
    def held_back(self) -> Mapping[str, str]:
        """Why a reply that exists was not posted, by key."""
        drafts = self.review.drafts.by_key
        return {each.key: problem for each in self.unanswered if (problem := drafts[each.key].problem)}

    @property
    def exit_code(self) -> int:
        return max(1 if self.held_back else 0, exit_code_of(self.outcomes))


FeedbackResult = PlanResult | ReplyResult


def run(ctx: Context, options: FeedbackOptions) -> FeedbackResult:
    """Read the review. Then either write what the author owes as a plan, or answer the reviewers."""
    _check_combination(options)
    review = _read(ctx, options)
    cancellation.check()
    return _reply(ctx, review, options) if options.posts else _plan(ctx, review, options)


def _read(ctx: Context, options: FeedbackOptions) -> PullFeedback:
    """Fetch the pull request, with the clone's last push in it, and sort its comments into items."""
    config = ctx.config.feedback  # A broken config is reported before anything is asked of GitHub.
    pull = ctx.read_pull(options.pull)
    pull = clone.wait_for_last_push(ctx, pull, is_required=options.reply or options.resolve)
    return read_review(ctx, pull, config, options.deleted_reply)


def _plan(ctx: Context, review: PullFeedback, options: FeedbackOptions) -> PlanResult:
    """Pick items, apply their suggestions if asked to, and give each a task in the plan."""
    review, dismissed = picking.dismiss(review, options.dismiss)
    _warn(ctx, review.drafts.warnings)
    if review.entries and (caveat := clone.caveat(review.code, review.pull)):
        ctx.user.warn(caveat)

    failed = checks.read(ctx, review, None if options.apply_suggestions else options.pick)
    options = replace(options, pick=failed.other_picks) if failed.other_picks is not None else options
    to_apply = picking.to_apply(review, options.pick) if options.apply_suggestions else []
    keys = {entry.key for entry in _pick(ctx, review, options, dismissed)}
    review = picking.undismiss(review, keys)
    cancellation.check()

    suggestions = []
    if options.apply_suggestions:
        were_named = options.pick is not None
        suggestions = apply_suggestions(to_apply, review.code, insist=were_named, dry_run=ctx.dry_run)
    if not ctx.dry_run and any(each.status is SuggestionStatus.APPLIED for each in suggestions):
        review = replace(review, code=clone.current_code(review.checkout, review.pull))

    picked = [entry for entry in review.entries if entry.key in keys]
    update = tasks.replan(review, picked, failed)
    if ctx.dry_run:
        return PlanResult(review, picked, dismissed, suggestions, update, failed, None)
    _warn(ctx, documents.write(review, picked, update, failed.picked))
    return PlanResult(
        review, picked, dismissed, suggestions, update, failed, review.workspace.path("plan.md")
    )


def _pick(
    ctx: Context, review: PullFeedback, options: FeedbackOptions, dismissed: Sequence[str]
) -> list[FeedbackEntry]:
    """Decide which items go into the plan: those that are named, chosen in a prompt, or owed."""
    if options.pick is not None and not options.apply_suggestions:
        return [entry for entry in picking.pick(review, options.pick) if entry.key not in dismissed]
    if options.apply_suggestions or dismissed:
        return picking.not_declined(review)  # These two leave the plan's other tasks alone.
    if not (options.choose and ctx.user.may_prompt):
        return picking.by_default(review)
    offered = review.entries if options.list_all else picking.by_default(review)
    return options.choose(offered, {entry.key for entry in picking.not_declined(review)}) if offered else []


def _reply(ctx: Context, review: PullFeedback, options: FeedbackOptions) -> ReplyResult:
    """Compose the replies, issues and resolutions, check that they may be posted, and send them."""
    only = None if options.pick is None else picking.keys_of(review, options.pick, from_last_list=True)
    request = replies.ReplyRequest(options.reply, options.resolve, options.defer, only, options.defer_reason)
    if options.message is not None:
        review = replies.with_message(review, request, options.message)
    if not options.for_event:  # There the feedback list reports them.
        _warn(ctx, review.drafts.warnings)
    composed = replies.compose(review, request)

    if options.for_event:
        if composed.writes:
            replies.check_may_post(review, request)
        return ReplyResult(review, composed.writes, (), composed.unanswered)

    if ctx.dry_run and composed.writes and options.preview:
        options.preview(review, ctx.apply(composed.writes))  # It is worth seeing even before the push.
    replies.check_may_post(review, request)
    _warn(ctx, composed.warnings)
    outcomes = _send(ctx, review, composed.writes, options)
    return ReplyResult(review, composed.writes, outcomes, composed.unanswered)


def _send(
    ctx: Context, review: PullFeedback, writes: Sequence[Write], options: FeedbackOptions
) -> list[WriteOutcome]:
    """Apply the writes, keeping a copy of each reply as it goes out, and close the answered tasks."""

    def on_outcome(outcome: WriteOutcome) -> None:
        replies.keep_copy(review, outcome)
        if options.on_outcome:
            options.on_outcome(review, outcome)

    preview = partial(options.preview, review) if options.preview else None
    outcomes = ctx.apply(writes, preview=preview, on_outcome=on_outcome)
    tasks.close_answered(review, replies.answered_by(outcomes))
    return outcomes


def _check_combination(options: FeedbackOptions) -> None:
    if options.apply_suggestions and options.posts:
        raise BadInput(
            "--apply-suggestions cannot be combined with --reply, --resolve or --defer.",
            "Apply them, commit and push; then reply.",
        )
    if options.dismiss and options.posts:
        raise BadInput(
            "--dismiss cannot be combined with --reply, --resolve or --defer.", "Dismiss first; then reply."
        )
    has_addressee = options.pick is not None if options.reply else bool(options.defer)
    if options.message is not None and not has_addressee:
        raise BadInput("-m needs the item that it answers.", "Use it as in: --pick KEY --reply -m TEXT")


def _warn(ctx: Context, warnings: Sequence[str]) -> None:
    for warning in warnings:
        ctx.user.warn(warning)
