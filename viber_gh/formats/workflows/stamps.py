"""The stamp that ends each file that setup writes. Its digest shows whether a person edited the rest."""

import hashlib
import re

_STAMP = re.compile(r"^# viber-gh:setup ([0-9a-f]{12})[ \t]*$\n?", re.MULTILINE)
# Dependabot moves these on, and that is no edit of a person's.
_PINNED_VERSION = re.compile(r"(uses: *[^\s@]+)(@\S+(?: +# *v?\d[\w.+-]*[ \t]*$)?)", re.MULTILINE)


def lines_of(text: str) -> list[str]:
    """Return the lines that matter in YAML: with their indentation, but no blank lines or line ends."""
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def digest(text: str) -> str:
    lines = lines_of(_PINNED_VERSION.sub(r"\1", _STAMP.sub("", text)))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


def stamped(text: str) -> str:
    return f"{text.rstrip()}\n\n# viber-gh:setup {digest(text)}\n"


def stamp_of(text: str) -> str | None:
    match = _STAMP.search(text)
    return match[1] if match else None


def is_untouched(text: str) -> bool:
    """Tell whether the file is still as setup wrote it, apart from updated versions of actions."""
    pins = {(action, version.rstrip()) for action, version in _PINNED_VERSION.findall(text)}
    # One job with a version of its own is a person's doing.
    return stamp_of(text) == digest(text) and len(pins) == len(dict(pins))
