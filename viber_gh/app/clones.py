"""A cache with a folder for each repository. The least recently used go when it is over its size.

A folder holds a bare clone, and beside it triage's index and its copy of the issues.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from viber_gh.app.settings import ServerSettings
from viber_gh.errors import BadInput
from viber_gh.formats.runs.run import HISTORY_DEPTH
from viber_gh.git.fetch import fetch_again, fetch_branch
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.client import Client
from viber_gh.github.model import Repo
from viber_gh.github.reads.repos import read_repository
from viber_gh.jobs.triage import cache

Fetch = Callable[[Repo, str | None, str | None], CommitTree]
# Written last, so a folder without it is half made. Its date is that of the last use.
_SIZE_FILE = "viber-gh-size"
_CLONE, _UNFINISHED_CLONE = "clone", "unfinished-clone"
# A tag can change while the branch stays as it is, so a fetch is skipped only while this file is new.
_FETCHED_FILE = "viber-gh-fetched"
_TAGS_STAND_SECONDS = 10 * 60


class Clones:
    """The clones on disk, which jobs borrow one at a time."""

    def __init__(self, settings: ServerSettings) -> None:
        self._folder, self._locks = settings.folder / "clones", settings.folder / "clone-locks"
        self._limit, self._largest = settings.clone_bytes, settings.largest_repository

    @contextmanager
    def lend(self, installation: int, connect: Callable[[], Client]) -> Iterator[Fetch]:
        """Give a job a function that fetches a clone. That clone is the job's alone until the job ends."""
        held: set[Path] = set()
        with ExitStack() as cleanup:

            def fetch(repo: Repo, branch: str | None, known_tip: str | None) -> CommitTree:
                folder = self._folder / str(installation) / f"{repo.owner}+{repo.name}.git".lower()
                if folder not in held:
                    cleanup.enter_context(self._lock(folder))
                    cleanup.callback(cache.own_folder.reset, cache.own_folder.set(folder))
                    cleanup.callback(_note_final_size, folder)
                    held.add(folder)
                with connect() as client:
                    self._require_small(repo, folder, read_repository(client, repo).size)
                    url, token = client.host.clone_url(repo), client.token.value
                tree = _fetch(folder, url, token, branch, known_tip)
                # GitHub's figure can be older than the last push.
                self._require_small(repo, folder, _size_of(tree.directory / "objects"))
                return tree

            try:
                yield fetch
            finally:
                cleanup.close()
                if held:
                    self._trim()

    def _require_small(self, repo: Repo, folder: Path, size: int) -> None:
        if size > self._largest:
            _delete(folder)
            raise BadInput(
                f"{repo} is over this server's limit of {self._largest // 1_000_000:,} MB for a repository.",
                "Whoever runs the server can raise it with --max-repo-size.",
            )

    def _lock(self, folder: Path) -> FileLock:
        return FileLock(self._locks / f"{folder.parent.name}+{folder.name}", thread_local=False)

    def listed(self) -> list[tuple[int, Repo]]:
        """Return each clone's installation and repository."""
        return [
            (int(folder.parent.name), Repo(*folder.stem.split("+")))
            for folder in self._folder.glob("*/*.git")
        ]

    def remove(self, installation: int, repositories: list[str] | None = None) -> None:
        """Delete all of the installation's clones, or only those that are named."""
        home = self._folder / str(installation)
        names = {f"{each.replace('/', '+')}.git".lower() for each in repositories or ()}
        for folder in home.glob("*.git"):
            if repositories is None or folder.name in names:
                with self._lock(folder):
                    _delete(folder)
        if repositories is None:
            with suppress(OSError):
                home.rmdir()

    def _trim(self) -> None:
        """Delete half-made clones, and then the least recently used until the cache is within its size."""
        clones = []
        for folder in self._folder.glob("*/*.git"):
            note = folder / _SIZE_FILE
            try:
                clones.append((note.stat().st_mtime, int(note.read_bytes()), folder))
            except (OSError, ValueError):
                self._delete_if_free(folder)
        total = sum(size for _, size, _ in clones)
        for _, size, folder in sorted(clones):
            if total > self._limit and self._delete_if_free(folder):
                total -= size

    def _delete_if_free(self, folder: Path) -> bool:
        with suppress(Timeout), self._lock(folder).acquire(blocking=False):
            _delete(folder)
            return True
        return False


def _fetch(folder: Path, url: str, token: str, branch: str | None, known_tip: str | None) -> CommitTree:
    # A folder with a HEAD is itself a clone, as an earlier release made them.
    if not (folder / _SIZE_FILE).exists() or (folder / "HEAD").exists():
        _delete(folder)
    clone, fetched = folder / _CLONE, folder / _FETCHED_FILE
    is_recent = fetched.exists() and time.time() - fetched.stat().st_mtime < _TAGS_STAND_SECONDS
    tree = (
        fetch_again(clone, url, token, branch, known_tip if is_recent else None) if clone.exists() else None
    )
    tree = tree or _clone_afresh(folder, url, token, branch)
    if not is_recent:
        fetched.touch()
    (folder / _SIZE_FILE).write_bytes(b"%d" % _size_of(folder))
    return tree


def _clone_afresh(folder: Path, url: str, token: str, branch: str | None) -> CommitTree:
    """Replace the clone, and keep what lies beside it. The new one gets its name only once it is whole."""
    clone, unfinished = folder / _CLONE, folder / _UNFINISHED_CLONE
    for old in (clone, unfinished):
        shutil.rmtree(old, ignore_errors=True)
    unfinished.mkdir(parents=True)
    tree = fetch_branch(unfinished, url, token, history=HISTORY_DEPTH, branch=branch, needs_history=True)
    return CommitTree(unfinished.rename(clone), tree.commit)


def _note_final_size(folder: Path) -> None:
    """Count in what the job has added to the index and to the copy of the issues."""
    if (folder / _SIZE_FILE).exists():
        (folder / _SIZE_FILE).write_bytes(b"%d" % _size_of(folder))


def _size_of(folder: Path) -> int:
    return sum(Path(parent, name).lstat().st_size for parent, _, names in os.walk(folder) for name in names)


def _delete(folder: Path) -> None:
    (folder / _SIZE_FILE).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
