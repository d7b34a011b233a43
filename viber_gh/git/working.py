"""Treats the working tree as a git tree, so that what a step did can be listed, saved and undone."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from viber_gh.git.checkout import Checkout
from viber_gh.git.command import GitFailed, git, names
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index, OwnIndex

# Running the tests leaves these, also in a repository that forgot to ignore them.
_LITTER = ("__pycache__/", "*.pyc", "node_modules/", ".DS_Store", "/.temp/viber/")
_SCRATCH_PREFIX = "viber-gh-red-"
_IN_USE = ".in-use"
_NOT_SPARSE = ("core.sparseCheckout=false", "index.sparse=false")


def tree_now(root: Path, ignored_before: Sequence[str] = ()) -> str:
    """Store the working tree as a tree, with the new files that git neither ignores nor ignored before."""
    with Index.copy_of_own(root) as index:
        index.add_everything(_LITTER, ignored_before)
        return index.snapshot().commit


def ignored(root: Path) -> list[str]:
    """List what git ignores. A folder ends in a slash."""
    return sorted(OwnIndex(root).listed(".", "--others", "--ignored", "--exclude-standard", "--directory"))


def repositories(root: Path) -> list[str]:
    """List the nested repositories that are neither tracked nor ignored, which no tree shows."""
    return sorted(path for path in OwnIndex(root).untracked(_LITTER) if path.endswith("/"))


def changed(root: Path, old: str, new: str) -> list[str]:
    return names(git(root, "diff-tree", "-r", "-z", "--no-renames", "--name-only", old, new, "--"))


def patch(root: Path, old: str, new: str) -> bytes:
    return git(root, "diff-tree", "-r", "--patch", "--binary", "--no-renames", old, new, "--")


def overlaid(root: Path, base: str, source: str, paths: Iterable[str]) -> str:
    """Return the tree of `base`, with those paths as they are in `source`."""
    with Index.private(CommitTree(root, base)) as index:
        index.take(CommitTree(root, source), paths)
        return index.snapshot().commit


def take_back(root: Path, old: str, new: str) -> None:
    """Undo the change from one tree to the other, except in files that have been changed again since."""
    paths = set(changed(root, old, new)) - set(changed(root, new, tree_now(root)))
    before = CommitTree(root, old)
    for path in paths - before.entries.keys():
        (root / path).unlink(missing_ok=True)
        with suppress(OSError):
            for folder in list(Path(path).parents)[:-1]:
                (root / folder).rmdir()
    with Index.private(before) as index:
        index.check_out(paths & before.entries.keys())


def undo_commits(root: Path, base: str) -> None:
    """Reset HEAD and the index to `base`. The changes stay in the working tree."""
    git(root, "reset", "--quiet", "--mixed", base, "--")


def uncommit(root: Path, parent: str) -> None:
    """Take back a commit that was built in a private index, leaving the user's index alone."""
    git(root, "update-ref", "-m", "viber-gh: take back an unchecked commit", "HEAD", parent)


def is_ignored(root: Path, path: str) -> bool:
    return bool(git(root, "check-ignore", "--", path, ok=(0, 1), literal_paths=False))


@contextmanager
def worktree(root: Path, commit: str) -> Iterator[Path]:
    """Add an empty worktree in a temporary folder, and remove it afterwards."""
    from filelock import FileLock

    _forget_left_over(root)
    try:
        with (
            TemporaryDirectory(prefix=_SCRATCH_PREFIX, ignore_cleanup_errors=True) as scratch,
            FileLock(Path(scratch, _IN_USE)),
        ):
            folder = Path(scratch, root.name).resolve()
            git(root, "worktree", "add", "--quiet", "--detach", "--no-checkout", str(folder), commit)
            yield folder
    finally:
        _forget_left_over(root)


def _forget_left_over(root: Path) -> None:
    """Remove our worktrees, except those that another run is using."""
    from filelock import FileLock, Timeout

    for folder in Checkout(root).worktrees():
        if folder.parent.name.startswith(_SCRATCH_PREFIX) and folder.name == root.name:
            with suppress(GitFailed, Timeout, OSError):
                if folder.parent.exists():
                    FileLock(folder.parent / _IN_USE).acquire(blocking=False).lock.release()
                git(root, "worktree", "remove", "--force", "--force", str(folder))


def fill(folder: Path, tree: str, *, keeping: Sequence[str]) -> None:
    """Check a whole tree out in such a worktree, and delete the other files, except under those names."""
    git(folder, "read-tree", "-u", "--reset", "--no-recurse-submodules", tree, config=_NOT_SPARSE)
    git(folder, "clean", "-ffdxq", *(f"--exclude={each}" for each in keeping), config=_NOT_SPARSE)
