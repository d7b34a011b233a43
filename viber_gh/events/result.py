"""What came of an event, for a surface to show."""

from dataclasses import dataclass, field

from viber_gh.errors import BadInput, ViberError
from viber_gh.github.failures import Refused
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.acknowledgements import React
from viber_gh.text.findings import Finding


class CommandError(BadInput):
    """The commenter's, so it gets an answer and fails nothing."""


@dataclass
class EventResult:
    jobs: list[str] = field(default_factory=list)
    reports: dict[str, str] = field(default_factory=dict)
    """Inert Markdown by purpose, whether or not it could be posted."""
    facts: dict[str, object] = field(default_factory=dict)
    outcomes: list[WriteOutcome] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[ViberError] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """About lines of a pull request's files."""
    head: str | None = None
    """After a push, the pull request's head when the jobs began."""
    expects_read_only: bool = False
    is_gone: bool = False

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    @property
    def denied(self) -> list[WriteOutcome]:
        return [
            each for each in self.outcomes if isinstance(each.error, Refused) and each.error.lacks_permission
        ]

    @property
    def is_read_only(self) -> bool:
        """GitHub does not say what a token may do, so this is known only by trying."""
        wrote = any(each.status is WriteStatus.DONE for each in self.outcomes)
        return (
            any(not isinstance(each.write, React) or self.expects_read_only for each in self.denied)
            and not wrote
        )

    @property
    def failures(self) -> list[WriteOutcome]:
        """A reaction is only a courtesy."""
        excused = self.denied if self.is_read_only else []
        return [
            each
            for each in self.outcomes
            if each.error and each not in excused and not isinstance(each.write, React)
        ]

    @property
    def exit_code(self) -> int:
        errors = [*self.errors, *(each.error for each in self.failures if each.error)]
        has_defects = any(each.level == "error" for each in self.findings)
        return max([int(has_defects), *(error.exit_code for error in errors)])
