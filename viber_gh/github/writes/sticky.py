"""Keeps one comment for a purpose up to date. A digest in its last line shows whether a person edited it."""

import hashlib
import re
from collections.abc import Sequence

from viber_gh.errors import ViberError
from viber_gh.github.model import Comment, Subject
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Posted, Write
from viber_gh.github.writes.comments import (
    APP_SIGN,
    DeleteComment,
    EditComment,
    PostComment,
    own_comments,
    shared_comments,
)
from viber_gh.text.redact import redact


class EditedByHand(ViberError):
    """A person has changed the comment, so it must not be overwritten."""


def marker(purpose: str) -> str:
    return f"<!-- viber-gh:{purpose} -->"


def upsert(
    subject: Subject,
    comments: Sequence[Comment],
    purpose: str,
    text: str,
    *,
    create: bool,
    keep: bool = True,
    note: str = "",
    shared: MarkerTrust | None = None,
) -> list[Write]:
    """Return the writes that post the comment, or bring it up to date.

    Without `create` it only updates, and without `keep` it deletes a comment that nobody added to.
    The note is a hidden line for our later runs. It stands below the digest, so it is no part of the text.
    With `shared`, which tells who the maintainers are, all of them use one comment.
    """
    text = redact(f"{marker(purpose)}\n\n{text}")
    body = f"{text}\n\n<!-- /viber-gh:{purpose} {_digest(text)} -->"
    ours = own_comments(comments, subject.viewer, marker(purpose))
    if shared and not ours:
        ours = shared_comments(comments, subject.viewer, marker(purpose), shared)[:1]
    body = _with_note(body, purpose, note)
    if not ours:
        post = PostComment(subject=subject, key=purpose, body=body, is_shared=bool(shared))
        return [post] if create else []

    first, *later = ours
    end = re.compile(rf"\n\n<!-- /viber-gh:{purpose} ([0-9a-f]{{12}}) -->")
    parts = end.split(_with_note(first.body, purpose, ""), maxsplit=1)
    old, digest, addition = parts if len(parts) == 3 else ("", "", "")
    if digest != _digest(old):
        raise EditedByHand(
            f"The {purpose} comment was edited by hand, so it was left as it is: {first.url}",
            "Delete it, or its first line, to get a new one. Text below its last line is always kept.",
        )
    # A run that raced another may have been stopped before it took its copy back.
    surplus = [
        each for each in later if each.body.removesuffix(APP_SIGN) == first.body.removesuffix(APP_SIGN)
    ]
    if not keep and not addition.replace(APP_SIGN, "").strip():
        surplus.append(first)
    writes: list[Write] = [
        DeleteComment(subject=subject, key=purpose, copy=Posted(each.id, each.url), in_thread=False)
        for each in surplus
    ]
    if (old, note_in(first.body, purpose)) != (text, note) and first not in surplus:
        writes.append(EditComment(subject=subject, key=purpose, body=body + addition, comment=first))
    return writes


def update_note(subject: Subject, comments: Sequence[Comment], purpose: str, note: str) -> list[Write]:
    """Change the hidden note alone, which is ours even in a comment that was edited by hand."""
    return [
        EditComment(subject=subject, key=purpose, body=_with_note(each.body, purpose, note), comment=each)
        for each in own_comments(comments, subject.viewer, marker(purpose))[:1]
        if note_in(each.body, purpose) != note
    ]


def note_in(body: str, purpose: str) -> str:
    match = _note_line(purpose).search(body)
    return match[1] if match else ""


def _note_line(purpose: str) -> re.Pattern[str]:
    return re.compile(rf"\n<!-- viber-gh:{purpose}-note (.*) -->")


def _with_note(body: str, purpose: str, note: str) -> str:
    bare = _note_line(purpose).sub("", body)
    return f"{bare}\n<!-- viber-gh:{purpose}-note {note} -->" if note else bare


def _digest(text: str) -> str:
    """Hash the text without its spacing, which GitHub's editor changes on any save."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]
