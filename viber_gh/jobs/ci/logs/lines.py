"""Turns a log's bytes into clean lines, a piece at a time, however long the log or a line of it is."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from viber_gh.errors import BadInput
from viber_gh.system import encoding

SIZE_LIMIT = 1_000_000_000
PIECE_BYTES = 1 << 18
_WIDTH = 1_000
# A line is wrapped where no token or password goes on, so that redaction still sees each one whole.
_LAST_BREAK = re.compile(r"(?s:.*)[\s,;<>]")
_STAMP = (
    r"\ufeff?\[?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[.\d]*+Z\]?(?: \d\d[OE]\+?)? ?"
    r"|\[?\d\d:\d\d:\d\d\]? (?![A-Z]{4})"
)
# `gh run view --log` puts the job and the step before each stamp.
_BEFORE_TEXT = re.compile(rf"^(?:([^\t\n]{{1,200}}+)\t([^\t\n]{{1,200}}+)\t(?=\ufeff?\d{{4}}-))?(?:{_STAMP})")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|[\]_][^\x07\x1b]*+(?:\x07|\x1b\\)?|[()].|.)?")
_RED = re.compile(r"\x1b\[(?:\d{1,2};)*(?:[349]1|38;5;(?:1|9|160|196))(?:;\d{1,2})*m")
_SECTION_MARK = re.compile(r"section_(?:start|end):\d+:[\w.\[\]=,-]*+")

RawLine = tuple[str, bool, str, str]
"""A line's text, whether it was red, and its job and step if the log names them on each line."""


def clean_lines(pieces: Iterable[bytes]) -> Iterator[RawLine]:
    """Yield each line without its timestamp and colours. A very long one comes as several."""
    for line in _lines(_texts(pieces)):
        job = step = ""
        if before := _BEFORE_TEXT.match(line):
            job, step, line = before[1] or "", before[2] or "", line[before.end() :]
        is_red = False
        if "\x1b" in line:
            is_red = bool(_RED.search(line))
            line = _ESCAPE.sub("", line)
        if line.startswith("section_"):
            line = _SECTION_MARK.sub("", line)
        yield line.rstrip(), is_red, job, step


def _texts(pieces: Iterable[bytes]) -> Iterator[str]:
    rest = iter(pieces)
    first = next(rest, b"")
    # PowerShell saves a command's output as UTF-16.
    name, _ = encoding.codec_of(first[:2])
    decoder = codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else "utf-16")(errors="replace")
    size = 0
    for piece in chain([first], rest):
        if (size := size + len(piece)) > SIZE_LIMIT:
            raise BadInput(f"The log is larger than the limit of {SIZE_LIMIT:,} bytes.", "Give a part of it.")
        yield decoder.decode(piece)
    yield decoder.decode(b"", final=True) + "\n"


def _lines(texts: Iterable[str]) -> Iterator[str]:
    unfinished = ""
    for text in texts:
        whole = unfinished + text
        # The piece may end between the two characters of a line break.
        ending = "\r" if whole.endswith("\r") else ""
        *lines, unfinished = whole.removesuffix("\r").replace("\r\n", "\n").replace("\r", "\n").split("\n")
        for line in lines:
            if len(line) > _WIDTH:
                yield from _wrapped(line)
            else:
                yield line
        if len(unfinished) > PIECE_BYTES:
            *parts, unfinished = _wrapped(unfinished)
            yield from parts
        unfinished += ending


def _wrapped(line: str) -> Iterator[str]:
    start = 0
    while len(line) - start > _WIDTH:
        at_break = _LAST_BREAK.match(line, start, start + _WIDTH)
        end = at_break.end() if at_break else start + _WIDTH
        yield line[start:end]
        start = end
    yield line[start:]
