"""Reads the commits of a branch."""

from dataclasses import dataclass
from urllib.parse import quote

from viber_gh.github.client import PAGE_SIZE, Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import Repo


@dataclass(frozen=True)
class Head:
    """The commit at the tip of a branch."""

    sha: str
    tree: str
    message: str


def read_head(client: Client, repo: Repo, branch: str) -> Head | None:
    try:
        ref = client.rest.git.get_ref(repo.owner, repo.name, f"heads/{quote(branch)}").json()
    except NotFound:
        return None
    sha = ref["object"]["sha"]  # type: ignore[typeddict-item]  # githubkit's type calls it `object_`.
    commit = client.rest.git.get_commit(repo.owner, repo.name, sha).json()
    return Head(sha, commit["tree"]["sha"], commit["message"])


def recent_messages(client: Client, repo: Repo, branch: str) -> list[str]:
    """Return the messages of a branch's last hundred commits, newest first."""
    commits = client.rest.repos.list_commits(repo.owner, repo.name, sha=branch, per_page=PAGE_SIZE).json()
    return [each["commit"]["message"] for each in commits]
