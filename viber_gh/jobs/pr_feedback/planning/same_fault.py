"""Tells when two reviewers flag the same fault, so that one task serves both."""

from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.reading import phrases

# Of the shorter comment's telling words.
_SHARED_SHARE = 0.3
_SHARED_WORDS = 2


def is_same_fault(one: FeedbackEntry, other: FeedbackEntry) -> bool:
    """Tell whether two items are on the same lines, and say much the same."""
    if not (one.place and other.place and one.place.path == other.place.path):
        return False
    # A person who writes twice about a line has two points. A bot repeats itself with each review.
    writer = one.item.opening.author
    if writer == other.item.opening.author and not (writer.is_bot and _is_another_review(one, other)):
        return False
    if one.item_class is not other.item_class or not _share_lines(one, other):
        return False
    # Any two comments on a line share the words of its code, so those show less.
    code = phrases.key_terms("\n".join(one.place.reviewed.marked_lines))
    if one.terms - code and other.terms - code and not (one.terms & other.terms) - code:
        return False
    shared, fewest = len(one.terms & other.terms), min(len(one.terms), len(other.terms))
    return shared >= max(min(_SHARED_WORDS, fewest), _SHARED_SHARE * fewest, 1)


def _is_another_review(one: FeedbackEntry, other: FeedbackEntry) -> bool:
    ours, theirs = (each.item.opening.review_id or each.item.opening.id for each in (one, other))
    return ours != theirs


def _share_lines(one: FeedbackEntry, other: FeedbackEntry) -> bool:
    if one.place and other.place and one.place.lines and other.place.lines:
        return _overlap(one.place.lines, other.place.lines)
    ours, theirs = one.item.anchor, other.item.anchor
    if not (ours and theirs and ours.original_line and theirs.original_line):
        return False
    is_same_code = (ours.original_commit, ours.on_old_side) == (theirs.original_commit, theirs.on_old_side)
    return is_same_code and _overlap(
        range(ours.original_start_line or ours.original_line, ours.original_line + 1),
        range(theirs.original_start_line or theirs.original_line, theirs.original_line + 1),
    )


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop
