"""The folder that holds one pull request's plan and replies. Nothing that a person wrote there is lost."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from viber_gh import files
from viber_gh.errors import BadInput, unless_damaged
from viber_gh.github.model import PullRequest
from viber_gh.plans import edits, progress

_STATE_VERSION = 1
_REPLY_LIMIT = 1_000_000
_FILE_LIMIT = 200_000_000
_REPLY_SUFFIXES = (".md", ".markdown", ".txt", ".md.txt", "")


@dataclass(frozen=True)
class TaskRecord:
    id: str
    key: str
    title: str
    closed_as: str | None = None
    """Why we closed the task, when it was not the user who did."""


@dataclass(frozen=True)
class State:
    pull_request: str
    tasks: list[TaskRecord] = field(default_factory=list)
    last_seen: dict[str, int] = field(default_factory=dict)
    """The newest comment of each item that was listed."""
    listed: list[str] = field(default_factory=list)
    """The keys of the last list, in its order."""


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

    def state(self) -> State:
        text = self._read("state.json")
        if text is None:
            return State(self._pull.url)
        remedy = "Delete it and status.md to number the tasks afresh; your replies are kept."
        with unless_damaged(self.shown("state.json"), remedy):
            stored = json.loads(text)
            if stored["version"] > _STATE_VERSION:
                raise BadInput(f"{self.shown('state.json')} is from a newer viber-gh.", "Upgrade viber-gh.")
            tasks = [TaskRecord(**task) for task in stored["tasks"]]
            return State(stored["pull_request"], tasks, dict(stored["last_seen"]), list(stored["listed"]))

    def save_state(self, state: State) -> None:
        self.write("state.json", json.dumps({"version": _STATE_VERSION, **asdict(state)}, indent=1) + "\n")

    def progress(self) -> progress.Progress:
        text = self._read("status.md", _REPLY_LIMIT)
        try:
            return progress.Progress() if text is None else progress.parse(text)
        except progress.UnreadableProgress as error:
            raise BadInput(f"{self.shown('status.md')}:{error}", "Write it like `done: T1 T3`.") from error

    def ids_in_use(self) -> list[str]:
        """The user may have added tasks of their own."""
        return edits.task_ids(self._read("plan.md") or "") if self.path(".generated/plan.md").exists() else []

    def refresh(self, name: str, fresh: str) -> str | None:
        """Rewrite a generated file, keeping what was typed into it. Returns a notice, if one is due."""
        current, generated = self._read(name), self._read(f".generated/{name}")
        notice = None
        if current in (None, generated, fresh):
            self.write(name, fresh)
        elif generated is not None and current is not None:
            self.write(name, edits.carry_over(generated, current, fresh))
        else:
            stem = name.removesuffix(".md")
            copy = next(each for n in count(1) if not self.path(each := f"{stem}.old-{n}.md").exists())
            self.path(name).rename(self.path(copy))
            self.write(name, fresh)
            notice = f"{name} was not written by viber-gh, so it was kept as {self.shown(copy)}."
        self.write(f".generated/{name}", fresh)
        return notice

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

    def last_posted(self, key: str) -> str | None:
        return self._read(f"posted/{key}.md")
