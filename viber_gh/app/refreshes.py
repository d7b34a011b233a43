"""Merges a burst of events on one pull request: a refresh stands for all that came before it began."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass

from viber_gh.app.delivery import CHANGES_OF_ACCESS, Delivery
from viber_gh.events import dispatch
from viber_gh.github.payload import RERUNS, read_event

_REMEMBERED = 5_000
# After this long, the cause of a failure may have been fixed.
_FAILURE_STANDS_SECONDS = 60


def refreshes_of(delivery: Delivery) -> list[str] | None:
    """Return its jobs, if they only bring a pull request up to date. Empty if it has nothing to do at all."""
    if delivery.event in (*CHANGES_OF_ACCESS, *RERUNS, "merge_group"):
        return None
    jobs, commands = dispatch.work_for(read_event(delivery.event, delivery.payload), in_app=True)
    return [job.name for job in jobs] if all(job.is_refresh for job in jobs) and not commands else None


@dataclass(frozen=True)
class _Refresh:
    delivery_id: str
    started: float
    head: str | None
    parked_at: float | None

    def covers(self, delivery: Delivery) -> bool:
        if self.started <= delivery.received_at or self.delivery_id == delivery.id:
            return False
        if self.parked_at is not None:
            # The others would fail in the same way, and a retry of the parked one does their work.
            return time.time() < self.parked_at + _FAILURE_STANDS_SECONDS
        # GitHub can show a push later than it tells of it.
        pushed = read_event(delivery.event, delivery.payload).pushed
        return pushed in (None, self.head)


class Refreshes:
    """The last run of each job on each pull request."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: OrderedDict[tuple[str, str], _Refresh] = OrderedDict()

    def cover(self, delivery: Delivery, jobs: list[str]) -> bool:
        """Tell whether each of these jobs has run since the delivery arrived."""
        runs = (self._last.get((delivery.subject, name)) for name in jobs)
        return all(run and run.covers(delivery) for run in runs)

    def note(self, delivery: Delivery, started: float, head: str | None, *, is_parked: bool) -> None:
        """Record that a delivery's refresh has ended."""
        refresh = _Refresh(delivery.id, started, head, time.time() if is_parked else None)
        with self._lock:
            for name in refreshes_of(delivery) or ():
                self._last[delivery.subject, name] = refresh
                self._last.move_to_end((delivery.subject, name))
            while len(self._last) > _REMEMBERED:
                self._last.popitem(last=False)
