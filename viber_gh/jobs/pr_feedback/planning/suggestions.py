"""Applies reviewers' suggestion blocks to the working tree."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from viber_gh.errors import ViberError
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry, Suggestion
from viber_gh.jobs.pr_feedback.locating.current_code import CurrentCode
from viber_gh.jobs.pr_feedback.locating.lines import is_distinctive, most_alike
from viber_gh.jobs.pr_feedback.locating.place import LineStatus, Place
from viber_gh.system import files
from viber_gh.system.encoding import decode, encode, mark_of, without_mark

_NOT_UTF_8 = re.compile("[\udc80-\udcff]")
_ALIKE = 0.6


class SuggestionStatus(StrEnum):
    """Whether a suggestion is in the working tree."""

    APPLIED = "applied"
    ALREADY = "already applied"
    REFUSED = "refused"


@dataclass(frozen=True)
class SuggestionOutcome:
    """What came of one item's suggestion, with the reason if it was refused."""

    entry: FeedbackEntry
    status: SuggestionStatus
    reason: str = ""


@dataclass(frozen=True)
class _Edit:
    lines: range
    """Counted from 1."""
    replacement: tuple[str, ...]


def apply_suggestions(
    entries: Sequence[FeedbackEntry], code: CurrentCode | None, *, insist: bool, dry_run: bool
) -> list[SuggestionOutcome]:
    """Apply each suggestion that still fits. With `insist`, an objection in the thread does not stop one."""
    if code is None or code.commit:
        raise ViberError(
            "The pull request is not checked out here.", "Check out its branch and run this again."
        )
    results: dict[str, SuggestionOutcome] = {}
    edits: dict[str, list[tuple[FeedbackEntry, _Edit]]] = defaultdict(list)
    for entry in entries:
        if entry.place and entry.suggestion:
            text = code.text(entry.place.path)
            decision = _decide(entry, entry.suggestion, entry.place, text.lines if text else None, insist)
            if isinstance(decision, _Edit):
                edits[entry.place.path].append((entry, decision))
                decision = SuggestionOutcome(entry, SuggestionStatus.APPLIED)
            results[entry.key] = decision

    for path, wanted in edits.items():
        # Neither of two rival suggestions has the better claim, so the user chooses.
        for (one, edit), (other, rival) in combinations(wanted, 2):
            if edit != rival and edit.lines.start < rival.lines.stop and rival.lines.start < edit.lines.stop:
                for entry, against in ((one, other), (other, one)):
                    reason = f"it overlaps item {against.number}; choose one with --pick"
                    results[entry.key] = SuggestionOutcome(entry, SuggestionStatus.REFUSED, reason)
        accepted = {edit for entry, edit in wanted if results[entry.key].status is SuggestionStatus.APPLIED}
        if accepted and not dry_run:
            file = files.inside(code.checkout.root, code.checkout.root / path)
            files.write_bytes(file, encode(_edited(decode(file.read_bytes()), accepted)))
    return list(results.values())


def _decide(
    entry: FeedbackEntry, suggestion: Suggestion, place: Place, lines: Sequence[str] | None, insist: bool
) -> _Edit | SuggestionOutcome:
    def refuse(reason: str) -> SuggestionOutcome:
        return SuggestionOutcome(entry, SuggestionStatus.REFUSED, reason)

    if not all(block.closed for block in suggestion.blocks):
        return refuse("its block is never closed; apply it by hand")
    if len({block.code for block in suggestion.blocks}) > 1:
        return refuse("the comment offers several suggestions; apply one by hand")
    if place.status is LineStatus.FILE_GONE:
        return refuse("its file is gone")
    if place.status in (LineStatus.WHOLE_FILE, LineStatus.REMOVED):
        return refuse("it is not on a line of the new code")
    if lines is None or place.status is LineStatus.UNCHECKED:
        return refuse("the lines that it replaces could not be read")
    replacement = tuple(suggestion.blocks[0].code.split("\n")[:-1])
    unchanged = place.status is LineStatus.SAME and place.current.marked_lines == place.reviewed.marked_lines
    if _is_applied(place, replacement, lines, unchanged):
        return SuggestionOutcome(entry, SuggestionStatus.ALREADY)
    if not unchanged or _was_applied_and_edited(place, replacement):
        return refuse("its lines have changed since the review")
    if not place.certain or (len(replacement) < len(place.lines) and _may_be_the_twin(place)):
        return refuse("its lines could not be placed for certain")
    if suggestion.disputed_by and not insist:
        return refuse(f"{suggestion.disputed_by} seems to object to it; to apply it anyway, use --pick")
    if not "".join(replacement).isascii() and any(map(_NOT_UTF_8.search, lines)):
        return refuse("the file is not UTF-8, and the suggestion is not plain ASCII")
    return _Edit(place.lines, replacement)


