"""Builds a commit in an index: the clone's own, or a private one that leaves staged work alone."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from viber_gh.git.command import GitFailed, answer, decode, encode, git
from viber_gh.git.snapshot import FILE, Entry, Snapshot

_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}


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


class Index:
    def __init__(self, directory: Path, file: Path | None = None) -> None:
        self._directory = directory
        self._environment = {"GIT_INDEX_FILE": str(file)} if file else {}

    @classmethod
    @contextmanager
    def private(cls, start: Snapshot) -> "Iterator[Index]":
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
    def for_a_commit(cls, head: Snapshot) -> "Iterator[Index]":
        """As `private`, from which `git commit` would first read every file of the working tree."""
        with cls.copy_of_own(head.directory) as index:
            index._git("read-tree", "-i", "--reset", "--no-recurse-submodules", head.commit)
            yield index

    def _git(self, *arguments: str, records: Iterable[str] = ()) -> str:
        stdin = encode("".join(f"{each}\0" for each in records))
        return decode(git(self._directory, *arguments, stdin=stdin, environment=self._environment))

    def snapshot(self) -> Snapshot:
        return Snapshot(self._directory, self._git("write-tree").strip())

    def listed(self, folder: str, *options: str) -> set[str]:
        return set(self._git("ls-files", "-z", *options, "--", folder).split("\0")) - {""}

    def untracked(self, patterns: Iterable[str]) -> set[str]:
        """Not what git ignores or a pattern matches. A repository inside this one is listed with a slash."""
        return self.listed(".", "--others", "--exclude-standard", *(f"--exclude={each}" for each in patterns))

    def remove(self, paths: Iterable[str]) -> None:
        if gone := list(paths):
            nothing = self._git("hash-object", "--stdin").strip()
            self.place(dict.fromkeys(gone, Entry("0", nothing)))

    def place(self, entries: Mapping[str, Entry]) -> None:
        records = (f"{entry.mode} {entry.sha}\t{path}" for path, entry in entries.items())
        self._git("update-index", "-z", "--index-info", records=records)

    def write(self, contents: Mapping[str, bytes], modes: Mapping[str, Entry]) -> None:
        """The bytes are stored as they are. A file that `modes` knows keeps its mode."""
        stored = {
            path: decode(git(self._directory, "hash-object", "-w", "--stdin", stdin=content)).strip()
            for path, content in contents.items()
        }
        self.place(
            {path: Entry(modes[path].mode if path in modes else FILE, sha) for path, sha in stored.items()}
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

    def commit(self, message: str) -> None:
        """With the user's hooks and signature."""
        git(
            self._directory,
            *("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-"),
            stdin=encode(message),
            literal_paths=False,
            config=["maintenance.auto=false"],
            environment=self._environment,
        )


def tree_of(snapshot: Snapshot) -> str:
    return answer(snapshot.directory, "rev-parse", f"{snapshot.commit}^{{tree}}")
