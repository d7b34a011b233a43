"""The folder that holds one pull request's plan and replies. Nothing that a person wrote there is lost."""

import json
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import chain, count, takewhile
from pathlib import Path

from viber_gh.errors import BadInput, unless_damaged
from viber_gh.formats.plans import edits, progress
from viber_gh.formats.plans.progress import Progress
from viber_gh.github.model import PullRequest
from viber_gh.system import files

_STATE_VERSION = 1
_REPLY_LIMIT = 1_000_000
_FILE_LIMIT = 200_000_000
_REPLY_SUFFIXES = (".md", ".markdown", ".txt", ".md.txt", "")


@dataclass(frozen=True)
class TaskRecord:
    """Ties an item to its task. Items that share a task have a record each, with the same id."""

    id: str
    key: str
    title: str
    closed_as: str | None = None
    """Why we closed the task, when it was not the user who did."""


def by_task(records: Iterable[TaskRecord]) -> dict[str, list[TaskRecord]]:
    tasks: dict[str, list[TaskRecord]] = {}
    for record in records:
        tasks.setdefault(record.id, []).append(record)
    return tasks


@dataclass(frozen=True)
class WorkspaceState:
    pull_request: str
    tasks: list[TaskRecord] = field(default_factory=list)
    last_seen: dict[str, int] = field(default_factory=dict)
    """The newest comment of each item that was listed."""
    listed: list[str] = field(default_factory=list)
    """The keys of the last list, in its order."""
    seen_edits: list[str] = field(default_factory=list)
    """The digest of each edited comment, as it was listed."""
    picked: list[str] = field(default_factory=list)
    """The items that the user put into the plan although they were not owed."""
    dismissed: dict[str, str] = field(default_factory=dict)
    """The digest of each item's comments, as the user dismissed them."""


class Workspace:
    def __init__(self, root: Path, pull: PullRequest) -> None:
        self.root = root
        self._pull = pull
        parent = root / files.SCRATCH / "pr-feedback"
        self.folder = parent / str(pull.number)
        # Another repository's pull request can have the same number.
        own_folder = parent / f"{pull.repo.owner}-{pull.repo.name}-{pull.number}"
        if own_folder.exists() or self._belongs_to_another():
            self.folder = own_folder

    def _belongs_to_another(self) -> bool:
        state = self.state()
        ours = {str(thread.comments[0].id) for thread in self._pull.threads}
        # A repository that was renamed has a new URL, but the same comments.
        return state.pull_request != self._pull.url and not ours & set(state.last_seen)

    def path(self, name: str) -> Path:
        return files.inside(self.root, self.folder / name)

    def shown(self, name: str) -> str:
        return (self.folder / name).relative_to(self.root).as_posix()

    def _read(self, name: str, limit: int = _FILE_LIMIT) -> str | None:
        return files.read_text(self.path(name), limit=limit)

    def write(self, name: str, text: str) -> None:
        files.hide_scratch_from_git(self.root)
        files.write_text(self.path(name), text)

    def locked(self) -> AbstractContextManager[object]:
        """Two runs take turns at writing."""
        import filelock

        files.hide_scratch_from_git(self.root)
        self.path(".generated").mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(self.path(".generated/lock"))

    def state(self) -> WorkspaceState:
        text = self._read("state.json")
        if text is None:
            return WorkspaceState(self._pull.url)
        remedy = "Delete it and status.md to number the tasks afresh; your replies are kept."
        with unless_damaged(self.shown("state.json"), remedy):
            stored = json.loads(text)
            if stored["version"] > _STATE_VERSION:
                raise BadInput(f"{self.shown('state.json')} is from a newer viber-gh.", "Upgrade viber-gh.")
            return WorkspaceState(
                stored["pull_request"],
                [TaskRecord(**task) for task in stored["tasks"]],
                dict(stored["last_seen"]),
                list(stored["listed"]),
                list(stored.get("seen_edits", ())),
                list(stored.get("picked", ())),
                dict(stored.get("dismissed", {})),
            )

    def save_state(self, state: WorkspaceState) -> None:
        self.write("state.json", json.dumps({"version": _STATE_VERSION, **asdict(state)}, indent=1) + "\n")

    def progress(self) -> progress.Progress:
        text = self._read("status.md", _REPLY_LIMIT)
        try:
            return progress.Progress() if text is None else progress.parse(text)
        except progress.UnreadableProgress as error:
            raise BadInput(f"{self.shown('status.md')}:{error}", "Write it like `done: T1 T3`.") from error

    def save_progress(self, current: Progress, total: int) -> None:
        self.write("status.md", progress.dump(current, total))

    def ids_in_use(self) -> list[str]:
        """The user may have added tasks of their own."""
        return edits.task_ids(self._read("plan.md") or "") if self.path(".generated/plan.md").exists() else []

    def refresh(self, name: str, fresh: str) -> str | None:
        """Rewrite a generated file, keeping what was typed into it. Returns a notice, if one is due."""
        self._complete_refresh(name)
        current, generated = self._read(name), self._read(f".generated/{name}")
        text, notice = fresh, None
        if current is not None and current not in (generated, fresh):
            if generated is not None:
                text = edits.carry_over(generated, current, fresh)
            else:
                copy = self.shown(self._move_aside(name))
                notice = f"{name} was not written by viber-gh, so it was kept as {copy}."
        # The file and the copy that shows what was typed into it must change together.
        self.write(f".generated/{name}.merged", text)
        self.write(f".generated/{name}.next", fresh)
        self.path(f".generated/{name}.merged").replace(self.path(name))
        self._complete_refresh(name)
        return notice

    def _complete_refresh(self, name: str) -> None:
        """The next copy is the true one only once the merged text has been moved into place."""
        upcoming = self.path(f".generated/{name}.next")
        if self.path(f".generated/{name}.merged").exists():
            upcoming.unlink(missing_ok=True)
        else:
            with suppress(FileNotFoundError):
                upcoming.replace(self.path(f".generated/{name}"))

    def _move_aside(self, name: str) -> str:
        copy = next(each for each in _older_copies(name) if not self.path(each).exists())
        self.path(name).rename(self.path(copy))
        return copy

    def reply_files(self) -> Iterator[tuple[str, str]]:
        """The key that each file in replies/ is named for, and its name."""
        folder = self.path("replies")
        for file in sorted(folder.iterdir()) if folder.is_dir() else []:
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
            self._move_aside(name)
        self.write(name, body + "\n")

    def posted(self, key: str) -> list[str]:
        """Every reply to an item that was sent from here, whether or not GitHub still has it."""
        name = f"posted/{key}.md"
        return list(filter(None, takewhile(bool, map(self._read, chain([name], _older_copies(name))))))


def _older_copies(name: str) -> Iterator[str]:
    return (f"{name.removesuffix('.md')}.old-{number}.md" for number in count(1))
