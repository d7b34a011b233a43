"""Takes secrets out of a log's lines. A runner masks only those that it was told of."""

import re

from viber_gh.text import escape
from viber_gh.text.redact import REDACTED
from viber_gh.text.secret_names import holds_secret, is_placeholder

_VALUE = r"""(?P<value>[^\s"'`,;()\[\]{}]{6,}+)(?![(\[])"""
# `name: value` counts only in capitals or quotes, since "Unexpected token: value" is a compiler's message.
_ASSIGNMENTS = (
    re.compile(rf"""(?<![\w-])(?P<name>[\w-]{{2,80}}+)=["']?{_VALUE}"""),
    re.compile(rf"""(?<![\w-])(?P<name>[A-Z\d_]{{2,80}}+)(?:: +| = )["']?{_VALUE}"""),
    re.compile(rf"""(?<![\w-])(?P<name>[\w-]{{2,80}}+)["']?(?:: *| = | ?=> ?)["']{_VALUE}"""),
    re.compile(rf"""(?<!\S)(?P<name>--[\w-]{{2,80}}+) +["']?(?!-){_VALUE}"""),
    re.compile(rf"""(?<![\w-])(?P<name>(?i:password|secret|[\w]{{1,40}}[_-][\w-]{{1,40}}+)): +{_VALUE}$"""),
)
_HEADER = re.compile(
    rf"""(?:\bauthorization["']?[:=] *["']?(?:[a-z]+ )?|\bbearer (?=\S*\d)|\bcookie: ){_VALUE}""",
    re.IGNORECASE,
)


def cleaned(text: str) -> str:
    """Remove a line's secrets and control characters."""
    text = _HEADER.sub(_without_value, escape.printable(text))
    for pattern in _ASSIGNMENTS:
        text = pattern.sub(_unless_harmless, text)
    return text


def _unless_harmless(match: re.Match[str]) -> str:
    return _without_value(match) if holds_secret(match["name"], match["value"]) else match[0]


def _without_value(match: re.Match[str]) -> str:
    if is_placeholder(match["value"]):
        return match[0]
    return match[0].removesuffix(match["value"]) + REDACTED
