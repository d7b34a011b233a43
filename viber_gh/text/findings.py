"""What a linter has to say about a line."""

import re
from dataclasses import dataclass
from typing import Literal

from viber_gh.errors import ViberError


@dataclass(frozen=True)
class Finding:
    path: str
    line: int
    level: Literal["error", "warning"]
    message: str
    mend: str = ""

    @classmethod
    def of(cls, error: ViberError, path: str) -> "Finding":
        """An error that names a file and a line is placed there."""
        if place := re.fullmatch(r"(.+?):(\d+): (.*)", error.cause):
            return cls(place[1], int(place[2]), "error", place[3], error.remedy)
        return cls(path, 1, "error", error.cause, error.remedy)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message} {self.mend}".rstrip()
