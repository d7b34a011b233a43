"""Writes that answer review feedback: replies, notes in a thread, and resolving a thread."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from viber_gh.github.client import Client
from viber_gh.github.failures import Refused, StaleRead
from viber_gh.github.model import Comment, Thread
from viber_gh.github.reads.pulls import read_conversation, read_thread
from viber_gh.github.trust import MarkerTrust, first_line
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.github.writes.duplicates import DeleteDuplicate


def _copies(write: Write, comments: Iterable[Comment], trust: MarkerTrust) -> tuple[Posted, ...]:
    """Return the comments that bear the write's marker, by authors whose markers count."""
    marker, viewer = first_line(write.body), write.subject.viewer
    return tuple(Posted.of_comment(each, viewer) for each in comments if trust.marks(each, marker))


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
    """Replies in a review thread, unless the thread has changed since it was read."""

    action = "reply"
    permission = "pull-requests: write"

    thread: Thread

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = read_thread(client, self.thread.node_id)
        if now is None:
            return Existing(obstacle="the thread was deleted")
        new = _added(self.thread, now)
        if copies := _copies(self, new, trust):
            return Existing(
                copies if copies[0].id == new[0].id else (_after_news(copies[0], new[0]), *copies[1:])
            )
        if now.resolved:
            return Existing(obstacle="the thread was resolved meanwhile")
        _require_nothing_new(new, _edited(self.thread, now))
        return Existing()

    def send(self, client: Client) -> Posted:
        # REST, because a GraphQL reply joins an open draft review and still reports success.
        answer = client.rest.pulls.create_reply_for_review_comment(
            self.repo.owner, self.repo.name, self.subject.number, self.thread.comments[0].id, body=self.body
        ).json()
        return Posted(answer["id"], answer["html_url"], self.body)

    def undo(self, copy: Posted) -> Write:
        return DeleteDuplicate(subject=self.subject, key=self.key, copy=copy, in_thread=True)


@dataclass(frozen=True, kw_only=True)
class NoteInThread(ReplyInThread):
    """Posts a note in a thread. Unlike a reply, it settles nothing, so it may follow anything."""

    action = "post comment"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = read_thread(client, self.thread.node_id)
        return Existing(_copies(self, now.comments, trust)) if now else Existing(obstacle="it was deleted")


@dataclass(frozen=True, kw_only=True)
class ReplyInConversation(Write):
    """Replies to a review or a comment in a pull request's conversation."""

    action = "reply"
    permission = "pull-requests: write"

    earlier: tuple[Comment, ...]
    """The replies of earlier rounds, which have the same marker."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        known = {comment.id for comment in self.earlier}
        now = read_conversation(client, self.repo, self.subject.number)
        return Existing(_copies(self, (each for each in now if each.id not in known), trust))

    def send(self, client: Client) -> Posted:
        answer = client.rest.issues.create_comment(
            self.repo.owner, self.repo.name, self.subject.number, body=self.body
        ).json()
        return Posted(answer["id"], answer["html_url"], self.body)

    def undo(self, copy: Posted) -> Write:
        return DeleteDuplicate(subject=self.subject, key=self.key, copy=copy, in_thread=False)


@dataclass(frozen=True, kw_only=True)
class ResolveThread(Write):
    """Resolves a thread that has its reply and nothing new."""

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
