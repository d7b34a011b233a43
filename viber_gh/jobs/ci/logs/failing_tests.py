"""Reads the names of failing tests. Runners print a verdict, a name, and counters or times around it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from viber_gh.jobs.ci.logs import secrets
from viber_gh.jobs.ci.logs.marks import Mark, without_wrapper
from viber_gh.jobs.ci.logs.model import RUNNER_ERROR, Line

MOST_TESTS = 200
_SHORTEST_TITLE = 3
# After these comes a title in free words.
_TITLED = re.compile(
    r"(?:[✗✖✕×✘●]|not ok(?: \d+)?(?: -)?|# +Failed test(?= ')|\w+(?= \S+:\d+ # ))\s*(?P<name>.+)"
)
_NUMBERED = re.compile(r"\d{1,4}\) +(?P<name>.+)")
_VERDICT_FIRST = re.compile(
    r"(?:-+ |# +)?(?:(?:FAIL(?:ED)?|ERROR):? |\[ +FAILED +\]|❌|Failed(?= \S+ \[))\s*(?P<name>.+)"
)
_VERDICT_LAST = re.compile(
    r"(?:\[ERROR\] +|[Tt]est )?(?P<name>\S.*?)(?<! )(?: \.++ ?| ++)"
    r"(?:FAIL(?:ED)?|ERROR|(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)!)(?: +\[ *\d+%\])?"
)
_LISTED = re.compile(r"\d{1,4} - (?P<name>\S+) \([A-Z][\w ]+\).*")
_AROUND_A_NAME = re.compile(
    r"^(?:\[[^\]]*\] +|\(\d+/\d+\) +)+|^'|'$|, where .*"
    r"|(?<!\s)\s++(?:[(\[]?[\d.]+ ?m?s[)\]]?|\[ .* \]|─+)$"
)
_IDENTIFIER = re.compile(r"[\w./:#$\\-]*\w(?:\[.*\]|\(.*\)|/\S+)?")
_LIKE_A_TEST = re.compile(r"[Tt]est|[Ss]pec|::|[a-z]_[a-z]")
_IN_A_CLASS = re.compile(r"(\w+) \(([\w.]+)\).*")
_NO_TITLE = re.compile(r"failing tests|console$|test suite failed to run|\d+ problems? ", re.IGNORECASE)
_COUNT_OF_FAILURES = re.compile(
    r"\b(\d{1,7}) (?:tests? )?fail(?:ed|ing|ures?)\b(?![:=] *\d)"
    r"|\bfail(?:ed|ures)?(?:[:=] *| )(\d{1,7})\b(?! \w)",
    re.IGNORECASE,
)
_COULD_NOT_RUN = re.compile(r"\[\w+ failed\]")


def failing_tests(lines: Sequence[Line]) -> list[str]:
    """List the names in the order of the log. A name that is only a part of another is left out."""
    names: dict[str, None] = {}
    numbered: dict[str, None] = {}
    for line, below in pairwise([*lines, *lines[-1:]]):
        if line.mark not in (Mark.VERDICT, Mark.ERROR) or len(names) + len(numbered) > 2 * MOST_TESTS:
            continue
        body = without_wrapper(line.text.removeprefix(RUNNER_ERROR))
        if name := _title(_TITLED.fullmatch(body)) or _name_beside_a_verdict(body):
            names[secrets.cleaned(name)] = None
        elif (name := _title(_NUMBERED.fullmatch(body))) and not _heads_a_suite(line, below):
            numbered[secrets.cleaned(name)] = None
    # Runners number their pending tests too, so a number is the weakest sign.
    found = names or numbered
    return [name for name in found if not any(_is_part_of(name, other) for other in found)][:MOST_TESTS]


def count_of_failures(lines: Sequence[Line], names: Sequence[str]) -> int:
    """Return how many tests failed at least. The log may count more than it names, or than can be read."""
    tallies = (line.text for line in lines if line.mark is Mark.TALLY)
    counts = [int(each[1] or each[2]) for text in tallies for each in _COUNT_OF_FAILURES.finditer(text)]
    is_cut_short = len(names) == MOST_TESTS or any(
        line.mark is Mark.VERDICT and _COULD_NOT_RUN.search(line.text) for line in lines
    )
    return max([*counts, len(names) + 1 if is_cut_short else len(names)])


def _bare(name: str) -> str:
    return _AROUND_A_NAME.sub("", name.strip())


def _title(match: re.Match[str] | None) -> str | None:
    title = _bare(match["name"]).removesuffix(":") if match else ""
    return title if len(title) >= _SHORTEST_TITLE and not _NO_TITLE.match(title) else None


def _heads_a_suite(line: Line, below: Line) -> bool:
    """Tell whether the test's own title only follows, further indented."""
    depth, depth_below = (len(each.text) - len(each.text.lstrip()) for each in (line, below))
    return depth_below > depth + len("1) ") and not below.follows_blank


def _name_beside_a_verdict(body: str) -> str | None:
    match = _VERDICT_FIRST.fullmatch(body) or _VERDICT_LAST.fullmatch(body) or _LISTED.fullmatch(body)
    if not match:
        return None
    name = _bare(match["name"])
    if " > " in name and "::" not in name:
        return name
    if in_class := _IN_A_CLASS.fullmatch(name):
        method, owner = in_class.groups()
        return owner if owner.endswith(f".{method}") else f"{owner}.{method}"
    name = _without_message(name)
    # Some runners put the test's program before it.
    *program, name = [name] if _IDENTIFIER.fullmatch(name) else name.split(" ", 1)
    if not _IDENTIFIER.fullmatch(name) or (program and not match["name"].lstrip().startswith("[")):
        return None
    is_sure = match.re is _LISTED or ("FAIL" in body and ("." in name or f"{name} ... " in body))
    return name if is_sure or _LIKE_A_TEST.search(name) or (program and "FAIL" in body) else None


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
