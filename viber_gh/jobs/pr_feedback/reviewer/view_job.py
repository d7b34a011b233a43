"""Shows a reviewer their threads and what changed since their review, and resolves those that they pick."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from viber_gh.errors import BadInput, exit_code_of
from viber_gh.git.commits import CommitChange
from viber_gh.github.reads.pull_history import read_history
from viber_gh.github.writer import WriteOutcome
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.reviewer import resolving
from viber_gh.jobs.pr_feedback.reviewer.rows import Row, make_rows
from viber_gh.jobs.pr_feedback.reviewer.standing import ReviewerStanding, reviewer_standing
from viber_gh.jobs.pr_feedback.reviewer.versions import Comparison, Versions


@dataclass(frozen=True, kw_only=True)
class ReviewerOptions:
    """The flags of `viber-gh pr-feedback --as-reviewer`, and what a terminal adds to them."""

    pull: str | None = None
    pick: str | None = None
    list_all: bool = False
    resolve: bool = False

    choose: Callable[[Sequence[Row]], list[Row]] | None = None
    """Asks which threads to resolve."""
    preview: Callable[[Sequence[Row], Sequence[WriteOutcome]], None] | None = None


@dataclass(frozen=True)
class ReviewerResult:
    """A reviewer's threads, the changes since their review, and what was resolved."""

    standing: ReviewerStanding
    rows: Sequence[Row]
    shown: Sequence[Row]
    """The picked rows, or else those that may still matter."""
    changes: Comparison
    """Since the last review. Before the first, it is the whole pull request."""
    commits: Sequence[CommitChange]
    outcomes: Sequence[WriteOutcome] = ()

    @property
    def exit_code(self) -> int:
        return exit_code_of(self.outcomes)


def run(ctx: Context, options: ReviewerOptions) -> ReviewerResult:
    """Read the review and compare its versions. Then resolve threads, if asked to."""
    if options.resolve and options.pick is None and not (options.choose and ctx.user.may_prompt):
        raise BadInput(
            "--as-reviewer --resolve needs the threads to resolve.",
            "Name them with --pick, as in --pick 1,3 or --pick fixed.",
        )
    result = _read(ctx, options)
    return _resolve(ctx, result, options) if options.resolve else result


def _read(ctx: Context, options: ReviewerOptions) -> ReviewerResult:
    pull = ctx.read_pull(options.pull)
    if pull.viewer.same_as(pull.author):
        raise BadInput(
            f"{pull.name} is your own pull request.",
            "Leave out --as-reviewer, or name one that you review. `viber-gh inbox` lists those.",
        )
    history = read_history(ctx.client, pull)
    standing = reviewer_standing(ctx, pull, history.force_pushes)
    last = standing.last_review
    reviewed = [last.commit if last else None]
    for item in standing.items:
        reviewed += [item.commit, item.thread.anchor.original_commit] if item.thread else []
    versions = Versions(ctx, pull, history.base_sha, reviewed)

    rows = make_rows(standing, versions, history.resolvers)
    if options.pick is not None:
        shown = resolving.pick(standing, rows, options.pick)
    else:
        shown = [row for row in rows if options.list_all or _may_matter(row, standing)]
    changes = versions.since(last.commit) if last else versions.whole()
    return ReviewerResult(standing, rows, shown, changes, versions.commits(changes))


def _may_matter(row: Row, standing: ReviewerStanding) -> bool:
    """Tell whether a row is open, or was resolved by someone else before the viewer had accepted it."""
    if row.item.thread and not row.item.is_resolved:
        return True
    by_viewer = row.resolved_by is not None and row.resolved_by.same_as(standing.pull.viewer)
    return row.item.turn is not Turn.NOBODY and not by_viewer


def _resolve(ctx: Context, result: ReviewerResult, options: ReviewerOptions) -> ReviewerResult:
    picked = result.shown
    if options.pick is None and options.choose:
        offered = resolving.open_threads(result.rows)
        if not any(row.item.thread and row.item.thread.can_resolve for row in offered):
            resolving.resolutions(result.standing, offered)  # It raises now, and not after the question.
        picked = options.choose(offered) if offered else []
    for row in picked:
        if not row.item.thread:
            ctx.user.warn(f"{row.key} is not a thread, so it cannot be resolved.")
    writes = resolving.resolutions(result.standing, picked)
    preview = partial(options.preview, picked) if options.preview else None
    return replace(result, shown=picked, outcomes=ctx.apply(writes, preview=preview))
