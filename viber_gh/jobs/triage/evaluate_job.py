"""Replays a repository's latest closed issues, to show how often triage would have been right there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from viber_gh.git import changes
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import OtherIssue
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage import clues, history, listing, neighbours, past_fixes, ranking
from viber_gh.jobs.triage.classifier import Classifier
from viber_gh.jobs.triage.duplicates import IssueIndex
from viber_gh.jobs.triage.history import IssueHistory
from viber_gh.jobs.triage.learning.thresholds import Replay
from viber_gh.jobs.triage.report import IssueKind
from viber_gh.system import cancellation

_FOR_DUPLICATES = 500
_FOR_FILES = 40


@dataclass(frozen=True)
class EvaluateOptions:
    """Where the issues and the code come from."""

    issues_file: str | None = None
    revision: str | None = None


@dataclass(frozen=True)
class FileScore:
    """Of the issues that a commit closed, how many had one of its files ranked first, or among three."""

    issues: int
    first: int
    in_top_three: int


@dataclass(frozen=True)
class DuplicateScore:
    """How the duplicates that triage named compare with those that people marked."""

    issues: int
    shown: int
    right: int
    marked: int


@dataclass(frozen=True)
class Evaluation:
    """The scores. A part is None if there was nothing to test it with."""

    history: IssueHistory
    replay: Replay | None
    files: FileScore | None
    duplicates: DuplicateScore | None


def run(ctx: Context, options: EvaluateOptions) -> Evaluation:
    past = history.whole(ctx, options.issues_file, with_all_open=False)
    learner = Classifier(past).learner
    replay = learner.replay if learner else None
    if not past.repo:
        return Evaluation(past, replay, None, None)
    closed = sorted((issue for issue in past.issues if not issue.is_open), key=lambda issue: issue.created_at)
    # Which earlier issues would later be closed as duplicates was not known at the time.
    index = IssueIndex([replace(issue, state="open", duplicate_of=None) for issue in past.issues])
    tree = history.code_for(ctx, past, options.revision)
    files = _score_files(ctx, closed, index, tree) if tree else None
    return Evaluation(past, replay, files, _score_duplicates(closed[-_FOR_DUPLICATES:], index))


def _score_duplicates(issues: Sequence[OtherIssue], index: IssueIndex) -> DuplicateScore:
    as_opened = [_as_opened(issue) for issue in issues]
    shown = right = 0
    for issue, opened, classified in zip(issues, as_opened, Classifier().classify(as_opened), strict=True):
        found = index.duplicates(opened, is_bug=classified.kind is IssueKind.BUG)
        shown += bool(found)
        right += any(each.issue.number == issue.duplicate_of for each in found)
    return DuplicateScore(len(issues), shown, right, sum(issue.duplicate_of is not None for issue in issues))


def _score_files(
    ctx: Context, closed: Sequence[OtherIssue], index: IssueIndex, tree: CommitTree
) -> FileScore:
    """Rank the files of each fixed issue, in the code as it was when the issue was opened."""
    fixed = [(issue, issue.fix) for issue in closed if issue.fix][-_FOR_FILES:]
    changed = changes.changed_paths(tree.directory, [commit for _, commit in fixed])
    tested = first = in_top_three = 0
    for issue, commit in ctx.user.progress(fixed, "Replaying the fixed issues"):
        cancellation.check()
        then = changes.commit_before(tree, issue.created_at) if commit in changed else None
        if not then:
            continue
        found = clues.read(clues.plain(issue.title), clues.plain(issue.body))
        search = ranking.search(then, found, may_write=not ctx.dry_run)
        if not (right := set(past_fixes.main_files(changed[commit], search.index.roles))):
            continue  # The fix only added files.
        similar = neighbours.of(_as_opened(issue), index, closed)
        similar = [each for each in similar if (each.issue.closed_at or issue.created_at) < issue.created_at]
        fixes = past_fixes.among(similar, then, search.index.roles)
        files, _ = past_fixes.with_votes(*listing.rank(search, found), fixes)
        ranked = [file.path for file in files]
        tested += 1
        first += bool(right.intersection(ranked[:1]))
        in_top_three += bool(right.intersection(ranked[:3]))
    return FileScore(tested, first, in_top_three)


def _as_opened(issue: OtherIssue) -> OtherIssue:
    """Forget what became of an issue."""
    opened = OtherIssue(
        issue.number, issue.url, issue.title, issue.body, "open", issue.created_at, issue.author
    )
    return replace(opened, is_by_insider=issue.is_by_insider)
