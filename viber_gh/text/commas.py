"""Reads lists that people write with commas."""

from collections.abc import Iterable


def split_names(values: Iterable[str]) -> tuple[str, ...]:
    """Split each value at its commas, and drop the spaces and the empty parts."""
    return tuple(name for each in values for part in each.split(",") if (name := part.strip()))
