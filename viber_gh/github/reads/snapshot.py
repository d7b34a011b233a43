"""Reads in one request all that decides whether a pull request's list and checks are up to date."""

import stat
from collections.abc import Mapping
from dataclasses import dataclass, field

from viber_gh.github.client import Client, Json
from viber_gh.github.model import PullRequest, Repo
from viber_gh.github.reads import contents
from viber_gh.github.reads.checks import Check, CommitChecks, checks_of
from viber_gh.github.reads.pulls import next_cursor, nodes, pull_of, pull_pages
from viber_gh.github.reads.repos import Changes
from viber_gh.system import files

# By their aliases in the query.
_FOLDERS = {"configFolder": ".github", "templateFolder": ".github/viber-gh", "viberFolder": ".claude"}


@dataclass(frozen=True)
class _Entry:
    sha: str
    size: int
    is_plain_file: bool


@dataclass(frozen=True)
class Listing:
    """What is in some folders of a default branch. For any other folder, its methods ask GitHub."""

    folders: Mapping[str, Mapping[str, _Entry]] = field(default_factory=dict)

    def may_have(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return folder not in self.folders or name in self.folders[folder]

    def file_names(self, client: Client, repo: Repo, folder: str) -> list[str]:
        if folder in self.folders:
            return list(self.folders[folder])
        return contents.file_names(client, repo, folder)

    def read_file(
        self, client: Client, repo: Repo, path: str, limit: int = files.CONFIG_LIMIT
    ) -> bytes | None:
        """Return a file's content, or None if there is no such file."""
        if not self.may_have(path):
            return None
        folder, _, name = path.rpartition("/")
        entry = self.folders.get(folder, {}).get(name)
        # Only REST follows a symbolic link.
        if not (entry and entry.is_plain_file):
            return contents.read_file(client, repo, path, limit=limit)
        files.require_within(limit, entry.size, path)
        return contents.read_blob(client, repo, entry.sha)


@dataclass(frozen=True)
class Listings:
    """The folders with config and templates, in a repository and in its owner's `.github` repository."""

    own: Listing = field(default_factory=Listing)
    owners: Listing = field(default_factory=Listing)


@dataclass(frozen=True)
class PullSnapshot:
    """A pull request with what surrounds it. A part is None if the one request could not bring it whole."""

    pull: PullRequest
    listings: Listings
    changes: Changes | None
    checks: CommitChecks | None
    """The head commit's, without their steps, times and summaries."""

    def checks_on(self, commit: str) -> list[Check]:
        """Return the checks that it shows on a commit."""
        return self.checks.checks if self.checks and commit == self.pull.head_sha else []


def read_snapshot(client: Client, repo: Repo, number: int, *, with_changes: bool) -> PullSnapshot:
    pages = pull_pages(client, repo, number, "pull_snapshot", withChanges=with_changes)
    pull, first = pull_of(client, repo, number, pages), pages[0]
    node, hidden = first["repository"]["pullRequest"], first["hidden"]
    # A push can come between two pages.
    is_current = node["headRefOid"] == pull.head_sha
    return PullSnapshot(
        pull,
        Listings(
            _listing(first["repository"], hidden), _listing(first.get("ownersRepository") or {}, hidden)
        ),
        _changes(node) if is_current else None,
        None if "lastCommit" in hidden else _checks(node, pull.head_sha),
    )


def _listing(repository: Json, hidden: set[str]) -> Listing:
    return Listing(
        {
            folder: {
                each["name"]: _Entry(each["oid"], each["size"], stat.S_ISREG(each["mode"]))
                for each in (repository[alias] or {}).get("entries") or ()
            }
            for alias, folder in _FOLDERS.items()
            if alias in repository and alias not in hidden
        }
    )


def _changes(pull: Json) -> Changes | None:
    if not pull.get("files") or next_cursor(pull["files"]):
        return None
    paths = [each["path"] for each in nodes(pull, "files") if each["changeType"] != "DELETED"]
    return Changes(paths, is_whole=True)


def _checks(pull: Json, head: str) -> CommitChecks | None:
    # The last that GitHub lists need not be the head.
    for commit in (each["commit"] for each in nodes(pull, "lastCommit")):
        if commit["oid"] == head and not next_cursor((commit["statusCheckRollup"] or {}).get("contexts")):
            return checks_of(commit)
    return None
