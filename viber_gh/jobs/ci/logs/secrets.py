"""Takes secrets out of a log's lines. A runner masks only those that it was told of."""

import re
from collections.abc import Iterable, Iterator

from viber_gh.jobs.ci.logs.lines import RawLine
from viber_gh.text import escape
from viber_gh.text.redact import REDACTED
from viber_gh.text.secret_names import holds_secret, is_placeholder

_VALUE = r"""(?P<value>[^\s"'`,;()\[\]{}]{6,}+)(?![(\[])"""
# `name: value` counts only in capitals or quotes, since "Unexpected token: value" is a compiler's message.
_ASSIGNMENTS = (
    re.compile(r"""(?<![\w-])(?P<name>[\w-]{2,80}+)=["'](?P<value>[^"']{6,}+)(?=["'])"""),
    re.compile(r"""(?<![\w-])(?P<name>[A-Z\d_]{2,80}+)=(?P<value>[^\s"'`]{6,}+)"""),
    re.compile(r"""[?&](?P<name>[\w-]{2,80}+)=(?P<value>[^\s"'`&]{6,}+)"""),
    re.compile(rf"""(?<![\w-])(?P<name>[\w-]{{2,80}}+)=["']?{_VALUE}"""),
    re.compile(rf"""(?<![\w-])(?P<name>[A-Z\d_]{{2,80}}+)(?:: +| = )["']?{_VALUE}"""),
    re.compile(rf"""(?<![\w-])(?P<name>[\w-]{{2,80}}+)(?:\\?["'])?(?:: *| = | ?=> ?)\\?["']{_VALUE}"""),
    re.compile(rf"""(?<!\S)(?P<name>--[\w-]{{2,80}}+) +["']?(?!-){_VALUE}"""),
    re.compile(rf"""(?<![\w-])(?P<name>(?i:password|secret|[\w]{{1,40}}[_-][\w-]{{1,40}}+)): +{_VALUE}$"""),
    re.compile(rf"""(?<![\w-])(?P<name>[A-Za-z]{{1,40}}+-[\w-]{{1,40}}+): +{_VALUE}"""),  # An HTTP header.
)
_CREDENTIALS = (
    re.compile(rf"""(?i)(?:\bauthorization["']?[:=] *["']?(?:[a-z]+ )?|\bbearer (?=\S*\d)){_VALUE}"""),
    re.compile(r"""(?i)\bcookie: (?P<value>[^\s;]++(?>; ?[^\s;]++)*+)"""),
    re.compile(rf"""(?<!\S)(?:-u|--user) +["']?[^\s:]++:{_VALUE}"""),
    re.compile(r"""(?i)[?&](?:sig|(?:x-\w++-)?signature)=(?P<value>[^\s"'`&]{6,}+)"""),
)
_KEY_DATA = re.compile(r"[A-Za-z\d+/=]{20,}")
# An encrypted key starts with two headers and a blank line.
_LONGEST_GAP_IN_A_KEY = 4


def cleaned(text: str) -> str:
    """Remove a line's secrets and control characters."""
    text = escape.printable(text)
    for pattern in _CREDENTIALS:
        text = pattern.sub(_without_value, text)
    for pattern in _ASSIGNMENTS:
        text = pattern.sub(_unless_harmless, text)
    return text


def without_private_keys(lines: Iterable[RawLine]) -> Iterator[RawLine]:
    """Redact the lines of each private key. In an excerpt, nothing would show what they are."""
    lines_left = 0
    for line in lines:
        if "PRIVATE KEY" in line[0]:
            lines_left = _LONGEST_GAP_IN_A_KEY if "-----BEGIN" in line[0] else 0
        elif lines_left:
            text, found = _KEY_DATA.subn(REDACTED, line[0])
            lines_left = _LONGEST_GAP_IN_A_KEY if found else lines_left - 1
            line = (text, *line[1:])
        yield line


def _unless_harmless(match: re.Match[str]) -> str:
    return _without_value(match) if holds_secret(match["name"], match["value"]) else match[0]


def _without_value(match: re.Match[str]) -> str:
    if is_placeholder(match["value"]):
        return match[0]
    return match[0].removesuffix(match["value"]) + REDACTED
