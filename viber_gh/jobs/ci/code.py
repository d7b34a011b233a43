"""The repository's files at the commit that was checked, from the clone if it has them, or else GitHub."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput
from viber_gh.git.snapshot import SIZE_LIMIT, CommitTree
from viber_gh.github.model import Repo
from viber_gh.system import encoding
from viber_gh.system.lazy import cached_property
from viber_gh.text.paths import Paths

if TYPE_CHECKING:
    from viber_gh.github.client import Client

_MOST_REQUESTS = 40
_MOST_SEARCHED = 300


class Code(ABC):
    """Lists, reads and searches one commit's files."""

    def __init__(self) -> None:
        self._texts: dict[str, str | None] = {}

    @abstractmethod
    def _list(self) -> Sequence[str]: ...

    @abstractmethod
    def _read(self, path: str) -> str | None: ...

    @abstractmethod
    def may_hold(self, texts: Sequence[str]) -> list[str]:
        """List files that hold any of the texts, as far as they can be searched."""

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(self._list())

    @cached_property
    def paths(self) -> Paths:
        return Paths(sorted(self.files))

    def text(self, path: str) -> str | None:
        """Read a file, or return None if there is none or it cannot be read."""
        if path not in self._texts:
            self._texts[path] = self._read(path)
        return self._texts[path]


class CodeInClone(Code):
    """A commit that the clone has."""

    def __init__(self, tree: CommitTree) -> None:
        super().__init__()
        self._tree = tree

    def _list(self) -> Sequence[str]:
        return list(self._tree.files)

    def _read(self, path: str) -> str | None:
        return self._tree.texts([path]).get(path)

    def may_hold(self, texts: Sequence[str]) -> list[str]:
        found = self._tree.holding(texts, "")[:_MOST_SEARCHED] if texts else []
        self._texts |= self._tree.texts(found)
        return found


class CodeOnGitHub(Code):
    """A commit that is read through the API, at a request for each file. With none, the default branch."""

    def __init__(self, client: "Client", repo: Repo, commit: str | None) -> None:
        super().__init__()
        self._client, self._repo, self._commit = client, repo, commit

    def _list(self) -> Sequence[str]:
        from viber_gh.github.reads import contents

        return contents.all_paths(self._client, self._repo, self._commit or "HEAD")

    def _read(self, path: str) -> str | None:
        from viber_gh.github.reads import contents

        if len(self._texts) < _MOST_REQUESTS:
            with suppress(BadInput):
                content = contents.read_file(
                    self._client, self._repo, path, commit=self._commit, limit=SIZE_LIMIT
                )
                return None if content is None else encoding.lossy(content)
        return None

    def may_hold(self, texts: Sequence[str]) -> list[str]:
        return []
