"""What triage has to say about an issue."""

from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote

from viber_gh.git.snapshot import LogEntry
from viber_gh.github.model import OtherIssue


class IssueKind(StrEnum):
    """What sort of issue it is."""

    BUG = "bug"
    FEATURE = "feature request"
    QUESTION = "question"
    OTHER = "other"


class Size(StrEnum):
    """How much of the code a fix would touch."""

    S = "S"
    M = "M"
    L = "L"


class Confidence(StrEnum):
    """How likely it is that the leading files are the right ones."""

    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


class EvidenceKind(StrEnum):
    """What ties a file to the issue."""

    FRAME = "frame"
    ERROR_TEXT = "error text"
    EXACT_TEXT = "exact text"
    NAMED = "named"
    DEFINES = "defines"
    PAST_FIX = "past fix"
    SHARED_TERMS = "shared terms"


@dataclass(frozen=True)
class Evidence:
    """One reason why a file is listed."""

    kind: EvidenceKind
    text: str
    """Markdown, in which all that came from the issue or the code is in code spans."""
    is_direct: bool
    """The issue points at the file, and does not merely share words with it."""


@dataclass(frozen=True)
class AffectedFile:
    """A file that the issue may be about, with the reasons and its surroundings."""

    path: str
    line: int | None
    symbol: str | None
    evidence: tuple[Evidence, ...]
    belief: float = 0
    is_line_given: bool = False
    """Whether the issue gives or quotes the line. Otherwise it is a definition or our best guess."""
    tests: tuple[str, ...] = ()
    imported_by: tuple[str, ...] = ()
    owners: tuple[str, ...] = ()
    commits: tuple[LogEntry, ...] = ()


@dataclass(frozen=True)
class Duplicate:
    """Another issue that seems to say the same."""

    issue: OtherIssue
    likeness: float
    reason: str
    is_regression: bool = False


@dataclass(frozen=True)
class PastFix:
    """A similar closed issue, with the source files that its fix changed."""

    issue: OtherIssue
    likeness: float
    has_same_subject: bool
    paths: tuple[str, ...]


@dataclass(frozen=True)
class PossibleFix:
    """A commit or a merged pull request that may have fixed the issue already."""

    commit: str
    date: str
    pull: int | None = None
    removed: str = ""
    """The text from the issue that the commit removed. If it is empty, the change refers to the issue."""
    release: str | None = None
    """The first tag that holds the commit."""


@dataclass(frozen=True)
class DocSection:
    """A section of the repository's documentation."""

    path: str
    line: int
    heading: str


class Screening(StrEnum):
    """Why an issue gets no analysis on GitHub."""

    EMPTY = "empty"
    SPAM = "spam"
    TRACKING = "tracking list"
    SECURITY_TOPIC = "security topic"
    VULNERABILITY = "vulnerability"


@dataclass(frozen=True)
class Classification:
    """An issue's kind, and the labels that it should get."""

    kind: IssueKind
    reason: str
    is_sure: bool
    labels: tuple[str, ...] = ()
    """Those that passed the test on the repository's history, whatever the config allows."""


@dataclass(frozen=True)
class Claim:
    """Something that a model said, whose citations were found at the commit."""

    text: str
    path: str | None
    line: int | None
    symbol: str | None


@dataclass(frozen=True)
class Advice:
    """A model's opinion, after its claims were checked."""

    model: str
    feasibility: str
    approach: tuple[Claim, ...]
    risks: tuple[Claim, ...]
    order: tuple[str, ...]
    dropped: int


@dataclass(frozen=True)
class Report:
    """All that triage found out about one issue at one commit."""

    title: str
    commit: str
    repository_url: str | None
    kind: IssueKind
    kind_reason: str
    size: Size
    size_reason: str
    confidence: Confidence
    ranking: tuple[AffectedFile, ...]
    shown: tuple[AffectedFile, ...]
    """The head of the ranking that is worth a reader's time; empty when the issue could not be placed."""
    duplicates: tuple[Duplicate, ...] | None
    """None when they were not looked for."""
    specs: tuple[str, ...]
    missing: tuple[str, ...]
    newly_read: int
    advice: Advice | None = None
    left_out: tuple[str, ...] = ()
    """The files that the issue names and that are never ranked, such as generated and vendored ones."""
    labels: tuple[str, ...] = ()
    screening: Screening | None = None
    is_by_insider: bool = False
    size_has_evidence: bool = False
    possible_fixes: tuple[PossibleFix, ...] = ()
    answering_section: DocSection | None = None
    related_issue: OtherIssue | None = None
    """An earlier issue on the same subject that is no duplicate."""
    is_question: bool = False
    should_ask: bool = False
    """Whether what is missing is certain enough to ask the reporter for it."""

    @property
    def answering_issue(self) -> OtherIssue | None:
        """The related issue, if this is a question and that one was closed after someone had replied."""
        other = self.related_issue
        was_answered = other and other.state == "closed as completed" and other.last_comment
        return other if self.is_question and was_answered else None

    def link(self, path: str, line: int | None = None, *, view: str = "blob") -> str | None:
        if self.repository_url is None:
            return None
        quoted = quote(path, errors="surrogateescape")
        return f"{self.repository_url}/{view}/{self.commit}/{quoted}" + (f"#L{line}" if line else "")
