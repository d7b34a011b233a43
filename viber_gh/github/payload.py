"""Reads the few facts of a webhook payload that decide what to do. Jobs read the rest from GitHub."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum, auto
from typing import Any

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from viber_gh.errors import BadInput
from viber_gh.github.model import GHOST, Author, Repo
from viber_gh.github.writes.checks import pull_checked_by
from viber_gh.text import markdown

RERUNS = ("check_run", "check_suite")
"""GitHub tells an App of these when someone asks for its checks again."""
_REMEDY = "Check that the event's name and its payload belong together."


class CommentLocation(Enum):
    """Where on an issue or a pull request a comment was written."""

    CONVERSATION = auto()
    THREAD = auto()
    REVIEW = auto()


@dataclass(frozen=True)
class EventComment:
    """The comment or review that an event is about."""

    id: int
    spot: CommentLocation
    author: Author
    body: str
    body_before: str
    """Empty for a new comment."""
    thread_key: str | None
    at: datetime


@dataclass(frozen=True)
class FinishedRun:
    """The workflow run whose end an event tells of."""

    id: int
    event: str
    """What started it."""
    actor: Author
    created_at: datetime
    commit: str
    branch: str
    head_repo: Repo | None
    """None if the fork is deleted."""

    @property
    def is_for_review(self) -> bool:
        return self.event.startswith("pull_request_review")


@dataclass(frozen=True)
class Event:
    """Something that happened to an issue or a pull request."""

    name: str
    action: str
    repo: Repo
    number: int
    """It is 0 for a workflow run whose pull request must still be looked up, as a fork's must."""
    is_pull: bool
    is_merged: bool
    sender: Author
    said: EventComment | None
    """The comment or review that the event is about."""
    is_our_issue: bool
    is_by_reporter: bool
    """Whether the sender is the one who opened the issue."""
    head_sha: str | None
    head_before: str | None
    """For a push, the head that it replaced."""
    has_headings: bool
    """Only such a body can have come from a form."""
    expects_read_only: bool
    rerun: str
    """Tells one request for the checks from the next."""
    finished_run: FinishedRun | None = None
    """Set only if the run may be a pull request's."""

    @property
    def full_name(self) -> str:
        """The name and the action, such as `issues.opened`."""
        return f"{self.name}.{self.action}"

    @property
    def pushed(self) -> str | None:
        """The commit that the event brings to an open pull request, if it brings one."""
        return self.head_sha if self.action in ("opened", "reopened", "synchronize") else None


class _User(BaseModel):
    login: str
    type: str = "User"


class _Repository(BaseModel):
    full_name: str = Field(pattern=r"^[\w-]+/[\w.-]*[\w-][\w.-]*$")


class _Head(BaseModel):
    sha: str | None = Field(None, pattern=r"^[0-9a-f]+$")
    repo: _Repository | None = None


class _Present(BaseModel):
    """An object of which we only need to know that it is there."""


class _Numbered(BaseModel):
    number: int = Field(gt=0, lt=2**31)


class _Subject(_Numbered):
    body: str | None = None
    user: _User | None = None
    head: _Head | None = None
    pull_request: _Present | None = None
    merged: bool | None = None


class _MergeGroup(BaseModel):
    head_sha: str = Field(pattern=r"^[0-9a-f]+$")
    head_ref: str


class _Check(BaseModel):
    id: int
    external_id: str | None = None
    updated_at: str | None = None
    pull_requests: list[_Numbered] = []

    @property
    def subject(self) -> _Subject | None:
        """The pull request that was checked. GitHub lists none from a fork, so our runs name their own."""
        number = pull_checked_by(self.external_id or "")
        if not number and self.pull_requests:
            number = self.pull_requests[0].number
        return _Subject(number=number) if number else None


class _RepositoryId(BaseModel):
    id: int | None = None


class _Side(BaseModel):
    repo: _RepositoryId | None = None


class _PullOfRun(_Numbered):
    head: _Side | None = None
    base: _Side | None = None


class _WorkflowRun(BaseModel):
    id: int = 0
    event: str
    actor: _User | None = None
    created_at: AwareDatetime | None = None
    head_sha: str = Field(pattern=r"^[0-9a-f]+$")
    head_branch: str | None = None
    head_repository: _Repository | None = None
    pull_requests: list[_PullOfRun | None] = []

    @property
    def number(self) -> int:
        """Its pull request, if it has just one. The list also has those that forks opened from our branch."""
        own = [each.number for each in self.pull_requests if each and each.head == each.base]
        return own[0] if len(own) == 1 else 0


class _Comment(BaseModel):
    id: int
    body: str | None = None
    user: _User | None = None
    in_reply_to_id: int | None = None
    updated_at: AwareDatetime | None = None
    submitted_at: AwareDatetime | None = None


