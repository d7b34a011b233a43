"""The changes that a job can ask for. Each can tell, by reading GitHub, whether it was already made."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import ClassVar

from viber_gh.github.client import Client, Json
from viber_gh.github.failures import NotFound, Refused, StaleRead
from viber_gh.github.model import Comment, Subject, Thread
from viber_gh.github.reads.lag import newest_issues
from viber_gh.github.reads.pulls import read_conversation, read_thread
from viber_gh.github.trust import MarkerTrust, first_line
from viber_gh.text.markdown import normalise


@dataclass(frozen=True)
class Posted:
    """What a write left on GitHub."""

    id: int
    url: str
    body: str = ""
    by_viewer: bool = True
    warning: str = ""
    """Such as what GitHub left out without saying so."""


@dataclass(frozen=True)
class Existing:
    copies: tuple[Posted, ...] = ()
    """Oldest first. More than one means that two runs raced."""
    obstacle: str = ""
    """Why the write no longer fits what is on GitHub."""


@dataclass(frozen=True, kw_only=True)
class Write(ABC):
    action: ClassVar[str]
    permission: ClassVar[str]
    may_show_late: ClassVar[bool] = False
    """GitHub can have applied it some seconds before `find_existing` finds it."""

    subject: Subject
    key: str
    body: str = ""
    """Line 1 is the marker by which the write is found again."""

    @abstractmethod
    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing: ...

    @abstractmethod
    def send(self, client: Client) -> Posted: ...

    def undo(self, copy: Posted) -> "Write | None":
        """The write that takes a surplus copy back."""
        return None

    def follow_up(self, posted: Posted) -> "Write | None":
        """The write that needs this one's result."""
        return None

    def _marked(self, comments: Iterable[Comment], trust: MarkerTrust) -> tuple[Posted, ...]:
        marker = first_line(self.body)
        return tuple(
            Posted(comment.id, comment.url, comment.body, comment.author.same_as(self.subject.viewer))
            for comment in comments
            if trust.marks(comment, marker)
        )


def _added(before: Thread, now: Thread) -> list[Comment]:
    known = {comment.id for comment in before.comments}
    return [comment for comment in now.comments if comment.id not in known]


def _edited(before: Thread, now: Thread) -> list[Comment]:
    bodies = {comment.id: comment.body for comment in before.comments}
    return [comment for comment in now.comments if bodies.get(comment.id, comment.body) != comment.body]


def _require_nothing_new(added: list[Comment], edited: list[Comment]) -> None:
    if news := added or edited:
        verb = "added" if added else "edited"
        raise StaleRead(
            f"{news[-1].author.login} has just {verb} a comment.", "Read it, then run this again."
        )


def _after_news(reply: Posted, news: Comment) -> Posted:
    return replace(reply, warning=f"{news.author.login} commented just before this reply: read {news.url}")


@dataclass(frozen=True, kw_only=True)
class ReplyInThread(Write):
    action = "reply"
    permission = "pull-requests: write"

    thread: Thread

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = read_thread(client, self.thread.node_id)
        if now is None:
            return Existing(obstacle="the thread was deleted")
        new = _added(self.thread, now)
        if copies := self._marked(new, trust):
            return Existing(
                copies if copies[0].id == new[0].id else (_after_news(copies[0], new[0]), *copies[1:])
            )
        if now.resolved:
            return Existing(obstacle="the thread was resolved meanwhile")
        _require_nothing_new(new, _edited(self.thread, now))
        return Existing()

    def send(self, client: Client) -> Posted:
        # REST, because a GraphQL reply joins an open draft review and still reports success.
        comments = f"/repos/{self.subject.repo}/pulls/{self.subject.number}/comments"
        path = f"{comments}/{self.thread.comments[0].id}/replies"
        answer = client.send("POST", path, {"body": self.body})
        return Posted(answer["id"], answer["html_url"], self.body)

    def undo(self, copy: Posted) -> Write:
        return DeleteDuplicate(subject=self.subject, key=self.key, copy=copy, in_thread=True)


