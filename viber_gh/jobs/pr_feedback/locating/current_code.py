"""Reads the current code: the working tree if it holds the pull request, else the head commit."""

from collections.abc import Iterable, Set

from viber_gh.git.checkout import Checkout
from viber_gh.jobs.pr_feedback.locating.lines import IndexedLines
from viber_gh.system.encoding import decode, without_mark

_SNIFFED_BYTES = 8000


def split_lines(content: bytes) -> list[str]:
    """Split a file into lines as git counts them, whatever their endings."""
    text = without_mark(decode(content)).replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []


class CurrentCode:
    """The files of the working tree or of one commit, each read once."""

    def __init__(self, checkout: Checkout, commit: str | None, not_pulled: Set[str] = frozenset()) -> None:
        self.checkout = checkout
        self.commit = commit
        """None for the working tree."""
        self.not_pulled = not_pulled
        """The pull request's commits that the working tree is still to get."""
        self._asked: set[str] = set()
        self._texts: dict[str, IndexedLines | None] = {}
        self._renames: dict[str, dict[str, str]] = {}

    @property
    def is_working_tree(self) -> bool:
        return self.commit is None

    def load(self, paths: Iterable[str]) -> None:
        """Read many files at once, which is much faster than asking for each."""
        if not (new := set(paths) - self._asked):
            return
        self._asked |= new
        if self.commit:
            found = self.checkout.read_committed((self.commit, path) for path in new)
            contents = {path: content for (_, path), content in found.items()}
        else:
            contents = self.checkout.read_working(new)
        for path, content in contents.items():
            readable = content is not None and b"\0" not in content[:_SNIFFED_BYTES]
            self._texts[path] = IndexedLines(split_lines(content or b"")) if readable else None

    def has(self, path: str) -> bool:
        self.load([path])
        return path in self._texts

    def text(self, path: str) -> IndexedLines | None:
        """Return a file's lines, or None if it is missing, binary or too large."""
        self.load([path])
        return self._texts.get(path)

    def renames_since(self, commit: str) -> dict[str, str]:
        if commit not in self._renames:
            known = self.checkout.present([commit])
            self._renames[commit] = self.checkout.renames(commit, self.commit) if known else {}
        return self._renames[commit]
