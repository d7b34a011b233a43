"""A cache of bare clones. The least recently used go when it is over its size."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from viber_gh.git.fetch import fetch_again, fetch_branch
from viber_gh.git.snapshot import Snapshot
from viber_gh.github.host import Host
from viber_gh.github.model import Repo
from viber_gh.specs.commits import DEPTH

Fetch = Callable[[Repo, str | None, str | None], Snapshot]
# Written last, so a folder without it is half made. Its date is that of the last use.
_SIZE = "viber-gh-size"


class Clones:
    def __init__(self, folder: Path, host: Host, limit: int) -> None:
        self._folder, self._locks = folder / "clones", folder / "clone-locks"
        self._host, self._limit = host, limit

    @contextmanager
    def lent(self, installation: int, token: Callable[[], str]) -> Iterator[Fetch]:
        """A clone that a job has fetched is that job's alone until it ends."""
        held: set[Path] = set()
        with ExitStack() as locks:

            def fetch(repo: Repo, branch: str | None, known_tip: str | None) -> Snapshot:
                folder = self._folder / str(installation) / f"{repo.owner}+{repo.name}.git".lower()
                if folder not in held:
                    locks.enter_context(self._lock(folder))
                    held.add(folder)
                return _fetch(folder, self._host.clone_url(repo), token(), branch, known_tip)

            try:
                yield fetch
            finally:
                locks.close()
                if held:
                    self._trim()

    def _lock(self, folder: Path) -> FileLock:
        return FileLock(self._locks / f"{folder.parent.name}+{folder.name}", thread_local=False)

    def installations(self) -> set[int]:
        return {int(folder.parent.name) for folder in self._folder.glob("*/*.git")}

    def remove(self, installation: int, repositories: list[str] | None = None) -> bool:
        """All of the installation's, unless some are named. Returns whether it may ever have had one."""
        home = self._folder / str(installation)
        names = {f"{each.replace('/', '+')}.git".lower() for each in repositories or ()}
        had_any = home.exists() and repositories != []
        for folder in home.glob("*.git"):
            if repositories is None or folder.name in names:
                with self._lock(folder):
                    _delete(folder)
        if repositories is None:
            with suppress(OSError):
                home.rmdir()
        return had_any

    def _trim(self) -> None:
        clones = []
        for folder in self._folder.glob("*/*.git"):
            try:
                clones.append(((folder / _SIZE).stat().st_mtime, int((folder / _SIZE).read_bytes()), folder))
            except (OSError, ValueError):
                clones.append((0, self._limit + 1, folder))
        total = sum(size for used, size, _ in clones if used)
        for used, size, folder in sorted(clones):
            if total > self._limit or not used:
                with suppress(Timeout), self._lock(folder).acquire(blocking=False):
                    _delete(folder)
                    total -= size if used else 0


def _fetch(folder: Path, url: str, token: str, branch: str | None, known_tip: str | None) -> Snapshot:
    snapshot = fetch_again(folder, url, token, branch, known_tip) if (folder / _SIZE).exists() else None
    if not snapshot:
        _delete(folder)
        folder.mkdir(parents=True)
        snapshot = fetch_branch(folder, url, token, history=DEPTH, branch=branch, needs_history=True)
    size = sum(Path(parent, name).lstat().st_size for parent, _, names in os.walk(folder) for name in names)
    (folder / _SIZE).write_bytes(b"%d" % size)
    return snapshot


def _delete(folder: Path) -> None:
    (folder / _SIZE).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
