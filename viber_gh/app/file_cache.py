"""Keeps the files that jobs read from GitHub. Each is known by a git hash, so none can go out of date."""

import json
import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any

_TOTAL_BYTES = 20_000_000
_LARGEST = 500_000
# What Python needs to hold an entry, however short.
_OVERHEAD = 500


class FileCache:
    """GitHub's answers by installation, in memory. Those that were used longest ago make room."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._answers: OrderedDict[tuple[int, str], str] = OrderedDict()
        self._size = 0

    def of(self, installation: int) -> "InstallationFiles":
        return InstallationFiles(self, installation)

    def get(self, installation: int, key: str) -> Any:
        with self._lock:
            if (text := self._answers.get((installation, key))) is None:
                return None
            self._answers.move_to_end((installation, key))
        return json.loads(text)

    def put(self, installation: int, key: str, answer: Any) -> None:
        if len(text := json.dumps(answer)) > _LARGEST:
            return
        with self._lock:
            if (installation, key) not in self._answers:
                self._answers[installation, key] = text
                self._size += len(text) + _OVERHEAD
            while self._size > _TOTAL_BYTES:
                self._remove(next(iter(self._answers)))

    def forget(self, installation: int) -> None:
        with self._lock:
            for entry in [each for each in self._answers if each[0] == installation]:
                self._remove(entry)

    def _remove(self, entry: tuple[int, str]) -> None:
        self._size -= len(self._answers.pop(entry)) + _OVERHEAD


@dataclass(frozen=True)
class InstallationFiles:
    """The part of the cache that one installation's clients see."""

    cache: FileCache
    installation: int

    def get(self, key: str) -> Any:
        return self.cache.get(self.installation, key)

    def put(self, key: str, answer: Any) -> None:
        self.cache.put(self.installation, key, answer)
