"""Writes that complete a new issue or pull request. Each only adds, and none undoes the creation."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from viber_gh.github.client import Client, Json
from viber_gh.github.failures import NotFound, Refused
from viber_gh.github.model import Repo
from viber_gh.github.reads.pulls import nodes
from viber_gh.github.reads.repos import IssueRecord, absent, read_record, read_sub_issues
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write

if TYPE_CHECKING:
    from githubkit_schemas.v2026_03_10 import types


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
    def _present(self, client: Client) -> Sequence[str]:
        """Read the names that are there now."""

    @abstractmethod
    def _add(self, client: Client) -> Sequence[str]:
        """Add the names, and return those that are there afterwards."""

    def _read(self, client: Client) -> IssueRecord:
        get = client.rest.pulls.get if self.on_pull else client.rest.issues.get
        return IssueRecord.of(get(self.repo.owner, self.repo.name, self.subject.number).json())

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        return self._seen(not absent(self.names, self._present(client)))

    def send(self, client: Client) -> Posted:
        if lacking := absent(self.names, self._add(client)):
            raise Refused(f"it left out {', '.join(lacking)}", lacks_permission=True)
        return self._posted()


@dataclass(frozen=True, kw_only=True)
class Label(_AddNames):
    """Adds labels, and keeps those that are there."""

    action = "add labels"

    def _present(self, client: Client) -> Sequence[str]:
        return self._read(client).labels

    def _add(self, client: Client) -> Sequence[str]:
        labels: list[types.LabelTypeForResponse] = client.rest.issues.add_labels(
            self.repo.owner, self.repo.name, self.subject.number, labels=[*self.names]
        ).json()
        return [each["name"] for each in labels]


@dataclass(frozen=True, kw_only=True)
class Assign(_AddNames):
    """Adds assignees."""

    action = "assign"

    def _present(self, client: Client) -> Sequence[str]:
        return self._read(client).assignees

    def _add(self, client: Client) -> Sequence[str]:
        issue = client.rest.issues.add_assignees(
            self.repo.owner, self.repo.name, self.subject.number, assignees=[*self.names]
        ).json()
        return IssueRecord.of(issue).assignees


@dataclass(frozen=True, kw_only=True)
class RequestReviews(_AddNames):
    """Asks people and teams for a review. A team is named ORG/TEAM."""

    action = "request reviews"
    permission = "triage access and pull-requests: write"

    def _present(self, client: Client) -> Sequence[str]:
        return self._reviewers(
            client.rest.pulls.get(self.repo.owner, self.repo.name, self.subject.number).json()
        )

    def _add(self, client: Client) -> Sequence[str]:
        pull = client.rest.pulls.request_reviewers(
            self.repo.owner,
            self.repo.name,
            self.subject.number,
            reviewers=[name for name in self.names if "/" not in name],
            team_reviewers=[name.partition("/")[2] for name in self.names if "/" in name],
        )
        return self._reviewers(pull.json())

    def _reviewers(
        self, pull: "types.PullRequestTypeForResponse | types.PullRequestSimpleTypeForResponse"
    ) -> list[str]:
        people = [each["login"] for each in pull.get("requested_reviewers") or ()]
        teams = [f"{self.repo.owner}/{each['slug']}" for each in pull.get("requested_teams") or ()]
        return people + teams


@dataclass(frozen=True, kw_only=True)
class AddToParent(_Finish):
    """Makes an issue a sub-issue of another."""

    action = "add to the parent"
    permission = "triage access and issues: write"

    child: IssueRecord
    parent_repo: Repo
    parent_number: int

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        try:
            children = read_sub_issues(client, self.parent_repo, self.parent_number)
        except NotFound:
            return Existing(obstacle="This server has no sub-issues, or the parent is gone.")
        return self._seen(any(each.database_id == self.child.database_id for each in children))

    def send(self, client: Client) -> Posted:
        client.rest.issues.add_sub_issue(
            self.parent_repo.owner,
            self.parent_repo.name,
            self.parent_number,
            sub_issue_id=self.child.database_id,
        )
        return self._posted()


@dataclass(frozen=True, kw_only=True)
class CloseAsDone(_Finish):
    """Closes an issue as completed."""

    action = "close as completed"
    permission = "issues: write"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = read_record(client, self.repo, self.subject.number)
        return self._seen(now is not None and not now.is_open)

    def send(self, client: Client) -> Posted:
        client.rest.issues.update(
            self.repo.owner, self.repo.name, self.subject.number, state="closed", state_reason="completed"
        )
        return self._posted()


@dataclass(frozen=True, kw_only=True)
class AddToProject(_Finish):
    """Adds an issue to a project."""

    action = "add to the project"
    permission = "the `project` scope, and write access to the project"

    project: str
    """OWNER/NUMBER."""

    def _read(self, client: Client) -> tuple[Json, Json]:
        owner, _, number = self.project.partition("/")
        answer = client.query(
            "project",
            login=owner,
            project=int(number),
            owner=self.repo.owner,
            name=self.repo.name,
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
