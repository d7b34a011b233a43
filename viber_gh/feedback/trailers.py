"""Finds the pushed commits that say `Addresses: <key or link>`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from viber_gh.feedback.keys import Keys
from viber_gh.github.model import Commit

# Any line counts, not only git's last paragraph: tools add their own trailers after a blank line.
_TRAILER = re.compile(
    r"^[ \t]*+(?:[-*][ \t]++)?Addresses[ \t]*+:(.*(?:\n[ \t]++\S*\d,?$)*)", re.IGNORECASE | re.MULTILINE
)
_REFERENCE = r"(?:[\w./-]*+#\d++|https?://\S++|[a-z]++-\d++|[\da-f]{7,64}+|\d++)"
_OTHER_TRAILER = re.compile(
    r"^(?:[a-z]+(?:-[a-z]+)*-(?:by|id): .*"
    rf"|(?:refs|closes|fixes|resolves):? (?:{_REFERENCE}[,. ]*+)++$)\n?",
    re.IGNORECASE | re.MULTILINE,
)
_REVERT = re.compile(r"^This reverts commit ([0-9a-f]{40,64})", re.MULTILINE)


@dataclass(frozen=True)
class Trailers:
    commits_by_key: dict[str, list[Commit]]
    mistakes: list[str]


def read_trailers(commits: Sequence[Commit], keys: Keys) -> Trailers:
    reverted: set[str] = set()
    for commit in reversed(commits):
        if commit.sha not in reverted:
            reverted.update(_REVERT.findall(commit.message))
    commits_by_key: dict[str, list[Commit]] = defaultdict(list)
    mistakes: list[str] = []
    for commit in commits:
        if commit.sha in reverted:
            continue
        parts: dict[str, str] = {}
        for part in _squashed_in(commit.message):
            # "#5512" is also how an issue is named, so it counts when it fits and is never a mistake.
            named = (keys.named_by(word.removeprefix("#")) for word in _addressed_by(part))
            parts |= dict.fromkeys(filter(None, named), part)
        for key, part in parts.items():
            commits_by_key[key].append(replace(commit, message=part))
        mistakes += (
            f"Commit {commit.sha[:7]} addresses `{word}`, which is not a key of this pull request."
            for word in _addressed_by(commit.message)
            if keys.is_mistaken(word)
        )
    return Trailers(dict(commits_by_key), mistakes)


def _addressed_by(message: str) -> list[str]:
    return re.sub("[,;]", " ", " ".join(_TRAILER.findall(message))).split()


def _squashed_in(message: str) -> list[str]:
    """A squash joins whole messages, and each thread must get only the words that were meant for it."""
    parts: list[list[str]] = [[]]
    is_closed = False
    for paragraph in message.split("\n\n"):
        if is_closed and _OTHER_TRAILER.sub("", _TRAILER.sub("", paragraph)).strip():
            parts.append([])
            is_closed = False
        parts[-1].append(paragraph)
        is_closed = is_closed or bool(_TRAILER.search(paragraph))
    if not is_closed and len(parts) > 1:
        parts[-2:] = [parts[-2] + parts[-1]]
    return ["\n\n".join(each) for each in parts]


def changes_nothing(commit: Commit) -> bool:
    """It only carries an answer, so that a push can have it posted."""
    return any(each.rstrip().endswith("(no change)") for each in _TRAILER.findall(commit.message))


def subject_and_explanation(commit: Commit) -> tuple[str, str]:
    subject, _, body = _TRAILER.sub("", commit.message).strip().partition("\n")
    return subject, _OTHER_TRAILER.sub("", body).strip()
