"""Has the user's `openspec archive` archive a change, and commits what it did.

Only that program can merge the change's deltas into the main specs, so the folder is never just moved.
"""

import json
import os
import posixpath
import re
import shutil
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path

from viber_gh.errors import BadInput, ViberError, unless_damaged
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.checklists.read import deltas
from viber_gh.formats.plans.results import Command
from viber_gh.formats.runs.run import Run
from viber_gh.formats.trees import WorkingTree
from viber_gh.git import staging, working
from viber_gh.git.command import GitFailed
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index, OwnIndex
from viber_gh.jobs import shell
from viber_gh.jobs.spec.archive import packing
from viber_gh.jobs.spec.archive.in_clone import ArchiveCommit
from viber_gh.jobs.spec.archive.move import Move
from viber_gh.jobs.user import User
from viber_gh.system import files

_MAIN_SPECS = "openspec/specs"
_SECONDS = 300
# No shell gives these a meaning, and none is taken for a flag.
_SAFE_NAME = re.compile(r"\w[\w.-]*")
_DATED = re.compile(r"\d{4}-\d\d-\d\d-")


@dataclass(frozen=True)
class Change:
    """A change that is to be archived. It is stored in git's folder until its commit is made."""

    folder: str
    specs: list[str]
    """The main specs that its deltas go into."""
    archived_before: list[str]

    @property
    def key(self) -> str:
        return posixpath.basename(self.folder)

    @property
    def expected_move(self) -> Move:
        name = self.key if _DATED.match(self.key) else f"{date.today()}-{self.key}"
        return Move(self.folder, f"{folders.OPENSPEC_ARCHIVE}/{name}", is_viber_1=False)


class OpenSpecArchiver:
    """Archives one change: `prepare` checks it, `start` runs the program, and `finish` commits."""

    def __init__(self, root: Path) -> None:
        self._root, self._tree = root, WorkingTree(root)
        self._journal = staging.git_folder(root) / "viber-gh-openspec.json"

    def prepare(self, run: Run) -> Change:
        """Return the change, or raise the first reason why it cannot be archived."""
        if os.environ.get("GITHUB_EVENT_NAME"):
            raise BadInput("An OpenSpec change is never archived by an event.", "Run this in a terminal.")
        if not _SAFE_NAME.fullmatch(run.key):
            raise BadInput(
                f"{run.folder} has a name that OpenSpec does not take.", "Rename it, like add-login."
            )
        if (self._root / run.folder).resolve() != self._root.resolve() / run.folder:
            raise BadInput(
                f"{run.folder} is reached through a symbolic link.", "Run `openspec archive` yourself."
            )
        if not shutil.which("openspec"):
            raise ViberError(
                f"{run.key} is an OpenSpec change, and `openspec`, which merges its specs, is not on PATH.",
                "Install it with: npm install -g @fission-ai/openspec",
            )
        specs = [
            _MAIN_SPECS + path.removeprefix(f"{run.folder}/specs") for path in deltas(self._tree, run.folder)
        ]
        uncommitted = working.changed(self._root, "HEAD", working.tree_now(self._root))
        if edited := sorted(set(specs).intersection(uncommitted)):
            cause = f"{edited[0]} has uncommitted changes, and {run.key} would be merged into it."
            raise ViberError(cause, "Commit or undo them first.")
        return Change(run.folder, specs, self._tree.names(folders.OPENSPEC_ARCHIVE))

    def start(self, change: Change, user: User) -> Move:
        staging.require_ready_to_commit(self._root)
        files.write_text(self._journal, json.dumps(asdict(change)))
        command = Command(f"openspec archive {change.key} --yes")
        user.note(f"running {command.text}")
        result = shell.run_check(command, self._root, _SECONDS, {})
        # Its exit code is not enough, since it may give up and still end with 0.
        if not (move := self._move_made(change)):
            self._journal.unlink()
            user.quote(result.output)
            cause = shell.shortfall(command, result, _SECONDS) or f"`{command.text}` did not archive it."
            raise ViberError(cause, "Nothing was committed. Mend what it says, and run this again.")
        if fault := shell.shortfall(command, result, _SECONDS):
            user.quote(result.output)
            raise ViberError(
                fault, "The change is moved. Look at `git status`, and run this again to commit."
            )
        return move

    def _move_made(self, change: Change) -> Move | None:
        new = set(self._tree.names(folders.OPENSPEC_ARCHIVE)).difference(change.archived_before)
        name = next((each for each in new if each.endswith(change.key)), None)
        if not name or (self._root / change.folder).exists():
            return None
        return Move(change.folder, f"{folders.OPENSPEC_ARCHIVE}/{name}", is_viber_1=False)

    def unfinished(self) -> tuple[Change, Move] | None:
        """Find the change that the program has archived, if its commit was not made."""
        if not self._journal.exists():
            return None
        with unless_damaged(self._journal, "Delete it, and see `git status` for what was left."):
            change = Change(**json.loads(self._journal.read_bytes()))
        move = self._move_made(change)
        is_committed = move and any(
            path.startswith(f"{move.destination}/") for path in CommitTree.of(self._root, None).files
        )
        # The user's index is the last thing to be brought up to date.
        if not move or (is_committed and not OwnIndex(self._root).listed(move.source)):
            return None
        return change, move

    def finish(self, change: Change, move: Move) -> ArchiveCommit:
        """Commit the move and the merged specs, and nothing else. What git ignores gets no commit."""
        root, head = self._root, CommitTree.of(self._root, None)
        staging.require_ready_to_commit(root)
        now, own = CommitTree(root, working.tree_now(root)), OwnIndex(root)
        moved = (f"{move.source}/", f"{move.destination}/")
        changed = working.changed(root, head.commit, now.commit)
        paths = [path for path in changed if path.startswith(moved) or path in change.specs]
        if paths:
            with Index.for_a_commit(head) as index:
                index.take(now, paths)
                try:
                    index.commit(move.subject)
                except GitFailed as failure:
                    remedy = "It is archived, but not committed. Mend that, then run: viber-gh spec archive"
                    raise GitFailed(failure.cause, remedy) from failure
        made = CommitTree.of(root, None)
        archived = [path for path in made.entries if path.startswith(moved)]
        own.take(made, {*change.specs, *archived, *own.listed(move.source)})
        self._journal.unlink()
        commit = made.commit if paths else ""
        return ArchiveCommit(commit, [], [], None, packing.still_naming(self._tree, move))
