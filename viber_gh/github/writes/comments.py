"""Writes to an issue, or to a pull request's conversation: comments and labels."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.github.client import Client
from viber_gh.github.failures import StaleRead
from viber_gh.github.model import WORKFLOWS, Author, Comment, PullRequest, Subject
from viber_gh.github.reads.issues import read_issue
from viber_gh.github.reads.pulls import read_conversation
from viber_gh.github.reads.repos import absent
from viber_gh.github.trust import MarkerTrust, first_line
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.github.writes.duplicates import DeleteDuplicate
from viber_gh.github.writes.finishing import Label

APP_SIGN = "\n<!-- viber-gh:app -->"
_TO_COMMENT = "issues: write, or pull-requests: write on a pull request"


def is_ours(comment: Comment, viewer: Author) -> bool:
    """Tell whether we wrote a comment. The Action and the App count as one, and an App signs its own."""
    author = comment.author
    is_twin = author.same_as(WORKFLOWS) or (author.is_bot and APP_SIGN in comment.body)
    return author.same_as(viewer) or (viewer.is_bot and is_twin)


def own_comments(comments: Sequence[Comment], viewer: Author, marker: str) -> list[Comment]:
    """Return our comments with the marker. Anyone can paste one, so the author must match too."""
    return [each for each in comments if first_line(each.body) == marker and is_ours(each, viewer)]


def shared_comments(
    comments: Sequence[Comment], viewer: Author, marker: str, trust: MarkerTrust
) -> list[Comment]:
    """Return those with the marker that the viewer, the Action, the App or a maintainer has posted."""

    def counts(comment: Comment) -> bool:
        if is_ours(comment, viewer) or is_ours(comment, WORKFLOWS):
            return True
        if comment.author.is_bot:
            return False
        can_write = trust.has_write_access(comment.author)
        # An outsider may not ask who the maintainers are, and yields to anyone who may be one.
        return not viewer.is_bot if can_write is None else can_write

    return [each for each in comments if first_line(each.body) == marker and counts(each)]


def comments_now(client: Client, subject: Subject) -> Sequence[Comment]:
    if isinstance(subject, PullRequest):
        return read_conversation(client, subject.repo, subject.number)
    return read_issue(client, subject.repo, subject.number).comments


@dataclass(frozen=True, kw_only=True)
class PostComment(Write):
    """Posts a comment, unless one of ours has its marker."""

    action = "post comment"
    permission = _TO_COMMENT

    is_shared: bool = False
    """A maintainer's comment with the same marker stands for this one."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now, viewer, marker = comments_now(client, self.subject), self.subject.viewer, first_line(self.body)
        ours = (
            shared_comments(now, viewer, marker, trust)
            if self.is_shared
            else own_comments(now, viewer, marker)
        )
        return Existing(tuple(Posted.of_comment(each, viewer) for each in ours))

    def send(self, client: Client) -> Posted:
        viewer = self.subject.viewer
        is_app = viewer.is_bot and not viewer.same_as(WORKFLOWS)
        body = self.body + APP_SIGN if is_app else self.body
        answer = client.rest.issues.create_comment(
            self.repo.owner, self.repo.name, self.subject.number, body=body
        ).json()
        return Posted(answer["id"], answer["html_url"], body)

    def undo(self, copy: Posted) -> Write:
        return DeleteDuplicate(subject=self.subject, key=self.key, copy=copy, in_thread=False)


@dataclass(frozen=True, kw_only=True)
class EditComment(Write):
    """Replaces a comment's text, unless someone has changed it since it was read."""

    action = "update comment"
    permission = _TO_COMMENT

    comment: Comment

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        comments = comments_now(client, self.subject)
        now = next((each.body for each in comments if each.id == self.comment.id), None)
        if now == self.body:
            return Existing((Posted(self.comment.id, self.comment.url, self.body),))
        if now != self.comment.body:
            raise StaleRead("The comment was changed or deleted meanwhile.", "Run this again.")
        return Existing()

    def send(self, client: Client) -> Posted:
        client.rest.issues.update_comment(self.repo.owner, self.repo.name, self.comment.id, body=self.body)
        return Posted(self.comment.id, self.comment.url, self.body)


@dataclass(frozen=True, kw_only=True)
class DeleteComment(DeleteDuplicate):
    """Deletes a comment of ours that is no longer needed."""

    action = "delete comment"
    permission = _TO_COMMENT


@dataclass(frozen=True, kw_only=True)
class LabelUnlessRemoved(Label):
    """Adds labels to an issue, unless someone has removed one of them."""

    permission = "triage access and issues: write"

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        now = read_issue(client, self.repo, self.subject.number, for_labels=True)
        if absent(self.names, now.labels) and now.removed_labels & set(self.names):
            return Existing(obstacle="someone has just removed one")
        return self._seen(not absent(self.names, now.labels))