class _Change(BaseModel):
    before: str | None = Field(None, alias="from")


class _Changes(BaseModel):
    body: _Change | None = None


class _Payload(BaseModel):
    action: str
    repository: _Repository
    sender: _User | None = None
    issue: _Subject | None = None
    pull_request: _Subject | None = None
    comment: _Comment | None = None
    review: _Comment | None = None
    changes: _Changes | None = None
    before: str | None = None
    merge_group: _MergeGroup | None = None
    check_run: _Check | None = None
    check_suite: _Check | None = None
    workflow_run: _WorkflowRun | None = None


def slimmed(name: str, payload: Mapping[str, Any]) -> dict[str, Any]:
    """Return only the part of a payload that `read_event` looks at."""
    return _validated(name, payload).model_dump(mode="json", by_alias=True, exclude_none=True)


def repository_named(payload: Mapping[str, Any]) -> str | None:
    """Return the OWNER/NAME in any event's payload, if it has one."""
    try:
        return _Repository.model_validate(payload.get("repository")).full_name
    except ValidationError:
        return None


def _validated(name: str, payload: Mapping[str, Any]) -> _Payload:
    try:
        return _Payload.model_validate(payload)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInput(f"The {name} event has no usable `{field}`.", _REMEDY) from error


def read_event(name: str, payload: Mapping[str, Any]) -> Event:
    given = _validated(name, payload)
    subject = given.pull_request if name.startswith("pull_request") else given.issue
    # A queue's branch is named for the pull request that it tries last.
    if given.merge_group and (queued := re.search(r"/pr-([1-9]\d{0,8})-\w+$", given.merge_group.head_ref)):
        queue = _Head(sha=given.merge_group.head_sha, repo=given.repository)
        subject = given.pull_request = _Subject(number=int(queued[1]), head=queue)
    if check := given.check_run or given.check_suite:
        subject = given.pull_request = check.subject
    if name == "workflow_run" and given.workflow_run:
        subject = given.pull_request = _Subject.model_construct(number=given.workflow_run.number)
    if subject is None:
        raise BadInput(f"The {name} event names no issue or pull request.", _REMEDY)

    sender, head = _author(given.sender), subject.head
    from_fork = head is not None and head.repo != given.repository
    return Event(
        name=name,
        action=given.action,
        repo=Repo.named(given.repository.full_name),
        number=subject.number,
        is_pull=subject is given.pull_request or subject.pull_request is not None,
        is_merged=bool(subject.merged),
        sender=sender,
        said=_event_comment(name, given),
        is_our_issue=(subject.body or "").startswith("<!-- viber-gh:"),
        is_by_reporter=sender.same_as(_author(subject.user)),
        head_sha=head.sha if head else None,
        head_before=given.before,
        has_headings="### " in (subject.body or ""),
        expects_read_only=from_fork and name != "pull_request_target",
        rerun=f"{check.id} {check.updated_at}" if check else "",
        finished_run=_finished_run(given.workflow_run) if name == "workflow_run" else None,
    )


def _finished_run(run: _WorkflowRun | None) -> FinishedRun | None:
    if not (run and run.head_branch):
        return None
    # A push's run counts only where GitHub names its pull request, which spares a lookup for each merge.
    if not (run.event.startswith("pull_request") or (run.event == "push" and run.number)):
        return None
    return FinishedRun(
        id=run.id,
        event=run.event,
        actor=_author(run.actor),
        created_at=run.created_at or datetime.now(UTC),
        commit=run.head_sha,
        branch=run.head_branch,
        head_repo=Repo.named(run.head_repository.full_name) if run.head_repository else None,
    )


def _author(user: _User | None) -> Author:
    return Author.named(user.login, is_bot=user.type == "Bot") if user else GHOST


def _event_comment(name: str, given: _Payload) -> EventComment | None:
    if not (comment := given.comment or given.review):
        return None
    if name == "issue_comment":
        spot = CommentLocation.CONVERSATION
    elif given.comment:
        spot = CommentLocation.THREAD
    else:
        spot = CommentLocation.REVIEW
    body, before = comment.body or "", ""
    if given.action == "edited":
        change = given.changes.body if given.changes else None
        # An edit that leaves the body alone does not mention it.
        before = (change.before or "") if change else body
    return EventComment(
        comment.id,
        spot,
        _author(comment.user),
        markdown.normalise(body),
        markdown.normalise(before),
        str(comment.in_reply_to_id or comment.id) if spot is CommentLocation.THREAD else None,
        comment.updated_at or comment.submitted_at or datetime.now(UTC),
    )
