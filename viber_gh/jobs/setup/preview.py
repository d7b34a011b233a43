"""Tries a job on the repository before it is turned on. A trial writes nothing, and cannot hold up setup."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from viber_gh.errors import ViberError, as_viber_error
from viber_gh.jobs.context import Context
from viber_gh.jobs.user import User
from viber_gh.system import cancellation

T = TypeVar("T")
# Triage's score takes three long pieces of work, and needs time between them.
_SHARE_OF_A_PIECE = 0.2


@dataclass(kw_only=True)
class _HurriedUser(User):
    """Ends each long piece of work early, so that a large repository gets a result from a sample."""

    seconds: float

    def note(self, text: str) -> None:
        """Leave it out, since only the trial's result is shown."""

    def warn(self, text: str) -> None:
        """Leave it out too."""

    def progress(self, items: Sequence[T], label: str) -> Iterator[T]:
        deadline = time.monotonic() + self.seconds
        for item in items:
            if time.monotonic() > deadline:
                return
            yield item


def trial(ctx: Context, work: Callable[[Context], T], seconds: float) -> T:
    """Do the work as a dry run. Raise a `ViberError` if it fails in any way, or is not done in time."""
    results: list[T] = []
    errors: list[ViberError] = []
    switch = cancellation.Cancellation()

    def attempt() -> None:
        cancellation.current.set(switch)
        user = _HurriedUser(seconds=seconds * _SHARE_OF_A_PIECE)
        try:
            with Context(ctx.folder, user, repo=ctx.repo, dry_run=True) as own:
                results.append(work(own))
        except cancellation.Cancelled:
            pass
        except Exception as failure:
            errors.append(as_viber_error(failure))

    # A request cannot be interrupted, so the thread is left behind when the time is up.
    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)
    switch.request()
    if results:
        return results[0]
    raise errors[0] if errors else ViberError(f"It took more than {seconds:g} s.")
