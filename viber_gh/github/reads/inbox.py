"""Finds the open pull requests that the token's account wrote or reviews, and reads them in batches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from viber_gh.github.client import PAGE_SIZE, Client, Json
from viber_gh.github.failures import ServerFault, TimedOut
from viber_gh.github.model import Author, PullRequest, Repo
from viber_gh.github.reads.checks import CommitChecks, checks_of, read_checks
from viber_gh.github.reads.pull_history import ForcePush, force_pushes_of
from viber_gh.github.reads.pulls import next_cursor, nodes, pull_of, read_pull, repo_of, repository_in
from viber_gh.system import cancellation

_SEARCHES = {
    "authored": "author:@me",
    "requested": "review-requested:@me",
    "direct": "user-review-requested:@me",
    "reviewed": "reviewed-by:@me -author:@me",
}
_LISTS = ("reviewThreads", "comments", "reviews", "commits")
# The limit on nodes would allow more, but GitHub gives up on a query after 10 s.
_BATCH = 25
_SMALLEST_BATCH = 3


@dataclass(frozen=True)
class Matches:
    """What one search found."""

    ids: Sequence[str]
    """The most recently updated first."""
    total: int
    """How many GitHub has, which may be more."""


@dataclass(frozen=True)
class Involvement:
    """The open pull requests that an account has a part in."""

    viewer: Author
    repos: Sequence[Repo]
    """Those that were searched, or none for all."""
    authored: Matches
    requested: Matches
    """Its review is asked for, perhaps through a team."""
    direct: Matches
    """Its review is asked for by name."""
    reviewed: Matches

    @property
    def ids(self) -> list[str]:
        searches = (self.authored, self.requested, self.direct, self.reviewed)
        return list(dict.fromkeys(node_id for each in searches for node_id in each.ids))


@dataclass(frozen=True)
class ListedPull:
    """A pull request with all of its feedback, and the facts that only a list needs."""

    node_id: str
    pull: PullRequest
    updated_at: datetime
    is_draft: bool
    is_approved: bool
    has_conflicts: bool
    force_pushes: tuple[ForcePush, ...]


def search_involvement(client: Client, repo: Repo | None, *, or_parent: bool, limit: int) -> Involvement:
    """Search one repository, or all. Each search gives at most `limit` pull requests."""
    repos = [repo] if repo else []
    answer, found = _search(client, repos, limit)
    if repo:
        # A search follows no rename, and a fork's pull requests live in its parent.
        repository = repository_in(answer, repo)
        parent = repo_of(repository["parent"]) if or_parent else None
        repos = list(filter(None, [repo_of(repository), parent]))
        if parent or not repo.same_as(repos[0]):
            answer, found = _search(client, repos, limit)
    return Involvement(Author.named(answer["viewer"]["login"]), repos, **found)


def _search(client: Client, repos: Sequence[Repo], limit: int) -> tuple[Json, dict[str, Matches]]:
    scope = " ".join(f"repo:{each}" for each in repos) or "archived:false"
    queries = {
        f"{name}Query": f"is:pr is:open {scope} {terms} sort:updated-desc"
        for name, terms in _SEARCHES.items()
    }
    found = dict.fromkeys(_SEARCHES, Matches([], 0))
    cursors: dict[str, str | None] = dict.fromkeys(_SEARCHES)
    for start in range(0, limit, PAGE_SIZE):
        answer = client.query(
            "inbox_search",
            owner=repos[0].owner if repos else "",
            name=repos[0].name if repos else "",
            inRepository=bool(repos),
            perPage=min(limit - start, PAGE_SIZE),
            **queries,
            **{name: name in cursors for name in _SEARCHES},
            **{f"{name}After": cursor for name, cursor in cursors.items()},
        )
        for name in cursors:
            ids = [*found[name].ids, *(node["id"] for node in nodes(answer, name))]
            found[name] = Matches(ids, answer[name]["issueCount"])
        cursors = {name: cursor for name in cursors if (cursor := next_cursor(answer[name]))}
        if not cursors:
            break
    return answer, found


def read_listed(client: Client, ids: Sequence[str]) -> list[ListedPull]:
    """Read pull requests by their node ids. One that has more than a page of anything is read on its own."""
    listed = []
    for answer, node in _in_batches(client, "inbox_pulls", ids):
        repo, number = Repo.named(node["repository"]["nameWithOwner"]), node["number"]
        if any(next_cursor(node[name]) for name in _LISTS):
            pull = read_pull(client, repo, number)
        else:
            page = answer | {"repository": node["repository"] | {"pullRequest": node}}
            pull = pull_of(client, repo, number, [page])
        listed.append(
            ListedPull(
                node_id=node["id"],
                pull=pull,
                updated_at=datetime.fromisoformat(node["updatedAt"]),
                is_draft=node["isDraft"],
                is_approved=node["reviewDecision"] == "APPROVED",
                has_conflicts=node["mergeable"] == "CONFLICTING",
                force_pushes=force_pushes_of(node),
            )
        )
    return listed


def read_checks_of(client: Client, pulls: Mapping[str, PullRequest]) -> dict[str, CommitChecks]:
    """Read the checks of several pull requests, by their node ids."""
    found = {}
    for _, node in _in_batches(client, "inbox_checks", list(pulls)):
        pull = pulls[node["id"]]
        head: Json = next((each["commit"] for each in nodes(node, "commits")), {})
        rollup = head.get("statusCheckRollup") or {}
        if next_cursor(rollup.get("contexts")):
            found[node["id"]] = read_checks(client, pull.repo, pull.head_sha, None)
        else:
            found[node["id"]] = checks_of(head)
    return found


def _in_batches(client: Client, query: str, ids: Sequence[str]) -> Iterator[tuple[Json, Json]]:
    """Yield each node with the answer that held it. Batches shrink when GitHub cannot finish one."""
    size = _BATCH
    while ids:
        cancellation.check()
        try:
            answer = client.query(query, ids=ids[:size])
        except (ServerFault, TimedOut):
            size = min(size, len(ids)) // 2
            if size < _SMALLEST_BATCH:
                raise
            continue
        yield from ((answer, node) for node in answer["nodes"] if node)
        ids = ids[size:]
