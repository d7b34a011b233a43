"""Reads what a reviewer needs beyond a pull request's feedback: its base, force pushes and resolvers."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from viber_gh.github.client import Client, Json
from viber_gh.github.model import Author, PullRequest
from viber_gh.github.reads.pulls import next_cursor, nodes, repository_in


@dataclass(frozen=True)
class ForcePush:
    """A push that replaced a pull request's head. A commit that GitHub has pruned is None."""

    at: datetime
    before: str | None
    after: str | None


@dataclass(frozen=True)
class PullHistory:
    """A pull request's base, its latest force pushes, and who resolved its threads."""

    base_sha: str
    force_pushes: tuple[ForcePush, ...]
    resolvers: Mapping[str, Author]
    """By the thread's node id."""


def read_history(client: Client, pull: PullRequest) -> PullHistory:
    resolvers: dict[str, Author] = {}
    repo, cursor = pull.repo, None
    while True:
        answer = client.query(
            "pull_history", owner=repo.owner, name=repo.name, number=pull.number, after=cursor
        )
        node = repository_in(answer, repo)["pullRequest"]
        for thread in nodes(node, "reviewThreads"):
            if thread["resolvedBy"]:
                resolvers[thread["id"]] = Author.named(thread["resolvedBy"]["login"])
        if not (cursor := next_cursor(node["reviewThreads"])):
            return PullHistory(node["baseRefOid"], force_pushes_of(node), resolvers)


def force_pushes_of(pull: Json) -> tuple[ForcePush, ...]:
    """Read the fragment `force_pushes`. The oldest push comes first."""
    return tuple(
        ForcePush(
            datetime.fromisoformat(node["createdAt"]),
            (node["beforeCommit"] or {}).get("oid"),
            (node["afterCommit"] or {}).get("oid"),
        )
        for node in nodes(pull, "forcePushes")
    )
