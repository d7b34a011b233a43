"""The folder that holds one pull request's plan, state and replies."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import chain, takewhile
from pathlib import Path

from pydantic import TypeAdapter

from viber_gh.errors import BadInput, unless_damaged
from viber_gh.formats.plans.generated import GeneratedPlan, older_copies
from viber_gh.github.model import PullRequest
from viber_gh.system import files

_STATE_VERSION = 1
_REPLY_LIMIT = 1_000_000
_REPLY_SUFFIXES = (".md", ".markdown", ".txt", ".md.txt", "")


@dataclass(frozen=True)
class TaskRecord:
    """Ties an item to its task. Items that share a task have a record each, with the same id."""

    id: str
    key: str
    title: str
    closed_as: str | None = None
    """Why we closed the task, when it was not the user who did."""

    @property
    def is_check(self) -> bool:
        """Whether the task is for a failed check, and not for an item."""
        return self.key.startswith("check-")


def by_task(records: Iterable[TaskRecord]) -> dict[str, list[TaskRecord]]:
    tasks: dict[str, list[TaskRecord]] = {}
    for record in records:
        tasks.setdefault(record.id, []).append(record)
    return tasks


@dataclass(frozen=True)
class WorkspaceState:
    """What state.json remembers from one run to the next."""

    pull_request: str
    tasks: list[TaskRecord]
    last_seen: dict[str, int]
    """The newest comment of each item that was listed."""
    listed: list[str]
    """The keys of the last list, in its order."""
    seen_edits: list[str] = field(default_factory=list)
    """The digest of each edited comment, as it was listed."""
    picked: list[str] = field(default_factory=list)
    """The items that the user put into the plan although they were not owed."""
    dismissed: dict[str, str] = field(default_factory=dict)
    """The digest of each item's comments, as the user dismissed them."""


class Workspace(GeneratedPlan):
    """A pull request's generated plan, with its state, its reply files and the copies of sent replies."""

    def __init__(self, root: Path, pull: PullRequest) -> None:
        self._pull = pull
        parent = root / files.SCRATCH / "pr-feedback"
        super().__init__(root, parent / str(pull.number))
        # Another repository's pull request can have the same number.
        own_folder = parent / f"{pull.repo.owner}-{pull.repo.name}-{pull.number}"
        if own_folder.exists() or self._belongs_to_another():
            self.folder = own_folder

    def _belongs_to_another(self) -> bool:
        state = self.state()
        ours = {str(thread.comments[0].id) for thread in self._pull.threads}
        # A repository that was renamed has a new URL, but the same comments.
        return state.pull_request != self._pull.url and not ours & set(state.last_seen)

    def state(self) -> WorkspaceState:
        text = self.read("state.json")
        if text is None:
            return WorkspaceState(self._pull.url, tasks=[], last_seen={}, listed=[])
        remedy = "Delete it and status.md to number the tasks afresh; your replies are kept."
        with unless_damaged(self.shown("state.json"), remedy):
            stored = json.loads(text)
            if stored["version"] > _STATE_VERSION:
                raise BadInput(f"{self.shown('state.json')} is from a newer viber-gh.", "Upgrade viber-gh.")
            return TypeAdapter(WorkspaceState).validate_python(stored)

    def save_state(self, state: WorkspaceState) -> None:
        self.write("state.json", json.dumps({"version": _STATE_VERSION, **asdict(state)}, indent=1) + "\n")

    def reply_files(self) -> Iterator[tuple[str, str]]:
        """Yield the key that each file in replies/ is named for, and the file's name."""
        folder = self.path("replies")
        if not folder.is_dir():
            return
        for file in sorted(folder.iterdir()):
            stem, dot, suffix = file.name.lower().partition(".")
            if stem and dot + suffix in _REPLY_SUFFIXES and not stem.endswith(("~", "#")) and file.is_file():
                yield stem, f"replies/{file.name}"

    def read_reply(self, name: str) -> str:
        # The rest of the clone may hold secrets, so a link may not even lead there.
        return (
            files.read_text(files.inside(self.path("replies"), self.folder / name), limit=_REPLY_LIMIT) or ""
        )

    def saved_at(self, name: str) -> datetime:
        return datetime.fromtimestamp(self.path(name).stat().st_mtime, UTC)

    def keep_posted(self, key: str, body: str) -> None:
        if self.path(name := f"posted/{key}.md").exists():
            self.move_aside(name)
        self.write(name, body + "\n")

    def posted(self, key: str) -> list[str]:
        """Return every reply to an item that was sent from here, whether or not GitHub still has it."""
        name = f"posted/{key}.md"
        return list(takewhile(bool, (self.read(each) or "" for each in chain([name], older_copies(name)))))
