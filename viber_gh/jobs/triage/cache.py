"""The index's store: one SQLite file in the user's cache folder, shared by all their clones."""

import sqlite3
import sys
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from viber_gh import __version__
from viber_gh.system import files

# Raise the last number when the same file would get another record or role.
_NAME = f"{__version__}-{sys.implementation.cache_tag}-3.sqlite"
_CACHE_LIMIT = 1_000_000_000

own_folder: ContextVar[Path | None] = ContextVar("own_folder", default=None)
"""Takes the place of the shared folder. The App keeps each repository's index with its clone."""


class Cache:
    """Stores records by key. Trouble only makes a run slower: a damaged or huge file is replaced."""

    def __init__(self, *, may_write: bool) -> None:
        folder = own_folder.get() or files.cache_folder("triage", create=may_write)
        self._path: Path | None = folder / _NAME if folder else None
        self._may_write = may_write
        self._database: sqlite3.Connection | None = None
        with suppress(OSError):
            if self._path and self._path.stat().st_size > _CACHE_LIMIT:
                self._discard()
        for _ in range(2):
            if self._path and not self._database:
                self._open(self._path)

    def _open(self, path: Path) -> None:
        try:
            self._database = sqlite3.connect(
                f"{path.as_uri()}?mode={'rwc' if self._may_write else 'ro'}", uri=True
            )
            self._database.execute("PRAGMA synchronous = OFF")
            if self._may_write:
                self._database.execute("PRAGMA journal_mode = MEMORY")
                self._database.execute(
                    "CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, checksum, record)"
                )
        except sqlite3.Error as error:
            self._fail(error)

    def load(self, keys: Sequence[str]) -> dict[str, bytes]:
        query = f"SELECT key, checksum, record FROM records WHERE key IN ({','.join('?' * len(keys))})"
        try:
            rows = self._database.execute(query, keys).fetchall() if self._database else []
        except sqlite3.Error as error:
            self._fail(error)
            return {}
        return {
            key: data
            for key, checksum, data in rows
            if isinstance(data, bytes) and zlib.crc32(data) == checksum
        }

    def store(self, records: Mapping[str, bytes]) -> None:
        if self._database and self._may_write:
            try:
                with self._database:
                    rows = ((key, zlib.crc32(data), data) for key, data in records.items())
                    self._database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?)", rows)
            except sqlite3.Error as error:
                self._fail(error)

    def _fail(self, error: sqlite3.Error) -> None:
        self.close()
        if getattr(error, "sqlite_errorcode", None) not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            self._discard()

    def _discard(self) -> None:
        if self._path and self._may_write:
            with suppress(OSError):
                self._path.unlink()

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database = None
