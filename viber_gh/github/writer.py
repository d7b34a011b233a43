"""The one place where writes reach GitHub: in order, paced, and each at most once."""

import hashlib
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from viber_gh.errors import NotAuthenticated, ViberError
from viber_gh.github.client import Client
from viber_gh.github.failures import RateLimited, Refused, ServerFault, TimedOut, Unreachable
from viber_gh.github.model import BODY_LIMIT
from viber_gh.github.reads import lag
from viber_gh.github.reads.repos import IssueRecord
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.system import files
from viber_gh.text.redact import redact

_ATTEMPTS = 5
_LONGEST_WAIT = 120
_FAULTS_BEFORE_STOPPING = 3
_PLACEHOLDER = Posted(0, "(the new issue's URL)")


class WriteStatus(StrEnum):
    """What became of a write."""

    PLANNED = "planned"
    DONE = "done"
    ALREADY = "already there"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(frozen=True)
class WriteOutcome:
    """A write with its status, and its URL or its error."""

    write: Write
    status: WriteStatus
    url: str | None = None
    note: str = ""
    error: ViberError | None = None
    posted: Posted | None = None

    @property
    def is_final(self) -> bool:
        """Whether it failed in such a way that another try with this token would too."""
        return isinstance(self.error, Refused)

    @property
    def record(self) -> IssueRecord | None:
        """The issue or pull request that the write created, or found to be there already."""
        return self.posted.record if self.posted else None

    def as_json(self) -> dict[str, object]:
        return {
            "action": self.write.action,
            "status": self.status,
            "url": self.url,
            "note": self.note or None,
            "body": self.write.body or None,
        }


def preview(writes: Iterable[Write]) -> Iterator[WriteOutcome]:
    """Yield the writes and their follow-ups as they would be sent, without sending any."""
    for write in writes:
        yield WriteOutcome(_redacted(write), WriteStatus.PLANNED)
        if follow_up := write.follow_up(_PLACEHOLDER):
            yield from preview([follow_up])


def _redacted(write: Write) -> Write:
    return replace(write, body=redact(write.body))


class Writer:
    """Sends writes. Jobs reach it only through `Context.apply`."""

    def __init__(self, client: Client, *, interval: float) -> None:
        self._client = client
        self._interval = interval
        self._last_sent = float("-inf")
        self._faults_in_a_row = 0
        self._stopped = False

    @contextmanager
    def lock(self, subject: str) -> Iterator[None]:
        """Make runs on one machine take turns. The system frees the lock of a run that is killed."""
        import filelock

        name = hashlib.sha256(f"{self._client.host.rest_url} {subject}".lower().encode()).hexdigest()[:16]
        lock = filelock.FileLock(
            (files.cache_folder("locks") or Path(tempfile.gettempdir())) / f"viber-gh-{name}"
        )
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            self._client.notify(f"Another run is writing to {subject}; waiting for it to end.")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def apply(self, write: Write, trust: MarkerTrust) -> Iterator[WriteOutcome]:
        """Send a write and its follow-up. A failure stops later writes only if they are bound to fail too."""
        write = _redacted(write)
        if self._stopped:
            yield WriteOutcome(write, WriteStatus.SKIPPED, note="not tried after the failure above")
            return
        try:
            existing, sent, tried = self._deliver(write, trust)
        except ViberError as error:
            yield self._failure(write, error)
            return
        self._faults_in_a_row = 0
        if not existing.copies:
            yield WriteOutcome(write, WriteStatus.SKIPPED, note=existing.obstacle)
            return

        kept, *later = existing.copies
        is_ours = kept.id == sent.id if sent else tried and kept.by_viewer
        if is_ours:
            yield WriteOutcome(write, WriteStatus.DONE, kept.url, kept.warning, posted=kept)
        else:
            yield WriteOutcome(write, WriteStatus.ALREADY, kept.url, posted=kept)
        # GitHub has no lock, so a run on another machine can post between our look and our send.
        for copy in later:
            was_sent_now = sent is not None and copy.id == sent.id
            is_repeat = copy.by_viewer and copy.body in (kept.body, write.body)
            if (was_sent_now or is_repeat) and (undo := write.undo(copy)):
                yield from self.apply(undo, trust)
        if follow_up := write.follow_up(kept):
            yield from self.apply(follow_up, trust)

    def _deliver(self, write: Write, trust: MarkerTrust) -> tuple[Existing, Posted | None, bool]:
        """Look, send, and look again. Return what is there now, what we sent, and whether we tried."""
        if len(write.body) > BODY_LIMIT:
            raise ViberError(f"The text is over GitHub's limit of {BODY_LIMIT:,} characters.", "Shorten it.")
        failure: ViberError | None = None
        for attempt in range(_ATTEMPTS + 1):
            self._client.sleep(max(self._last_sent + self._interval - time.monotonic(), 0))
            existing = self._find_existing(
                write, trust, may_be_applied=isinstance(failure, ServerFault | TimedOut)
            )
            if existing.copies or existing.obstacle:
                return existing, None, failure is not None
            # A write that timed out may yet be applied, so this run never sends it again.
            if failure and (attempt == _ATTEMPTS or isinstance(failure, TimedOut)):
                raise failure
            try:
                sent = self._send(write)
            except RateLimited as limit:
                if limit.wait > _LONGEST_WAIT:
                    raise
                failure = limit
                self._client.wait_out(limit)
            except (ServerFault, TimedOut) as fault:
                failure = fault
                self._client.sleep(self._interval * 2**attempt)
            else:
                return self._confirm(write, trust, sent), sent, True
        raise AssertionError("the last attempt returns or raises")

    def _find_existing(self, write: Write, trust: MarkerTrust, *, may_be_applied: bool) -> Existing:
        """Look for the write, and keep looking for a while if our last try may be slow to show."""
        existing = write.find_existing(self._client, trust)
        if may_be_applied and write.may_show_late:
            for pause in lag.PAUSES:
                if existing.copies:
                    break
                self._client.sleep(pause * self._interval)
                existing = write.find_existing(self._client, trust)
        return existing

    def _send(self, write: Write) -> Posted:
        try:
            return write.send(self._client)
        finally:
            self._last_sent = time.monotonic()

    def _confirm(self, write: Write, trust: MarkerTrust, sent: Posted) -> Existing:
        """Look again after sending, for a copy that another run posted at the same time."""
        copies: tuple[Posted, ...] = ()
        if write.body:
            with suppress(ViberError):
                copies = write.find_existing(self._client, trust).copies
        return Existing(copies if sent.id in {copy.id for copy in copies} else (*copies, sent))

    def _failure(self, write: Write, error: ViberError) -> WriteOutcome:
        self._faults_in_a_row = self._faults_in_a_row + 1 if isinstance(error, ServerFault) else 0
        self._stopped = self._faults_in_a_row == _FAULTS_BEFORE_STOPPING or isinstance(
            error, NotAuthenticated | RateLimited | TimedOut | Unreachable
        )
        note = str(error)
        if isinstance(error, Refused) and error.lacks_permission:
            note = f"{error.cause} The token needs {error.accepted_permissions or write.permission}."
        return WriteOutcome(write, WriteStatus.FAILED, note=note, error=error)
