"""Reads an issue with its comments."""

from datetime import datetime

from viber_gh.github.client import Client
from viber_gh.github.failures import Gone
from viber_gh.github.model import Author, Comment, Issue, Repo
from viber_gh.github.reads.pulls import author_of, comment_of, next_cursor, nodes, repo_of, repository_in
from viber_gh.text.markdown import normalise

_LISTS = ("comments", "timelineItems", "labels")
_NO_COMMIT = "0" * 40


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
