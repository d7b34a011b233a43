"""Lets another thread stop a job, as Ctrl-C does in a terminal. The MCP server runs its jobs in threads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Cancelled(KeyboardInterrupt):
    """Raised in a job that was cancelled, so that it cleans up as it does after Ctrl-C."""


class Cancellation:
    """The switch by which one job is cancelled."""

    def __init__(self) -> None:
        self.is_requested = False
        self.stoppers: list[Callable[[], None]] = []

    def request(self) -> None:
        """Make the job's next `check` raise, and stop the programs that it waits for."""
        self.is_requested = True
        for stop in self.stoppers.copy():
            stop()


current: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def check() -> None:
    """Raise `Cancelled` if this thread's job was cancelled. Jobs call it between steps."""
    if (cancellation := current.get()) and cancellation.is_requested:
        raise Cancelled


@contextmanager
def stopped_by(stop: Callable[[], None]) -> Iterator[None]:
    """Have `stop` called if the job is cancelled inside the block, and then raise `Cancelled`."""
    cancellation = current.get()
    stoppers = cancellation.stoppers if cancellation else []
    stoppers.append(stop)
    try:
        check()
        yield
    finally:
        stoppers.remove(stop)
    check()
