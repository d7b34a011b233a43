"""What creating an issue or a pull request needs to know first. All of it comes over REST."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from viber_gh.errors import BadInput
from viber_gh.github.client import Client, Json
from viber_gh.github.failures import NotFound, Refused
from viber_gh.github.model import Author, Repo, Subject
from viber_gh.text.markdown import normalise

LISTED_FILES = 3_000


@dataclass(frozen=True)
class Repository:
    repo: Repo
    url: str
    default_branch: str
    parent: Repo | None
    has_issues: bool
    viewer_can_push: bool
    size: int
    """In bytes, with all its history, as GitHub last measured it."""

    def subject(self, viewer: Author, title: str, number: int = 0) -> Subject:
        """The number 0 stands for one that is yet to be made."""
        return Subject(self.repo, number, f"{self.url}/issues/{number or 'new'}", title, viewer, viewer)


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

    @classmethod
    def of(cls, answer: Json) -> "IssueRecord":
        return cls(
            id=answer["number"],
            url=answer["html_url"],
            body=normalise(answer.get("body") or "").strip(),
            title=answer["title"],
            author=(answer.get("user") or {}).get("login", ""),
            database_id=answer["id"],
            is_open=answer["state"] == "open",
            is_pull=bool(answer.get("pull_request")) or "head" in answer,
            labels=tuple(label["name"] for label in answer.get("labels") or ()),
            assignees=tuple(user["login"] for user in answer.get("assignees") or ()),
            type=(answer.get("type") or {}).get("name", ""),
        )


def absent(wanted: Sequence[str], present: Sequence[str]) -> list[str]:
    """GitHub ignores the case of labels and logins."""
    have = {name.lower() for name in present}
    return [name for name in wanted if name.lower() not in have]


def may_push(repository: Json) -> bool:
    """As far as GitHub tells. To an installation's token it denies every role, even the one to read."""
    roles = repository.get("permissions") or {}
    return bool(roles.get("push") or not roles.get("pull"))


def read_repository(client: Client, repo: Repo) -> Repository:
    try:
        answer = client.get(f"/repos/{repo}")
    except NotFound as missing:
        raise BadInput(
            f"There is no repository {repo} that this token can see.",
            "Check the name and the token's access.",
        ) from missing
    parent = (answer.get("parent") or {}).get("full_name")
    return Repository(
        repo=Repo(*answer["full_name"].split("/")),
        url=answer["html_url"],
        default_branch=answer["default_branch"],
        parent=Repo(*parent.split("/")) if parent else None,
        has_issues=answer.get("has_issues", True),
        viewer_can_push=may_push(answer),
        size=answer.get("size", 0) * 1024,
    )


def read_viewer(client: Client) -> Author:
    try:
        return Author.named(client.get("/user")["login"])
    except Refused:
        # An App's token has no user, but GraphQL names its bot.
        return Author.named(client.query("viewer")["viewer"]["login"])


def read_labels(client: Client, repo: Repo) -> list[str]:
    return [label["name"] for label in client.get_all(f"/repos/{repo}/labels")]


def read_record(client: Client, repo: Repo, number: int) -> IssueRecord | None:
    try:
        record = IssueRecord.of(client.get(f"/repos/{repo}/issues/{number}"))
    except NotFound:
        return None
    # One that was transferred answers from its new home, where it has another number.
    return record if record.id == number else None


def read_sub_issues(client: Client, repo: Repo, parent: int) -> list[IssueRecord]:
    return list(map(IssueRecord.of, client.get_all(f"/repos/{repo}/issues/{parent}/sub_issues")))


def issues_since(client: Client, repo: Repo, since: datetime) -> Iterator[IssueRecord]:
    """List the issues and pull requests that were updated since a time in UTC, newest first."""
    listed = client.get_all(f"/repos/{repo}/issues", state="all", since=f"{since:%Y-%m-%dT%H:%M:%SZ}")
    return map(IssueRecord.of, listed)


def read_tip(client: Client, repo: Repo, branch: str) -> str | None:
    try:
        return str(client.get(f"/repos/{repo}/branches/{quote(branch)}")["commit"]["sha"])
    except Refused:
        return None


def newest_number(client: Client, repo: Repo) -> int:
    issues = client.get(f"/repos/{repo}/issues", state="all", per_page=5)
    return max((each["number"] for each in issues), default=0)


@dataclass(frozen=True)
class Changes:
    paths: list[str]
    """Less those that were removed."""
    is_whole: bool


def read_changes(client: Client, repo: Repo, number: int) -> Changes:
    listed = list(client.get_all(f"/repos/{repo}/pulls/{number}/files"))
    paths = [each["filename"] for each in listed if each["status"] != "removed"]
    return Changes(paths, is_whole=len(listed) < LISTED_FILES)


def pulls_from(
    client: Client,
    repo: Repo,
    head_repo: Repo,
    *,
    branch: str | None = None,
    base: str | None = None,
    state: str = "open",
) -> Iterator[tuple[str, IssueRecord]]:
    """Each with the name of its branch."""
    head = {"head": f"{head_repo.owner}:{branch}"} if branch else {}
    for pull in client.get_all(f"/repos/{repo}/pulls", **head, state=state):
        # GitHub ignores a `head` that it cannot resolve, and then lists them all.
        source = (pull["head"].get("repo") or {}).get("full_name", "")
        is_ours = branch in (None, pull["head"]["ref"]) and source.lower() == str(head_repo).lower()
        if is_ours and base in (None, pull["base"]["ref"]):
            yield pull["head"]["ref"], IssueRecord.of(pull)


def open_pull(
    client: Client, repo: Repo, head_repo: Repo, branch: str, base: str | None
) -> IssueRecord | None:
    """With no `base`, one into any branch."""
    return next((pull for _, pull in pulls_from(client, repo, head_repo, branch=branch, base=base)), None)
