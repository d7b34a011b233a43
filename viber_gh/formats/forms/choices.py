"""Matches text to a field's options."""

import re
from collections.abc import Iterable, Sequence

from viber_gh.formats.forms.model import folded
from viber_gh.text import markdown

_DECORATION = re.compile(r"[*`]|\.$")


def as_shown(option: str) -> str:
    """Remove the Markdown that the web form would render."""
    return " ".join(markdown.LINK.sub(r"\1", option).replace("**", "").split())


class Choices:
    """A field's options, which are matched exactly or else without regard to case and decoration."""

    def __init__(self, options: Sequence[str]) -> None:
        self._options = options
        self._exact = {option: option for option in options}
        self._loose: dict[str, str | None] = {}
        for option in options:
            self._loose[_loosely(option)] = None if _loosely(option) in self._loose else option
        self._most_parts = max((option.count(",") + 1 for option in options), default=1)

    def match(self, text: str) -> str | None:
        return self._exact.get(text.strip()) or self._loose.get(_loosely(text))

    def split(self, text: str) -> list[str]:
        """Split a text into options at commas, although an option may hold some. Keep unknown pieces."""
        parts = text.split(",")
        # For each position: the fewest unknown pieces from there on, and where the first piece ends.
        best = {len(parts): (0, 0)}
        for start in reversed(range(len(parts))):
            ends = range(min(start + self._most_parts, len(parts)), start, -1)
            ways = [(best[end][0], end) for end in ends if self.match(",".join(parts[start:end]))]
            best[start] = min([*ways, (best[start + 1][0] + 1, start + 1)], key=lambda way: way[0])
        pieces, start = [], 0
        while start < len(parts):
            pieces.append(",".join(parts[start : best[start][1]]).strip())
            start = best[start][1]
        return [self.match(piece) or piece for piece in pieces if piece]

    def in_order(self, chosen: Iterable[str]) -> list[str]:
        """Sort choices as the form lists them, with any that it does not list at the end."""
        wanted = dict.fromkeys(chosen)
        listed = [option for option in self._options if option in wanted]
        return listed + [each for each in wanted if each not in self._exact]


def _loosely(text: str) -> str:
    return folded(_DECORATION.sub("", as_shown(text)))
