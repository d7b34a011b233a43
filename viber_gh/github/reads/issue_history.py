"""Reads a repository's issues in bulk, each with its labels and with what closed it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from viber_gh.github.client import PAGE_SIZE, Client, Json
from viber_gh.github.failures import ServerFault, TimedOut
from viber_gh.github.model import (
    PAST_BODY_CHARACTERS,
    Author,
    LabelEvent,
    LastComment,
    MergedPull,
    OtherIssue,
    Repo,
    Subject,
    state_in_words,
)
from viber_gh.github.reads.pulls import author_of, next_cursor, nodes, repository_in
from viber_gh.text.markdown import normalise

State = Literal["OPEN", "CLOSED"]

_COMMENT_CHARACTERS = 1_000
_SMALLEST_PAGE = 25
# GitHub's search allows five operators.
_SEARCH_WORDS = 6
# A maintainer whose membership is private shows as a contributor.
_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR", "CONTRIBUTOR")


@dataclass(frozen=True)
class IssuePage:
    """One page of a list of issues, with facts about the whole list and the repository."""

    issues: list[OtherIssue]
    next_cursor: str | None
    listed: int
    """How many issues the whole list has."""
    total: int
    """How many the repository has."""
    last_change: datetime | None
    labels: list[str]
    """The repository's first hundred."""
    viewer: Author


def newest_issues(client: Client, repo: Repo, state: State, after: str | None) -> Iterator[IssuePage]:
    """Yield the open or the closed issues, newest first. Each page is read when it is needed."""
    return _pages(client, repo, after, {"field": "CREATED_AT", "direction": "DESC"}, [state], None)


def changed_issues(client: Client, repo: Repo, since: datetime) -> Iterator[IssuePage]:
    """Yield the issues that have changed since a time. One that changes meanwhile moves to the end."""
    return _pages(client, repo, None, {"field": "UPDATED_AT", "direction": "ASC"}, None, since.isoformat())


def _pages(
    client: Client, repo: Repo, after: str | None, order: Json, states: list[State] | None, since: str | None
) -> Iterator[IssuePage]:
    size = PAGE_SIZE
    while True:
        try:
            answer = client.query(
                "issue_page",
                owner=repo.owner,
                name=repo.name,
                size=size,
                after=after,
                states=states,
                since=since,
                order=order,
            )
        except (ServerFault, TimedOut):
            # GitHub gives up on a query after ten seconds, which issues with long timelines can take.
            if size <= _SMALLEST_PAGE:
                raise
            size //= 2
            continue
        repository = repository_in(answer, repo)
        after, latest = next_cursor(repository["issues"]), nodes(repository, "all")
        yield IssuePage(
            issues=[_other_issue(node) for node in nodes(repository, "issues")],
            next_cursor=after,
            listed=repository["issues"]["totalCount"],
            total=repository["all"]["totalCount"],
            last_change=_time(latest[0]["updatedAt"]) if latest else None,
            labels=[label["name"] for label in nodes(repository, "labels")],
            viewer=Author.named(answer["viewer"]["login"]),
        )
        if not after:
            return


def read_record(client: Client, issue: Subject) -> OtherIssue | None:
    """Read one issue in the shape that the history has."""
    answer = client.query("issue_record", owner=issue.repo.owner, name=issue.repo.name, number=issue.number)
    node = repository_in(answer, issue.repo)["issue"]
    return _other_issue(node) if node else None


def search_issues(client: Client, subject: Subject, words: Sequence[str]) -> list[OtherIssue]:
    """Search for issues with any of the words. Only plain words are sent, so none can act as a qualifier."""
    plain = [word for word in words if word.replace("_", "").isalnum() and len(word) <= 35]
    quoted = [f'"{word}"' for word in plain[:_SEARCH_WORDS]]
    if not quoted:
        return []
    answer = client.query("search_issues", query=f"repo:{subject.repo} is:issue {' OR '.join(quoted)}")
    # Should OR ever bind more loosely than `repo:`, other repositories still stay out.
    return [_other_issue(node) for node in nodes(answer, "search") if _number_beside(subject.url, node)]


def _other_issue(node: Json) -> OtherIssue:
    is_open = node["state"] == "OPEN"
    events = nodes(node, "timelineItems")
    latest = {event["__typename"]: event for event in events}
    closer = {} if is_open else latest.get("ClosedEvent", {}).get("closer") or {}
    original = node.get("duplicateOf") or latest.get("MarkedAsDuplicateEvent", {}).get("canonical")
    return OtherIssue(
        number=node["number"],
        url=node["url"],
        title=node["title"],
        body=normalise(node["body"][:PAST_BODY_CHARACTERS]),
        state=state_in_words(node["state"], node["stateReason"]),
        created_at=datetime.fromisoformat(node["createdAt"]),
        author=node["author"]["login"] if node["author"] else "",
        is_by_insider=node["authorAssociation"] in _INSIDERS,
        closed_at=None if is_open else _time(node["closedAt"]),
        reopened_at=_time(latest.get("ReopenedEvent", {}).get("createdAt")),
        duplicate_of=None if is_open else _number_beside(node["url"], original),
        fix=(closer.get("mergeCommit") or closer).get("oid"),
        issue_type=(node.get("issueType") or {}).get("name", ""),
        labels=tuple(label["name"] for label in nodes(node, "labels")),
        label_events=tuple(_label_event(each) for each in events if each["__typename"] == "LabeledEvent"),
        merged_pulls=_merged_pulls(nodes(node, "references")),
        last_comment=_last_comment(nodes(node, "comments")),
    )


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _number_beside(url: str, other: Json | None) -> int | None:
    """Return the other issue's number, if it is in the same repository as the issue at the URL."""
    folder, _, number = (other or {}).get("url", "").rpartition("/")
    return int(number) if folder == url.rpartition("/")[0] else None


def _label_event(event: Json) -> LabelEvent:
    actor = author_of({"author": event["actor"]})
    return LabelEvent(event["label"]["name"], actor, datetime.fromisoformat(event["createdAt"]))


def _merged_pulls(references: Sequence[Json]) -> tuple[MergedPull, ...]:
    sources = (each["source"] for each in references if not each["isCrossRepository"])
    return tuple(
        MergedPull(pull["number"], pull["mergeCommit"]["oid"], datetime.fromisoformat(pull["mergedAt"]))
        for pull in sources
        if pull.get("mergedAt") and pull["mergeCommit"]
    )


def _last_comment(comments: Sequence[Json]) -> LastComment | None:
    for comment in reversed(comments):
        author, body = author_of(comment), normalise(comment["body"][:_COMMENT_CHARACTERS])
        if not author.is_bot and not body.startswith("<!-- viber"):
            at = datetime.fromisoformat(comment["createdAt"])
            return LastComment(author.login, at, comment["authorAssociation"] in _INSIDERS, body)
    return None
