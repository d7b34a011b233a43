"""Commits through the git data API, which needs no checkout and never forces."""

from base64 import b64encode
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast
from urllib.parse import quote

from viber_gh.github.client import Client
from viber_gh.github.failures import Refused, StaleRead
from viber_gh.github.reads.commits import read_head
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.system import encoding

if TYPE_CHECKING:
    from githubkit_schemas.v2026_03_10 import types

    _TreeEntry = types.ReposOwnerRepoGitTreesPostBodyPropTreeItemsType


@dataclass(frozen=True)
class TreeEdit:
    """One file that a commit adds, changes or deletes."""

    path: str
    mode: str
    sha: str | None
    """None deletes the file."""
    content: bytes | None
    """Given where GitHub does not have it yet."""


@dataclass(frozen=True, kw_only=True)
class PushCommit(Write):
    """Makes a commit and moves a branch to it. The `body` of what it posts is the commit's hash."""

    action = "commit"
    permission = "contents: write"

    branch: str
    tip: str | None
    """Where the branch must still be. With None it must not exist."""
    parents: tuple[str, ...]
    base_tree: str
    tree: str
    """The hash that the edits lead to."""
    edits: tuple[TreeEdit, ...]
    message: str

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        head = read_head(client, self.repo, self.branch)
        if (head.sha if head else None) == self.tip:
            return Existing()
        if head and head.tree == self.tree:
            return Existing((self._posted(head.sha),))
        raise self._branch_moved()

    def send(self, client: Client) -> Posted:
        git, owner, name = client.rest.git, self.repo.owner, self.repo.name
        entries = [self._entry(client, edit) for edit in self.edits]
        tree = git.create_tree(owner, name, base_tree=self.base_tree, tree=entries).json()["sha"]
        commit = git.create_commit(owner, name, message=self.message, tree=tree, parents=list(self.parents))
        sha = commit.json()["sha"]
        try:
            if self.tip:
                git.update_ref(owner, name, f"heads/{quote(self.branch)}", sha=sha, force=False)
            else:
                git.create_ref(owner, name, ref=f"refs/heads/{self.branch}", sha=sha)
        except Refused as refusal:
            # A protected branch and a lost race are both a 422.
            head = read_head(client, self.repo, self.branch)
            if (head.sha if head else None) != self.tip:
                raise self._branch_moved() from refusal
            raise
        return self._posted(sha)

    def _entry(self, client: Client, edit: TreeEdit) -> "_TreeEntry":
        """Describe one file of the new tree. Text goes in the entry, and other content is uploaded first."""
        entry = cast("_TreeEntry", {"path": edit.path, "mode": edit.mode, "type": "blob"})
        if edit.content is None:
            entry["sha"] = edit.sha
        elif (text := encoding.decode(edit.content)) and text.encode(errors="ignore") == edit.content:
            entry["content"] = text
        else:
            content = encoding.decode(b64encode(edit.content))
            blob = client.rest.git.create_blob(
                self.repo.owner, self.repo.name, content=content, encoding="base64"
            )
            entry["sha"] = blob.json()["sha"]
        return entry

    def _posted(self, sha: str) -> Posted:
        return Posted(0, f"{self.subject.repository_url}/commit/{sha}", sha)

    def _branch_moved(self) -> StaleRead:
        return StaleRead(f"{self.branch} has moved meanwhile.", "Run this again.")
