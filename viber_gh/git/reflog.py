"""The commits that this clone has been on, including those that a rebase or an amendment has replaced."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from viber_gh.git.command import git

_MOST_ENTRIES = 5_000
_LOG = ("log", "--walk-reflogs", "-z", "--no-show-signature", "--no-notes", "--format=%H %at %ct %P%n%B")


@dataclass(frozen=True)
class Visited:
    sha: str
    authored_at: datetime
    committed_at: datetime
    parents: tuple[str, ...]
    message: str


def visited(root: Path) -> list[Visited]:
    """Each commit once, the most recently visited first. Branches count, since worktrees share those."""
    output = git(root, *_LOG, f"-{_MOST_ENTRIES}", "HEAD", "--branches", "--").decode(errors="replace")
    found: dict[str, Visited] = {}
    for record in filter(None, output.split("\0")):
        facts, _, message = record.partition("\n")
        sha, authored, committed, *parents = facts.split()
        found.setdefault(
            sha, Visited(sha, _time(authored), _time(committed), tuple(parents), message.strip())
        )
    return list(found.values())


def _time(seconds: str) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
