"""Tells a live worker from a dead one by a lock, which is freed when its holder dies."""

import hashlib
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock, Timeout

from viber_gh.app.store import engine_for

# A machine that vanishes closes no connection, so PostgreSQL ends a session that is silent for this long.
_SILENCE = "30s"


class FilePresence:
    """A worker's lock on a file, for SQLite, whose workers are all on one machine."""

    def __init__(self, url: str, worker: str) -> None:
        self._folder = Path(sa.make_url(url).database or "").parent / "workers"
        self._own = FileLock(self._folder / worker, thread_local=False)
        self._own.acquire()

    def confirm(self) -> None:
        """Do nothing, because a file's lock cannot be lost."""

    def has_died(self, worker: str) -> bool:
        with suppress(Timeout), FileLock(self._folder / worker).acquire(blocking=False):
            return True
        return False


class PostgresPresence:
    """A worker's advisory lock in PostgreSQL."""

    def __init__(self, url: str, worker: str) -> None:
        self._session = engine_for(url).connect().execution_options(isolation_level="AUTOCOMMIT")
        self._session.execute(sa.text(f"SET idle_session_timeout = '{_SILENCE}'"))
        self._call("pg_advisory_lock", worker)

    def confirm(self) -> None:
        """Raise if the session has ended, since another worker may then be doing our jobs."""
        self._session.execute(sa.text("SELECT 1"))

    def has_died(self, worker: str) -> bool:
        return self._call("pg_try_advisory_lock", worker) and self._call("pg_advisory_unlock", worker)

    def _call(self, function: str, worker: str) -> bool:
        key = int.from_bytes(hashlib.sha256(worker.encode()).digest()[:8], signed=True)
        return bool(self._session.scalar(sa.text(f"SELECT {function}(CAST(:key AS bigint))"), {"key": key}))


def announce(url: str, worker: str) -> FilePresence | PostgresPresence:
    """Take the lock that shows other workers that this one is alive."""
    return FilePresence(url, worker) if url.startswith("sqlite") else PostgresPresence(url, worker)
