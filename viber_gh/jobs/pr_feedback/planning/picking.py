"""Decides which items the user wants to work on."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import replace

from viber_gh.errors import BadInput
from viber_gh.jobs.pr_feedback.drafting import rounds
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.judging.classify import ItemClass
from viber_gh.jobs.pr_feedback.review import PullFeedback

_RANGE = re.compile(r"(\d{1,9})(?:(?:-|–|\.\.)(\d{1,9}))?")
_GROUPS: dict[str, Callable[[FeedbackEntry], bool]] = {
    "owed": lambda entry: entry.is_owed,
    "blocking": lambda entry: entry.is_owed and entry.is_blocking,
    "all": lambda entry: entry.item_class is not ItemClass.NO_ACTION,
    "problems": lambda entry: entry.item_class is ItemClass.PROBLEM,
    "questions": lambda entry: entry.item_class is ItemClass.QUESTION,
    "checks": lambda _: False,
    "none": lambda _: False,
}


def by_default(review: PullFeedback) -> list[FeedbackEntry]:
    """Return what is owed, and whatever else the user put into the plan before."""
    kept = _unchanged(review).intersection(review.state.picked)
    return [entry for entry in review.entries if entry.is_owed or entry.key in kept]


def not_declined(review: PullFeedback) -> list[FeedbackEntry]:
    """Return the default, less what the user has already turned down. A picker starts with these."""
    declined = _unchanged(review).intersection(_turned_down(review))
    return [entry for entry in by_default(review) if entry.key not in declined]


def _turned_down(review: PullFeedback) -> set[str]:
    return set(review.state.last_seen) - {task.key for task in review.state.tasks if not task.closed_as}


def _unchanged(review: PullFeedback) -> set[str]:
    listed = (entry for entry in review.entries if entry.key in review.state.last_seen)
    return {entry.key for entry in listed if not rounds.unlisted(entry.item, review.state)}


def dismiss(review: PullFeedback, words: Sequence[str]) -> tuple[PullFeedback, list[str]]:
    """Return the review with those items dropped until someone adds to them, and the items' keys."""
    keys = review.keys_given_to("--dismiss", words)
    digests = {}
    for key in keys:
        if not (entry := review.entry(key)):
            raise BadInput(f"--dismiss: {key} is already answered or resolved.", "Leave it out.")
        unlisted = rounds.unlisted(entry.item, review.state)
        if unread := rounds.last_request(unlisted, entry.item, review.pull):
            raise BadInput(
                f"{key} was not dismissed: {rounds.what_happened(unread)} after you last listed it.",
                f"Read it with `viber-gh pr-feedback {review.pull.number}`, then dismiss it.",
            )
        digests[key] = entry.item.digest
    picked = [key for key in review.state.picked if key not in digests]
    state = replace(review.state, dismissed=review.state.dismissed | digests, picked=picked)
    return replace(review, state=state), keys


def undismiss(review: PullFeedback, picked: Set[str]) -> PullFeedback:
    """Return the review without the dismissals of the picked items."""
    if not picked & review.state.dismissed.keys():
        return review
    dismissed = {key: digest for key, digest in review.state.dismissed.items() if key not in picked}
    return replace(review, state=replace(review.state, dismissed=dismissed))


def pick(review: PullFeedback, choice: str) -> list[FeedbackEntry]:
    keys = keys_of(review, choice)
    return [entry for entry in review.entries if entry.key in keys]


def to_apply(review: PullFeedback, choice: str | None) -> list[FeedbackEntry]:
    """Return the items whose suggestions to apply: the chosen ones, or all that were not turned down."""
    if choice is not None:
        return pick(review, choice)
    skipped = set(review.workspace.progress().skipped)
    declined = {task.key for task in review.state.tasks if task.id in skipped}
    return [entry for entry in not_declined(review) if entry.key not in declined]


def keys_of(review: PullFeedback, choice: str, *, from_last_list: bool = False) -> set[str]:
    """Read the value of `--pick`. Numbers shift, so a run that posts takes them from the last list shown."""
    numbered = [entry.key for entry in review.entries]
    if from_last_list and review.state.listed:
        numbered = review.state.listed
    keys: set[str] = set()
    for word in re.sub("[,;]", " ", re.sub(r"(?<=\d) ?([-–]) ?(?=\d)", r"\1", choice)).split() or [""]:
        span = _RANGE.fullmatch(word)
        if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(numbered):
            keys.update(numbered[int(span[1]) - 1 : int(span[2] or span[1])])
        elif word.lower() in _GROUPS:
            keys.update(entry.key for entry in review.entries if _GROUPS[word.lower()](entry))
        elif named := review.keys_named_by(word):
            keys.update(named)
        else:
            hint = f"numbers from 1 to {len(numbered)}, keys, or " if numbered else ""
            raise BadInput(
                f"--pick: `{word}` is not in the list.", f"Give {hint}one of: {', '.join(_GROUPS)}."
            )
    return keys
