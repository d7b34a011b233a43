"""Archives a run in a working tree, in steps that a rerun can take up after any of them.

The archive is built aside and renamed into place. Before that rename nothing has changed. After it, the
journal says what is left to do, and every step can be done twice.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from viber_gh.errors import ViberError, unless_damaged
from viber_gh.formats.trees import CheckedOutTree, StoredTree, WorkingTree, is_document
from viber_gh.git import staging
from viber_gh.git.checkout import Checkout
from viber_gh.git.command import GitFailed
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index, OwnIndex
from viber_gh.git.working import changed as paths_changed
from viber_gh.jobs.spec.archive import packing, symlinks
from viber_gh.jobs.spec.archive.in_git import table_of
from viber_gh.jobs.spec.archive.move import Move
from viber_gh.jobs.spec.archive.packing import PackedRun
from viber_gh.system import files

_ASIDE = files.SCRATCH / "archiving"
_SAVED = files.SCRATCH / "dropped"


@dataclass(frozen=True)
class Journal:
    """What a rerun needs to complete an archiving. It is stored in git's folder."""

    move: Move
    committed: list[str]
    """The archive's files, less those that git ignored in the run."""
    new_to_git: list[str]
    digests: dict[str, str]
    """Of the run's files, as they were archived."""
    unheld: list[str]
    """The dropped files that git does not have."""


@dataclass(frozen=True)
class ArchiveCommit:
    """What archiving did in the clone."""

    commit: str
    repaired: list[str]
    new_to_git: list[str]
    saved_in: str | None
    """The folder with the dropped files that git did not have, if there were any."""
    stale: list[str]
    """The files that still name the old folder."""


