"""What GitHub says about issues and pull requests, as plain typed facts."""

from dataclasses import dataclass
from datetime import datetime

BODY_LIMIT = 65_536
TITLE_LIMIT = 256
PAST_BODY_CHARACTERS = 12_000
"""How much of its body an `OtherIssue` keeps."""
_CLOSED_AS = {"NOT_PLANNED": "closed as not planned", "DUPLICATE": "closed as a duplicate"}


@dataclass(frozen=True)
class Repo:
    """A repository's owner and name."""

    owner: str
    name: str

    @classmethod
    def named(cls, full_name: str) -> "Repo":
        """Make one from OWNER/NAME."""
        return cls(*full_name.split("/", 1))

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}"

    def same_as(self, other: "Repo | None") -> bool:
        return str(self).lower() == str(other).lower()


@dataclass(frozen=True)
class Author:
    """A person's or a bot's account."""

    login: str
    """Without the `[bot]` ending, which only some of GitHub's answers carry."""
    is_bot: bool = False

    @classmethod
    def named(cls, login: str, *, is_bot: bool = False) -> "Author":
        return cls(login.removesuffix("[bot]"), is_bot or login.endswith("[bot]"))

    @property
    def rest_login(self) -> str:
        return f"{self.login}[bot]" if self.is_bot else self.login

    def same_as(self, other: "Author") -> bool:
        """Tell whether both are one account. Two deleted accounts look alike, but need not be one."""
        return self != GHOST and self.rest_login.lower() == other.rest_login.lower()


GHOST = Author("ghost")
WORKFLOWS = Author("github-actions", is_bot=True)


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment in a conversation or a thread, or the text of a review."""

    id: int
    author: Author
    body: str
    created_at: datetime
    url: str
    hidden: bool = False
    edited_at: datetime | None = None
    review_id: int | None = None
    """For a comment in a thread, the review that it was sent with."""

    @property
    def written_at(self) -> datetime:
        """When it got its present words."""
        return max(self.created_at, self.edited_at or self.created_at)


@dataclass(frozen=True)
class Review:
    """A submitted review."""

    comment: Comment
    state: str
    commit: str | None = None
    """The head that was reviewed."""


@dataclass(frozen=True)
class Anchor:
    """Where a thread was opened, and where GitHub shows it at the pull request's head."""

    path: str
    whole_file: bool
    on_old_side: bool
    starts_on_old_side: bool
    hunk: str
    original_commit: str | None
    original_line: int | None
    original_start_line: int | None
    line: int | None
    start_line: int | None


@dataclass(frozen=True)
class Thread:
    """A review thread on a file or on some of its lines."""

    node_id: str
    resolved: bool
    outdated: bool
    can_resolve: bool
    anchor: Anchor
    comments: tuple[Comment, ...]


@dataclass(frozen=True)
class Commit:
    """A commit of a pull request."""

    sha: str
    message: str
    authored_at: datetime
    committed_at: datetime
    changed_files: int | None = None
    """None when GitHub could not count them."""


@dataclass(frozen=True)
class Subject:
    """An issue or a pull request, as one account sees it."""

    repo: Repo
    number: int
    url: str
    title: str
    author: Author
    viewer: Author

    @property
    def name(self) -> str:
        return f"{self.repo}#{self.number}"

    @property
    def repository_url(self) -> str:
        return self.url.rsplit("/", 2)[0]


@dataclass(frozen=True)
class Issue(Subject):
    """An issue with its comments and labels."""

    body: str
    created_at: datetime
    is_open: bool
    labels: tuple[str, ...]
    removed_labels: frozenset[str]
    repository_labels: tuple[str, ...]
    comments: tuple[Comment, ...]
    default_head: str | None
    knows_commit: bool
    """Whether GitHub has the commit that was asked about, so that links to it work."""


@dataclass(frozen=True)
class LabelEvent:
    """Who put a label on an issue, and when."""

    name: str
    actor: Author
    at: datetime


@dataclass(frozen=True)
class MergedPull:
    """A merged pull request that refers to an issue."""

    number: int
    commit: str
    merged_at: datetime


@dataclass(frozen=True)
class LastComment:
    """The latest thing that a person said on an issue."""

    author: str
    at: datetime
    is_by_insider: bool
    body: str


def state_in_words(state: str, reason: str | None) -> str:
    """Turn GitHub's `state` and `stateReason` into the `state` of an `OtherIssue`."""
    return "open" if state == "OPEN" else _CLOSED_AS.get(reason or "", "closed as completed")


@dataclass(frozen=True)
class OtherIssue:
    """An issue in the repository's history, with what became of it."""

    number: int
    url: str
    title: str
    body: str
    state: str
    """`open`, `closed as completed`, `closed as not planned` or `closed as a duplicate`."""
    created_at: datetime
    author: str
    """The login, or empty if it is not known."""
    is_by_insider: bool = False
    """Whether the author is a maintainer, or has had a commit merged."""
    closed_at: datetime | None = None
    reopened_at: datetime | None = None
    duplicate_of: int | None = None
    fix: str | None = None
    """The commit that closed it."""
    issue_type: str = ""
    labels: tuple[str, ...] = ()
    label_events: tuple[LabelEvent, ...] = ()
    """Oldest first. They include labels that have been removed since."""
    merged_pulls: tuple[MergedPull, ...] = ()
    last_comment: LastComment | None = None

    @property
    def is_open(self) -> bool:
        return self.state == "open"


@dataclass(frozen=True)
class PullRequest(Subject):
    """A pull request with all of its feedback and commits."""

    state: str
    base_branch: str
    head_branch: str
    head_repo: Repo | None
    head_sha: str
    merge_sha: str | None
    viewer_has_draft: bool
    threads: tuple[Thread, ...]
    conversation: tuple[Comment, ...]
    reviews: tuple[Review, ...]
    commits: tuple[Commit, ...]
    may_have_failed_checks: bool = False
    """False only if GitHub says that the head has no checks, or that all have passed."""
