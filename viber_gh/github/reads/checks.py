"""Reads a commit's checks, from GitHub Actions and from other services."""

from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from viber_gh.github.client import Client, Json
from viber_gh.github.failures import Refused
from viber_gh.github.model import Author, Repo
from viber_gh.github.reads.pulls import next_cursor, nodes, repository_in

TO_READ_CHECKS = "The token needs `actions: read`, `checks: read` and `statuses: read`."
_FAILED_STEP = ("FAILURE", "TIMED_OUT", "CANCELLED")


@dataclass(frozen=True)
class Run:
    """A run of a workflow."""

    id: int
    url: str
    event: str
    attempt: int | None
    """None on a server that does not say."""
    workflow_id: int
    workflow: str
    path: str
    state: str
    """Its conclusion, or its status until it has one."""
    is_finished: bool


@dataclass(frozen=True)
class Annotation:
    """An error that a check attached to a line, or to the run as a whole."""

    path: str
    line: int
    message: str


@dataclass(frozen=True, kw_only=True)
class Check:
    """A job of a workflow, another service's check run, or a commit status."""

    name: str
    state: str
    """Its conclusion, or its status until it has one, in GraphQL's capitals."""
    url: str
    is_required: bool
    id: int = 0
    """A status has none."""
    external_id: str = ""
    service: str = ""
    run: Run | None = None
    started_at: str = ""
    completed_at: str = ""
    summary: str = ""
    step: str = ""
    """The first step that failed."""
    step_number: int = 0
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class CommitChecks:
    """All that has run for a commit, with what later runs have replaced."""

    checks: list[Check]
    runs: list[Run]


@dataclass(frozen=True)
class Branch:
    """A branch as GitHub has it."""

    head: str | None
    """None if GitHub has no such branch."""
    required_checks: tuple[str, ...]
    """By its classic protection. Rulesets may add more."""
    default_branch: str
    default_head: str | None
    repository_url: str
    viewer: Author


def read_checks(client: Client, repo: Repo, commit: str, pull: int | None) -> CommitChecks:
    """Read a commit's checks. With a pull request's number, each says whether that requires it."""
    checks: list[Check] = []
    cursor = None
    while True:
        try:
            answer = client.query(
                "checks",
                owner=repo.owner,
                name=repo.name,
                commit=commit,
                number=pull or 0,
                forPull=bool(pull),
                after=cursor,
            )
        except Refused as refusal:
            if refusal.lacks_permission:
                refusal.cause, refusal.remedy = "This token may not read the checks.", TO_READ_CHECKS
            raise
        found = repository_in(answer, repo)["object"] or {}
        page = checks_of(found)
        checks += page.checks
        if not (cursor := next_cursor((found.get("statusCheckRollup") or {}).get("contexts"))):
            return CommitChecks(checks, page.runs)


def checks_of(commit: Json) -> CommitChecks:
    """Return the checks on one page of a commit."""
    checks = map(_check, nodes(commit.get("statusCheckRollup"), "contexts"))
    return CommitChecks(list(checks), list(filter(None, map(_run, nodes(commit, "checkSuites")))))


def can_read_checks(client: Client, repo: Repo) -> bool:
    """Try the checks of the default branch's last commit."""
    try:
        if head := read_branch(client, repo, "HEAD").default_head:
            read_checks(client, repo, head, None)
    except Refused:
        return False
    return True


def read_branch(client: Client, repo: Repo, branch: str) -> Branch:
    answer = client.query("branch", owner=repo.owner, name=repo.name, branch=f"refs/heads/{branch}")
    repository = repository_in(answer, repo)
    ref, default = repository["ref"] or {}, repository["defaultBranchRef"] or {}
    return Branch(
        head=(ref.get("target") or {}).get("oid"),
        required_checks=tuple(
            filter(None, (ref.get("refUpdateRule") or {}).get("requiredStatusCheckContexts") or ())
        ),
        default_branch=default.get("name", ""),
        default_head=(default.get("target") or {}).get("oid"),
        repository_url=repository["url"],
        viewer=Author.named(answer["viewer"]["login"]),
    )


def required_checks(client: Client, repo: Repo, branch: str) -> list[str]:
    """List the checks that a branch requires, as far as the token may know."""
    names: list[str] = []
    with suppress(Refused):
        names += read_branch(client, repo, branch).required_checks
    # A private repository on a free plan refuses this, and an older server lacks it.
    with suppress(Refused):
        for rule in client.list_all(client.rest.repos.get_branch_rules, repo.owner, repo.name, quote(branch)):
            if rule["type"] == "required_status_checks" and "parameters" in rule:
                names += (each["context"] for each in rule["parameters"]["required_status_checks"])
    return list(dict.fromkeys(names))


def _run(suite: Json) -> Run | None:
    if not (run := suite["workflowRun"]):
        return None
    return Run(
        id=run["databaseId"],
        url=run["url"],
        event=run["event"],
        attempt=run.get("runAttempt"),
        workflow_id=run["workflow"]["databaseId"],
        workflow=run["workflow"]["name"],
        path=(run.get("file") or {}).get("path", ""),
        state=suite["conclusion"] or suite["status"],
        is_finished=suite["status"] == "COMPLETED",
    )


def _check(node: Json) -> Check:
    is_required = bool(node.get("isRequired"))
    if node["__typename"] == "StatusContext":
        return Check(
            name=node["context"],
            state=node["state"],
            url=node["targetUrl"] or "",
            is_required=is_required,
            summary=node["description"] or "",
        )
    step = next((each for each in nodes(node, "steps") if each["conclusion"] in _FAILED_STEP), {})
    return Check(
        name=node["name"],
        state=node["conclusion"] or node["status"],
        url=node["detailsUrl"] or "",
        is_required=is_required,
        id=node["databaseId"],
        external_id=node.get("externalId") or "",
        service=(node["checkSuite"]["app"] or {}).get("slug", ""),
        run=_run(node["checkSuite"]),
        started_at=node.get("startedAt") or "",
        completed_at=node.get("completedAt") or "",
        summary="\n".join(filter(None, [node.get("title"), node.get("summary")])),
        step=step.get("name", ""),
        step_number=step.get("number", 0),
        annotations=tuple(
            Annotation(each["path"], each["location"]["start"]["line"], each["message"])
            for each in nodes(node, "annotations")
            if each["annotationLevel"] == "FAILURE"
        ),
    )