def _is_applied(place: Place, replacement: tuple[str, ...], lines: Sequence[str], unchanged: bool) -> bool:
    original, reviewed = place.reviewed.marked_lines, place.reviewed
    start = (place.lines or place.current.marked).start - 1

    def is_near(run: tuple[str, ...], reach: int = len(replacement) + len(original) + 1) -> bool:
        starts = range(max(start - reach, 0), start + reach + 1)
        return any(tuple(lines[first : first + len(run)]) == run for first in starts)

    if unchanged and len(replacement) >= len(original):
        # A suggestion that only adds lines leaves the reviewed ones in place.
        return is_near(replacement, len(replacement) - len(original))
    # A shorter text also matches the start of lines that were changed in some other way.
    conclusive = bool(reviewed.after) or len(replacement) >= len(original)
    in_place = conclusive and is_near((*reviewed.before[-1:], *replacement, *reviewed.after[:1]))
    if unchanged:
        return in_place and _may_be_the_twin(place)
    brings_a_line = any(is_distinctive(line) and line not in reviewed.lines for line in replacement)
    return in_place or place.current.marked_lines == replacement or (brings_a_line and is_near(replacement))


def _was_applied_and_edited(place: Place, replacement: tuple[str, ...]) -> bool:
    """Tell whether something like the added lines now stands beside the untouched reviewed ones."""
    if not set(place.reviewed.marked_lines) <= set(replacement):
        return False
    beside = [
        line
        for line in (*place.current.before[-1:], *place.current.after[:1])
        if line not in place.reviewed.lines
    ]
    added = [line for line in replacement if is_distinctive(line) and line not in place.reviewed.marked_lines]
    return any(most_alike(line, beside, range(len(beside)), 0, _ALIKE) is not None for line in added)


def _may_be_the_twin(place: Place) -> bool:
    """Tell whether the lines may be an equal neighbour that passes for a deleted one."""
    reviewed, current = place.reviewed, place.current
    edges = {reviewed.marked_lines[0], reviewed.marked_lines[-1]}
    size = len(place.lines)
    if not reviewed.after and edges & set(current.after[:size]):
        return True  # A hunk does not show what followed.
    had_twin = edges & {*reviewed.before[-size:], *reviewed.after[:size]}
    after_agrees = not reviewed.after or current.after[:size] == reviewed.after[:size]
    return bool(had_twin) and not (after_agrees and current.before[-size:] == reviewed.before[-size:])


def _edited(text: str, edits: set[_Edit]) -> str:
    """Apply the edits. Each takes the line ending of what it replaces, and no other byte changes."""
    mark, text = mark_of(text), without_mark(text)
    usual = "\r" if 2 * text.count("\r\n") > text.count("\n") else ""
    ends_open = not text.endswith("\n")
    lines = (text + usual if ends_open else text[:-1]).split("\n")
    for edit in sorted(edits, key=lambda edit: edit.lines.start, reverse=True):
        ending = "\r" if lines[edit.lines.start - 1].endswith("\r") else ""
        lines[edit.lines.start - 1 : edit.lines.stop - 1] = [line + ending for line in edit.replacement]
    result = "".join(f"{line}\n" for line in lines)
    return mark + (result.removesuffix("\n").removesuffix("\r") if ends_open else result)
