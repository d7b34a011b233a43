"""Keeps a copy of the files that git does not guard, while an agent or a check runs.

Replies, notes and saved patches are ignored by git, so `git clean -fdx` deletes them. The copy lies in git's
own folder, where it also outlasts a kill.
"""

import filecmp
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.staging import OwnIndex, git_folder
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.system import files
from viber_gh.text.counts import first_of

_NAMED_PATHS = 4
# Browser reports are large, and a rerun makes them again.
_NOT_KEPT = (files.SCRATCH / "e2e").as_posix() + "/"


@dataclass(frozen=True)
class Backup:
    """A copy of the ignored files, from which deleted ones are put back."""

    root: Path
    notify: Callable[[str], None]

    @property
    def _copy(self) -> Path:
        return git_folder(self.root) / "viber-gh" / "kept"

    @contextmanager
    def keeping(self, folders: Sequence[str], scratch: Scratch, own_reply: str | None) -> Iterator[None]:
        """Put back those folders' ignored files that are deleted meanwhile, and replies that change."""
        copy, draft = self._copy, self._copy.with_name("keeping")
        self.recover()
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        for path in self._ignored_in(folders):
            _copy_file(self.root / path, draft / path)
        draft.rename(copy)
        try:
            yield
        finally:
            for path in _files_below(copy):
                if "/replies/" in path and path != own_reply:
                    self._undo_change(path, copy / path, scratch)
            self.recover()

    def recover(self) -> None:
        """Put back what is missing, also after a run that was killed."""
        if not (copy := self._copy).exists():
            return
        missing = [path for path in _files_below(copy) if not os.path.lexists(self.root / path)]
        for path in missing:
            _copy_file(copy / path, files.inside(self.root, self.root / path))
        if missing:
            self.notify(f"deleted files were put back: {first_of(missing, _NAMED_PATHS)}")
        shutil.rmtree(copy)

    def _ignored_in(self, folders: Sequence[str]) -> list[str]:
        index = OwnIndex(self.root)
        found = (
            path
            for folder in folders
            if (self.root / folder).is_dir()
            for path in index.listed(folder, "--others", "--ignored", "--exclude-standard")
        )
        # A nested repository is listed with a slash, and `git clean` leaves it alone.
        return sorted({path for path in found if not path.endswith("/") and not path.startswith(_NOT_KEPT)})

    def _undo_change(self, path: str, copy: Path, scratch: Scratch) -> None:
        """Put back another task's reply, which would be posted in the user's name."""
        file = self.root / path
        if file.is_file() and not file.is_symlink() and not filecmp.cmp(file, copy, shallow=False):
            saved = scratch.save_anew("changed", file.suffix, file.read_bytes())
            _copy_file(copy, files.inside(self.root, file))
            self.notify(f"{path} was put back, and its changed text is in {saved}")


def _files_below(folder: Path) -> list[str]:
    found = (each for each in folder.rglob("*") if each.is_symlink() or each.is_file())
    return sorted(each.relative_to(folder).as_posix() for each in found)


def _copy_file(source: Path, destination: Path) -> None:
    """Copy a file with its time, by which a reply is known to be older than a follow-up."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, destination, follow_symlinks=False)
