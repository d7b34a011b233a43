"""The hidden lines by which a reply is recognised. They are stored on GitHub, so they must not change."""

import re
from collections.abc import Iterable

from viber_gh.github.model import Commit

REPLY_PREFIX = "<!-- viber:pr-feedback "
TASK_LIST = "feedback"
_NOTICE = re.compile(rf"<!-- viber-gh:(?:{TASK_LIST}|answer [0-9a-f]{{12}}) -->")
_DEFERRED_TO = re.compile(r"^<!-- viber-gh:deferred-to (\d{1,9}) -->$", re.MULTILINE)
_COMMITS = re.compile(r"^<!-- viber-gh:commits ((?:[0-9a-f]+:[0-9a-f]+ )+)-->$", re.MULTILINE)


def reply_marker(key: str) -> str:
    return f"{REPLY_PREFIX}{key} -->"


def deferral_marker(pull_number: int, key: str) -> str:
    return f"<!-- viber-gh:deferred {pull_number} {key} -->"


def deferred_to_marker(issue_url: str) -> str:
    return f"<!-- viber-gh:deferred-to {issue_url.rpartition('/')[2]} -->"


def deferred_to(reply: str) -> int | None:
    match = _DEFERRED_TO.search(reply)
    return int(match[1]) if match else None


def answer_marker(digest: str) -> str:
    """Of our answer to a slash command."""
    return f"<!-- viber-gh:answer {digest} -->"


def is_notice(first_line: str) -> bool:
    return bool(_NOTICE.fullmatch(first_line))


def ends_a_list(body: str) -> bool:
    """True also of a list whose first line was deleted to get a new one."""
    return f"\n<!-- /viber-gh:{TASK_LIST} " in body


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
