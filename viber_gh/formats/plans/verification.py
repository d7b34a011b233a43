"""Reads a check, written `command -> result`, either in full or not at all."""

import re
from collections.abc import Sequence
from itertools import pairwise

from viber_gh.formats.plans import results, shell_text
from viber_gh.formats.plans.results import Command, Unreadable

ARROW = re.compile(r"(?:(?<=[\s_])|^)(?:-{1,2}>|=>|→)(?:\s|$)|\s?→")
CODE = re.compile(r"`([^`]+)`")
# The check of a review's task where the config names none. Without the setting, git takes each new line of a
# CRLF file for trailing white space.
NO_STRAY_MARKERS = "git -c core.whitespace=cr-at-eol diff --check HEAD"
ONE_PER_BULLET = "Start a bullet with each command, in backticks, as in: - `pytest -q` -> passes"
_CHAIN = re.compile(r"(?i:run:? +)?(`[^`]+`(?>(?>[ ,;+&]|and|then|also|run)++`[^`]+`)*+)(.*)", re.DOTALL)
_SEMICOLON = re.compile(";")
_JOINED_BY_WORDS = re.compile(r"(?<![;\s])\s++(?:and|then)\s")
_PROGRAM_AND_ARGUMENT = r"[a-z.][\w./-]*+ [^`]+"
_ANOTHER_CHECK = re.compile(rf"(?:[;,.+&]|\b(?:and|then|also|run|plus))\s*+`({_PROGRAM_AND_ARGUMENT})`")
_RUNNERS = (
    "bash|bun|bundle|cargo|curl|deno|dotnet|eslint|git|go|gradlew?|grep|jest|make|mix|mvn|mypy|node|npm"
    "|npx|nox|php|phpunit|pnpm|poetry|pytest|python3?|rake|rg|rspec|ruff|sh|swift|tox|tsc|uv|vitest|yarn"
)
_LIKE_A_COMMAND = re.compile(
    rf"(?:[Rr]un:? )?(?:\$ |\./|(?!make sure|go to)(?:{_RUNNERS})(?: |$)|[a-z][\w.-]*+ --?[a-z])"
)
_RESULT_WITHOUT_ARROW = re.compile(r"\s(?:passes|succeeds|works|(?:is|are) (?:clean|green)|should \w+)\W*$")
_STARTS_A_CLAUSE = re.compile(r"(?:[;(]|&&|,? (?:then|and)\b)\s*+(?>(?:then|and|also)\s++)*+")
EXPECTED = ("expected", "expect", "expected result", "expected output", "result")
"""The labels of a line that gives the result of the command above it."""


def looks_like_a_command(text: str) -> bool:
    return bool(_LIKE_A_COMMAND.match(text))


def script(code: str) -> Command:
    return Command(shell_text.chained(code))


def read(written: str) -> list[Command]:
    """Read the commands of one line or bullet. Raise `Unreadable` if a part of it would not be checked."""
    commands: list[Command] = []
    for text, result in _clauses(written):
        if chain := _CHAIN.fullmatch(text):
            texts, result = CODE.findall(chain[1]), " ".join(filter(None, [chain[2].strip(" ."), result]))
            if CODE.search(chain[2]):
                raise Unreadable("names more in backticks than is run", ONE_PER_BULLET)
        else:
            texts = [_bare_command(text)]
        _require_no_check_in(result)
        commands += (results.expecting(shell_text.chained(each), result) for each in texts)
    return commands


def with_result(commands: Sequence[Command], result: str) -> list[Command]:
    """Give the last command the result from an `Expected:` line, unless it has one."""
    if not commands or commands[-1].has_result:
        return list(commands)
    return [*commands[:-1], results.expecting(commands[-1].text, result)]


def _clauses(written: str) -> list[tuple[str, str]]:
    """Pair each command with its result. Between two arrows, a semicolon starts the next command."""
    first, *rest = shell_text.split(written, ARROW)
    pieces = [first]
    for between in rest[:-1]:
        if len(halves := shell_text.split(between, _SEMICOLON)) != 2:
            raise Unreadable(
                "has several arrows, and it is not plain where each command starts", ONE_PER_BULLET
            )
        pieces += halves
    pieces += rest[-1:] or [""]
    return list(pairwise(pieces))[::2]


def _bare_command(text: str) -> str:
    command = re.sub(r"^(?i:run):? +", "", text) if looks_like_a_command(text) else text
    if not shell_text.chained(command):
        raise Unreadable("has no command before its arrow", ONE_PER_BULLET)
    if _JOINED_BY_WORDS.search(shell_text.masked(command)):
        remedy = f"{ONE_PER_BULLET}. Start a check that a person makes with `Manual:`."
        raise Unreadable("reads like a sentence, and would be run as a command", remedy)
    if ending := _RESULT_WITHOUT_ARROW.search(shell_text.masked(command)):
        raise Unreadable(f"would give `{ending[0].strip()}` to its command as an argument", ONE_PER_BULLET)
    return command


def _require_no_check_in(result: str) -> None:
    later = _STARTS_A_CLAUSE.split(result)
    named = [*_ANOTHER_CHECK.findall(result), *filter(looks_like_a_command, later[1:])]
    if named:
        raise Unreadable(f"has `{named[0]}` in its result, where it would not be run", ONE_PER_BULLET)
