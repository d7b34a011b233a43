"""Waits for a pull request to show a push. It can trail its branch by seconds or by hours."""

from viber_gh.errors import ViberError
from viber_gh.github.client import Client
from viber_gh.github.model import PullRequest
from viber_gh.github.reads import lag
from viber_gh.github.reads.pulls import read_pull
from viber_gh.github.reads.repos import read_tip


class HeadLags(ViberError):
    """The pull request does not show a commit that was pushed to its branch."""


def wait_for_push(
    client: Client, pull: PullRequest, pushed: str, *, interval: float, before: str | None = None
) -> PullRequest:
    """Return the pull request once it shows `pushed` or a later push. `before` is the head before it."""
    pauses = iter(lag.PAUSES)
    while missing := _missing_head(client, pull, pushed, before):
        if (pause := next(pauses, None)) is None:
            raise HeadLags(
                f"{missing[:7]} was pushed, but GitHub still shows {pull.name} at {pull.head_sha[:7]}.",
                "Run this again once the pull request's page lists the commit.",
            )
        client.sleep(pause * interval)
        pull = read_pull(client, pull.repo, pull.number)
    return pull


def _missing_head(client: Client, pull: PullRequest, pushed: str, before: str | None) -> str | None:
    if pull.state != "OPEN" or pull.head_sha == pushed:
        return None
    # Either the pull request is behind or there has been a later push, and its branch tells which.
    if pull.head_repo and (tip := read_tip(client, pull.head_repo, pull.head_branch)):
        return tip if tip != pull.head_sha else None
    # A token for one repository may not read the fork.
    return pushed if pull.head_sha == before else None
