"""Turns the result that a check states, such as `exits 2` or `no match`, into what code can check."""

import re
from dataclasses import dataclass, field, replace

from viber_gh.formats.plans import shell_text

_FILLER = r"(?>(?:it|this|should|must|there (?:is|are)|and|with)\s+)*+"
_EXIT = re.compile(
    rf"{_FILLER}(?:fails with )?(?:exit(?:s|ed)?|rc)(?: with)?(?: code| status)?[ :=]+(\d{{1,3}})\b[ ,;]*",
    re.IGNORECASE,
)
_FAILS = re.compile(
    rf"{_FILLER}(?:fail(?:s|ed|ure)?|(?:exits? (?:with )?)?non-?zero|errors?|raises|crashes|no such|not found"
    r"|(?:is )?(?:rejected|refused)|does not (?:pass|succeed|exist))\b(?!-| free)",
    re.IGNORECASE,
)
_SILENT = re.compile(
    rf"{_FILLER}(?:(?:prints?|lists?|shows?|outputs?|returns?) (?:nothing|no files)|no (?:output|diff|files)"
    r"|empty(?: output)?|silent)(?=\W*$|[,;(])",
    re.IGNORECASE,
)
_QUOTED_VALUE = r"""(?:`([^`]+)`|"([^"]+)"|'([^']+)')"""
_PRINTS = re.compile(
    rf"{_FILLER}(?:prints?|outputs?|output (?:is|contains|has|shows))\s+(?:{_QUOTED_VALUE}|(-?[\d.]*\d))\W*$",
    re.IGNORECASE,
)
_ONLY_A_VALUE = re.compile(rf"{_QUOTED_VALUE}\.?")
_SEARCH = re.compile(r"(?:git )?(?:[ef]?grep|rg|ag|ack)\s")
_QUIET = re.compile(r"\s(?:-[a-zA-Z]*q|--quiet)")
_FINDS_NOTHING = re.compile(
    rf"{_FILLER}(?:(?:finds?|has|gives?|returns?|shows?|prints?|matches) )?"
    r"(?:(?:no|zero|0) (?:more )?(?:match|result|hit|occurrence|line|output)\w*+"
    r"|nothing|none|not found|empty|0)(?: (?:found|left|remains?|matches|output))?\W*$",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(
    r"\b(?:no|not|nothing|none|never|zero|0|empty|gone|absent|removed|without)\b|n['’]t\b", re.IGNORECASE
)
_SAY_WHETHER_FOUND = (
    "Write `grep -q WORD FILE` if it must find the word, and `! grep WORD FILE` if it must not."
)
_SETUP_FAILED = 125


@dataclass(frozen=True)
class Command:
    """A check's command, and how it must end."""

    text: str
    exit_code: int = 0
    prints: str | None = None
    """What its output must hold. If that is empty, it must print nothing."""
    has_result: bool = field(default=False, compare=False)
    """Whether the plan says what should come of it."""

    @property
    def demand(self) -> str:
        """How it must end, in words that follow "it must"."""
        ending = f"end with exit code {self.exit_code}"
        if self.prints is None:
            return ending
        return f"{ending}, and print {f'`{self.prints}`' if self.prints else 'nothing'}"


class Unreadable(ValueError):
    """A check that cannot be read in full. Its message follows the name of the check."""

    def __init__(self, what: str, remedy: str) -> None:
        super().__init__(what)
        self.remedy = remedy


def expecting(text: str, result: str) -> Command:
    """Build a command with its result, which counts only if it says how it ends or what it prints."""
    command = Command(text, has_result=bool(result))
    if wanted := _EXIT.match(result):
        return _ending_with(_printing(command, result[wanted.end() :]), int(wanted[1]))
    if _searches(text) and _NEGATIVE.search(result):
        is_last = _SEARCH.match(shell_text.simple_commands(text)[-1])
        if is_last and _FINDS_NOTHING.match(result) and not shell_text.has_pipe(text):
            return _ending_with(command, 1)
        if is_last or shell_text.has_pipe(text):
            raise Unreadable(f"does not make plain what its search must find: `{result}`", _SAY_WHETHER_FOUND)
    if result.strip(" .`").isdigit():
        what = f"has the result `{result}`, which may be an exit code or output"
        raise Unreadable(what, "Write `exits N` or `prints N`.")
    if _FAILS.match(result) and not re.search(r"\bpass", result[5:], re.IGNORECASE):
        raise Unreadable("expects a failure, and does not say which", "Give the exit code: `-> exits 1`.")
    return _printing(command, result)


def require_plain_search(command: Command) -> None:
    """Refuse a search with no stated result, since it may be meant to show that something is gone."""
    if not command.has_result and any(not _QUIET.search(each) for each in _searches(command.text)):
        raise Unreadable("has a search, and does not say whether it must find something", _SAY_WHETHER_FOUND)


def _searches(text: str) -> list[str]:
    """List the parts of a command that succeed by finding something."""
    return [] if text.startswith("!") else list(filter(_SEARCH.match, shell_text.simple_commands(text)))


def _printing(command: Command, result: str) -> Command:
    is_diff = command.text.startswith("git diff") and result.lower().startswith("no changes")
    if _SILENT.match(result) or is_diff:
        return replace(command, prints="")
    if printed := _PRINTS.match(result) or _ONLY_A_VALUE.fullmatch(result):
        return replace(command, prints=next(filter(None, printed.groups())))
    # As in `test -f a && echo FOUND || echo MISSING -> FOUND`, which always succeeds.
    if result and re.search(rf"\becho ['\"]?{re.escape(result)}\b", command.text):
        return replace(command, prints=result)
    return command


def _ending_with(command: Command, exit_code: int) -> Command:
    """Demand the exit code of the last command only. An earlier one that fails must not pass for it."""
    if not exit_code:
        return command
    *setup, last = shell_text.split(command.text, re.compile("&&"))
    if shell_text.has_pipe(last):
        remedy = 'Write a command that succeeds when all is well, such as `test -z "$(a | b)"`.'
        raise Unreadable("expects a pipe to fail, which any of its parts could do", remedy)
    text = f"{' && '.join(setup)} || exit {_SETUP_FAILED}; {last}" if setup else last
    return replace(command, text=text, exit_code=exit_code)
