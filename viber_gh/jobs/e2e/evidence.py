"""Collects what a failed test leaves (its step, message, screenshot and trace), without credentials."""

import html
import re
import zipfile
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from viber_gh.jobs.e2e import url_tokens
from viber_gh.jobs.e2e.code.writer import GOING_ON
from viber_gh.jobs.e2e.trace import SECRET_NAME, Trace
from viber_gh.text.redact import REDACTED, redact

_VARIABLE = re.compile(r"""(?:os\.environ\[["']|process\.env\.)(\w+)""")
_COMMENT = re.compile(r"\s+(?:#|//) (.*)")
# A test that only sends requests leaves the page blank.
_USES_THE_PAGE = re.compile(r"\bpage\.(?!request\b)\w|(?<!App)(?<!App\.watch)\(page[,)]")
_TRACE_LIMIT = 10_000_000
# Playwright logs a request's headers, one a line, and what is typed.
_LOGGED_HEADER = re.compile(r"(?m)^( {2,}(?:- )?[\w-]+: ).+")
_LOGGED_TYPING = re.compile(r"""\b(fill|type|insertText)\(".*"\)""")
_NAMED_SECRET = re.compile(rf"""(?i)(\b{SECRET_NAME}(?:=|["']: ?["']))[^\s&"']+""")
_LONG_QUERY_VALUE = re.compile(r"""([?&#][\w.%-]{1,80}=)[^&#\s"']{16,}""")
# pytest explains a failed assertion with whole responses, and Playwright with the values of all fields.
_EXPLANATION = re.compile(r"(?m)^ \+ +(?:where|and) .*\n?")


class Redactor:
    """Takes credentials out of a text, by their places in it and by their values."""

    def __init__(self, secrets: Iterable[str], path_tokens: Container[str] = ()) -> None:
        self._path_tokens = path_tokens
        longest_first = sorted(filter(None, secrets), key=len, reverse=True)
        patterns = ("".join(map(_spellings, each)) for each in longest_first)
        self._values = re.compile("|".join(patterns) or "(?!)")

    def __call__(self, text: str) -> str:
        text = _EXPLANATION.sub("", text).partition("\nAria snapshot:")[0]
        summary, heading, log = text.partition("Call log:")
        text = summary + heading + _LOGGED_HEADER.sub(rf"\1{REDACTED}", log)
        text = _NAMED_SECRET.sub(rf"\1{REDACTED}", self._values.sub(REDACTED, text))
        text = _LONG_QUERY_VALUE.sub(rf"\1{REDACTED}", text)
        text = redact(_LOGGED_TYPING.sub(rf'\1("{REDACTED}")', text))
        return url_tokens.redact(text, self._path_tokens)


def _spellings(character: str) -> str:
    """Match one character, plain or escaped. Encoders differ in which characters they escape."""
    if character.isascii() and character.isalnum():
        return character
    in_url = "".join(f"%(?:25)*{byte:02x}" for byte in character.encode(errors="replace"))
    escapes = [in_url, rf"\\+u{ord(character):04x}", re.escape(html.escape(character))]
    if character == " ":
        escapes.append(r"\+|%2b")
    return rf"(?:(?i:{'|'.join(escapes)})|\\{{0,7}}{re.escape(character)})"


def secrets_of(test: str, environment: Mapping[str, str]) -> list[str]:
    """Return the values of the environment variables that a test reads."""
    return [value for name in dict.fromkeys(_VARIABLE.findall(test)) if (value := environment.get(name))]


def step_above(test: str, line: int) -> str:
    """Return the step that a line of a test belongs to. Its words are in the comment above it."""
    words: list[str] = []
    for text in reversed(test.split("\n")[:line]):
        if comment := _COMMENT.fullmatch(text):
            words.insert(0, comment[1])
        elif words:
            break
    return " ".join(words).removeprefix(GOING_ON)


def screenshot_of(test: str, artifacts: Sequence[Path]) -> bytes | None:
    """Return the test's screenshot, unless the test never used the page."""
    pictures = (path.read_bytes() for path in artifacts if path.suffix == ".png")
    return next(pictures, None) if _USES_THE_PAGE.search(test) else None


def shareable(message: str, artifacts: Sequence[Path], secrets: Sequence[str]) -> tuple[str, bytes | None]:
    """Redact the message and the trace. A trace that is huge or cannot be read is left out."""
    tokens = url_tokens.found_in(message)
    traces = (path for path in artifacts if path.suffix == ".zip" and path.stat().st_size < _TRACE_LIMIT)
    if path := next(traces, None):
        with (
            suppress(zipfile.BadZipFile, ValueError, LookupError, RecursionError),
            zipfile.ZipFile(path) as archive,
        ):
            trace = Trace(archive)
            redactor = Redactor([*secrets, *trace.secrets()], tokens | trace.path_tokens())
            return redactor(message).strip(), trace.shareable(redactor)
    return Redactor(secrets, tokens)(message).strip(), None
