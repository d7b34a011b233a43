"""Where a comment's code is now."""

from dataclasses import dataclass
from enum import StrEnum


class LineStatus(StrEnum):
    """What has become of the commented lines."""

    SAME = "same"
    EDITED = "edited"
    GONE = "gone"
    REMOVED = "removed by the pull request"
    WHOLE_FILE = "whole file"
    FILE_GONE = "file gone"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Excerpt:
    """The commented lines of a file, with a few around them."""

    first_line: int = 1
    lines: tuple[str, ...] = ()
    marked: range = range(0)
    """The numbers of the commented lines."""

    @property
    def before(self) -> tuple[str, ...]:
        return self.lines[: self.marked.start - self.first_line]

    @property
    def marked_lines(self) -> tuple[str, ...]:
        return self.lines[len(self.before) :][: len(self.marked)]

    @property
    def after(self) -> tuple[str, ...]:
        return self.lines[len(self.before) + len(self.marked) :]


@dataclass(frozen=True)
class Place:
    """A comment's file and lines, with the code as it is now and as the reviewer saw it."""

    path: str
    status: LineStatus
    lines: range = range(0)
    """Counted from 1, and empty unless the code is still there."""
    certain: bool = True
    current: Excerpt = Excerpt()
    reviewed: Excerpt = Excerpt()

    @property
    def line(self) -> int | None:
        return self.lines[-1] if self.lines else None
