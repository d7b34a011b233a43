"""Finds the pull request that a target means: by number, by the current branch or by HEAD."""

import re
from collections.abc import Mapping

from viber_gh.errors import BadInput
from viber_gh.git.checkout import Checkout
from viber_gh.github.client import PAGE_SIZE, Client, Json
from viber_gh.github.model import PullRequest, Repo
from viber_gh.github.reads.pulls import NoSuchPull, nodes, read_pull, repo_of, repository_in
from viber_gh.github.target import Target, remote_address

_PULL_REF = re.compile(r"refs/pull/(\d+)/(?:head|merge)")
_NAME_IT = "Name the pull request: viber-gh pr-feedback NUMBER"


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
        raise BadInput("There is no branch here to find a pull request by.", _NAME_IT)
    if checkout.branch:
        found = _of_branch(client, target.repo, checkout, checkout.branch)
    else:
        found = _of_commit(client, target.repo, checkout.head)
    return read_pull(client, repo_of(found["repository"]) or target.repo, found["number"])


def _number_in_ref(checkout: Checkout | None, environ: Mapping[str, str]) -> int | None:
    """`gh pr checkout` tracks a pull request's own ref, and a workflow names it in GITHUB_REF."""
    upstream = checkout.upstream(checkout.branch) if checkout and checkout.branch else None
    match = _PULL_REF.fullmatch(upstream.ref if upstream else "") or _PULL_REF.fullmatch(
        environ.get("GITHUB_REF", "")
    )
    return int(match[1]) if match else None


def _of_branch(client: Client, repo: Repo, checkout: Checkout, branch: str) -> Json:
    # Other people's forks have branches of the same name.
    ours = [repo, *(address.repo for remote in checkout.remotes if (address := remote_address(remote)))]
    upstream = checkout.upstream(branch)
    tracked = upstream.ref.removeprefix("refs/heads/") if upstream else branch
    has_more = False
    for name in dict.fromkeys([branch, tracked]):
        repository = repository_in(
            client.query("pulls_of_branch", owner=repo.owner, name=repo.name, branch=name), repo
        )
        pulls = nodes(repository, "pullRequests") + nodes(repository["parent"], "pullRequests")
        has_more |= len(pulls) >= PAGE_SIZE
        matching = [
            pull
            for pull in pulls
            if pull["headRefOid"] == checkout.head
            or any(each.same_as(repo_of(pull["headRepository"])) for each in ours)
        ]
        # A branch cut from main tracks main, whose old pull requests are not this branch's.
        if matching := [pull for pull in matching if name == branch or pull["state"] == "OPEN"]:
            return _best(matching, checkout.head)
    if has_more:
        raise BadInput(f"None of the newest pull requests from a branch named {branch} is yours.", _NAME_IT)
    raise BadInput(f"{repo} has no pull request for the branch {branch}.", _NAME_IT)


def _of_commit(client: Client, repo: Repo, commit: str) -> Json:
    answer = client.query("pulls_of_commit", owner=repo.owner, name=repo.name, commit=commit)
    if pulls := nodes(repository_in(answer, repo)["object"], "associatedPullRequests"):
        return _best(pulls, commit)
    raise BadInput(f"HEAD is detached at {commit[:7]}, which is in no pull request of {repo}.", _NAME_IT)


def _best(pulls: list[Json], head: str | None) -> Json:
    still_open = [pull for pull in pulls if pull["state"] == "OPEN"]
    at_head = [pull for pull in still_open if pull["headRefOid"] == head]
    if len(at_head or still_open) > 1:
        numbers = ", ".join(f"#{pull['number']}" for pull in at_head or still_open)
        raise BadInput(f"Several open pull requests fit this checkout: {numbers}.", _NAME_IT)
    return (at_head or still_open or pulls)[0]
