"""A file's lines, indexed for the question "which of these is that line?"."""

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from viber_gh.system.lazy import cached_property

_COMPARED_WIDTH = 300
_WORD = re.compile(r"\w+")


def squeezed(line: str) -> str:
    return "".join(line.split())


def is_distinctive(line: str) -> bool:
    """Tell whether a line has enough words to be recognised. Braces and blank lines match anywhere."""
    return sum(map(len, _words(line))) >= 3


@lru_cache(maxsize=4096)
def _words(line: str) -> frozenset[str]:
    return frozenset(_WORD.findall(line.strip()[:_COMPARED_WIDTH]))


def nearest(indexes: Sequence[int], centre: int, count: int) -> Sequence[int]:
    middle = bisect_left(indexes, centre)
    return indexes[max(middle - count // 2, 0) : middle + count // 2]


def most_alike(
    line: str, lines: Sequence[str], among: Iterable[int], centre: int, above: float
) -> int | None:
    """Find the most similar line by characters, which survive a rename. The nearest wins a tie."""
    matcher = SequenceMatcher(None, "", squeezed(line)[:_COMPARED_WIDTH], autojunk=False)
    best = None
    for index in sorted(among, key=lambda index: abs(index - centre)):
        matcher.set_seq1(squeezed(lines[index])[:_COMPARED_WIDTH])
        if matcher.real_quick_ratio() > above and matcher.quick_ratio() > above and matcher.ratio() > above:
            best, above = index, matcher.ratio()
    return best


class IndexedLines:
    """A file's lines, indexed by their text and by their words."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines

    @cached_property
    def _by_line(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for index, line in enumerate(self.lines):
            positions[squeezed(line)].append(index)
        return dict(positions)

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for index, line in enumerate(self.lines):
            for word in _words(line):
                positions[word].append(index)
        return dict(positions)

    def copies_of(self, line: str) -> list[int]:
        return self._by_line.get(squeezed(line), [])

    def holds(self, index: int, line: str) -> bool:
        return 0 <= index < len(self.lines) and squeezed(self.lines[index]) == squeezed(line)

    def sharing_rare_words(self, line: str, count: int) -> list[list[int]]:
        places = (self._by_word[word] for word in sorted(_words(line)) if word in self._by_word)
        return sorted(places, key=len)[:count]

    def likeness(self, index: int, line: str) -> float:
        """Score two lines from 0 to 1 by shared words. Rare ones count most."""
        if not 0 <= index < len(self.lines):
            return 0
        if self.holds(index, line):
            return 1
        ours, theirs = _words(self.lines[index]), _words(line)
        shared = self._weight(ours & theirs)
        return 0.98 * 2 * shared / (self._weight(ours) + self._weight(theirs)) if shared else 0

    def _weight(self, words: Iterable[str]) -> float:
        return math.fsum(
            math.log(1 + len(self.lines) / (len(self._by_word.get(word, ())) or 1)) for word in words
        )
