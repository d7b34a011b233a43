"""Reads a repository over REST: its settings, labels and branches, and its issues and pull requests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from githubkit.utils import UNSET

from viber_gh.errors import BadInput
from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound, Refused
from viber_gh.github.model import Author, Repo, Subject
from viber_gh.text.markdown import normalise

if TYPE_CHECKING:
    from githubkit_schemas.v2026_03_10 import types

    _IssueOrPull = (
        types.IssueTypeForResponse | types.PullRequestTypeForResponse | types.PullRequestSimpleTypeForResponse
    )

LISTED_FILES = 3_000


@dataclass(frozen=True)
class Repository:
    """A repository's address and settings."""

    repo: Repo
    url: str
    default_branch: str
    parent: Repo | None
    has_issues: bool
    viewer_can_push: bool
    size: int
    """In bytes, with all its history, as GitHub last measured it."""

    def subject(self, viewer: Author, title: str) -> Subject:
        """Describe an issue or a pull request that is yet to be made here, and so has the number 0."""
        return Subject(self.repo, 0, f"{self.url}/issues/new", title, viewer, viewer)


@dataclass(frozen=True, kw_only=True)
class IssueRecord:
    """An issue or a pull request, whose `id` is its number."""

    id: int
    url: str
    body: str
    title: str
    author: str
    database_id: int
    is_open: bool
    is_pull: bool
    labels: tuple[str, ...]
    assignees: tuple[str, ...]
    type: str
    state_reason: str | None

    @classmethod
    def of(cls, answer: "_IssueOrPull") -> "IssueRecord":
        user = answer.get("user")
        # A pull request from its own routes has neither a type nor a reason for its state.
        issue = None if "head" in answer else answer
        issue_type = issue.get("type") if issue else None
        return cls(
            id=answer["number"],
            url=answer["html_url"],
            body=normalise(answer.get("body") or "").strip(),
            title=answer["title"],
            author=user["login"] if user else "",
            database_id=answer["id"],
            is_open=answer["state"] == "open",
            is_pull=issue is None or bool(issue.get("pull_request")),
            labels=tuple(
                each if isinstance(each, str) else each["name"] for each in answer.get("labels") or ()
            ),
            assignees=tuple(each["login"] for each in answer.get("assignees") or ()),
            type=issue_type["name"] if issue_type else "",
            state_reason=issue.get("state_reason") if issue else None,
        )


def absent(wanted: Sequence[str], present: Sequence[str]) -> list[str]:
    """Return the wanted labels or logins that are not present. GitHub ignores their case."""
    have = {name.lower() for name in present}
    return [name for name in wanted if name.lower() not in have]


def may_push(repository: "types.FullRepositoryTypeForResponse") -> bool:
    """Tell whether the token may push. An installation's is told that it has no role at all, but may."""
    roles = repository.get("permissions")
    return not roles or roles.get("push", False) or not roles.get("pull")


def read_repository(client: Client, repo: Repo) -> Repository:
    try:
        answer = client.rest.repos.get(repo.owner, repo.name).json()
    except NotFound as missing:
        raise BadInput(
            f"There is no repository {repo} that this token can see.",
            "Check the name and the token's access.",
        ) from missing
    parent = answer.get("parent")
    return Repository(
        repo=Repo.named(answer["full_name"]),
        url=answer["html_url"],
        default_branch=answer["default_branch"],
        parent=Repo.named(parent["full_name"]) if parent else None,
        has_issues=answer.get("has_issues", True),
        viewer_can_push=may_push(answer),
        size=answer.get("size", 0) * 1024,
    )


def read_viewer(client: Client) -> Author:
    try:
        return Author.named(client.rest.users.get_authenticated().json()["login"])
    except Refused:
        # An App's token has no user, but GraphQL names its bot.
        return Author.named(client.query("viewer")["viewer"]["login"])


def read_labels(client: Client, repo: Repo) -> list[str]:
    labels: Iterator[types.LabelTypeForResponse] = client.list_all(
        client.rest.issues.list_labels_for_repo, repo.owner, repo.name
    )
    return [label["name"] for label in labels]


def read_record(client: Client, repo: Repo, number: int) -> IssueRecord | None:
    try:
        record = IssueRecord.of(client.rest.issues.get(repo.owner, repo.name, number).json())
    except NotFound:
        return None
    # One that was transferred answers from its new home, where it has another number.
    return record if record.id == number else None


def read_sub_issues(client: Client, repo: Repo, parent: int) -> list[IssueRecord]:
    listed: Iterator[types.IssueTypeForResponse] = client.list_all(
        client.rest.issues.list_sub_issues, repo.owner, repo.name, parent
    )
    return list(map(IssueRecord.of, listed))


def list_issues(
    client: Client, repo: Repo, *, creator: Author | None = None, since: datetime | None = None
) -> Iterator[IssueRecord]:
    """List open and closed issues and pull requests, newest first. `since` is a last update, in UTC."""
    listed: Iterator[types.IssueTypeForResponse] = client.list_all(
        client.rest.issues.list_for_repo,
        repo.owner,
        repo.name,
        state="all",
        creator=creator.rest_login if creator else UNSET,
        since=since or UNSET,
    )
    return map(IssueRecord.of, listed)


def read_tip(client: Client, repo: Repo, branch: str) -> str | None:
    """Return the commit that a branch is at, or None if the token cannot see the branch."""
    try:
        return client.rest.repos.get_branch(repo.owner, repo.name, quote(branch)).json()["commit"]["sha"]
    except Refused:
        return None


def newest_number(client: Client, repo: Repo) -> int:
    issues: list[types.IssueTypeForResponse] = client.rest.issues.list_for_repo(
        repo.owner, repo.name, state="all", per_page=5
    ).json()
    return max((each["number"] for each in issues), default=0)


@dataclass(frozen=True)
class Changes:
    """The files that a pull request changes."""

    paths: list[str]
    """Without those that were removed."""
    is_whole: bool
    """False if there are more than GitHub lists."""


def read_changes(client: Client, repo: Repo, number: int) -> Changes:
    listed: list[types.DiffEntryTypeForResponse] = list(
        client.list_all(client.rest.pulls.list_files, repo.owner, repo.name, number)
    )
    paths = [each["filename"] for each in listed if each["status"] != "removed"]
    return Changes(paths, is_whole=len(listed) < LISTED_FILES)


def pulls_from(
    client: Client,
    repo: Repo,
    head_repo: Repo,
    *,
    branch: str | None = None,
    base: str | None = None,
    state: Literal["open", "closed"] = "open",
) -> Iterator[tuple[str, IssueRecord]]:
    """List the pull requests that come from `head_repo`, each with the name of its branch."""
    head = f"{head_repo.owner}:{branch}" if branch else UNSET
    pulls: Iterator[types.PullRequestSimpleTypeForResponse] = client.list_all(
        client.rest.pulls.list, repo.owner, repo.name, head=head, state=state
    )
    for pull in pulls:
        # GitHub ignores a `head` that it cannot resolve, and then lists them all.
        source = pull["head"].get("repo")
        if not source or not head_repo.same_as(Repo.named(source["full_name"])):
            continue
        if branch in (None, pull["head"]["ref"]) and base in (None, pull["base"]["ref"]):
            yield pull["head"]["ref"], IssueRecord.of(pull)


def open_pull(
    client: Client, repo: Repo, head_repo: Repo, branch: str, base: str | None
) -> IssueRecord | None:
    """Find the open pull request from a branch into `base`, or into any branch if that is None."""
    return next((pull for _, pull in pulls_from(client, repo, head_repo, branch=branch, base=base)), None)
