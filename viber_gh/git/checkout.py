"""Reads facts about the local clone. Nothing here changes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git import objects
from viber_gh.git.command import GitFailed, answer
from viber_gh.git.search import WORKING_TREE, grep
from viber_gh.system import files
from viber_gh.system.lazy import cached_property

FILE_SIZE_LIMIT = 5_000_000


@dataclass(frozen=True)
class Remote:
    """A remote, and whether `gh repo set-default` chose it."""

    name: str
    urls: tuple[str, ...]
    """As git would use it, then as it is written: `insteadOf` can lead to GitHub or away from it."""
    is_gh_default: bool


@dataclass(frozen=True)
class Upstream:
    """The remote branch that a local branch tracks."""

    remote: str
    ref: str


class Checkout:
    """A clone. Commits are passed as full hashes and paths go after `--`, so neither reads as an option."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def around(cls, directory: Path) -> "Checkout | None":
        """Find the clone that a directory lies in."""
        try:
            return cls(Path(answer(directory, "rev-parse", "--show-toplevel")))
        except GitFailed:
            return None

    def _text(self, *arguments: str, stdin: Iterable[str] = ()) -> str:
        return answer(self.root, *arguments, lines=stdin)

    @cached_property
    def _settings(self) -> list[tuple[str, str]]:
        entries = self._text("config", "-z", "--get-regexp", r"^(remote|branch|url)\.").split("\0")
        return [(entry.partition("\n")[0], entry.partition("\n")[2]) for entry in entries if entry]

    def setting(self, key: str) -> str | None:
        return dict(self._settings).get(key)

    @cached_property
    def branch(self) -> str | None:
        return self._text("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/") or None

    @cached_property
    def head(self) -> str | None:
        return self.commit_of("HEAD")

    def commit_of(self, ref: str) -> str | None:
        return self._text("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}") or None

    @cached_property
    def remotes(self) -> list[Remote]:
        remotes = []
        for key, url in self._settings:
            if key.startswith("remote.") and key.endswith(".url"):
                name = key.removeprefix("remote.").removesuffix(".url")
                is_default = self.setting(f"remote.{name}.gh-resolved") == "base"
                remotes.append(Remote(name, (self._rewritten(url), url), is_default))
        return remotes

    def _rewritten(self, url: str) -> str:
        rules = [
            (old, key) for key, old in self._settings if key.endswith(".insteadof") and url.startswith(old)
        ]
        if not rules:
            return url
        old, key = max(rules, key=lambda rule: len(rule[0]))
        return key.removeprefix("url.").removesuffix(".insteadof") + url.removeprefix(old)

    def upstream(self, branch: str) -> Upstream | None:
        remote, ref = self.setting(f"branch.{branch}.remote"), self.setting(f"branch.{branch}.merge")
        return Upstream(remote, ref) if remote and ref else None

    def worktrees(self) -> list[Path]:
        """List the folders of all the clone's worktrees, even of those that have been deleted."""
        lines = self._text("worktree", "list", "--porcelain").split("\n")
        return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]

    def other_worktrees(self) -> list[Path]:
        return [each for each in self.worktrees() if each.is_dir() and not each.samefile(self.root)]

    def head_parents(self) -> list[str]:
        """Read HEAD's parents from the commit itself, since a shallow clone hides them from `rev-list`."""
        header = self._text("cat-file", "commit", "HEAD").partition("\n\n")[0] if self.head else ""
        return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]

    def present(self, commits: Sequence[str]) -> list[str]:
        """Keep the commits that this clone has."""
        sizes = objects.sizes(self.root, commits, "commit")
        return [commit for commit, size in zip(commits, sizes, strict=True) if size is not None]

    def missing_from(self, tip: str, commits: Sequence[str]) -> set[str]:
        """Return those of `commits` that are not in the history of `tip`."""
        present = self.present(commits)
        outside = self._text("rev-list", "--stdin", stdin=[*present, f"^{tip}"]).split()
        return set(commits) - (set(present) - set(outside))

    def commits_beyond(self, tip: str, known: Sequence[str], *, or_any_remote: bool) -> list[str]:
        """List the commits of `tip` that none of `known` holds: hashes or full refs, perhaps missing."""
        revisions = [tip, *(f"^{commit}" for commit in self.present(known))]
        remotes = ["--not", "--remotes"] if or_any_remote else []
        return self._text("rev-list", "--stdin", *remotes, stdin=revisions).split()

    def uncommitted_paths(self, *, or_untracked: bool = False) -> set[str]:
        untracked = "-unormal" if or_untracked else "-uno"
        entries = self._text("status", "--porcelain", "-z", "--no-renames", untracked).split("\0")
        return {entry[3:] for entry in entries if entry}

    def read_committed(self, wanted: Iterable[tuple[str, str]]) -> dict[tuple[str, str], bytes | None]:
        """Read each (commit, path) that exists. A file over the size limit gives None."""
        names = {f"{commit}:{path}": (commit, path) for commit, path in wanted if _is_plain_path(path)}
        sizes = dict(zip(names, objects.sizes(self.root, list(names), "blob"), strict=True))
        small = [name for name, size in sizes.items() if size is not None and size <= FILE_SIZE_LIMIT]
        contents = dict(zip(small, objects.contents(self.root, small), strict=True))
        return {names[name]: contents.get(name) for name, size in sizes.items() if size is not None}

    def read_working(self, paths: Iterable[str]) -> dict[str, bytes | None]:
        """Read each path that exists. What is not a plain file within the size limit gives None."""
        contents: dict[str, bytes | None] = {}
        missing = []
        for path in filter(_is_plain_path, paths):
            file = self.root / path
            if file.is_symlink() or not files.is_inside(self.root, file) or file.is_dir():
                contents[path] = None
            elif file.is_file():
                contents[path] = file.read_bytes() if file.stat().st_size <= FILE_SIZE_LIMIT else None
            else:
                missing.append(path)
        # A sparse checkout leaves files out without deleting them.
        tagged = self._text("ls-files", "-z", "-t", "--", *missing).split("\0") if missing else []
        return contents | dict.fromkeys(entry[2:] for entry in tagged if entry.startswith("S "))

    def renames(self, since: str, until: str | None) -> dict[str, str]:
        """Map old paths to new, from a commit to another or, with no `until`, to the working tree."""
        options = ["-z", "-M", "--diff-filter=R", "--name-status"]
        tip = until or "HEAD"
        # Commit by commit first: a file renamed and later rewritten looks new in one big diff.
        steps = self._text(
            "log", "--reverse", "--no-show-signature", "--format=", *options, f"{since}..{tip}", "--"
        )
        if until is None:
            steps += self._text("diff", *options, "HEAD", "--")
        origins: dict[str, list[str]] = {}
        for old, new in _rename_pairs(steps):
            origins[new] = [*origins.pop(old, []), old]
        ends = [since, until] if until else [since]
        at_once = _rename_pairs(self._text("diff", *options, *ends, "--"))
        return dict(at_once) | {old: new for new, olds in origins.items() for old in olds}

    def files_holding(self, texts: Iterable[str], commit: str | None) -> list[str]:
        """List the text files that hold any of `texts`, at a commit or in the working tree."""
        return grep(self.root, commit or WORKING_TREE, texts)

    @property
    def is_sparse(self) -> bool:
        return self._text("config", "--bool", "core.sparseCheckout") == "true"


def _is_plain_path(path: str) -> bool:
    parts = path.lower().replace("\\", "/").split("/")
    return not {"", ".", "..", ".git"} & set(parts) and not {"\n", "\r", "\0"} & set(path)


def _rename_pairs(name_status: str) -> list[tuple[str, str]]:
    fields = name_status.split("\0")
    return list(zip(fields[1::3], fields[2::3], strict=False))
