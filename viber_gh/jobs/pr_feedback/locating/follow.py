"""Follows one line into a later version of its file: by the diff, or by the text around it."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from viber_gh.git.compare import Change
from viber_gh.jobs.pr_feedback.locating.lines import (
    IndexedLines,
    is_distinctive,
    most_alike,
    nearest,
    squeezed,
)
from viber_gh.system.lazy import cached_property

_ALIKE = 0.6
_VERY_ALIKE = 0.85
_COMPARED_LINES = 200
_NEIGHBOURS = 6
_CANDIDATES = 30
_WEIGHED_CANDIDATES = 8
_LONGEST_GAP = 12
_CLOSE_BY = 30
_TELLING_LENGTH = 30

Fragment = Mapping[int, str]
"""Some lines of a file, by their index."""


@dataclass(frozen=True)
class LineMatch:
    """Where a line was found in a later version of its file."""

    index: int
    """Counted from 0. For a line that is gone, the place where it was."""
    found: bool
    certain: bool = True
    """False when the line was matched away from its neighbours."""
    agreement: float = 1
    """How much of its neighbourhood was found with it, from 0 to 1."""


class Diff:
    """The changes between two versions of a file, by which a line is followed."""

    def __init__(self, old: Sequence[str], new: IndexedLines, changes: Sequence[Change]) -> None:
        self._old, self._new, self._changes = old, new, changes
        self._starts = [change.old.start for change in changes]

    @cached_property
    def _added(self) -> set[int]:
        return {index for change in self._changes for index in change.new}

    def _change_up_to(self, index: int) -> Change:
        position = bisect_right(self._starts, index)
        return self._changes[position - 1] if position else Change(range(0), range(0))

    def untouched(self, index: int) -> int | None:
        """Return a line's new index, or None if a change touches it."""
        change = self._change_up_to(index)
        return None if index in change.old else index + change.new.stop - change.old.stop

    def follow(self, index: int) -> LineMatch:
        if (untouched := self.untouched(index)) is not None:
            return LineMatch(untouched, found=True)
        change, line = self._change_up_to(index), self._old[index]
        expected = change.new.start + (index - change.old.start) * len(change.new) // len(change.old)
        if is_distinctive(line):
            moved = self._moved(line, expected)
            if moved is not None and moved in change.new:
                return LineMatch(moved, found=True)
            edited = self._successor(index, change, expected)
            if moved is not None and (edited is None or self._is_only_copy(line)):
                return LineMatch(moved, found=True, certain=False)
            if edited is not None:
                return LineMatch(edited, found=True)
        if len(change.old) == len(change.new) or len(change.old) == 1 <= len(change.new):
            return LineMatch(expected, found=True)
        # A diff shows a block that moved as deleted here and added there.
        elsewhere = by_context(self._around(index), index, self._new)
        if elsewhere.found and elsewhere.index in self._added and elsewhere.agreement >= _VERY_ALIKE:
            return LineMatch(elsewhere.index, found=True, certain=False)
        return LineMatch(expected, found=False)

    def _around(self, index: int) -> Fragment:
        around = range(max(index - _NEIGHBOURS, 0), min(index + _NEIGHBOURS + 1, len(self._old)))
        return {each: self._old[each] for each in around}

    def _moved(self, line: str, expected: int) -> int | None:
        """Find an added copy of a line: the only one, or else one close by. An `else` is added everywhere."""
        if len(squeezed(line)) < _TELLING_LENGTH and len(self._new.copies_of(line)) > 1:
            return None
        copies = [
            each for each in nearest(self._new.copies_of(line), expected, _CANDIDATES) if each in self._added
        ]
        closest = min(copies, key=lambda copy: abs(copy - expected), default=None)
        return (
            closest if closest is None or len(copies) == 1 or abs(closest - expected) <= _CLOSE_BY else None
        )

    def _is_only_copy(self, line: str) -> bool:
        return len(self._new.copies_of(line)) == 1 and self._old.count(line) == 1

    def _successor(self, index: int, change: Change, expected: int) -> int | None:
        """Find the most similar new line, unless it is more like another of the lines that it replaced."""
        new = self._new.lines
        alike = most_alike(
            self._old[index], new, nearest(change.new, expected, _COMPARED_LINES), expected, _ALIKE
        )
        if alike is None:
            return None
        rivals = nearest(change.old, index, _COMPARED_LINES)
        return alike if most_alike(new[alike], self._old, rivals, index, 0) == index else None


