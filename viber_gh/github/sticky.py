"""One comment for a purpose, edited in place. A digest in its last line shows whether a person changed it."""

import hashlib
import re
from collections.abc import Sequence

from viber_gh.errors import ViberError
from viber_gh.github.issue_writes import APP_SIGN, DeleteComment, EditComment, PostComment, own_comments
from viber_gh.github.model import Comment, Subject
from viber_gh.github.writes import Posted, Write
from viber_gh.redact import redact


class EditedByHand(ViberError):
    pass


def marker(purpose: str) -> str:
    return f"<!-- viber-gh:{purpose} -->"


def upsert(
    subject: Subject, comments: Sequence[Comment], purpose: str, text: str, *, create: bool, keep: bool = True
) -> list[Write]:
    """Without `create` it only updates, and without `keep` it deletes a comment that nobody added to."""
    text = redact(f"{marker(purpose)}\n\n{text}")
    body = f"{text}\n\n<!-- /viber-gh:{purpose} {_digest(text)} -->"
    if not (ours := own_comments(comments, subject.viewer, marker(purpose))):
        return [PostComment(subject=subject, key=purpose, body=body)] if create else []

    first, *later = ours
    end = re.compile(rf"\n\n<!-- /viber-gh:{purpose} ([0-9a-f]{{12}}) -->")
    old, digest, addition = [*end.split(first.body, maxsplit=1), "", ""][:3]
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
    if old != text and first not in surplus:
        writes.append(EditComment(subject=subject, key=purpose, body=body + addition, comment=first))
    return writes


def _digest(text: str) -> str:
    """Blind to spacing, which GitHub's editor changes on any save."""
    return hashlib.sha256("".join(text.split()).encode(errors="replace")).hexdigest()[:12]
