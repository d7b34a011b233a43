"""Finds the pull request that a target means: by number, by the current branch or by HEAD."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.git.checkout import Checkout
from viber_gh.github.client import PAGE_SIZE, Client, Json
from viber_gh.github.model import PullRequest, Repo
from viber_gh.github.reads.pulls import NoSuchPull, nodes, read_pull, repo_of, repository_in
from viber_gh.github.target import Target, repos_by_remote

_PULL_REF = re.compile(r"refs/pull/(\d+)/(?:head|merge)")
_NAME_IT = "Name the pull request: viber-gh pr-feedback NUMBER"


class NoPullFound(BadInput):
    """No pull request belongs to what is checked out."""


@dataclass(frozen=True)
class PullCandidate:
    """The few facts by which one pull request is chosen among several."""

    repo: Repo | None
    number: int
    state: str
    head_repo: Repo | None
    head_sha: str


def find_pull(
    client: Client, target: Target, checkout: Checkout | None, environ: Mapping[str, str]
) -> PullRequest:
    number = target.number or _number_in_ref(checkout, environ)
    if number:
        try:
            return read_pull(client, target.repo, number)
        except NoSuchPull as missing:
            if missing.parent and target.may_be_in_parent:
                return read_pull(client, missing.parent, number)
            raise
    if checkout is None or checkout.head is None:
        raise NoPullFound("There is no branch here to find a pull request by.", _NAME_IT)
    if checkout.branch:
        found = _of_branch(client, target.repo, checkout, checkout.branch)
    else:
        found = _of_commit(client, target.repo, checkout.head)
    return read_pull(client, found.repo or target.repo, found.number)


def pulls_of_commit(client: Client, repo: Repo, commit: str) -> list[PullCandidate]:
    """List the pull requests that contain a commit."""
    answer = client.query("pulls_of_commit", owner=repo.owner, name=repo.name, commit=commit)
    return _candidates(repository_in(answer, repo)["object"], "associatedPullRequests")


def _candidates(parent: Json | None, connection: str) -> list[PullCandidate]:
    return [
        PullCandidate(
            repo=repo_of(node["repository"]),
            number=node["number"],
            state=node["state"],
            head_repo=repo_of(node["headRepository"]),
            head_sha=node["headRefOid"],
        )
        for node in nodes(parent, connection)
    ]


def _number_in_ref(checkout: Checkout | None, environ: Mapping[str, str]) -> int | None:
    """Find the number in a pull request's ref, which `gh pr checkout` tracks and GITHUB_REF names."""
    upstream = checkout.upstream(checkout.branch) if checkout and checkout.branch else None
    match = _PULL_REF.fullmatch(upstream.ref if upstream else "") or _PULL_REF.fullmatch(
        environ.get("GITHUB_REF", "")
    )
    return int(match[1]) if match else None


def _of_branch(client: Client, repo: Repo, checkout: Checkout, branch: str) -> PullCandidate:
    # Other people's forks have branches of the same name.
    ours = [repo, *repos_by_remote(checkout).values()]
    upstream = checkout.upstream(branch)
    tracked = upstream.ref.removeprefix("refs/heads/") if upstream else branch
    has_more = False
    for name in dict.fromkeys([branch, tracked]):
        repository = repository_in(
            client.query("pulls_of_branch", owner=repo.owner, name=repo.name, branch=name), repo
        )
        pulls = _candidates(repository, "pullRequests") + _candidates(repository["parent"], "pullRequests")
        has_more |= len(pulls) >= PAGE_SIZE
        matching = [
            pull
            for pull in pulls
            if pull.head_sha == checkout.head or any(each.same_as(pull.head_repo) for each in ours)
        ]
        # A branch cut from main tracks main, whose old pull requests are not this branch's.
        if matching := [pull for pull in matching if name == branch or pull.state == "OPEN"]:
            return _best(matching, checkout.head)
    if has_more:
        raise NoPullFound(
            f"None of the newest pull requests from a branch named {branch} is yours.", _NAME_IT
        )
    raise NoPullFound(f"{repo} has no pull request for the branch {branch}.", _NAME_IT)


def _of_commit(client: Client, repo: Repo, commit: str) -> PullCandidate:
    if pulls := pulls_of_commit(client, repo, commit):
        return _best(pulls, commit)
    raise NoPullFound(f"HEAD is detached at {commit[:7]}, which is in no pull request of {repo}.", _NAME_IT)


def _best(pulls: list[PullCandidate], head: str | None) -> PullCandidate:
    """Choose the open pull request at `head`, or else the only open one, or else the first."""
    still_open = [pull for pull in pulls if pull.state == "OPEN"]
    at_head = [pull for pull in still_open if pull.head_sha == head]
    if len(at_head or still_open) > 1:
        numbers = ", ".join(f"#{pull.number}" for pull in at_head or still_open)
        raise BadInput(f"Several open pull requests fit this checkout: {numbers}.", _NAME_IT)
    return (at_head or still_open or pulls)[0]
