"""Finds the pushed commits that say `Addresses: <key or link>`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.feedback.keys import Keys
from viber_gh.github.model import Commit

# Any line counts, not only git's last paragraph: tools add their own trailers after a blank line.
_TRAILER = re.compile(
    r"^[ \t]*+(?:[-*][ \t]++)?Addresses[ \t]*+:(.*(?:\n[ \t]++\S*\d,?$)*)", re.IGNORECASE | re.MULTILINE
)
_OTHER_TRAILER = re.compile(
    r"^(?:[a-z]+(?:-[a-z]+)*-(?:by|id)|refs|closes|fixes|resolves):? .*\n?", re.IGNORECASE | re.MULTILINE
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
        words = re.sub("[,;]", " ", " ".join(_TRAILER.findall(commit.message))).split()
        # "#5512" is also how an issue is named, so it counts when it fits and is never a mistake.
        for key in dict.fromkeys(filter(None, (keys.named_by(word.removeprefix("#")) for word in words))):
            commits_by_key[key].append(commit)
        mistakes += (
            f"Commit {commit.sha[:7]} addresses `{word}`, which is not a key of this pull request."
            for word in words
            if keys.is_mistaken(word)
        )
    return Trailers(dict(commits_by_key), mistakes)


def changes_nothing(commit: Commit) -> bool:
    """It only carries an answer, so that a push can have it posted."""
    return any(each.rstrip().endswith("(no change)") for each in _TRAILER.findall(commit.message))


def subject_and_explanation(commit: Commit) -> tuple[str, str]:
    subject, _, body = _TRAILER.sub("", commit.message).strip().partition("\n")
    return subject, _OTHER_TRAILER.sub(_keep_prose, body).strip()


def _keep_prose(line: re.Match[str]) -> str:
    """`Fixes the rounding` is a sentence, and `Fixes #12` is a trailer."""
    name, value = line[0].split(" ", 1)
    return "" if name.endswith(":") or value.startswith(("#", "http")) else line[0]
