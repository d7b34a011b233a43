"""Commits through the git data API, which needs no checkout and never forces."""

from base64 import b64encode
from dataclasses import dataclass
from urllib.parse import quote

from viber_gh.github.client import Client, Json
from viber_gh.github.failures import Refused, StaleRead
from viber_gh.github.reads.commits import read_head
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write


@dataclass(frozen=True)
class TreeEdit:
    path: str
    mode: str
    sha: str | None
    """None deletes the file."""
    content: bytes | None
    """Given where GitHub does not have it yet."""


@dataclass(frozen=True, kw_only=True)
class PushCommit(Write):
    """What it posts has the commit's hash as its body."""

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
        head = read_head(client, self.subject.repo, self.branch)
        if (head.sha if head else None) == self.tip:
            return Existing()
        if head and head.tree == self.tree:
            return Existing((self._posted(head.sha),))
        raise self._overtaken()

    def send(self, client: Client) -> Posted:
        data = f"/repos/{self.subject.repo}/git"
        entries = [self._entry(client, edit) for edit in self.edits]
        tree = client.send("POST", f"{data}/trees", {"base_tree": self.base_tree, "tree": entries})
        commit = {"message": self.message, "tree": tree["sha"], "parents": self.parents}
        sha = client.send("POST", f"{data}/commits", commit)["sha"]
        try:
            if self.tip:
                client.send("PATCH", f"{data}/refs/heads/{quote(self.branch)}", {"sha": sha, "force": False})
            else:
                client.send("POST", f"{data}/refs", {"ref": f"refs/heads/{self.branch}", "sha": sha})
        except Refused as refusal:
            # A protected branch and a lost race are both a 422.
            head = read_head(client, self.subject.repo, self.branch)
            if (head.sha if head else None) != self.tip:
                raise self._overtaken() from refusal
            raise
        return self._posted(sha)

    def _entry(self, client: Client, edit: TreeEdit) -> Json:
        entry = {"path": edit.path, "mode": edit.mode, "type": "blob"}
        if edit.content is None:
            return entry | {"sha": edit.sha}
        if (text := edit.content.decode(errors="ignore")) and text.encode() == edit.content:
            return entry | {"content": text}
        blob = {"content": b64encode(edit.content).decode(), "encoding": "base64"}
        return entry | {"sha": client.send("POST", f"/repos/{self.subject.repo}/git/blobs", blob)["sha"]}

    def _posted(self, sha: str) -> Posted:
        return Posted(0, f"{self.subject.repository_url}/commit/{sha}", sha)

    def _overtaken(self) -> StaleRead:
        return StaleRead(f"{self.branch} has moved meanwhile.", "Run this again.")
