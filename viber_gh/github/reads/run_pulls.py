"""Finds the pull requests of a workflow run from its head. GitHub names none that comes from a fork."""

import re
from dataclasses import dataclass

from viber_gh.github.client import Client, Json
from viber_gh.github.model import Repo
from viber_gh.github.reads.pulls import nodes, repo_of, repository_in

_MERGE_REF = re.compile(r"(?:refs/pull/)?([1-9]\d{0,8})/merge", re.ASCII)


@dataclass(frozen=True)
class PullHead:
    """A pull request, and where it comes from."""

    number: int
    is_open: bool
    commit: str
    head_repo: Repo | None
    """None if the fork is deleted, or hidden from the token."""
    head_owner: str

    @classmethod
    def of(cls, node: Json) -> "PullHead":
        return cls(
            number=node["number"],
            is_open=node["state"] == "OPEN",
            commit=node["headRefOid"],
            head_repo=repo_of(node["headRepository"]),
            head_owner=(node["headRepositoryOwner"] or {}).get("login", ""),
        )

    def is_from(self, repo: Repo) -> bool:
        """Tell whether it comes from a repository. A fork that we cannot see is known by its owner."""
        return (
            repo.same_as(self.head_repo) if self.head_repo else repo.owner.lower() == self.head_owner.lower()
        )


def pulls_of_run(
    client: Client, repo: Repo, *, head_repo: Repo | None, branch: str, commit: str, is_for_review: bool
) -> list[PullHead]:
    """List the pull requests that a run may be for. One branch can have several, each into another base."""
    # A review's run can name the base repository as its head, and the merge ref as its branch.
    hides_fork = is_for_review and (head_repo is None or repo.same_as(head_repo))
    merge_ref = _MERGE_REF.fullmatch(branch) if hides_fork else None
    answer = client.query(
        "pulls_of_run",
        owner=repo.owner,
        name=repo.name,
        branch=branch,
        number=int(merge_ref[1]) if merge_ref else 0,
        hasNumber=bool(merge_ref),
    )
    repository = repository_in(answer, repo)
    # A fork may call a branch `7/merge` too, so the commit must agree.
    named = repository.get("pullRequest")
    if named and commit in (named["headRefOid"], (named["potentialMergeCommit"] or {}).get("oid")):
        return [PullHead.of(named)]

    def fits(pull: PullHead) -> bool:
        if hides_fork:
            return pull.commit == commit
        if head_repo is None:
            return pull.head_repo is None and pull.commit == commit
        # An open one may have moved on. A closed one at another commit is an earlier use of the branch.
        return pull.is_from(head_repo) and (pull.is_open or pull.commit == commit)

    found = [pull for pull in map(PullHead.of, nodes(repository, "pullRequests")) if fits(pull)]
    if is_for_review and any(pull.is_open for pull in found):
        return [pull for pull in found if pull.is_open]
    return found
