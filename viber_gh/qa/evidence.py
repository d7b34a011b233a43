"""What a failed test leaves: its step, a screenshot and a trace, with the passwords taken out."""

import base64
import html
import io
import json
import os
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, quote_plus

from viber_gh.redact import REDACTED

_VARIABLE = re.compile(r"""(?:os\.environ\[["']|process\.env\.)(\w+)""")
_COMMENT = re.compile(r"\s+(?:#|//) (.*)")
# A test that only sends requests leaves the page blank.
_USES_THE_PAGE = re.compile(r"\bpage\.(?!request\b)\w|\(page[,)]")
_TRACE_LIMIT = 10_000_000


def secrets_of(test: str) -> list[str]:
    return [value for name in dict.fromkeys(_VARIABLE.findall(test)) if (value := os.environ.get(name))]


def without(secrets: Sequence[str], content: bytes) -> bytes:
    """A trace has them as typed, in JSON and in a form's body, and a header may have them in base64."""
    for secret in secrets:
        spellings = {
            secret,
            quote(secret, safe=""),
            quote_plus(secret),
            quote_plus(secret, "*").replace("~", "%7E"),
            html.escape(secret),
        }
        for _ in range(3):
            spellings |= {
                json.dumps(each, ensure_ascii=is_ascii)[1:-1]
                for each in spellings
                for is_ascii in (True, False)
            }
        encoded = {each.encode() for each in spellings}
        if len(secret) > 8:
            encoded |= {base64.b64encode(secret.encode()[shift:])[:-4] for shift in range(3)}
        for spelling in sorted(encoded, key=len, reverse=True):
            content = content.replace(spelling, REDACTED.encode())
    return content


def step_above(test: str, line: int) -> str:
    """Each step's words stand as a comment above its statements."""
    words: list[str] = []
    for text in reversed(test.split("\n")[:line]):
        if comment := _COMMENT.fullmatch(text):
            words.insert(0, comment[1])
        elif words:
            break
    return " ".join(words)


def screenshot_of(test: str, artifacts: Sequence[Path]) -> bytes | None:
    pictures = (path.read_bytes() for path in artifacts if path.suffix == ".png")
    return next(pictures, None) if _USES_THE_PAGE.search(test) else None


def trace_of(artifacts: Sequence[Path], secrets: Sequence[str]) -> bytes | None:
    traces = (path for path in artifacts if path.suffix == ".zip" and path.stat().st_size < _TRACE_LIMIT)
    if not (trace := next(traces, None)):
        return None
    cleared = io.BytesIO()
    with zipfile.ZipFile(trace) as original, zipfile.ZipFile(cleared, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in original.namelist():
            copy.writestr(name, without(secrets, original.read(name)))
    return cleared.getvalue()
