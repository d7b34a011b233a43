"""Reads what has happened to a review or a review comment: its last edit, and our reactions to it."""

from dataclasses import dataclass
from datetime import datetime

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import Author, Subject
from viber_gh.github.reads.pulls import author_of, nodes
from viber_gh.text.markdown import normalise


@dataclass(frozen=True)
class Edit:
    """The last edit of a comment."""

    editor: Author
    at: datetime
    body_before: str | None
    """None if that version was deleted from the comment's history."""


@dataclass(frozen=True)
class CommentTrail:
    """A comment's text and its last editor, read together so that they belong to each other."""

    node_id: str
    body: str
    edit: Edit | None
    own_reactions: frozenset[str]
    """Those of the token's account, such as `eyes`."""


def find_trail(client: Client, pull: Subject, comment_id: int, *, in_thread: bool) -> CommentTrail | None:
    """Read the trail of a comment in a thread, or else of a review. Return None if it is deleted."""
    api, repo = client.rest.pulls, pull.repo
    try:
        if in_thread:
            node_id = api.get_review_comment(repo.owner, repo.name, comment_id).json()["node_id"]
        else:
            node_id = api.get_review(repo.owner, repo.name, pull.number, comment_id).json()["node_id"]
    except NotFound:
        return None
    return read_trail(client, node_id)


def read_trail(client: Client, node_id: str) -> CommentTrail | None:
    if not (node := client.query("comment_trail", id=node_id).get("node")):
        return None
    edit = None
    if node["lastEditedAt"]:
        versions = [each["diff"] for each in nodes(node, "userContentEdits")]
        before = normalise(versions[1]) if len(versions) > 1 and versions[1] is not None else None
        edit = Edit(
            author_of({"author": node["editor"]}), datetime.fromisoformat(node["lastEditedAt"]), before
        )
    ours = (each["content"].lower() for each in node["reactionGroups"] or () if each["viewerHasReacted"])
    return CommentTrail(node_id, normalise(node["body"]), edit, frozenset(ours))
