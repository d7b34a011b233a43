"""The hidden lines by which a reply is recognised. They are stored on GitHub, so they must not change."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from viber_gh.github.model import Comment
from viber_gh.text import slash

REPLY_PREFIX = "<!-- viber:pr-feedback "
TASK_LIST = "feedback"
MOST_READ = 100
"""How many of a thread's newest comments a reply names."""
_REPLY = re.compile(rf"{REPLY_PREFIX}([a-z\d-]{{1,60}}) -->")
_DEFERRED_TO = re.compile(r"^<!-- viber-gh:deferred-to (\d{1,9}) -->$", re.MULTILINE)
_COMMITS = re.compile(r"^<!-- viber-gh:commits ((?:[0-9a-f]+:[0-9a-f]+ )+)-->$", re.MULTILINE)
_READ = re.compile(r"^<!-- viber-gh:read ((?:[0-9a-f]+ )+)-->$\n?", re.MULTILINE)


def reply_marker(key: str) -> str:
    return f"{REPLY_PREFIX}{key} -->"


def replied_to(body: str) -> str | None:
    """Return the key in a reply's marker, or None if the body is no reply."""
    match = _REPLY.match(body)
    return match[1] if match else None


def digest(comment: Comment) -> str:
    """Hash a comment's id and present words. Spacing is left out, since GitHub's editor changes it."""
    words = f"{comment.id} {''.join(comment.body.split())}"
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:8]


def digest_of_all(comments: Iterable[Comment]) -> str:
    """Hash some comments, so that an edited or added one shows."""
    return hashlib.sha256(" ".join(map(digest, comments)).encode()).hexdigest()[:8]


def read_marker(comments: Sequence[Comment]) -> str:
    """Record which comments a reply answers, so that one which it did not see stays open."""
    return f"<!-- viber-gh:read {' '.join(map(digest, comments[-MOST_READ:]))} -->"


def digests_read_by(reply: str) -> set[str] | None:
    """Return the digests of the comments that a reply answers. Those of viber do not say."""
    match = _READ.search(reply)
    return set(match[1].split()) if match else None


def deferral_marker(pull_number: int, key: str) -> str:
    return f"<!-- viber-gh:deferred {pull_number} {key} -->"


def deferred_to_marker(issue_url: str) -> str:
    return f"<!-- viber-gh:deferred-to {issue_url.rpartition('/')[2]} -->"


def deferred_to(reply: str) -> int | None:
    match = _DEFERRED_TO.search(reply)
    return int(match[1]) if match else None


def is_notice(first_line: str) -> bool:
    """Tell whether a comment's first line marks our feedback list, or our answer to a slash command."""
    return first_line == f"<!-- viber-gh:{TASK_LIST} -->" or slash.is_answer_marker(first_line)


def ends_a_list(body: str) -> bool:
    """Tell whether a comment is our list by its end, since the first line may have been deleted."""
    return f"\n<!-- /viber-gh:{TASK_LIST} " in body


def fingerprint(authored_at: datetime) -> str:
    """Identify a commit by when it was first made, which a rebase and an amendment keep."""
    return f"{max(int(authored_at.timestamp()), 0):x}"


def commits_marker(fingerprints: Mapping[str, str]) -> str:
    return f"<!-- viber-gh:commits {' '.join(f'{sha}:{mark}' for sha, mark in fingerprints.items())} -->"


def cited_commits(bodies: Iterable[str]) -> dict[str, str]:
    """Return the fingerprint of each commit that these replies were sent for, by its short hash."""
    matches = (match for body in bodies for match in _COMMITS.finditer(body))
    pairs = (pair.split(":") for match in matches for pair in match[1].split())
    return {short(sha): mark for sha, mark in pairs}


def short(sha: str) -> str:
    return sha[:10]


def written_words(body: str) -> str:
    """Return a reply without its markers and its links to commits."""
    words = body.partition("\n")[2] if body.startswith(REPLY_PREFIX) else body
    return _COMMITS.split(_READ.sub("", words))[0].strip("\n").rstrip()
