"""Reads an issue, and the other issues that it might repeat."""

from collections.abc import Sequence
from datetime import datetime

from viber_gh.github.client import Client, Json
from viber_gh.github.failures import Gone
from viber_gh.github.model import Author, Comment, Issue, OtherIssue, Repo, Subject
from viber_gh.github.reads.pulls import author_of, comment_of, next_cursor, nodes, repo_of, repository_in
from viber_gh.text.markdown import normalise

RECENT_PAGES = 3
_LISTS = ("comments", "timelineItems", "labels")
_NO_COMMIT = "0" * 40
# GitHub's search allows five operators.
_SEARCH_WORDS = 6
_CLOSED_AS = {"NOT_PLANNED": "closed as not planned", "DUPLICATE": "closed as a duplicate"}


def read_issue(
    client: Client,
    repo: Repo,
    number: int,
    *,
    commit: str | None = None,
    for_labels: bool = False,
    or_in_parent: bool = False,
) -> Issue:
    """Read an issue. `for_labels` also reads the repository's labels, and those that were removed."""
    cursors: dict[str, str | None] = dict.fromkeys(_LISTS if for_labels else ["comments"])
    comments: list[Comment] = []
    removed: set[str] = set()
    offered: list[str] = []
    while cursors:
        answer = client.query(
            "issue",
            owner=repo.owner,
            name=repo.name,
            number=number,
            commit=commit or _NO_COMMIT,
            **{name: name in cursors for name in _LISTS},
            **{f"{name}After": cursor for name, cursor in cursors.items()},
        )
        repository = repository_in(answer, repo)
        if not (issue := repository["issue"]):
            if or_in_parent and (parent := repo_of(repository["parent"])):
                return read_issue(client, parent, number, commit=commit, for_labels=for_labels)
            raise Gone(
                f"{repo} has no issue #{number}.",
                "Check the number (it may be a pull request's), or name another repository with --repo.",
            )
        comments += map(comment_of, nodes(issue, "comments"))
        removed.update(event["label"]["name"] for event in nodes(issue, "timelineItems"))
        offered += (label["name"] for label in nodes(repository, "labels"))
        cursors = {name: cursor for name in cursors if (cursor := next_cursor((repository | issue)[name]))}
    return Issue(
        repo=repo_of(repository) or repo,
        number=number,
        url=issue["url"],
        title=issue["title"],
        author=author_of(issue),
        viewer=Author.named(answer["viewer"]["login"]),
        body=normalise(issue["body"]),
        created_at=datetime.fromisoformat(issue["createdAt"]),
        is_open=issue["state"] == "OPEN",
        labels=tuple(label["name"] for label in nodes(issue, "ownLabels")),
        removed_labels=frozenset(removed),
        repository_labels=tuple(offered),
        comments=tuple(comments),
        default_head=((repository["defaultBranchRef"] or {}).get("target") or {}).get("oid"),
        knows_commit=repository["object"] is not None,
    )


def recent_issues(client: Client, repo: Repo) -> tuple[list[OtherIssue], bool]:
    """Return the newest issues, open or closed, and whether there are older ones."""
    issues: list[OtherIssue] = []
    cursor = None
    for _ in range(RECENT_PAGES):
        repository = repository_in(
            client.query("recent_issues", owner=repo.owner, name=repo.name, after=cursor), repo
        )
        issues += map(_other_issue, nodes(repository, "issues"))
        if not (cursor := next_cursor(repository["issues"])):
            break
    return issues, cursor is not None


def search_issues(client: Client, subject: Subject, words: Sequence[str]) -> list[OtherIssue]:
    """Search for issues with any of the words. Only plain words are sent, so none can act as a qualifier."""
    plain = [word for word in words if word.replace("_", "").isalnum() and len(word) <= 35]
    quoted = [f'"{word}"' for word in plain[:_SEARCH_WORDS]]
    if not quoted:
        return []
    answer = client.query("search_issues", query=f"repo:{subject.repo} is:issue {' OR '.join(quoted)}")
    # Should OR ever bind more loosely than `repo:`, other repositories still stay out.
    here = subject.url.rpartition("/")[0] + "/"
    return [_other_issue(node) for node in nodes(answer, "search") if node["url"].startswith(here)]


def _other_issue(node: Json) -> OtherIssue:
    state = "open" if node["state"] == "OPEN" else _CLOSED_AS.get(node["stateReason"], "closed as completed")
    return OtherIssue(
        number=node["number"],
        url=node["url"],
        title=node["title"],
        body=normalise(node["body"]),
        state=state,
        created_at=datetime.fromisoformat(node["createdAt"]),
        author=node["author"]["login"] if node["author"] else "",
    )
