"""Numbers of things, in words."""

from collections.abc import Sequence


def counted(count: int, noun: str, *, zero: str = "0") -> str:
    return f"{count or zero} {noun}{'s' * (count != 1)}"


def first_of(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
