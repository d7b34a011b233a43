"""Brings the reviewed versions of a pull request into the clone, and compares each with the head."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from viber_gh.git.checkout import Checkout
from viber_gh.git.command import GitFailed
from viber_gh.git.commits import CommitChange, Span, commit_changes, fetch_commits, span_of
from viber_gh.git.interdiff import FileChange, interdiff
from viber_gh.github.model import PullRequest
from viber_gh.github.target import repos_by_remote
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.locating.current_code import CurrentCode
from viber_gh.system import cancellation


@dataclass(frozen=True)
class Comparison:
    """What the author has changed since one commit."""

    files: Sequence[FileChange] = ()
    spans: tuple[Span, Span] | None = None
    """The old version and the new. None if they are the same, or could not be compared."""
    unknown: str = ""
    """Why they could not be compared."""

    @property
    def has_new_base(self) -> bool:
        return self.spans is not None and self.spans[0].base != self.spans[1].base

    def of(self, path: str) -> FileChange | None:
        return next((each for each in self.files if path in (each.old_path, each.path)), None)


class Versions:
    """The commits of one pull request, as far as this clone can get them."""

    def __init__(self, ctx: Context, pull: PullRequest, base_sha: str, commits: Iterable[str | None]) -> None:
        self._pull, self._base_sha = pull, base_sha
        self._checkout = ctx.checkout
        self._comparisons: dict[str, Comparison] = {}
        wanted = list(dict.fromkeys([pull.head_sha, base_sha, *filter(None, commits)]))
        self._why_missing = self._fetch(wanted, dry_run=ctx.dry_run)
        self._present = set(self._checkout.present(wanted)) if self._checkout else set()

    def _fetch(self, commits: Sequence[str], *, dry_run: bool) -> str:
        """Fetch what is missing. Return why that could not be tried, or failed."""
        if not (self._checkout and (remote := _remote_for(self._checkout, self._pull))):
            return f"this folder is not a clone of {self._pull.repo}"
        if dry_run:
            return "a dry run fetches no commits"
        try:
            fetch_commits(self._checkout, remote, commits)
        except GitFailed as failure:
            return f"nothing could be fetched from {remote}: {failure.cause.partition('failed: ')[2]}"
        return ""

    @property
    def code(self) -> CurrentCode | None:
        """The code at the pull request's head, whatever is checked out."""
        head = self._pull.head_sha
        return CurrentCode(self._checkout, head) if self._checkout and head in self._present else None

    def since(self, commit: str | None) -> Comparison:
        if commit is None:
            return Comparison(unknown="GitHub no longer says which commit was reviewed")
        if commit == self._pull.head_sha:
            return Comparison()
        if commit not in self._comparisons:
            cancellation.check()
            self._comparisons[commit] = self._compare(commit)
        return self._comparisons[commit]

    def whole(self) -> Comparison:
        """Compare the head with its base, for someone who has reviewed nothing yet."""
        return self._compare(None)

    def commits(self, comparison: Comparison) -> list[CommitChange]:
        if not (self._checkout and comparison.spans):
            return []
        return commit_changes(self._checkout.root, *comparison.spans)

    def _compare(self, commit: str | None) -> Comparison:
        head = self._pull.head_sha
        missing = [each for each in (head, self._base_sha, commit) if each and each not in self._present]
        if missing or not self._checkout:
            return Comparison(unknown=self._why_missing or f"GitHub no longer has commit {missing[0][:7]}")
        root = self._checkout.root
        old = new = span_of(root, head, self._base_sha)
        if new:
            old = span_of(root, commit, self._base_sha) if commit else Span(new.base, new.base)
        if not (old and new):
            return Comparison(unknown="this clone lacks the merge base; try `git fetch --unshallow`")
        return Comparison(interdiff(root, old, new), (old, new))


def _remote_for(checkout: Checkout, pull: PullRequest) -> str | None:
    """Name the remote of the pull request's repository. In a clone of a fork, give its URL."""
    repos = repos_by_remote(checkout)
    if name := next((name for name, repo in repos.items() if repo.same_as(pull.repo)), None):
        return name
    is_of_a_fork = any(
        repo.same_as(pull.head_repo) or repo.name.lower() == pull.repo.name.lower() for repo in repos.values()
    )
    return f"{pull.repository_url}.git" if is_of_a_fork else None
