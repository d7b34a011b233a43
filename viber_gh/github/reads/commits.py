"""Reads the commits of a branch."""

from dataclasses import dataclass
from urllib.parse import quote

from viber_gh.github.client import PAGE_SIZE, Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import Repo


@dataclass(frozen=True)
class Head:
    sha: str
    tree: str
    message: str


def read_head(client: Client, repo: Repo, branch: str) -> Head | None:
    try:
        sha = client.get(f"/repos/{repo}/git/ref/heads/{quote(branch)}")["object"]["sha"]
    except NotFound:
        return None
    commit = client.get(f"/repos/{repo}/git/commits/{sha}")
    return Head(sha, commit["tree"]["sha"], commit["message"])


def recent_messages(client: Client, repo: Repo, branch: str) -> list[str]:
    """Return the messages of a branch's last hundred commits, newest first."""
    commits = client.get(f"/repos/{repo}/commits", sha=branch, per_page=PAGE_SIZE)
    return [each["commit"]["message"] for each in commits]
