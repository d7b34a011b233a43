"""Lists the commits that this clone has been on, even those that a rebase or an amendment replaced."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from viber_gh.git.command import git
from viber_gh.system.encoding import lossy

_MOST_ENTRIES = 5_000
_LOG = ("log", "--walk-reflogs", "-z", "--no-show-signature", "--no-notes", "--date=unix")
_FORMAT = "--format=%gD %H %at %ct %P%n%B"


@dataclass(frozen=True)
class Visited:
    """A commit from the reflog."""

    sha: str
    authored_at: datetime
    committed_at: datetime
    parents: tuple[str, ...]
    message: str
    left_at: datetime
    """When it was last moved away from, or now if it has not been."""


def visited(root: Path) -> list[Visited]:
    """List each commit once, the last visited first. Branches count, since worktrees share those."""
    output = lossy(git(root, *_LOG, _FORMAT, f"-{_MOST_ENTRIES}", "HEAD", "--branches", "--"))
    found: dict[str, Visited] = {}
    moved_at: dict[str, datetime] = {}
    now = datetime.now(UTC)
    for record in filter(None, output.split("\0")):
        facts, _, message = record.partition("\n")
        entry, sha, authored, committed, *parents = facts.split()
        ref, _, reached = entry.removesuffix("}").rpartition("@{")
        left_at, moved_at[ref] = moved_at.get(ref, now), _time(reached)
        found.setdefault(
            sha, Visited(sha, _time(authored), _time(committed), tuple(parents), message.strip(), left_at)
        )
    return list(found.values())


def _time(seconds: str) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)
