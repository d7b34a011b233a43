"""The problems that a linter found, each at a line of a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from viber_gh.errors import ViberError


@dataclass(frozen=True)
class Finding:
    """One problem, and how to fix it."""

    path: str
    line: int
    level: Literal["error", "warning"]
    message: str
    remedy: str = ""

    @classmethod
    def of(cls, error: ViberError, path: str) -> "Finding":
        """Turn an error into a finding, at the file and line that it names or else at the top of `path`."""
        if place := re.fullmatch(r"(.+?):(\d+): (.*)", error.cause):
            return cls(place[1], int(place[2]), "error", place[3], error.remedy)
        return cls(path, 1, "error", error.cause, error.remedy)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message} {self.remedy}".rstrip()

    def to_json(self) -> dict[str, object]:
        document = {"file": self.path, "line": self.line, "level": self.level, "message": self.message}
        if self.remedy:
            document["mend"] = self.remedy
        return document


@dataclass(frozen=True)
class LintResult:
    """The result of `forms lint`, `plan lint` or `spec check`."""

    findings: Sequence[Finding]
    checked: int
    noun: Literal["file", "plan", "run"]
    """What was checked. Its plural is the JSON key of the count."""
    next_step: str
    """The command to suggest if there are no errors."""

    @property
    def error_count(self) -> int:
        return sum(each.level == "error" for each in self.findings)

    @property
    def exit_code(self) -> int:
        return 1 if self.error_count else 0

    def to_json(self) -> dict[str, object]:
        findings = [each.to_json() for each in self.findings]
        return {f"{self.noun}s": self.checked, "errors": self.error_count, "findings": findings}
