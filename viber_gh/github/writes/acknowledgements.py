"""The small writes by which an event is answered: a reaction, a note in a thread, a commit status."""

from dataclasses import dataclass

from viber_gh.github.client import PAGE_SIZE, Client
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write


@dataclass(frozen=True, kw_only=True)
class React(Write):
    action = "react"
    permission = "issues: write, or pull-requests: write on a pull request"

    comment_id: int
    in_thread: bool
    content: str

    @property
    def _path(self) -> str:
        kind = "pulls" if self.in_thread else "issues"
        return f"/repos/{self.subject.repo}/{kind}/comments/{self.comment_id}/reactions"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        return Existing(
            tuple(
                Posted(each["id"], self.subject.url)
                for each in client.get_all(self._path, content=self.content)
                if (each.get("user") or {}).get("login") == self.subject.viewer.rest_login
            )
        )

    def send(self, client: Client) -> Posted:
        return Posted(client.send("POST", self._path, {"content": self.content})["id"], self.subject.url)


@dataclass(frozen=True, kw_only=True)
class SetStatus(Write):
    action = "set status"
    permission = "statuses: write"

    commit: str
    state: str
    description: str

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        path = f"/repos/{self.subject.repo}/commits/{self.commit}/status"
        latest = client.get(path, per_page=PAGE_SIZE)["statuses"]
        return Existing(
            tuple(
                Posted(each["id"], self.subject.url)
                for each in latest
                if (each["context"], each["state"], each["description"])
                == (self.key, self.state, self.description)
            )
        )

    def send(self, client: Client) -> Posted:
        status = {
            "context": self.key,
            "state": self.state,
            "description": self.description,
            "target_url": self.subject.url,
        }
        answer = client.send("POST", f"/repos/{self.subject.repo}/statuses/{self.commit}", status)
        return Posted(answer["id"], self.subject.url)
