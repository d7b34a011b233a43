"""Gathers the issues that triage learns from: from GitHub through the local copy, or from a file."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from viber_gh.errors import BadInput, ViberError
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import GHOST, Author, OtherIssue, Repo, Subject
from viber_gh.github.target import repos_by_remote
from viber_gh.jobs.context import Context
from viber_gh.system import files

# A run for one issue reads at most this many pages of older issues. The next run goes on from there.
_OPEN_PAGES, _CLOSED_PAGES = 3, 7
_PAGES_IN_ALL = 58


@dataclass(frozen=True)
class IssueHistory:
    """A repository's issues, open and closed."""

    issues: Sequence[OtherIssue]
    our_labels: Set[tuple[int, str]] = frozenset()
    """Each issue's number with a label that triage added to it."""
    repo: Repo | None = None
    """None for a file."""
    viewer: Author = GHOST
    has_more_to_read: bool = False
    """Whether `whole` has left older issues for its next run."""


def around(ctx: Context, subject: Subject) -> IssueHistory | None:
    """Read the history for one issue or draft. None means that GitHub gave none of it."""
    from viber_gh.github.reads.issue_history import read_record, search_issues
    from viber_gh.jobs.triage import duplicates
    from viber_gh.jobs.triage.past_issues import PastIssues

    fresh: list[OtherIssue] = []
    with PastIssues(ctx, ctx.client, subject.repo) as past:
        try:
            past.catch_up()
            past.read_older("OPEN", _OPEN_PAGES)
            past.read_older("CLOSED", _CLOSED_PAGES)
            if not past.is_whole:
                fresh += search_issues(
                    ctx.client, subject, duplicates.search_words(subject.title, past.issues)
                )
            # A pull request that mentions an issue does not count as a change of it.
            if subject.number and (own := read_record(ctx.client, subject)):
                fresh.append(own)
        except ViberError as error:
            which = "Older issues" if past.issues else "Other issues"
            ctx.user.warn(f"{which} were not checked for duplicates. {error.cause}")
            if not past.issues:
                return None
        by_number = {issue.number: issue for issue in (*past.issues, *fresh)}
        return IssueHistory(list(by_number.values()), past.our_labels, subject.repo)


def whole(ctx: Context, issues_file: str | None, *, with_all_open: bool) -> IssueHistory:
    """Read a file of issues, or what fits in sixty requests. `with_all_open` reads all open ones anew."""
    if issues_file is not None:
        return IssueHistory(_read_file(ctx, issues_file))
    from viber_gh.jobs.triage.past_issues import PastIssues

    target = ctx.target(kind="issues")
    repo = target.repo
    with PastIssues(ctx, ctx.connect(target.host), repo) as past:
        past.catch_up()
        if with_all_open:
            past.restart("OPEN")
        past.read_older("OPEN", None if with_all_open else _CLOSED_PAGES)
        past.read_older("CLOSED", max(_PAGES_IN_ALL - past.pages_read, 1))
        return IssueHistory(past.issues, past.our_labels, repo, past.viewer, past.has_more_to_read)


def _read_file(ctx: Context, name: str) -> list[OtherIssue]:
    from viber_gh.jobs.triage import issue_file

    path = name if name == "-" else str(ctx.folder / name)
    content = files.read_named(path, limit=issue_file.SIZE_LIMIT)
    return issue_file.parse(content, name)


def code_for(ctx: Context, history: IssueHistory, revision: str | None) -> CommitTree | None:
    """Open a revision or HEAD. It gives None if this is no clone, or a clone of another repository."""
    if revision:
        return ctx.code(revision)
    try:
        tree = ctx.code()
    except BadInput:
        return None
    remotes = repos_by_remote(Checkout(ctx.folder)).values()
    is_another = history.repo and remotes and not any(map(history.repo.same_as, remotes))
    return None if is_another else tree
