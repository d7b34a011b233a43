"""The step that is being worked on. It is kept in git's folder, which `git clean` does not reach."""

import json
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from viber_gh.errors import ViberError, unless_damaged
from viber_gh.git.staging import git_folder
from viber_gh.system import files


@dataclass(frozen=True)
class ActiveStep:
    """All that is needed to check a step, take it back or resume it. The field names are step.json's keys."""

    plan: str
    task: str
    base: str
    """The commit at which it began."""
    tree: str
    """The working tree as it began."""
    is_driven: bool = False
    """Whether `plan run` began it."""
    reply: str | None = None
    """What its reply file held as it began."""
    ignored: list[str] = field(default_factory=list)
    terms: list[str] | None = None
    """What the step was to be checked by."""
    rounds: int = 0
    """How often its reviewer had been answered. A follow-up reopens the same task."""
    repositories: list[str] = field(default_factory=list)
    """The nested repositories that were there as it began."""
    guarded: dict[str, str | None] = field(default_factory=dict)
    """The plan, its progress and git's config as they were, while an agent is running."""
    left: str = ""
    """The tree when it was interrupted."""
    failures: list[str] = field(default_factory=list)
    failure_output: str = ""
    patch: str | None = None
    to_take_back: str = ""
    """The tree that a failed try left."""
    is_worked: bool = False
    """The agent has ended, so only the checks remain."""
    closing: dict[str, str] = field(default_factory=dict)
    """The progress files to write, once the commit below is made."""
    commit_subject: str = ""
    commit_trailer: str = ""
    commit_parent: str = ""
    commit_tree: str = ""
    """The commit's tree as it was checked, before any hook ran."""

    @property
    def knows_the_start(self) -> bool:
        """Whether the working tree was noted as the step began. If not, the commit stands in for it."""
        return self.tree != self.base

    def had(self, repository: str) -> bool:
        """Tell whether that nested repository was there, or was ignored, as the step began."""
        folders = (each for each in (*self.repositories, *self.ignored) if each.endswith("/"))
        return repository.startswith(tuple(folders))


_ADAPTER = TypeAdapter(ActiveStep)


class ActiveStepStore:
    """Loads and saves step.json, and holds the lock of the `plan` commands."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = git_folder(root) / "viber-gh"
        self._file = self.folder / "step.json"

    def locked(self) -> AbstractContextManager[object]:
        try:
            return FileLock(self.folder / "lock").acquire(blocking=False)
        except Timeout as error:
            remedy = "If you are its agent, just end: it checks and commits the step itself."
            raise ViberError("Another `viber-gh plan` is at work in this folder.", remedy) from error

    def load(self) -> ActiveStep | None:
        remedy = "Delete it. The step then begins afresh, and your files stay as they are."
        with suppress(FileNotFoundError), unless_damaged(self._file, remedy):
            # pydantic's own parser refuses the lone surrogates of a path that is not UTF-8.
            return _ADAPTER.validate_python(json.loads(self._file.read_bytes()))
        return None

    def save(self, record: ActiveStep) -> ActiveStep:
        files.write_text(self._file, json.dumps(asdict(record)))
        return record

    def clear(self) -> None:
        self._file.unlink(missing_ok=True)
