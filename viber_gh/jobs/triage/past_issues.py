"""Keeps a local copy of a repository's issues, and brings it up to date. It is safe to delete."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import islice
from math import ceil
from pathlib import Path

from pydantic import BaseModel, ValidationError

from viber_gh.errors import BadInput
from viber_gh.github.client import PAGE_SIZE, Client
from viber_gh.github.model import GHOST, OtherIssue, Repo
from viber_gh.github.reads.issue_history import IssuePage, State, changed_issues, newest_issues
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage import cache
from viber_gh.system import cancellation, files

OPEN_LIMIT = 20_000
CLOSED_LIMIT = 5_000
_FORMAT = 1
_PAGES_OF_CHANGES = 20


class _Stored(BaseModel):
    issues: dict[int, OtherIssue] = {}
    last_change: datetime | None = None
    """Every change up to this time is in the copy."""
    total: int = 0
    """How many issues the repository had then."""
    labels: list[str] = []
    """And the first hundred of its labels."""
    cursors: dict[State, str | None] = {"OPEN": None, "CLOSED": None}
    """Where the reading of each list goes on. A list that is read to its end has no entry."""
    read_back_to: dict[State, int] = {}
    """The lowest number that the reading of each list has reached."""
    our_labels: set[tuple[int, str]] = set()


class PastIssues:
    """The copy of one repository's issues. It is saved on leaving a `with` block, even after an error."""

    def __init__(self, ctx: Context, client: Client, repo: Repo) -> None:
        self._ctx, self._client, self._repo = ctx, client, repo
        self._path = _path_for(client, repo, create=not ctx.dry_run)
        self._saved = b""
        self._stored = _Stored()
        self.viewer = GHOST
        self.pages_read = 0
        if self._path:
            with suppress(OSError, ValidationError):
                self._saved = self._path.read_bytes()
                self._stored = _Stored.model_validate_json(self._saved)

    def __enter__(self) -> "PastIssues":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._path or self._ctx.dry_run:
            return
        closed = sorted(number for number, issue in self._stored.issues.items() if not issue.is_open)
        for number in closed[:-CLOSED_LIMIT]:
            del self._stored.issues[number]
        content = self._stored.model_dump_json().encode()
        if content != self._saved:
            with suppress(OSError):
                self._path.touch(mode=0o600)  # The repository may be private.
                files.write_bytes(self._path, content)

    @property
    def issues(self) -> list[OtherIssue]:
        return list(self._stored.issues.values())

    @property
    def is_whole(self) -> bool:
        return len(self._stored.issues) >= self._stored.total

    @property
    def has_more_to_read(self) -> bool:
        return bool(self._stored.cursors)

    @property
    def our_labels(self) -> set[tuple[int, str]]:
        """Each issue's number with a label that triage added to it from this machine."""
        return self._stored.our_labels

    def catch_up(self) -> None:
        """Read the issues that have changed since the last time."""
        stored = self._stored
        if stored.last_change is None:
            self._start_afresh()
            return
        newest, new = max(stored.issues, default=0), set()
        for page in changed_issues(self._client, self._repo, stored.last_change):
            if page.listed > _PAGES_OF_CHANGES * PAGE_SIZE:
                self._start_afresh()
                return
            self._add(page)
            new |= {issue.number for issue in page.issues if issue.number > newest}
        # GitHub lists no change for a deleted or moved issue, or for a renamed label, so all is read again.
        if page.total < stored.total + len(new) or set(stored.labels) - set(page.labels):
            self.restart("OPEN")
            self.restart("CLOSED")
        self._note_state(page)

    def _note_state(self, page: IssuePage) -> None:
        stored = self._stored
        stored.last_change, stored.total, stored.labels = page.last_change, page.total, page.labels

    def _start_afresh(self) -> None:
        self._stored = _Stored(our_labels=self._stored.our_labels)

    def restart(self, state: State) -> None:
        """Have the next `read_older` begin with the newest issue again."""
        self._stored.cursors[state] = None
        self._stored.read_back_to.pop(state, None)

    def read_older(self, state: State, most_pages: int | None) -> None:
        """Go on reading the open or the closed issues, back in time. With no `most_pages`, read them all."""
        stored = self._stored
        if state not in stored.cursors:
            return
        pages = newest_issues(self._client, self._repo, state, stored.cursors[state])
        first = next(pages)
        if most_pages is None and first.listed > OPEN_LIMIT:
            raise BadInput(f"{self._repo} has more open issues than the limit of {OPEN_LIMIT:,}.")
        if stored.last_change is None:
            self._note_state(first)
        self._add_older(first, state)

        # Pages are smaller after a timeout, so a step of the progress bar may take several.
        steps = min(ceil(first.listed / PAGE_SIZE), most_pages or OPEN_LIMIT) - 1
        for _ in self._ctx.user.progress(range(steps), f"Reading the {state.lower()} issues"):
            if state in stored.cursors:
                self._add_all_older(islice(pages, 1), state)
        if most_pages is None:
            self._add_all_older(pages, state)

    def _add_all_older(self, pages: Iterable[IssuePage], state: State) -> None:
        for page in pages:
            self._add_older(page, state)

    def _add_older(self, page: IssuePage, state: State) -> None:
        """Take a page in place of all that the copy has in its range, which drops the deleted issues."""
        stored = self._stored
        same_state = [number for number, each in stored.issues.items() if each.is_open == (state == "OPEN")]
        highest = stored.read_back_to.get(state, max(same_state, default=0) + 1)
        # The oldest issue on the page need not have the lowest number, since a moved one keeps its date.
        lowest = min(issue.number for issue in page.issues) if page.next_cursor else 0
        for number in same_state:
            if lowest <= number < highest:
                del stored.issues[number]
        self._add(page)
        stored.cursors[state], stored.read_back_to[state] = page.next_cursor, min(lowest, highest)
        has_enough = state == "CLOSED" and sum(number >= lowest for number in same_state) >= CLOSED_LIMIT
        if not page.next_cursor or has_enough:
            del stored.cursors[state]

    def _add(self, page: IssuePage) -> None:
        cancellation.check()
        self._stored.issues |= {issue.number: issue for issue in page.issues}
        self.viewer = page.viewer
        self.pages_read += 1


def _path_for(client: Client, repo: Repo, *, create: bool) -> Path | None:
    folder = cache.own_folder.get() or files.cache_folder("issues", create=create)
    if not folder:
        return None
    name = hashlib.sha256(f"{client.host.rest_url} {repo}".lower().encode()).hexdigest()[:16]
    return folder / f"issues-{name}-{_FORMAT}.json"
