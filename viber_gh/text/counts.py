"""Puts numbers of things into words."""

from collections.abc import Sequence


def counted(count: int, noun: str, *, zero: str = "0") -> str:
    """Give a count with its noun, such as `1 file` or `2 files`."""
    return f"1 {noun}" if count == 1 else f"{count or zero} {noun}s"


def first_of(names: Sequence[str], most: int) -> str:
    """List at most that many names, as in `a, b and 3 more`."""
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
