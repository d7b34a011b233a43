"""Builds a commit in a private index, which leaves staged work alone, and tells the user's index of it."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from viber_gh.git.command import GitFailed, answer, git
from viber_gh.git.snapshot import FILE, CommitTree, TreeEntry
from viber_gh.system.encoding import decode, encode

_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
# Making an index sparse again can scramble it, and splitting it can expire the user's shared index file.
_PLAIN_INDEX = ("index.sparse=false", "core.splitIndex=false", "splitIndex.sharedIndexExpire=never")


def git_folder(root: Path) -> Path:
    """Find git's own folder for this worktree."""
    return Path(answer(root, "rev-parse", "--absolute-git-dir"))


def require_ready_to_commit(root: Path) -> None:
    folder = git_folder(root)
    for name, operation in _UNDER_WAY.items():
        if (folder / name).exists():
            raise GitFailed(f"A {operation} is under way.", "Finish it first.")
    if git(root, "ls-files", "--unmerged"):
        raise GitFailed(
            "Some files have unresolved conflicts.", "Resolve them first; `git status` lists them."
        )
    if not git(root, "var", "GIT_AUTHOR_IDENT", ok=(0, 128)):
        raise GitFailed("git does not know who you are.", "Set user.name and user.email with `git config`.")


class _AnyIndex:
    """What may be done to the user's index as well as to a private one."""

    _config: Sequence[str] = ()

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._environment: dict[str, str] = {}

    def _git(self, *arguments: str, records: Iterable[str] = ()) -> str:
        stdin = encode("".join(f"{each}\0" for each in records))
        return decode(
            git(self._directory, *arguments, stdin=stdin, environment=self._environment, config=self._config)
        )

    def listed(self, folder: str, *options: str) -> set[str]:
        return set(self._git("ls-files", "-z", *options, "--", folder).split("\0")) - {""}

    def untracked(self, patterns: Iterable[str]) -> set[str]:
        """List the new files that neither git nor a pattern ignores. A nested repository ends in a slash."""
        return self.listed(".", "--others", "--exclude-standard", *(f"--exclude={each}" for each in patterns))

    def place(self, entries: Mapping[str, TreeEntry]) -> None:
        if entries:
            records = (f"{entry.mode} {entry.sha}\t{path}" for path, entry in entries.items())
            self._git("update-index", "-z", "--index-info", records=records)

    def remove(self, paths: Iterable[str]) -> None:
        self.place(self._removals(paths))

    def take(self, source: CommitTree, paths: Iterable[str]) -> None:
        """Give those paths the state that they have in `source`."""
        wanted = list(paths)
        gone = self._removals(path for path in wanted if path not in source.entries)
        self.place(gone | {path: source.entries[path] for path in wanted if path in source.entries})

    def _removals(self, paths: Iterable[str]) -> dict[str, TreeEntry]:
        if not (gone := list(paths)):
            return {}
        return dict.fromkeys(gone, TreeEntry("0", self._git("hash-object", "--stdin").strip()))


class OwnIndex(_AnyIndex):
    """The user's index. Nothing is built in it: it is read, and given the entries of a finished commit."""

    def snapshot(self) -> CommitTree:
        with Index.copy_of_own(self._directory) as copy:
            return copy.snapshot()

    def place(self, entries: Mapping[str, TreeEntry]) -> None:
        if not entries:
            return
        # git 2.39 scrambles a sparse index that has a `git add -N` entry, once it has had to expand it.
        intended = self._intended() if self._is_sparse() else []
        super().place(self._removals(intended))
        try:
            super().place(entries)
        finally:
            if again := [
                each for each in intended if each not in entries and os.path.lexists(self._directory / each)
            ]:
                options = ("--force", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul")
                self._git("add", "--intent-to-add", *options, records=again)

    def _is_sparse(self) -> bool:
        return answer(self._directory, "config", "--type=bool", "index.sparse") == "true"

    def _intended(self) -> list[str]:
        with Index.copy_of_own(self._directory) as copy:
            return sorted(copy.listed(".") - copy.snapshot().entries.keys())


class Index(_AnyIndex):
    """A private index, in a temporary file."""

    _config = _PLAIN_INDEX

    def __init__(self, directory: Path, file: Path) -> None:
        super().__init__(directory)
        self._environment = {"GIT_INDEX_FILE": str(file)}

    @classmethod
    @contextmanager
    def private(cls, start: CommitTree) -> "Iterator[Index]":
        """Make an index that holds a commit's files."""
        with TemporaryDirectory(prefix="viber-gh-") as folder:
            index = cls(start.directory, Path(folder, "index"))
            index._git("read-tree", start.commit)
            yield index

    @classmethod
    @contextmanager
    def copy_of_own(cls, root: Path) -> "Iterator[Index]":
        """Copy the user's index, which knows the files that are unchanged and need not be read."""
        with TemporaryDirectory(prefix="viber-gh-") as folder:
            with suppress(FileNotFoundError):
                shutil.copy2(git_folder(root) / "index", folder)
            yield cls(root, Path(folder, "index"))

    @classmethod
    @contextmanager
    def for_a_commit(cls, head: CommitTree) -> "Iterator[Index]":
        """Make an index of `head` to commit from. With `private`, git would first read every file."""
        with cls.copy_of_own(head.directory) as index:
            index._git("read-tree", "-i", "--reset", "--no-recurse-submodules", head.commit)
            yield index

    def snapshot(self) -> CommitTree:
        return CommitTree(self._directory, self._git("write-tree").strip())

    def write(self, contents: Mapping[str, bytes], modes: Mapping[str, TreeEntry]) -> None:
        """Store the bytes as they are. A file that `modes` knows keeps its mode."""
        entries = {}
        for path, content in contents.items():
            sha = decode(git(self._directory, "hash-object", "-w", "--stdin", stdin=content)).strip()
            entries[path] = TreeEntry(modes[path].mode if path in modes else FILE, sha)
        self.place(entries)

    def add(self, paths: Iterable[str]) -> None:
        """Stage files from the working tree, through the repository's filters."""
        self._git("update-index", "--add", "--remove", "-z", "--stdin", records=paths)

    def add_everything(self, patterns: Iterable[str], paths: Iterable[str]) -> None:
        """Stage all changes, except new files that match a pattern or lie at or below one of the paths."""
        new = self.untracked(patterns)
        left_out = set(paths)
        folders = tuple(each for each in left_out if each.endswith("/"))
        self._git("add", "--update")
        self.add(path for path in new - left_out if not path.endswith("/") and not path.startswith(folders))

    def check_out(self, paths: Iterable[str]) -> None:
        self._git("checkout-index", "--force", "-z", "--stdin", records=paths)

    def amend(self) -> None:
        """Give the last commit this content, without running its hooks again."""
        self._git("commit", "--quiet", "--amend", "--allow-empty", "--no-edit", "--no-verify")

    def commit(self, message: str) -> None:
        """Commit with the user's hooks and signature."""
        git(
            self._directory,
            *("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"),
            stdin=encode(message),
            literal_paths=False,
            config=["maintenance.auto=false", *self._config],
            environment=self._environment,
        )


def tree_of(commit: CommitTree) -> str:
    return answer(commit.directory, "rev-parse", f"{commit.commit}^{{tree}}")