class Archiver:
    """Archives one run: `start` moves it into place, and `finish` repairs links and commits."""

    def __init__(self, root: Path) -> None:
        self._root, self._tree = root, WorkingTree(root)
        self._journal = staging.git_folder(root) / "viber-gh-archive.json"

    @contextmanager
    def lock(self) -> Iterator[None]:
        import filelock

        with filelock.FileLock(self._journal.with_suffix(".lock")):
            yield

    def unfinished(self) -> Journal | None:
        """Load the journal of an archiving that was interrupted after the move, if there is one."""
        if not self._journal.exists():
            return None
        from pydantic import TypeAdapter  # It is slow to import, and there is seldom a journal.

        remedy = "An archiving was interrupted. Delete the file, and see `git status` for what was left."
        with unless_damaged(self._journal, remedy):
            journal = TypeAdapter(Journal).validate_python(json.loads(self._journal.read_bytes()))
        move = journal.move
        if (self._root / _ASIDE).exists() or not (self._root / move.destination).is_dir():
            return None
        if any(
            journal.digests.get(path) != _digest(self._root / path) for path in self._tree.under(move.source)
        ):
            raise ViberError(
                f"Archiving {move.key} was interrupted, and the run has been changed since.",
                f"Take what you need from the half-made {move.destination}, delete it, and run this again.",
            )
        return journal

    def _unheld(self, packed: PackedRun) -> tuple[list[str], dict[str, bytes]]:
        """List the dropped files that HEAD lacks, and read the text that only the index has.

        Both go by content, since git can be told to overlook a change.
        """
        checkout, paths = Checkout(self._root), [*packed.dropped, *packed.kept]
        head, working = checkout.head or "", checkout.read_working(paths)
        stored = checkout.read_committed((commit, path) for commit in (head, "") for path in paths)

        def is_in(commit: str, path: str) -> bool:
            old, new = stored.get((commit, path)), working.get(path)
            return new is not None and old in (new, new.replace(b"\r\n", b"\n"))

        staged = {
            path: content
            for path in paths
            if (content := stored.get(("", path)))
            and content != stored.get((head, path))
            and not is_in("", path)
        }
        return [path for path in packed.dropped if not is_in(head, path)], staged

    def start(self, packed: PackedRun) -> Journal:
        root, move = self._root, packed.move
        staging.require_ready_to_commit(root)
        self._journal.unlink(missing_ok=True)
        files.hide_scratch_from_git(root)
        if (aside := files.inside(root / files.SCRATCH, root / _ASIDE)).exists():
            shutil.rmtree(aside)

        unheld, only_staged = self._unheld(packed)
        digests = {path: _digest(root / path) for path in (*packed.kept, *packed.dropped)}
        for path, content in only_staged.items():
            files.write_bytes(self._free_place(move, f"{path}.staged"), content)
        for old, new in packed.kept.items():
            copy = aside / Path(new).relative_to(move.destination)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(root / old, copy, follow_symlinks=False)
        for path, content in packed.written.items():
            symlinks.write(aside, path.removeprefix(f"{move.destination}/"), content)
        ignored = OwnIndex(root).listed(move.source, "--others", "--ignored", "--exclude-standard")
        committed = {*packed.kept.values(), *packed.written} - {packed.kept.get(path) for path in ignored}

        new_to_git = OwnIndex(root).listed(move.source, "--others", "--exclude-standard") & packed.kept.keys()
        journal = Journal(
            move, sorted(committed), sorted(packed.kept[path] for path in new_to_git), digests, unheld
        )
        files.write_text(self._journal, json.dumps(asdict(journal)))
        (root / move.destination).parent.mkdir(parents=True, exist_ok=True)
        _remove_empty(root / move.destination)
        aside.rename(root / move.destination)
        return journal

    def finish(self, journal: Journal, pages: Sequence[str]) -> ArchiveCommit:
        root, move = self._root, journal.move
        staging.require_ready_to_commit(root)
        self._clear(journal)
        head, own = CommitTree.of(root, None), OwnIndex(root)
        checkout = Checkout(root)
        changed = checkout.uncommitted_paths()
        linking = list(pages)
        if checkout.is_sparse:
            linking += packing.linking_pages(StoredTree(head), move)
        linking += (
            path for path in changed if is_document(path) and not path.startswith(f"{move.destination}/")
        )
        # The user's edits to a page, staged or not, stay out of the commit, so each version is repaired.
        with (
            Index.for_a_commit(head) as private,
            Index.copy_of_own(root) as staged,
            ThreadPoolExecutor(1) as pool,
        ):
            # git works on the copy of the user's index while the archive is being read.
            moving_staged = pool.submit(lambda: (staged.snapshot(), _with_the_move(staged, journal)))
            moved = _with_the_move(private, journal)
            table = table_of(CheckedOutTree(moved, changed=changed), move)
            edits = packing.edits_outside(StoredTree(moved), move, linking, table)
            private.write(edits, moved.entries)
            before, after = moving_staged.result()
            if after.commit == moved.commit:
                staged.write(edits, moved.entries)
            else:
                staged.write(packing.edits_outside(StoredTree(after), move, linking, table), after.entries)
            after = staged.snapshot()
            # A file that was only announced with `git add -N` is in neither tree.
            own.take(after, {*paths_changed(root, before.commit, after.commit), *own.listed(move.source)})
            working = packing.edits_outside(self._tree, move, linking, table)
            for path, content in working.items():
                symlinks.write(root, path, content)
            if (planned := private.snapshot()).commit != staging.tree_of(head):
                _commit(private, move)
                # A hook may have formatted the files.
                if (made := private.snapshot()).commit != planned.commit:
                    own.place(dict(made.entries.items() - planned.entries.items()))
        self._journal.unlink()
        saved = _SAVED / move.key
        return ArchiveCommit(
            CommitTree.of(root, None).commit,
            sorted(path for path in {*edits, *working} if packing.is_repair(path, move)),
            journal.new_to_git,
            saved.as_posix() if (root / saved).exists() else None,
            packing.still_naming(self._tree, move),
        )

    def _clear(self, journal: Journal) -> None:
        """Remove the run's old folder, saving each file that git or the archive does not have."""
        root, source = self._root, journal.move.source
        if Path(os.path.realpath(root / source)) != Path(os.path.realpath(root), source):
            return
        for path in self._tree.under(source):
            if journal.digests.get(path) == _digest(root / path) and path not in journal.unheld:
                (root / path).unlink()
            else:
                (root / path).rename(self._free_place(journal.move, path))
        _remove_empty(root / source)
        with suppress(OSError):
            (root / source).parent.rmdir()

    def _free_place(self, move: Move, path: str) -> Path:
        files.hide_scratch_from_git(self._root)
        wanted = self._root / _SAVED / move.key / Path(path).relative_to(move.source)
        files.inside(self._root, wanted.parent).mkdir(parents=True, exist_ok=True)
        names = (wanted.with_stem(f"{wanted.stem}.{number}") if number else wanted for number in count())
        return next(each for each in names if not os.path.lexists(each))


def _with_the_move(index: Index, journal: Journal) -> CommitTree:
    index.remove(index.listed(journal.move.source))
    index.add(journal.committed)
    return index.snapshot()


def _commit(index: Index, move: Move) -> None:
    try:
        index.commit(move.subject)
    except GitFailed as failure:
        remedy = "The run is moved, but not committed. Mend that, then run: viber-gh spec archive"
        raise GitFailed(failure.cause, remedy) from failure


def _digest(file: Path) -> str:
    if file.is_symlink():
        return f"-> {file.readlink()}"
    if not file.is_file():
        return ""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _remove_empty(folder: Path) -> None:
    for parent, _, _ in os.walk(folder, topdown=False):
        Path(parent).rmdir()
