"""The folder of a plan that a job generates. A rerun rewrites its files, and keeps what people added."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from itertools import count
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.plans import edits, progress
from viber_gh.formats.plans.progress import Progress
from viber_gh.system import files

_STATUS_LIMIT = 1_000_000
_FILE_LIMIT = 200_000_000


class GeneratedPlan:
    """Reads and writes plan.md, status.md and the files beside them, in a folder that git ignores."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder

    def path(self, name: str) -> Path:
        return files.inside(self.root, self.folder / name)

    def shown(self, name: str) -> str:
        """Return a file's path from the repository's root."""
        return (self.folder / name).relative_to(self.root).as_posix()

    def read(self, name: str, limit: int = _FILE_LIMIT) -> str | None:
        return files.read_text(self.path(name), limit=limit)

    def write(self, name: str, text: str) -> None:
        files.hide_scratch_from_git(self.root)
        files.write_text(self.path(name), text)

    def locked(self) -> AbstractContextManager[object]:
        """Return the lock by which two runs take turns at writing."""
        import filelock

        files.hide_scratch_from_git(self.root)
        self.path(".generated").mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(self.path(".generated/lock"))

    def progress(self) -> Progress:
        text = self.read("status.md", _STATUS_LIMIT)
        try:
            return Progress() if text is None else progress.parse(text)
        except progress.UnreadableProgress as error:
            raise BadInput(f"{self.shown('status.md')}:{error}", "Write it like `done: T1 T3`.") from error

    def save_progress(self, current: Progress, total: int) -> None:
        self.write("status.md", progress.dump(current, total))

    def ids_in_use(self) -> list[str]:
        """Return the ids in plan.md, which may hold tasks that someone else has added."""
        return edits.task_ids(self.read("plan.md") or "") if self.path(".generated/plan.md").exists() else []

    def refresh(self, name: str, fresh: str) -> str | None:
        """Rewrite a generated file, keeping what was typed into it. Return a notice, if one is due."""
        self._complete_refresh(name)
        current, generated = self.read(name), self.read(f".generated/{name}")
        text, notice = fresh, None
        if current is not None and current not in (generated, fresh):
            if generated is not None:
                text = edits.carry_over(generated, current, fresh)
            else:
                copy = self.shown(self.move_aside(name))
                notice = f"{name} was not written by viber-gh, so it was kept as {copy}."
        # The file and the copy that shows what was typed into it must change together.
        self.write(f".generated/{name}.merged", text)
        self.write(f".generated/{name}.next", fresh)
        self.path(f".generated/{name}.merged").replace(self.path(name))
        self._complete_refresh(name)
        return notice

    def _complete_refresh(self, name: str) -> None:
        """Adopt the next generated copy, but only if the merged text was moved into place."""
        upcoming = self.path(f".generated/{name}.next")
        if self.path(f".generated/{name}.merged").exists():
            upcoming.unlink(missing_ok=True)
        else:
            with suppress(FileNotFoundError):
                upcoming.replace(self.path(f".generated/{name}"))

    def move_aside(self, name: str) -> str:
        """Rename a file to the first free name for an older copy, and return that name."""
        copy = next(each for each in older_copies(name) if not self.path(each).exists())
        self.path(name).rename(self.path(copy))
        return copy


def older_copies(name: str) -> Iterator[str]:
    """Yield the names that `move_aside` gives to a file, in order."""
    return (f"{name.removesuffix('.md')}.old-{number}.md" for number in count(1))