def by_context(fragment: Fragment, index: int, text: IndexedLines) -> LineMatch:
    """Find line `index` of a fragment in a file, when the fragment's own version of the file is lost."""
    line = fragment[index]
    copies = nearest(text.copies_of(line), index, _CANDIDATES)
    neighbours = [
        each
        for each in range(index - _NEIGHBOURS, index + _NEIGHBOURS + 1)
        if each != index and each in fragment
    ]
    whole = [
        copy for copy in copies if all(text.holds(copy + each - index, fragment[each]) for each in neighbours)
    ]
    if whole:
        best = min(whole, key=lambda copy: abs(copy - index))
        telling = any(is_distinctive(fragment[each]) for each in neighbours)
        certain = best == index or (len(whole) == 1 and (telling or len(copies) == 1))
        return LineMatch(best, found=True, certain=certain, agreement=1 if telling else 0)

    likeness = {place: text.likeness(place, line) for place in _lookalikes(line, index, text)}
    places = sorted(likeness, key=lambda place: (-likeness[place], abs(place - index)))[:_WEIGHED_CANDIDATES]
    places += _beside_neighbours(fragment, index, neighbours, text)
    agreement = {place: _agreement(fragment, index, text, place) for place in places}
    if not agreement:
        return LineMatch(index, found=False, agreement=0)
    best = max(
        agreement,
        key=lambda place: (2 * text.likeness(place, line) + 3 * agreement[place], -abs(place - index)),
    )

    if _is_the_line(fragment, index, text, best, agreement[best]):
        follows = all(
            text.holds(best + step, fragment[index + step]) for step in (-1, 1) if index + step in fragment
        )
        return LineMatch(
            best, found=True, certain=follows and agreement[best] >= _ALIKE, agreement=agreement[best]
        )
    if (
        len(copies) == 1
        and len(squeezed(line)) >= _TELLING_LENGTH
        and line not in map(fragment.get, neighbours)
    ):
        return LineMatch(copies[0], found=True, certain=False, agreement=0)
    return LineMatch(best if agreement[best] >= _ALIKE / 2 else index, found=False, agreement=agreement[best])


def _lookalikes(line: str, index: int, text: IndexedLines) -> Iterator[int]:
    for places in (text.copies_of(line), *text.sharing_rare_words(line, 3)):
        yield from nearest(places, index, _CANDIDATES)


def _beside_neighbours(
    fragment: Fragment, index: int, neighbours: Sequence[int], text: IndexedLines
) -> list[int]:
    """Return the places at which the closest surviving neighbours would put the line."""
    telling = sorted(
        (each for each in neighbours if is_distinctive(fragment[each])), key=lambda each: abs(each - index)
    )
    places = [
        copy + index - each for each in telling for copy in nearest(text.copies_of(fragment[each]), each, 4)
    ]
    return [place for place in dict.fromkeys(places) if 0 <= place <= len(text.lines)][:_WEIGHED_CANDIDATES]


def _agreement(fragment: Fragment, index: int, text: IndexedLines, place: int) -> float:
    """Walk outwards from the line, matching each neighbour in order. Near ones count most, and gaps cost."""
    found = possible = 0.0
    for step in (-1, 1):
        cursor = place
        for distance in range(1, _NEIGHBOURS + 1):
            if (neighbour := fragment.get(index + step * distance)) is None:
                break
            gaps = range(_LONGEST_GAP if is_distinctive(neighbour) else 1)
            weight = 0.8**distance * (1 if is_distinctive(neighbour) else 0.2)
            score, gap = max(
                (text.likeness(cursor + step * (gap + 1), neighbour) * 0.95**gap, -gap) for gap in gaps
            )
            possible += weight
            if score >= _ALIKE / 1.5:
                found += weight * score
                cursor += step * (1 - gap)
    return found / possible if possible else 0


def _is_the_line(fragment: Fragment, index: int, text: IndexedLines, place: int, agreement: float) -> bool:
    line = fragment[index]
    if place >= len(text.lines):
        return False
    likeness = text.likeness(place, line)
    # What stands there may be one of the neighbours, now that the line itself is gone.
    if any(
        text.likeness(place, fragment.get(index + step, "")) > likeness
        for step in (-2, -1, 1, 2)
        if index + step in fragment
    ):
        return False
    if not is_distinctive(line):
        return likeness == 1 and agreement >= _ALIKE
    if likeness >= _VERY_ALIKE and (agreement >= _ALIKE / 2 or len(text.copies_of(line)) == 1):
        return True
    return agreement >= _ALIKE and (
        likeness >= _ALIKE or most_alike(line, text.lines, [place], place, _ALIKE) is not None
    )