@dataclass(frozen=True, kw_only=True)
class ReplyInConversation(Write):
    action = "reply"
    permission = "pull-requests: write"

    earlier: tuple[Comment, ...]
    """The replies of earlier rounds, which have the same marker."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        known = {comment.id for comment in self.earlier}
        now = read_conversation(client, self.subject.repo, self.subject.number)
        return Existing(self._marked((each for each in now if each.id not in known), trust))

    def send(self, client: Client) -> Posted:
        answer = client.send(
            "POST", f"/repos/{self.subject.repo}/issues/{self.subject.number}/comments", {"body": self.body}
        )
        return Posted(answer["id"], answer["html_url"], self.body)

    def undo(self, copy: Posted) -> Write:
        return DeleteDuplicate(subject=self.subject, key=self.key, copy=copy, in_thread=False)


@dataclass(frozen=True, kw_only=True)
class ResolveThread(Write):
    action = "resolve"
    permission = "pull-requests: write and contents: write"

    thread: Thread
    marker: str
    settled: bool
    """The thread has its reply, and all that came after it asks for nothing."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = read_thread(client, self.thread.node_id)
        if now is None or not now.comments:
            return Existing(obstacle="the thread was deleted")
        if now.resolved:
            return Existing((self._result(),))
        added = [each for each in _added(self.thread, now) if not trust.marks(each, self.marker)]
        _require_nothing_new(added, _edited(self.thread, now))
        if not self.settled and not trust.marks(now.comments[-1], self.marker):
            return Existing(obstacle="the thread has no reply")
        if not now.can_resolve:
            raise Refused("this token may not resolve the thread", lacks_permission=True)
        return Existing()

    def send(self, client: Client) -> Posted:
        answer = client.mutate("resolve_thread", id=self.thread.node_id)
        if not ((answer.get("resolveReviewThread") or {}).get("thread") or {}).get("isResolved"):
            raise Refused("the thread is still unresolved", lacks_permission=True)
        return self._result()

    def _result(self) -> Posted:
        return Posted(self.thread.comments[0].id, self.thread.comments[0].url)


@dataclass(frozen=True, kw_only=True)
class OpenIssue(Write):
    action = "open issue"
    permission = "issues: write"
    may_show_late = True

    title: str
    labels: tuple[str, ...]
    not_before: datetime
    """No copy can be older than this, which keeps the search short."""
    then: Callable[[str], Write | None]
    """Makes the next write from the issue's URL."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        newest = newest_issues(client, self.subject.repo)
        listed = client.get_all(
            f"/repos/{self.subject.repo}/issues",
            creator=self.subject.viewer.rest_login,
            state="all",
            since=f"{self.not_before:%Y-%m-%dT%H:%M:%SZ}",
        )
        copies = {issue["number"]: issue for issue in (*listed, *newest) if self._is_copy(issue)}
        return Existing(tuple(self._posted(copies[number]) for number in sorted(copies)))

    def _is_copy(self, issue: Json) -> bool:
        return (
            first_line(normalise(issue.get("body") or "")) == first_line(self.body)
            and (issue.get("user") or {}).get("login") == self.subject.viewer.rest_login
            and issue.get("state_reason") != "duplicate"
        )

    def send(self, client: Client) -> Posted:
        request = {"title": self.title, "body": self.body} | ({"labels": self.labels} if self.labels else {})
        return self._posted(client.send("POST", f"/repos/{self.subject.repo}/issues", request))

    def _posted(self, issue: Json) -> Posted:
        kept = {label["name"].lower() for label in issue.get("labels") or []}
        missing = [label for label in self.labels if label.lower() not in kept]
        dropped = f"GitHub dropped the labels {', '.join(missing)}: setting labels needs push access."
        return Posted(
            issue["number"], issue["html_url"], normalise(issue["body"]), warning=dropped if missing else ""
        )

    def undo(self, copy: Posted) -> Write:
        return CloseDuplicate(subject=self.subject, key=self.key, copy=copy)

    def follow_up(self, posted: Posted) -> Write | None:
        return self.then(posted.url)


@dataclass(frozen=True, kw_only=True)
class _Undo(Write):
    """Sending one twice does no harm, so there is nothing to look for."""

    copy: Posted

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        return Existing()


@dataclass(frozen=True, kw_only=True)
class DeleteDuplicate(_Undo):
    action = "delete duplicate reply"
    permission = "pull-requests: write"

    in_thread: bool

    def send(self, client: Client) -> Posted:
        kind = "pulls" if self.in_thread else "issues"
        with suppress(NotFound):
            client.send("DELETE", f"/repos/{self.subject.repo}/{kind}/comments/{self.copy.id}")
        return self.copy


@dataclass(frozen=True, kw_only=True)
class CloseDuplicate(_Undo):
    action = "close duplicate issue"
    permission = "issues: write"

    def send(self, client: Client) -> Posted:
        closing = {"state": "closed", "state_reason": "duplicate"}
        client.send("PATCH", f"/repos/{self.subject.repo}/issues/{self.copy.id}", closing)
        return self.copy
