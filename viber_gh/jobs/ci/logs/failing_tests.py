"""Reads the names of failing tests. Runners print a verdict, a name, and counters or times around it."""

import re
from collections.abc import Sequence

from viber_gh.jobs.ci.logs import secrets
from viber_gh.jobs.ci.logs.marks import Mark, without_wrapper
from viber_gh.jobs.ci.logs.reader import RUNNER_ERROR, Line

MOST_TESTS = 200
_SHORTEST_NAME = 3
_VERDICT_FIRST = re.compile(
    r"(?:\[ERROR\] +|-+ |# +)?(?:(?:FAIL(?:ED)?|ERROR)(?::|\s)|\[ +FAILED +\]|[✗✖✕×✘❌●]|not ok(?: \d+)?(?: -)?"
    r"|\d{1,4}\)|Failed(?: test)?(?= '| \S+ \[))\s*(?P<name>.+)"
)
_VERDICT_LAST = re.compile(
    r"(?:\[ERROR\] +|test |\d+ - |\d+/\d+ Test +#\d+: )?(?P<name>\S.*?)(?: \.+ ?| +)"
    r"(?:FAIL(?:ED)?|ERROR|\*{3}\w+.*|\((?:Failed|Timeout|SEGFAULT)\)|-*\s*Time elapsed.*<<< (?:FAILURE|ERROR)!)"
    r"(?: +\[ *\d+%\])?"
)
_AROUND_A_NAME = re.compile(
    r"^(?:\[[^\]]*\] +|\(\d+/\d+\) +)+|\s+\(?\[?[\d.]+ ?m?s\]?\)?$|\s+\(\d+ ms\)$|[:']$|^'|\s+\[ .* \]$| # .*"
)
_IDENTIFIER = re.compile(r"[\w./:#$-]+(?:\[.*\]|\(.*\)|/\S+)?")
_IN_A_CLASS = re.compile(r"(\w+) \(([\w.]+)\).*")
_TITLED = re.compile(r"[✗✖✕×✘●]|not ok|\d{1,4}\)|#")
_HEADINGS = re.compile(r"(?i:failing tests|console|test suite failed to run|\d+ (?:\w+ ){1,3}\(.*)$")


def failing_tests(lines: Sequence[Line]) -> list[str]:
    """List the names in the order of the log. A name that is only a part of another is left out."""
    names: dict[str, None] = {}
    for line in lines:
        if line.mark in (Mark.VERDICT, Mark.ERROR) and len(names) < 2 * MOST_TESTS:
            if name := _name_in(without_wrapper(line.text.removeprefix(RUNNER_ERROR))):
                names[secrets.cleaned(name)] = None
    return [name for name in names if not any(_is_part_of(name, other) for other in names)][:MOST_TESTS]


def _name_in(body: str) -> str | None:
    match = _VERDICT_FIRST.fullmatch(body) or _VERDICT_LAST.fullmatch(body)
    if not match:
        return None
    name = _AROUND_A_NAME.sub("", _AROUND_A_NAME.sub("", match["name"].strip()))
    if len(name) < _SHORTEST_NAME or _HEADINGS.match(name) or "\t" in name:
        return None
    if (_TITLED.match(body) or " > " in name) and ".py::" not in name:
        return name
    if in_class := _IN_A_CLASS.fullmatch(name):
        method, owner = in_class.groups()
        return owner if owner.endswith(f".{method}") else f"{owner}.{method}"
    name = _without_message(name)
    # Some runners put the program before the test.
    words = [name] if _IDENTIFIER.fullmatch(name) else name.split(" ")
    if len(words) > 2 or not all(map(_IDENTIFIER.fullmatch, words)):
        return None
    is_only_an_error = "ERROR" in body and "FAIL" not in body and "test" not in words[-1].lower()
    return None if is_only_an_error or (len(words) == 2 and "::" not in name) else words[-1]


def _without_message(name: str) -> str:
    """Cut off ` - message`, unless it stands inside the brackets of a test's parameters."""
    for dash in re.finditer(" - ", name):
        start = name[: dash.start()]
        if start.count("[") <= start.count("]"):
            return start
    return name


def _is_part_of(name: str, other: str) -> bool:
    if name == other or name not in other:
        return False
    return bool(re.search(rf"(?:^|::|\.| [>›] ){re.escape(name)}(?:$|::|[./]| [>›] )", other))
