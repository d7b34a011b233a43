"""The places that a repository's files are read from: a folder, a commit, or GitHub."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from viber_gh.errors import BadInput
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import Repo
from viber_gh.system import encoding, files

if TYPE_CHECKING:
    from viber_gh.github.client import Client

SIZE_LIMIT = 250_000


class Source(Protocol):
    """A place from which a repository's files can be listed and read."""

    @property
    def name(self) -> str: ...

    def names(self, folder: str) -> list[str]: ...

    def read(self, path: str) -> bytes | None:
        """Read a file, or return None if there is no such file."""


def text_of(source: Source, path: str) -> str | None:
    content = source.read(path)
    return None if content is None else encoding.strict(content, path)


@dataclass(frozen=True)
class Folder:
    """The files in a folder on this machine."""

    root: Path
    name: str = "this folder"
    limit: int = SIZE_LIMIT

    def names(self, folder: str) -> list[str]:
        path = self.root / folder
        return [each.name for each in path.iterdir()] if path.is_dir() else []

    def read(self, path: str) -> bytes | None:
        if not files.is_inside(self.root, file := self.root / path):
            raise BadInput(f"{path} leads outside the repository.", "Replace the symbolic link with a file.")
        if not file.is_file():
            return None
        files.require_within(self.limit, file.stat().st_size, path)
        return file.read_bytes()


@dataclass(frozen=True)
class Committed:
    """The files of a commit in a clone."""

    commit_tree: CommitTree
    name: str = "this commit"
    limit: int = SIZE_LIMIT

    def names(self, folder: str) -> list[str]:
        start = f"{folder}/".lstrip("/")
        below = (path[len(start) :] for path in self.commit_tree.files if path.startswith(start))
        return list({path.partition("/")[0] for path in below})

    def read(self, path: str) -> bytes | None:
        if path not in self.commit_tree.files or (size := self.commit_tree.sizes([path]).get(path)) is None:
            return None
        files.require_within(self.limit, size, path)
        return self.commit_tree.read([path])[path]


@dataclass(frozen=True)
class OnGitHub:
    """A repository's files, read through GitHub's API."""

    client: "Client"
    repo: Repo
    commit: str | None = None
    """With None, the default branch is read."""
    limit: int = SIZE_LIMIT

    @property
    def name(self) -> str:
        return str(self.repo)

    @property
    def owners_defaults(self) -> "OnGitHub":
        return OnGitHub(self.client, Repo(self.repo.owner, ".github"))

    def names(self, folder: str) -> list[str]:
        from viber_gh.github.reads import contents

        return contents.file_names(self.client, self.repo, folder, commit=self.commit)

    def read(self, path: str) -> bytes | None:
        from viber_gh.github.reads import contents

        return contents.read_file(self.client, self.repo, path, commit=self.commit, limit=self.limit)
