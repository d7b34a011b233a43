"""Reads a check, written `command -> result`, either in full or not at all."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from viber_gh.plans import shell_text

ARROW = re.compile(r"(?:(?<=[\s_])|^)(?:-{1,2}>|=>|→)(?:\s|$)|\s?→")
CODE = re.compile(r"`([^`]+)`")
# The check of a review's task where the config names none. Without the setting, git takes each new line of a
# CRLF file for trailing white space.
NO_STRAY_MARKERS = "git -c core.whitespace=cr-at-eol diff --check HEAD"
ONE_PER_BULLET = "Give each check a bullet of its own, as in: - `pytest -q` -> passes"
_CHAIN = re.compile(r"(?i:run:? +)?(`[^`]+`(?:(?:[ ,;+&]|and|then|also|run)++`[^`]+`)*+)(.*)", re.DOTALL)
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
_FILLER = r"(?:(?:it|this|should|must|there (?:is|are)|and)\s+)*+"
_EXIT = re.compile(
    rf"{_FILLER}(?:fails with |with )?(?:exit(?:s|ed)?|rc)(?: with)?(?: code| status)?"
    r"[ :=]+(\d{1,3})\b",
    re.IGNORECASE,
)
_FAILS = re.compile(
    rf"{_FILLER}(?:fail(?:s|ed|ure)?|(?:exits? (?:with )?)?non-?zero|errors?|raises|crashes"
    r"|(?:is )?(?:rejected|refused)|does not (?:pass|succeed))\b(?!-| free)",
    re.IGNORECASE,
)
_SILENT = re.compile(
    rf"{_FILLER}(?:(?:prints?|lists?|shows?|outputs?|returns?) nothing|no output|empty(?: output)?|silent)"
    r"(?=\W*$|[,;(])",
    re.IGNORECASE,
)
_PRINTS = re.compile(
    rf"{_FILLER}(?:prints?|outputs?|output (?:is|contains|has|shows))\s+"
    r"""(?:`([^`]+)`|"([^"]+)"|'([^']+)'|(-?\d+(?:\.\d+)?))\W*$""",
    re.IGNORECASE,
)
_SEARCH = re.compile(r"(?:git )?(?:[ef]?grep|rg|ag|ack)\s")
_FINDS_NOTHING = re.compile(
    rf"{_FILLER}(?:(?:finds?|has|gives?|returns?|shows?|prints?|matches) )?"
    r"(?:(?:no|zero|0) (?:more )?(?:match|result|hit|occurrence|line|output)\w*+"
    r"|nothing|none|not found|empty)"
    r"(?: (?:found|left|remains?|matches|output))?\W*$",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(
    r"\b(?:no|not|nothing|none|never|zero|0|empty|gone|absent|removed|without)\b|n['’]t\b", re.IGNORECASE
)
_SETUP_FAILED = 125


@dataclass(frozen=True)
class Command:
    text: str
    exit_code: int = 0
    prints: str | None = field(default=None, repr=False)
    """What its output must hold. If that is empty, it must print nothing."""


class Unreadable(ValueError):
    def __init__(self, what: str, mend: str) -> None:
        super().__init__(what)
        self.mend = mend


def looks_like_a_command(text: str) -> bool:
    return bool(_LIKE_A_COMMAND.match(text))


def script(code: str) -> Command:
    return Command(shell_text.chained(code))


def read(written: str) -> list[Command]:
    """The commands of one line or bullet. Raises `Unreadable` where a part of it would not be checked."""
    commands: list[Command] = []
    for text, result in _clauses(written):
        if chain := _CHAIN.fullmatch(text):
            texts, result = CODE.findall(chain[1]), " ".join(filter(None, [chain[2].strip(" ."), result]))
            if CODE.search(chain[2]):
                raise Unreadable("names more in backticks than is run", ONE_PER_BULLET)
        else:
            texts = [_bare_command(text)]
        _require_no_check_in(result)
        commands += (_expecting(shell_text.chained(each), result) for each in texts)
    return commands


def _clauses(written: str) -> list[tuple[str, str]]:
    """Each command with its result. Between two arrows, a semicolon ends the one and starts the next."""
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
    if not command:
        raise Unreadable("has no command before its arrow", ONE_PER_BULLET)
    if _JOINED_BY_WORDS.search(shell_text.masked(command)):
        raise Unreadable("has `and` or `then` among the words of a command", ONE_PER_BULLET)
    return command


def _require_no_check_in(result: str) -> None:
    later = [
        each.removeprefix("then ").removeprefix("and ") for each in re.split(r"; *|&& *|,? then ", result)
    ]
    named = [*_ANOTHER_CHECK.findall(result), *filter(looks_like_a_command, later[1:])]
    if named:
        raise Unreadable(f"has `{named[0]}` in its result, where it would not be run", ONE_PER_BULLET)


def _expecting(text: str, result: str) -> Command:
    """The result is for a reader, unless it says how the command ends or what it prints."""
    command, parts = Command(text), shell_text.simple_commands(text)
    if not parts:
        raise Unreadable("has no command", ONE_PER_BULLET)
    if wanted := _EXIT.match(result):
        return _ending_with(command, int(wanted[1]))
    if any(map(_SEARCH.match, parts)) and not text.startswith("!") and _NEGATIVE.search(result):
        if _SEARCH.match(parts[-1]) and _FINDS_NOTHING.match(result) and not shell_text.has_pipe(text):
            return _ending_with(command, 1)
        if _SEARCH.match(parts[-1]) or shell_text.has_pipe(text):
            mend = "Write `grep WORD FILE -> no match` if it must find nothing, and `-> matches` if it must."
            raise Unreadable(f"does not make plain whether its search must find something: `{result}`", mend)
    if _SILENT.match(result):
        return replace(command, prints="")
    if printed := _PRINTS.match(result):
        return replace(command, prints=next(filter(None, printed.groups())))
    if result.strip(" .`").isdigit():
        raise Unreadable(
            f"has the result `{result}`, which may be an exit code or output",
            "Write `exits N` or `prints N`.",
        )
    if _FAILS.match(result) and not re.search(r"\bpass", result[5:], re.IGNORECASE):
        raise Unreadable("expects a failure, and does not say which", "Give the exit code: `-> exits 1`.")
    return command


def _ending_with(command: Command, exit_code: int) -> Command:
    """Only the last command may end so: an earlier one that fails must not pass for it."""
    if not exit_code:
        return command
    *setup, last = shell_text.split(command.text, re.compile("&&"))
    if shell_text.has_pipe(last):
        mend = 'Write a command that succeeds when all is well, such as `test -z "$(a | b)"`.'
        raise Unreadable("expects a pipe to fail, which any of its parts could do", mend)
    text = f"{' && '.join(setup)} || exit {_SETUP_FAILED}; {last}" if setup else last
    return Command(text, exit_code)
