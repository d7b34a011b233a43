"""Finds the parts of a URL's path that look like tokens, as in a link that resets a password."""

import re
from collections.abc import Container

from viber_gh.text.redact import REDACTED

# A path follows a host, starts a text such as a link's target, or is named in a failed request's message.
_PATH = re.compile(r"""(?:https?://[^/\s]+|^(?=[\w.#-]*/)|\b(?:[A-Z]{3,7}|request to) (?=/))([^\s?"'<>]*)""")
# Such a file is named by a hash of its content, and the trace viewer needs the name to draw the page.
_ASSET_NAME = re.compile(r".*\.(?:css|m?js|woff2?|[ot]tf|png|jpe?g|gif|svg|webp|avif|ico)")
_LONG_RUN = re.compile(r"%[0-9A-Fa-f]{2}|([\w-]{16,})", re.ASCII)
_WORD_OR_NUMBER = re.compile(r"[A-Z]?[a-z]{0,15}|\d{1,8}")


def found_in(text: str) -> set[str]:
    """Return each long run of characters in a path that is not made of plain words and short numbers."""
    runs = (run for path in _PATH.findall(text) for run in _LONG_RUN.findall(_without_asset_name(path)))
    return {run for run in runs if not all(map(_WORD_OR_NUMBER.fullmatch, re.split("[-_]", run)))}


def redact(text: str, tokens: Container[str]) -> str:
    """Redact the tokens wherever they are, since a page or a message may repeat one outside its URL."""
    return _LONG_RUN.sub(lambda run: REDACTED if run[0] in tokens else run[0], text)


def _without_asset_name(path: str) -> str:
    folder, _, name = path.rpartition("/")
    return folder if _ASSET_NAME.fullmatch(name) else path
