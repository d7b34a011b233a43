"""Turns what people type for an item, a key or a link, into its key."""

import re
from collections.abc import Iterable
from datetime import datetime

from viber_gh.github.model import PullRequest
from viber_gh.jobs.pr_feedback.reading.items import ReviewItem

_LINK = re.compile(
    r"(?:\S*/pull/(?P<pull>\d+)[^\s#]*)?#?(?P<kind>discussion_r|r|issuecomment-|pullrequestreview-)(?P<id>\d+)"
)
_KEY = re.compile(r"(?:comment|review)-\d+(?:-\d+)?|\d+")
_PREFIXES = {"issuecomment-": "comment-", "pullrequestreview-": "review-"}


def _spelled_key(word: str) -> tuple[str, int | None] | None:
    """Return the key that a word spells, and the pull request's number if the word is a link."""
    word = word.lower().strip("<>()[]`'\".")
    if link := _LINK.fullmatch(word):
        return _PREFIXES.get(link["kind"], "") + link["id"], int(link["pull"]) if link["pull"] else None
    return (word, None) if _KEY.fullmatch(word) else None


class ItemKeys:
    """The keys of one pull request's items, by every name that they go by."""

    def __init__(self, pull: PullRequest, items: Iterable[ReviewItem]) -> None:
        self._number = pull.number
        self._keys: dict[str, str] = {}
        self._opened_at: dict[str, datetime] = {}
        for item in items:
            self._opened_at[item.key] = item.opening.created_at
            # A link to any comment of a thread names the thread.
            names = [str(comment.id) for comment in item.thread.comments] if item.thread else [item.key]
            self._keys |= dict.fromkeys(names, item.key)

    def named_by(self, word: str) -> str | None:
        return self._keys.get(spelled[0]) if (spelled := _spelled_key(word)) else None

    def opened_at(self, key: str) -> datetime:
        return self._opened_at[key]

    def is_mistaken(self, word: str) -> bool:
        """Tell whether a word is meant for this pull request, but names nothing in it."""
        if re.fullmatch(r"T\d+", word, re.IGNORECASE):
            return True  # A task's id means nothing on another machine.
        spelled = _spelled_key(word)
        return spelled is not None and spelled[1] in (None, self._number) and spelled[0] not in self._keys
