"""The last line of a file that setup wrote. Its digest shows whether a person edited the rest."""

import hashlib
import re

_STAMP = re.compile(r"^# viber-gh:setup ([0-9a-f]{12})[ \t]*$\n?", re.MULTILINE)
# Dependabot moves these on, and that is no edit of a person's.
_PINNED_VERSION = re.compile(r"(uses: *[^\s@]+)@.*")


def digest(text: str) -> str:
    words = _PINNED_VERSION.sub(r"\1", _STAMP.sub("", text)).split()
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:12]


def stamped(text: str) -> str:
    return f"{text.rstrip()}\n\n# viber-gh:setup {digest(text)}\n"


def stamp_of(text: str) -> str | None:
    match = _STAMP.search(text)
    return match[1] if match else None


def is_untouched(text: str) -> bool:
    return stamp_of(text) == digest(text)
