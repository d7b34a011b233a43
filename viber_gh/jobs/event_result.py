"""What came of an event. The jobs fill it in, and the Action or the App reports it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from viber_gh.errors import ViberError
from viber_gh.github.failures import Refused
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.acknowledgements import React
from viber_gh.text.findings import Finding


@dataclass
class Outputs:
    """The Action's outputs that only some jobs set. Workflows rely on the names: change none."""

    kind: str | None = None
    size: str | None = None
    confidence: str | None = None
    files: list[str] | None = None
    template: str | None = None
    answers: Mapping[str, str | list[str]] | None = None
    missing: list[str] | None = None
    open: int | None = None
    problems: int | None = None


@dataclass
class EventResult:
    """The reports, writes and errors of all the jobs that one event started."""

    jobs: list[str] = field(default_factory=list)
    reports: dict[str, str] = field(default_factory=dict)
    """Escaped Markdown by the job's name, whether or not it could be posted."""
    outputs: Outputs = field(default_factory=Outputs)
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
        """Whether the token proved unable to write. GitHub does not say so before we try."""
        wrote = any(each.status is WriteStatus.DONE for each in self.outcomes)
        return (
            any(not isinstance(each.write, React) or self.expects_read_only for each in self.denied)
            and not wrote
        )

    @property
    def failures(self) -> list[WriteOutcome]:
        """The failed writes that fail the run, which a reaction or a read-only token's writes do not."""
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
