"""Writes that complete a new issue or pull request. Each only adds, and none undoes the creation."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

from viber_gh.github.client import Client, Json
from viber_gh.github.failures import NotFound, Refused
from viber_gh.github.model import Repo
from viber_gh.github.reads.pulls import nodes
from viber_gh.github.reads.repos import IssueRecord, absent, read_record
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write


@dataclass(frozen=True, kw_only=True)
class _Finish(Write):
    def _seen(self, is_there: bool) -> Existing:
        return Existing((self._posted(),) if is_there else ())

    def _posted(self) -> Posted:
        return Posted(self.subject.number, self.subject.url)


@dataclass(frozen=True, kw_only=True)
class _AddNames(_Finish):
    permission = "triage access, and issues: write or pull-requests: write"

    names: tuple[str, ...]
    on_pull: bool = True

    @abstractmethod
    def _names_in(self, answer: Any) -> list[str]: ...

    @abstractmethod
    def _post(self, client: Client) -> Any: ...

    def _path(self, kind: str, ending: str = "") -> str:
        return f"/repos/{self.subject.repo}/{kind}/{self.subject.number}{ending}"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = client.get(self._path("pulls" if self.on_pull else "issues"))
        return self._seen(not absent(self.names, self._names_in(now)))

    def send(self, client: Client) -> Posted:
        if lacking := absent(self.names, self._names_in(self._post(client))):
            raise Refused(f"it left out {', '.join(lacking)}", lacks_permission=True)
        return self._posted()


@dataclass(frozen=True, kw_only=True)
class Label(_AddNames):
    """POST adds, where PUT and PATCH would replace the whole set."""

    action = "add labels"

    def _names_in(self, answer: Any) -> list[str]:
        return [each["name"] for each in answer["labels"]]

    def _post(self, client: Client) -> Any:
        return {"labels": client.send("POST", self._path("issues", "/labels"), {"labels": self.names})}


@dataclass(frozen=True, kw_only=True)
class Assign(_AddNames):
    action = "assign"

    def _names_in(self, answer: Any) -> list[str]:
        return [each["login"] for each in answer.get("assignees") or ()]

    def _post(self, client: Client) -> Any:
        return client.send("POST", self._path("issues", "/assignees"), {"assignees": self.names})


@dataclass(frozen=True, kw_only=True)
class RequestReviews(_AddNames):
    """A team is named ORG/TEAM."""

    action = "request reviews"
    permission = "triage access and pull-requests: write"

    def _names_in(self, answer: Any) -> list[str]:
        teams = [f"{self.subject.repo.owner}/{each['slug']}" for each in answer.get("requested_teams") or ()]
        return [*(each["login"] for each in answer.get("requested_reviewers") or ()), *teams]

    def _post(self, client: Client) -> Any:
        request = {
            "reviewers": [name for name in self.names if "/" not in name],
            "team_reviewers": [name.partition("/")[2] for name in self.names if "/" in name],
        }
        return client.send("POST", self._path("pulls", "/requested_reviewers"), request)


@dataclass(frozen=True, kw_only=True)
class AddToParent(_Finish):
    action = "add to the parent"
    permission = "triage access and issues: write"

    child: IssueRecord
    parent_repo: Repo
    parent_number: int

    @property
    def _path(self) -> str:
        return f"/repos/{self.parent_repo}/issues/{self.parent_number}/sub_issues"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        try:
            children = list(client.get_all(self._path))
        except NotFound:
            return Existing(obstacle="This server has no sub-issues, or the parent is gone.")
        return self._seen(any(each["id"] == self.child.database_id for each in children))

    def send(self, client: Client) -> Posted:
        client.send("POST", self._path, {"sub_issue_id": self.child.database_id})
        return self._posted()


@dataclass(frozen=True, kw_only=True)
class CloseAsDone(_Finish):
    action = "close as completed"
    permission = "issues: write"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = read_record(client, self.subject.repo, self.subject.number)
        return self._seen(now is not None and not now.is_open)

    def send(self, client: Client) -> Posted:
        closing = {"state": "closed", "state_reason": "completed"}
        client.send("PATCH", f"/repos/{self.subject.repo}/issues/{self.subject.number}", closing)
        return self._posted()


@dataclass(frozen=True, kw_only=True)
class AddToProject(_Finish):
    action = "add to the project"
    permission = "the `project` scope, and write access to the project"

    project: str
    """OWNER/NUMBER."""

    def _read(self, client: Client) -> tuple[Json, Json]:
        owner, _, number = self.project.partition("/")
        repo = self.subject.repo
        answer = client.query(
            "project",
            login=owner,
            project=int(number),
            owner=repo.owner,
            name=repo.name,
            number=self.subject.number,
        )
        project = (answer.get("repositoryOwner") or {}).get("projectV2")
        issue = (answer.get("repository") or {}).get("issue")
        if not project or not issue:
            raise Refused(f"it shows this token no project {self.project}", lacks_permission=True)
        return project, issue

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        project, issue = self._read(client)
        return self._seen(any(each["project"] == project for each in nodes(issue, "projectItems")))

    def send(self, client: Client) -> Posted:
        project, issue = self._read(client)
        client.mutate("add_to_project", project=project["id"], issue=issue["id"])
        return self._posted()
