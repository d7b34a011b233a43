"""Drops lines from a log that is too long to hold, and too long to mark line by line."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from viber_gh.jobs.ci.logs.marks import Mark
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR, Line

MOST_LINES = 40_000
MOST_CHARACTERS = 8_000_000
_KEPT_SHARE = 8
_TAIL = 300
_BEFORE, _AFTER = 6, 14
_OF_ONE_SHAPE = 3
_ENOUGH = 100
# A plain search for each word is many times quicker than one pattern for all. The surest words come first.
_WORDS = (
    ("fail", "not ok", "panic", "✗", "✖", "✕", "×", "✘", "❌", "●"),
    ("err", "fatal", "exception", "assert", "expect", "fault", "abort", "undefined", "traceback"),
    ("timeout", "timed out", "killed", "denied", "cannot"),
)
_KEPT_MARKS = (Mark.TALLY, Mark.VERDICT, Mark.ERROR, Mark.COMPARISON, Mark.COMPLAINT)
_DIGITS = b"0123456789"


def thinned(lines: Sequence[Line]) -> list[Line]:
    """Keep a small share: the end of the log and of each failed step, and the likeliest failures."""
    ends = {line.step: at for at, line in enumerate(lines) if line.step.has_failed}
    # Each step has its last lines before any has its whole tail, or a log of many jobs would lose some.
    windows = [(at - size, at + 1) for size in _tails(len(ends)) for at in (len(lines) - 1, *ends.values())]
    windows += ((at - _BEFORE, at + _AFTER) for at in _likeliest_first(lines))
    kept: set[int] = set()
    characters = 0
    for start, end in windows:
        new = set(range(max(start, 0), min(end, len(lines)))) - kept
        kept |= new
        characters += sum(len(lines[at].text) for at in new)
        if len(kept) > MOST_LINES // _KEPT_SHARE or characters > MOST_CHARACTERS // _KEPT_SHARE:
            break
    return [lines[at] for at in sorted(kept)]


def _tails(steps: int) -> tuple[int, int]:
    """Return the least and the most lines to keep of each step's end. Half of the room is for failures."""
    return _BEFORE, min(_TAIL, MOST_LINES // _KEPT_SHARE // 2 // (steps + 1))


def _likeliest_first(lines: Sequence[Line]) -> list[int]:
    lowered = [line.text.lower() for line in lines]
    text, starts = "\n".join(lowered), [0, *accumulate(len(each) + 1 for each in lowered)]
    ranks: dict[int, tuple[bool, int, int]] = {}
    for words in _WORDS:
        hits = sorted({at for word in words for at in _lines_holding(word, text, starts)} - ranks.keys())
        found = 0
        for at in _from_both_ends(_few_of_each_shape(hits, lines)):
            line = lines[at]
            mark = Mark.TALLY if line.text.startswith(RUNNER_ERROR) else line.mark
            if mark in _KEPT_MARKS:
                has_passed = not line.step.has_failed and line.step is not lines[-1].step
                ranks[at] = (has_passed, _KEPT_MARKS.index(mark), found)
                found += mark is not Mark.COMPLAINT
            if found == _ENOUGH:
                break
    return sorted(ranks, key=ranks.__getitem__)


def _lines_holding(word: str, text: str, starts: Sequence[int]) -> Iterator[int]:
    found = text.find(word)
    while found >= 0:
        following = bisect_right(starts, found)
        yield following - 1
        found = text.find(word, starts[following])


def _few_of_each_shape(hits: Sequence[int], lines: Sequence[Line]) -> list[int]:
    seen: Counter[tuple[int, bytes]] = Counter()
    few = []
    for at in hits:
        shape = (lines[at].step.first_line, lines[at].text.encode(errors="replace").translate(None, _DIGITS))
        seen[shape] += 1
        if seen[shape] <= _OF_ONE_SHAPE:
            few.append(at)
    return few


def _from_both_ends(indexes: Sequence[int]) -> Iterator[int]:
    """Yield the first, the last, the second and so on. A flood starts with its cause, and ends in a sum."""
    for position in range(len(indexes)):
        yield indexes[-(position // 2) - 1] if position % 2 else indexes[position // 2]
