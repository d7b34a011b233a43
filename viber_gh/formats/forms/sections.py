"""Finds where each field starts in a body. Answers are not escaped, so a heading may be part of one.

An answer may also leave a fence open. So fences are followed anew from each possible start, which a parse of
the whole text cannot do.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from viber_gh.formats.forms.body import NO_RESPONSE
from viber_gh.formats.forms.model import Field, folded

BOX = re.compile(r"\s*+[-*+]\s\[([\sxX]?)\]\s*+(.*)")
FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)(.*)")
_HEADING = re.compile(r" {0,3}###\s++(.*)")

# The best reading has the most points. Cutting a closed fence leaves two open ones, which costs more than
# a heading earns; one unclosed fence costs less, so it cannot swallow the fields below it.
_HEADING_POINTS = 10
_OPEN_FENCE = 7
_WRONG_SHAPE = 4
_TEXT_ABOVE = 3
_NO_BLANK_LINE = 1
# These bound the time for a body made of headings.
_COPIES_OF_A_HEADING = 20
_HEADINGS_IN_AN_ANSWER = 100


@dataclass(frozen=True, order=True)
class Start:
    """The line on which a field starts, and that field's index in the form."""

    line: int
    field: int


def heading_of(line: str) -> str | None:
    match = _HEADING.fullmatch(line)
    return folded(match[1]) if match else None


def fence_after(line: str, opened: str) -> str:
    """Return the fence that is open below this line, given the one that was open above it."""
    if not (match := FENCE.fullmatch(line)):
        return opened
    if not opened:
        return match[1]
    return "" if match[1].startswith(opened) and not match[2].strip() else opened


def outside_fences(lines: Sequence[str]) -> Iterator[int]:
    opened = ""
    for number, line in enumerate(lines):
        if not opened:
            yield number
        opened = fence_after(line, opened)


def starts(lines: Sequence[str], fields: Sequence[Field]) -> list[Start]:
    """Find where each field starts: first in the form's order, and then those that were moved."""
    candidates = _candidates(lines, fields)
    found = _Readings(lines, fields).best(candidates)
    # Reporters move sections, and maintainers reorder forms.
    edges = [0, *(each.line for each in found), len(lines)]
    free = {start + each for start, end in pairwise(edges) for each in outside_fences(lines[start:end])}
    free -= {each.line for each in found}
    placed = {each.field for each in found}
    for each in candidates:
        if each.field not in placed and each.line in free:
            found.append(each)
            placed.add(each.field)
            free.remove(each.line)
    return sorted(found)


def _candidates(lines: Sequence[str], fields: Sequence[Field]) -> list[Start]:
    places = defaultdict(list)
    for number, line in enumerate(lines):
        if (heading := heading_of(line)) is not None:
            places[True, heading].append(number)
        elif box := BOX.fullmatch(line):
            places[False, folded(box[2])].append(number)
    namesakes = defaultdict(list)
    for index, field in enumerate(fields):
        namesakes[bool(field.label), folded(field.label or field.options[0])].append(index)
    found = []
    for name, indexes in namesakes.items():
        numbers = places[name]
        for rank, index in enumerate(indexes):
            # The third field of a name cannot start before the third heading of that name, if there is one.
            possible = numbers[rank : max(len(numbers) - len(indexes), 0) + rank + 1]
            half = _COPIES_OF_A_HEADING // 2
            found += [Start(number, index) for number in {*possible[:half], *possible[-half:]}]
    return sorted(found)


class _Readings:
    """Scores the ways in which a body can be divided among a form's fields."""

    def __init__(self, lines: Sequence[str], fields: Sequence[Field]) -> None:
        self._lines, self._fields = lines, fields
        self._filled = [number for number, line in enumerate(lines) if line.strip()]
        self._fences = [number for number, line in enumerate(lines) if FENCE.fullmatch(line)]
        self._boxes_above = list(accumulate((bool(BOX.fullmatch(line)) for line in lines), initial=0))

    def best(self, candidates: list[Start]) -> list[Start]:
        """Choose the starts, in the form's order, that earn the most. A tie goes to the earlier heading."""
        stops = [*candidates, Start(len(self._lines), len(self._fields))]
        points, following = [0] * len(stops), [len(candidates)] * len(stops)
        for index in reversed(range(len(candidates))):
            start = stops[index]
            near = range(index + 1, min(index + 1 + _HEADINGS_IN_AN_ANSWER, len(candidates)))
            later = [
                each for each in near if stops[each].field > start.field and stops[each].line > start.line
            ]
            later.append(len(candidates))
            costs = self._costs(start, [stops[each].line for each in later])
            totals = [points[each] - cost for each, cost in zip(later, costs, strict=True)]
            points[index] = max(totals) + _HEADING_POINTS - self._crowding(start)
            following[index] = later[totals.index(max(totals))]

        totals = points[: len(candidates)]
        for index, (opened, _) in enumerate(self._fence_states(0, [each.line for each in candidates])):
            if opened:
                totals[index] -= _OPEN_FENCE
            if candidates[index].line > self._filled[0]:
                totals[index] -= _TEXT_ABOVE
        chain = []
        index = totals.index(max(totals)) if totals and max(totals) > 0 else len(candidates)
        while index < len(candidates):
            chain.append(candidates[index])
            index = following[index]
        return chain

    def _crowding(self, start: Start) -> int:
        neighbours = [
            *self._lines[max(start.line - 1, 0) : start.line],
            *self._lines[start.line + 1 : start.line + 2],
        ]
        return _NO_BLANK_LINE * sum(bool(line.strip()) for line in neighbours)

    def _fence_states(self, first: int, ends: Sequence[int]) -> Iterator[tuple[str, int | None]]:
        """Yield for each end the fence that is open, and the line on which the first one closed."""
        position, opened, first_close = bisect_left(self._fences, first), "", None
        for end in ends:
            while position < len(self._fences) and (number := self._fences[position]) < end:
                opened = fence_after(self._lines[number], opened)
                if not opened and first_close is None:
                    first_close = number
                position += 1
            yield opened, first_close

    def _costs(self, start: Start, ends: Sequence[int]) -> Iterator[int]:
        field = self._fields[start.field]
        first = start.line + 1 if field.label else start.line
        low = bisect_left(self._filled, first)
        for end, (opened, first_close) in zip(ends, self._fence_states(first, ends), strict=True):
            count = bisect_left(self._filled, end) - low
            if not count:
                fits = False
            elif field.type == "checkboxes":
                size = sum(bool(line.strip()) for each in field.options for line in each.split("\n"))
                fits = count == size and self._boxes_above[end] > self._boxes_above[first]
            elif field.type != "textarea" or self._lines[self._filled[low]].strip() == NO_RESPONSE:
                fits = count == 1
            else:
                fits = not field.render or first_close == self._filled[low + count - 1]
            yield (_OPEN_FENCE if opened else 0) + (0 if fits else _WRONG_SHAPE)
