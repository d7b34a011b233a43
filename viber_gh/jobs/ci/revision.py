"""Decides whose checks are meant: those of a pull request's head, or of a branch that has none."""

from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.git import branch as branches
from viber_gh.github.model import PullRequest, Subject
from viber_gh.github.reads.checks import read_branch
from viber_gh.github.reads.find_pull import NoPullFound
from viber_gh.github.reads.pushes import HeadLags, wait_for_push
from viber_gh.github.reads.repos import read_changes
from viber_gh.github.target import repos_by_remote
from viber_gh.jobs.context import Context

_NAME_IT = "Name a pull request: viber-gh ci NUMBER"


@dataclass(frozen=True)
class PushedBranch(Subject):
    """A branch without a pull request. Its title is its name."""

    @property
    def name(self) -> str:
        return f"{self.repo}@{self.title}"


@dataclass(frozen=True)
class Revision:
    """A commit on GitHub, and the branch that it is compared with."""

    subject: Subject
    commit: str
    base: str | None
    """None for the default branch itself."""

    @classmethod
    def of(cls, pull: PullRequest) -> "Revision":
        return cls(pull, pull.head_sha, pull.base_branch)

    @property
    def number(self) -> int | None:
        return self.subject.number or None


def find_revision(ctx: Context, reference: str | None) -> Revision:
    """Find the pull request that is named or checked out, or else the current branch."""
    try:
        pull = ctx.read_pull(reference)
    except NoPullFound as missing:
        if not ctx.branch:
            raise BadInput(missing.cause, _NAME_IT) from missing
        return _of_branch(ctx, ctx.branch)
    is_outgrown = pull.state != "OPEN" and not reference and pull.head_sha != ctx.clone.head
    if is_outgrown and ctx.branch:
        return _of_branch(ctx, ctx.branch)
    return Revision.of(_with_last_push(ctx, pull))


def changed_files(ctx: Context, revision: Revision) -> frozenset[str]:
    """List the files that the revision changes. For a branch that takes a clone with its base."""
    if revision.number:
        return frozenset(read_changes(ctx.client, revision.subject.repo, revision.number).paths)
    remotes = [
        name for name, repo in repos_by_remote(ctx.clone).items() if repo.same_as(revision.subject.repo)
    ]
    if not (revision.base and remotes):
        return frozenset()
    return frozenset(
        branches.changed_paths(ctx.root, f"refs/remotes/{remotes[0]}/{revision.base}", revision.commit)
    )


def _of_branch(ctx: Context, name: str) -> Revision:
    upstream = ctx.clone.upstream(name)
    repo = (repos_by_remote(ctx.clone).get(upstream.remote) if upstream else None) or ctx.target().repo
    branch = read_branch(ctx.client, repo, name)
    if not branch.head:
        raise BadInput(f"{repo} has no branch {name}, so nothing has checked it.", f"Push it. Or: {_NAME_IT}")
    url = f"{branch.repository_url}/commit/{branch.head}"
    subject = PushedBranch(repo, 0, url, name, branch.viewer, branch.viewer)
    return Revision(subject, branch.head, None if name == branch.default_branch else branch.default_branch)


def _with_last_push(ctx: Context, pull: PullRequest) -> PullRequest:
    """Wait until GitHub shows this clone's last push, or the checks would be those of older code."""
    if not ctx.checkout:
        return pull
    for remote, repo in repos_by_remote(ctx.checkout).items():
        pushed = ctx.checkout.commit_of(f"refs/remotes/{remote}/{pull.head_branch}")
        if pushed and repo.same_as(pull.head_repo):
            try:
                pull = wait_for_push(ctx.client, pull, pushed, interval=ctx.write_interval)
            except HeadLags as lag:
                raise ChecksPending(lag.cause, lag.remedy) from lag
    return pull


class ChecksPending(HeadLags):
    """The checks of the newest commit cannot be seen yet."""

    exit_code = 8
