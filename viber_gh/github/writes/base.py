"""What all writes have in common: each can be sent, and can tell by reading GitHub whether it already was."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from viber_gh.github.client import Client
from viber_gh.github.model import Author, Comment, Repo, Subject
from viber_gh.github.reads.repos import IssueRecord
from viber_gh.github.reads.snapshot import PullSnapshot
from viber_gh.github.trust import MarkerTrust


@dataclass(frozen=True)
class Posted:
    """What a write left on GitHub."""

    id: int
    url: str
    body: str = ""
    by_viewer: bool = True
    warning: str = ""
    """Such as what GitHub left out without saying so."""
    record: IssueRecord | None = None
    """The issue or pull request, if the write created one."""

    @classmethod
    def of(cls, record: IssueRecord) -> "Posted":
        return cls(record.id, record.url, record.body, record=record)

    @classmethod
    def of_comment(cls, comment: Comment, viewer: Author) -> "Posted":
        return cls(comment.id, comment.url, comment.body, comment.author.same_as(viewer))


@dataclass(frozen=True)
class Existing:
    """What a look at GitHub found of a write."""

    copies: tuple[Posted, ...] = ()
    """Oldest first. More than one means that two runs raced."""
    obstacle: str = ""
    """Why the write no longer fits what is on GitHub."""


@dataclass(frozen=True, kw_only=True)
class Write(ABC):
    """One change to GitHub that a job asks for."""

    action: ClassVar[str]
    permission: ClassVar[str]
    may_show_late: ClassVar[bool] = False
    """GitHub can have applied it some seconds before `find_existing` finds it."""

    subject: Subject
    key: str
    body: str = ""
    """Line 1 is the marker by which the write is found again."""

    @property
    def repo(self) -> Repo:
        return self.subject.repo

    @abstractmethod
    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing: ...

    @abstractmethod
    def send(self, client: Client) -> Posted: ...

    def shown_by(self, snapshot: PullSnapshot) -> bool:
        """Tell whether a snapshot shows it to be there already. If not, `find_existing` decides."""
        return False

    def undo(self, copy: Posted) -> "Write | None":
        """Return the write that takes a surplus copy back."""
        return None

    def follow_up(self, posted: Posted) -> "Write | None":
        """Return the write that needs this one's result."""
        return None
