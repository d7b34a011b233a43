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
    """Each worktree has its own."""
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
        """Not what git ignores or a pattern matches. A repository inside this one is listed with a slash."""
        return self.listed(".", "--others", "--exclude-standard", *(f"--exclude={each}" for each in patterns))

    def place(self, entries: Mapping[str, TreeEntry]) -> None:
        if entries:
            records = (f"{entry.mode} {entry.sha}\t{path}" for path, entry in entries.items())
            self._git("update-index", "-z", "--index-info", records=records)

    def remove(self, paths: Iterable[str]) -> None:
        self.place(self._removals(paths))

    def take(self, source: CommitTree, paths: Iterable[str]) -> None:
        """Gives those paths the state that they have in `source`."""
        wanted = list(paths)
        gone = self._removals(path for path in wanted if path not in source.entries)
        self.place(gone | {path: source.entries[path] for path in wanted if path in source.entries})

    def _removals(self, paths: Iterable[str]) -> dict[str, TreeEntry]:
        gone = list(paths)
        return (
            dict.fromkeys(gone, TreeEntry("0", self._git("hash-object", "--stdin").strip())) if gone else {}
        )


class OwnIndex(_AnyIndex):
    """The user's. Nothing is built in it: it is read, and given the entries of a commit that was made."""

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
    """A private one, in a temporary file."""

    _config = _PLAIN_INDEX

    def __init__(self, directory: Path, file: Path) -> None:
        super().__init__(directory)
        self._environment = {"GIT_INDEX_FILE": str(file)}

    @classmethod
    @contextmanager
    def private(cls, start: CommitTree) -> "Iterator[Index]":
        with TemporaryDirectory(prefix="viber-gh-") as folder:
            index = cls(start.directory, Path(folder, "index"))
            index._git("read-tree", start.commit)
            yield index

    @classmethod
    @contextmanager
    def copy_of_own(cls, root: Path) -> "Iterator[Index]":
        """It knows which files are unchanged, and so need not read them."""
        with TemporaryDirectory(prefix="viber-gh-") as folder:
            with suppress(FileNotFoundError):
                shutil.copy2(git_folder(root) / "index", folder)
            yield cls(root, Path(folder, "index"))

    @classmethod
    @contextmanager
    def for_a_commit(cls, head: CommitTree) -> "Iterator[Index]":
        """As `private`, from which `git commit` would first read every file of the working tree."""
        with cls.copy_of_own(head.directory) as index:
            index._git("read-tree", "-i", "--reset", "--no-recurse-submodules", head.commit)
            yield index

    def snapshot(self) -> CommitTree:
        return CommitTree(self._directory, self._git("write-tree").strip())

    def write(self, contents: Mapping[str, bytes], modes: Mapping[str, TreeEntry]) -> None:
        """The bytes are stored as they are. A file that `modes` knows keeps its mode."""
        stored = {
            path: decode(git(self._directory, "hash-object", "-w", "--stdin", stdin=content)).strip()
            for path, content in contents.items()
        }
        self.place(
            {
                path: TreeEntry(modes[path].mode if path in modes else FILE, sha)
                for path, sha in stored.items()
            }
        )

    def add(self, paths: Iterable[str]) -> None:
        """From the working tree, through the repository's filters."""
        self._git("update-index", "--add", "--remove", "-z", "--stdin", records=paths)

    def add_everything(self, patterns: Iterable[str], paths: Iterable[str]) -> None:
        """Of new files, not those that match a pattern, or lie at or below one of the paths."""
        new = self.untracked(patterns)
        left_out = set(paths)
        folders = tuple(each for each in left_out if each.endswith("/"))
        self._git("add", "--update")
        self.add(path for path in new - left_out if not path.endswith("/") and not path.startswith(folders))

    def check_out(self, paths: Iterable[str]) -> None:
        self._git("checkout-index", "--force", "-z", "--stdin", records=paths)

    def amend(self) -> None:
        """Gives the last commit this content. Its hooks have had their say."""
        self._git("commit", "--quiet", "--amend", "--allow-empty", "--no-edit", "--no-verify")

    def commit(self, message: str) -> None:
        """With the user's hooks and signature."""
        git(
            self._directory,
            *("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"),
            stdin=encode(message),
            literal_paths=False,
            config=["maintenance.auto=false", *self._config],
            environment=self._environment,
        )


def tree_of(snapshot: CommitTree) -> str:
    return answer(snapshot.directory, "rev-parse", f"{snapshot.commit}^{{tree}}")
