"""The hidden lines by which a reply is recognised. They are stored on GitHub, so they must not change."""

import re
from collections.abc import Iterable

from viber_gh.github.model import Commit

REPLY_PREFIX = "<!-- viber:pr-feedback "
_COMMITS = re.compile(r"^<!-- viber-gh:commits ((?:[0-9a-f]+:[0-9a-f]+ )+)-->$", re.MULTILINE)


def reply_marker(key: str) -> str:
    return f"{REPLY_PREFIX}{key} -->"


def deferral_marker(pull_number: int, key: str) -> str:
    return f"<!-- viber-gh:deferred {pull_number} {key} -->"


def fingerprint(commit: Commit) -> str:
    """When it was first made, which a rebase, an amendment and a squash all keep."""
    return f"{max(int(commit.authored_at.timestamp()), 0):x}"


def commits_marker(commits: Iterable[Commit]) -> str:
    return f"<!-- viber-gh:commits {' '.join(f'{each.sha}:{fingerprint(each)}' for each in commits)} -->"


def cited_commits(body: str) -> dict[str, str]:
    """The fingerprint of each commit that a reply links, by hash."""
    return dict(pair.split(":") for match in _COMMITS.finditer(body) for pair in match[1].split())


def written_words(body: str) -> str:
    """A reply without its marker and its links to commits."""
    words = body.partition("\n")[2] if body.startswith(REPLY_PREFIX) else body
    return _COMMITS.split(words)[0].strip("\n").rstrip()
