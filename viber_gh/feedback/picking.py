"""Which items the user wants to work on."""

import re

from viber_gh.errors import BadInput
from viber_gh.feedback.classify import Class
from viber_gh.feedback.entries import Entry
from viber_gh.feedback.review import Review
from viber_gh.feedback.suggestions import Suggesting

_RANGE = re.compile(r"(\d{1,9})(?:(?:-|–|\.\.)(\d{1,9}))?")
_GROUPS = {
    "all": {Class.PROBLEM, Class.QUESTION},
    "problems": {Class.PROBLEM},
    "questions": {Class.QUESTION},
    "none": set(),
}


def by_default(review: Review) -> list[Entry]:
    """All problems and questions, and whatever else the user put into the plan before."""
    kept = _unchanged(review) & _in_plan(review)
    return [each for each in review.entries if each.item_class is not Class.NO_ACTION or each.key in kept]


def to_offer(review: Review) -> list[Entry]:
    """What a picker starts with: the default, less what the user has already turned down."""
    declined = _unchanged(review) - _in_plan(review)
    return [entry for entry in by_default(review) if entry.key not in declined]


def _unchanged(review: Review) -> set[str]:
    return {
        each.key
        for each in review.entries
        if review.state.last_seen.get(each.key) == each.item.comments[-1].id
    }


def _in_plan(review: Review) -> set[str]:
    return {task.key for task in review.state.tasks if not task.closed_as}


def pick(review: Review, choice: str) -> list[Entry]:
    keys = keys_of(review, choice)
    return [entry for entry in review.entries if entry.key in keys]


def to_apply(review: Review, choice: str | None) -> Suggesting:
    if choice is not None:
        return Suggesting(pick(review, choice), insist=True)
    skipped = set(review.workspace.progress().skipped)
    declined = {task.key for task in review.state.tasks if task.id in skipped}
    return Suggesting([entry for entry in to_offer(review) if entry.key not in declined], insist=False)


def keys_of(review: Review, choice: str, *, from_last_list: bool = False) -> set[str]:
    """Numbers shift as items are answered, so a run that posts reads them from the list that the user saw."""
    numbered = (from_last_list and review.state.listed) or [entry.key for entry in review.entries]
    keys: set[str] = set()
    for word in re.sub("[,;]", " ", re.sub(r"(?<=\d) ?([-–]) ?(?=\d)", r"\1", choice)).split() or [""]:
        span = _RANGE.fullmatch(word)
        if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(numbered):
            keys.update(numbered[int(span[1]) - 1 : int(span[2] or span[1])])
        elif word.lower() in _GROUPS:
            keys.update(entry.key for entry in review.entries if entry.item_class in _GROUPS[word.lower()])
        elif key := review.key_named_by(word):
            keys.add(key)
        else:
            hint = f"numbers from 1 to {len(numbered)}, keys, or " if numbered else ""
            raise BadInput(
                f"--pick: `{word}` is not in the list.", f"Give {hint}one of: {', '.join(_GROUPS)}."
            )
    return keys
