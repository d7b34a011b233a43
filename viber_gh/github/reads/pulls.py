"""Reads a pull request and all of its feedback, across every page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from viber_gh.errors import BadInput
from viber_gh.github.client import PAGE_SIZE, Client, Json
from viber_gh.github.failures import Gone, ServerFault
from viber_gh.github.model import GHOST, Anchor, Author, Comment, Commit, PullRequest, Repo, Review, Thread
from viber_gh.text.markdown import normalise

_QUERY = "pull_request"
_LISTS = ("reviewThreads", "comments", "reviews", "commits")
_SMALL_PAGE = 25
_LISTED_COMMITS = 250


class NoSuchPull(Gone):
    """The repository has no such pull request, though its `parent` may."""

    def __init__(self, repo: Repo, number: int, parent: Repo | None) -> None:
        super().__init__(
            f"{repo} has no pull request #{number}.",
            "Check the number (it may be an issue's), or name another repository with --repo.",
        )
        self.parent = parent


def read_pull(client: Client, repo: Repo, number: int) -> PullRequest:
    return pull_of(client, repo, number, _pages(client, repo, number, _LISTS))


def pull_pages(client: Client, repo: Repo, number: int, first_query: str, **variables: object) -> list[Json]:
    """Read all pages of a pull request. The first comes from a query that asks for more besides."""
    return list(_pages(client, repo, number, _LISTS, first_query, **variables))


def pull_of(client: Client, repo: Repo, number: int, pages: Iterable[Json]) -> PullRequest:
    """Make a pull request of its pages, and read the rest of its long threads."""
    threads: list[Thread] = []
    conversation: list[Comment] = []
    reviews: list[Review] = []
    commits: list[Commit] = []
    for answer in pages:
        pull = answer["repository"]["pullRequest"]
        # A resolved thread owes nothing, so its further pages are not worth a request.
        threads += (
            _thread(client, node, all_pages=not node["isResolved"]) for node in nodes(pull, "reviewThreads")
        )
        conversation += map(comment_of, nodes(pull, "comments"))
        reviews += map(_review, _published(nodes(pull, "reviews")))
        commits += (_commit(node["commit"]) for node in nodes(pull, "commits"))
    if len(commits) >= _LISTED_COMMITS and all(each.sha != pull["headRefOid"] for each in commits):
        client.notify(f"GitHub lists only {len(commits)} of the commits, so fixes in the rest are not seen.")
    viewer = Author.named(answer["viewer"]["login"])
    return PullRequest(
        repo=repo_of(answer["repository"]) or repo,
        number=number,
        url=pull["url"],
        title=pull["title"],
        state=pull["state"],
        author=author_of(pull),
        base_branch=pull["baseRefName"],
        head_branch=pull["headRefName"],
        head_repo=repo_of(pull["headRepository"]),
        head_sha=pull["headRefOid"],
        merge_sha=(pull["mergeCommit"] or {}).get("oid"),
        viewer=viewer,
        viewer_has_draft=any(
            node["state"] == "PENDING" and author_of(node).same_as(viewer) for node in nodes(pull, "drafts")
        ),
        threads=tuple(thread for thread in threads if thread.comments),
        conversation=tuple(conversation),
        reviews=tuple(reviews),
        commits=tuple(commits),
        may_have_failed_checks=_may_have_failed_checks(pull, answer["hidden"]),
    )


def _may_have_failed_checks(pull: Json, hidden: set[str]) -> bool:
    if "checksSummary" not in pull or "checksSummary" in hidden:
        return True
    return bool(pull["checksSummary"]) and pull["checksSummary"]["state"] != "SUCCESS"


def read_conversation(client: Client, repo: Repo, number: int) -> list[Comment]:
    pages = _pages(client, repo, number, ["comments"])
    return [
        comment_of(node) for page in pages for node in nodes(page["repository"]["pullRequest"], "comments")
    ]


def read_thread(client: Client, node_id: str) -> Thread | None:
    node = client.query("thread", id=node_id).get("node")
    return _thread(client, node, all_pages=True) if node else None


def repository_in(answer: Json, repo: Repo) -> Json:
    repository: Json | None = answer.get("repository")
    if not repository:
        raise BadInput(
            f"The repository {repo} was not found.", "Check its name, and that the token has access to it."
        )
    return repository


def repo_of(node: Json | None) -> Repo | None:
    return Repo.named(node["nameWithOwner"]) if node else None


def nodes(parent: Json | None, connection: str) -> list[Json]:
    """Return the items of a GraphQL connection, which may be null, as may any item in it."""
    return [node for node in ((parent or {}).get(connection) or {}).get("nodes") or [] if node]


def _pages(
    client: Client, repo: Repo, number: int, lists: Sequence[str], query: str = _QUERY, **variables: object
) -> Iterator[Json]:
    cursors: dict[str, str | None] = dict.fromkeys(lists)
    threads_per_page = PAGE_SIZE
    while cursors:
        try:
            answer = client.query(
                query,
                owner=repo.owner,
                name=repo.name,
                number=number,
                threadsPerPage=threads_per_page,
                **{name: name in cursors for name in _LISTS},
                **{f"{name}After": cursor for name, cursor in cursors.items()},
                **variables,
            )
        except ServerFault:
            # GitHub gives up on a query after 10 s, and a page of long threads can take longer.
            if threads_per_page == _SMALL_PAGE or "reviewThreads" not in cursors:
                raise
            threads_per_page = _SMALL_PAGE
            continue
        repository = repository_in(answer, repo)
        if not (pull := repository["pullRequest"]):
            raise NoSuchPull(repo, number, repo_of(repository["parent"]))
        yield answer
        query, variables = _QUERY, {}
        cursors = {name: cursor for name in cursors if (cursor := next_cursor(pull[name]))}


def next_cursor(connection: Json | None) -> str | None:
    if connection and connection["pageInfo"]["hasNextPage"]:
        cursor: str | None = connection["pageInfo"]["endCursor"]
        return cursor
    return None


def _published(comments: list[Json]) -> list[Json]:
    """Leave out a review that is not sent yet, which its author's token also sees."""
    return [node for node in comments if node["state"] != "PENDING"]


def _thread(client: Client, node: Json, *, all_pages: bool) -> Thread:
    comments = nodes(node, "comments")
    page = node
    while all_pages and page and (cursor := next_cursor(page["comments"])):
        page = client.query("thread", id=node["id"], after=cursor).get("node") or {}
        comments += nodes(page, "comments")
    return Thread(
        node_id=node["id"],
        resolved=node["isResolved"],
        outdated=node["isOutdated"],
        can_resolve=node["viewerCanResolve"],
        anchor=_anchor(node),
        comments=_in_order_of_publication(_published(comments)),
    )


def _in_order_of_publication(comments: list[Json]) -> tuple[Comment, ...]:
    """Sort a thread's comments by when others could see them. One drafted early may be sent late."""
    latest = ""
    ranked = []
    for index, node in enumerate(comments):
        latest = max(latest, node["createdAt"])
        published = node["publishedAt"] if index and node["publishedAt"] else node["createdAt"]
        comment = comment_of(node | {"createdAt": max(published, node["createdAt"])})
        ranked.append((max(latest, published), index, comment))
    return tuple(comment for *_, comment in sorted(ranked))


def _anchor(node: Json) -> Anchor:
    opening = next(iter(nodes(node, "opening")), {})
    anchor = Anchor(
        path=node["path"],
        whole_file=node["subjectType"] == "FILE",
        on_old_side=node["diffSide"] == "LEFT",
        starts_on_old_side=node["startDiffSide"] == "LEFT",
        hunk="" if node["isResolved"] else opening.get("diffHunk") or "",
        original_commit=(opening.get("originalCommit") or {}).get("oid"),
        original_line=node["originalLine"],
        original_start_line=node["originalStartLine"],
        line=node["line"],
        start_line=node["startLine"],
    )
    # GitHub may report line 1 for a comment on a whole file.
    return replace(anchor, line=None, original_line=None) if anchor.whole_file else anchor


def author_of(node: Json) -> Author:
    author = node["author"]
    return Author.named(author["login"], is_bot=author["__typename"] == "Bot") if author else GHOST


def comment_of(node: Json) -> Comment:
    edited_at, review = node.get("lastEditedAt"), node.get("pullRequestReview")
    return Comment(
        id=int(node["fullDatabaseId"]),
        author=author_of(node),
        body=normalise(node["body"]),
        created_at=datetime.fromisoformat(node["createdAt"]),
        url=node["url"],
        hidden=node.get("isMinimized", False),
        edited_at=datetime.fromisoformat(edited_at) if edited_at else None,
        review_id=int(review["fullDatabaseId"]) if review else None,
    )


def _review(node: Json) -> Review:
    """Make a review that is dated from when it was sent, however long it was a draft."""
    comment = comment_of(node | {"createdAt": node["submittedAt"] or node["createdAt"]})
    return Review(comment, node["state"], (node["commit"] or {}).get("oid"))


def _commit(node: Json) -> Commit:
    return Commit(
        sha=node["oid"],
        message=normalise(node["message"]),
        authored_at=datetime.fromisoformat(node["authoredDate"]),
        committed_at=datetime.fromisoformat(node["committedDate"]),
        changed_files=node.get("changedFilesIfAvailable"),
    )
