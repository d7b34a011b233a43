"""What a linter has to say about a line."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    path: str
    line: int
    level: Literal["error", "warning"]
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"
