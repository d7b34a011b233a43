"""Follows one line into a later version of its file: by the diff, or by the text around it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from viber_gh.git.compare import Change

_ALIKE = 0.6
_ALIKE_ELSEWHERE = 0.9
_COMPARED_LINES = 200
_COMPARED_WIDTH = 200
_CONTEXT = 8
_NEAREST_COPIES = 30
_INSERTED_LINES = 25
_TELLING_LENGTH = 30


@dataclass(frozen=True)
class Landing:
    index: int
    """Counted from 0. For a line that is gone, the place where it was."""
    found: bool
    certain: bool = True
    """False when the line was matched away from its neighbours."""


def squeezed(line: str) -> str:
    return "".join(line.split())


def is_distinctive(line: str) -> bool:
    """Braces and blank lines match anywhere."""
    return sum(character.isalnum() for character in line[:_COMPARED_WIDTH]) >= 3


class Text:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for index, line in enumerate(self.lines):
            positions[squeezed(line)].append(index)
        return dict(positions)

    def copies_of(self, line: str) -> list[int]:
        return self._positions.get(squeezed(line), [])


def _nearest(indexes: Sequence[int], centre: int, count: int) -> Sequence[int]:
    middle = bisect_left(indexes, centre)
    return indexes[max(middle - count // 2, 0) : middle + count // 2]


def _most_alike(
    line: str, lines: Sequence[str], among: Iterable[int], centre: int, at_least: float
) -> int | None:
    matcher = SequenceMatcher(None, "", squeezed(line)[:_COMPARED_WIDTH], autojunk=False)
    best, best_ratio = None, at_least
    for index in sorted(among, key=lambda index: abs(index - centre)):
        matcher.set_seq1(squeezed(lines[index])[:_COMPARED_WIDTH])
        if matcher.real_quick_ratio() > best_ratio < matcher.quick_ratio() and matcher.ratio() > best_ratio:
            best, best_ratio = index, matcher.ratio()
    return best


class Diff:
    def __init__(self, old: Sequence[str], new: Text, changes: Sequence[Change]) -> None:
        self._old, self._new, self._changes = old, new, changes
        self._starts = [change.old.start for change in changes]

    @cached_property
    def _added(self) -> list[int]:
        return [index for change in self._changes for index in change.new]

    def _change_up_to(self, index: int) -> Change | None:
        position = bisect_right(self._starts, index)
        return self._changes[position - 1] if position else None

    def untouched(self, index: int) -> int | None:
        change = self._change_up_to(index)
        if change is None:
            return index
        return None if index in change.old else index + change.new.stop - change.old.stop

    def follow(self, index: int) -> Landing:
        change = self._change_up_to(index)
        if change is None or index not in change.old:
            return Landing(self.untouched(index) or 0, found=True)
        line, new = self._old[index], self._new.lines
        expected = change.new.start + (index - change.old.start) * len(change.new) // len(change.old)
        if is_distinctive(line):
            moved = [
                copy
                for copy in _nearest(self._new.copies_of(line), expected, _NEAREST_COPIES)
                if self._is_added(copy)
            ]
            if len(moved) == 1:
                return Landing(moved[0], found=True, certain=False)
            if (edited := self._successor(index, change, expected)) is not None:
                return Landing(edited, found=True)
        if len(change.old) == len(change.new):
            return Landing(expected, found=True)
        if len(squeezed(line)) >= _TELLING_LENGTH:
            elsewhere = _nearest(self._added, expected, _COMPARED_LINES)
            alike = _most_alike(
                line, new, (each for each in elsewhere if each not in change.new), expected, _ALIKE_ELSEWHERE
            )
            if alike is not None:
                return Landing(alike, found=True, certain=False)
        return Landing(expected, found=False)

    def _is_added(self, index: int) -> bool:
        position = bisect_left(self._added, index)
        return self._added[position : position + 1] == [index]

    def _successor(self, index: int, change: Change, expected: int) -> int | None:
        """The most similar new line, unless it is more like another of the lines that it replaced."""
        new = self._new.lines
        alike = _most_alike(
            self._old[index], new, _nearest(change.new, expected, _COMPARED_LINES), expected, _ALIKE
        )
        if alike is None:
            return None
        rivals = _nearest(change.old, index, _COMPARED_LINES)
        return alike if _most_alike(new[alike], self._old, rivals, index, 0) == index else None


def by_context(fragment: Mapping[int, str], index: int, today: Text) -> tuple[Landing, float]:
    """Find line `index` of a fragment of the old file. The score says how much of the fragment agrees."""
    line = fragment[index]
    votes: Counter[int] = Counter()
    for neighbour in range(index - _CONTEXT, index + _CONTEXT + 1):
        if neighbour in fragment:
            weight = (4 if is_distinctive(fragment[neighbour]) else 1) * (
                2 * _CONTEXT - abs(neighbour - index)
            )
            for copy in _nearest(today.copies_of(fragment[neighbour]), neighbour, _NEAREST_COPIES):
                votes[copy + index - neighbour] += weight
    best = max(votes, key=lambda place: (votes[place], -abs(place - index)), default=index)
    score = votes[best] / (8 * _CONTEXT)  # 1 is the line itself, when it is distinctive.
    if score < 0.5:
        best, score = index, 0
    copies = today.copies_of(line)
    if best in copies and score:
        return Landing(best, found=True, certain=score > 1 or len(copies) == 1), score

    # Lines were added or removed between the line and the neighbours that voted.
    before = (
        offset for offset in range(1, _CONTEXT + 1) if _agrees(fragment, index - offset, today, best - offset)
    )
    floor = best - next(before, _CONTEXT) + 1
    window = range(max(floor, 0), min(best + _INSERTED_LINES, len(today.lines)))
    if is_distinctive(line):
        nearby = [copy for copy in _nearest(copies, best, _NEAREST_COPIES) if copy in window]
        close = [each for each in window if each <= best + 3]
        if (
            alike := _most_alike(line, today.lines, close, best, _ALIKE if score else _ALIKE_ELSEWHERE)
        ) is not None:
            return Landing(alike, found=True, certain=False), score
        if nearby or (len(copies) == 1 and len(squeezed(line)) >= _TELLING_LENGTH):
            return Landing((nearby or copies)[0], found=True, certain=False), score
    return Landing(best, found=False), score


def _agrees(fragment: Mapping[int, str], index: int, today: Text, place: int) -> bool:
    return (
        index in fragment
        and 0 <= place < len(today.lines)
        and squeezed(fragment[index]) == squeezed(today.lines[place])
    )
