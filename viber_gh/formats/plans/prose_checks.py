"""Finds the commands in a Verify step or a plain plan's Verification, which are written as prose."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from viber_gh.formats.plans import results, shell_text, verification
from viber_gh.formats.plans.results import Command, Unreadable
from viber_gh.formats.plans.verification import ARROW, CODE, ONE_PER_BULLET
from viber_gh.text import outline
from viber_gh.text.outline import Line

_SHELLS = ("sh", "bash", "shell", "zsh", "console")
_RUN_LABELS = ("run", "command")
_CHECK_LABELS = ("verify", "verification", "check")
_THEN = r"(?:,? and(?: then)?|,? then|,) +`[^`]+`"
_AFTER_RUN = re.compile(rf"\b(?:(?:re-?)?run|execute):? +(`[^`]+`(?:{_THEN})*)", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|never|without|avoid)\b|n['’]t\b", re.IGNORECASE)
_CONDITION = re.compile(
    r"\b(?:if|unless|otherwise|else|optional(?:ly)?|in case|on (?:failure|error)|roll ?back|later)\b"
    r"|\b(?:after|once|when)(?: \w+){0,3} (?:merg|releas|deploy|fail)",
    re.IGNORECASE,
)
_SHOWS_OUTPUT = re.compile(r"expect|output|print|should|result", re.IGNORECASE)
_FILE_NAME = re.compile(r"(?!\./)[\w/-]+\.\w{1,5}")
_NO_PROSE = re.compile(r"\S+(?> (?:test|check|lint|build|run|-\S+|\S*[/=]\S*|\S+\.\w+))*+")
_PROGRAM_AND_ARGUMENTS = re.compile(r"[a-z][\w./-]*+(?> [\w./:*-]++)++")
_LOOK_BACK = 200


@dataclass
class Checks:
    """The commands in a piece of prose, and what could not be read as one."""

    commands: list[Command] = field(default_factory=list)
    unreadable: list[tuple[int, Unreadable]] = field(default_factory=list)
    """With the line of each."""
    by_eye: list[int] = field(default_factory=list)
    """The lines of the list items that name no command."""


def read(lines: Iterable[Line]) -> Checks:
    """Find what is plainly given to be run. Prose names functions and files in backticks too."""
    checks, before = Checks(), ""
    found: list[tuple[int, list[Command]]] = []
    for line in lines:
        item = outline.ITEM.fullmatch(line.text)
        text = item["text"] if item else line.text.strip()
        name, value = outline.labelled(text) or ("", "")
        try:
            if name in verification.EXPECTED and found:
                found[-1] = (found[-1][0], verification.with_result(found[-1][1], value))
            elif commands := _in_text(text) if line.code is None else _in_fence(line, before):
                found.append((line.number, commands))
            elif item and not line.indent:
                checks.by_eye.append(line.number)
        except Unreadable as fault:
            checks.unreadable.append((line.number, fault))
        before = _last_sentence(text)
    for number, commands in found:
        try:
            for command in commands:
                results.require_plain_search(command)
        except Unreadable as fault:
            checks.unreadable.append((number, fault))
    checks.commands = list(dict.fromkeys(each for _, commands in found for each in commands))
    return checks


def _last_sentence(text: str) -> str:
    return re.split(r"[.;!] ", CODE.sub("", text[-_LOOK_BACK:]).rstrip("."))[-1]


def _require_unconditional(lead: str, command: str) -> None:
    if _CONDITION.search(lead):
        remedy = "If it is no check, take it out of its backticks or its fence. If it is, drop the condition."
        raise Unreadable(f"would run `{command}` whether or not its condition holds", remedy)


def _in_fence(line: Line, before: str) -> list[Command]:
    is_script = line.language in _SHELLS or not (line.language or _SHOWS_OUTPUT.search(before))
    if not (line.code and is_script) or _NEGATION.search(before):
        return []
    _require_unconditional(before, line.code.partition("\n")[0])
    return [verification.script(line.code)]


def _in_text(text: str) -> list[Command]:
    name, value = outline.labelled(text) or ("", "")
    if value and (name in _RUN_LABELS or (name in _CHECK_LABELS and value[0] == "`")):
        return verification.read(value)
    if (opening := CODE.match(value)) and _may_open_a_check(opening[1]) and not _NEGATION.search(name):
        _require_unconditional(name, opening[1])
        return verification.read(value)
    first, *stated = shell_text.split(text, ARROW)
    if opening := CODE.match(first):
        is_alone = opening[0] == first.rstrip(".")
        if (is_alone and not _FILE_NAME.fullmatch(opening[1])) or _may_open_a_check(opening[1]):
            return verification.read(text)
    if verification.looks_like_a_command(first) and (stated or _NO_PROSE.fullmatch(first)):
        return verification.read(text)
    told = list(_told_to_run(text))
    for each in _named_commands(value if name in _CHECK_LABELS else text):
        if not any(each in command.text for command in told):
            raise Unreadable(f"names `{each}`, which would not be run", ONE_PER_BULLET)
    return told


def _may_open_a_check(code: str) -> bool:
    """Tell whether code that starts a line is a command. There any program with an argument is one."""
    return _is_command_line(code) or bool(_PROGRAM_AND_ARGUMENTS.fullmatch(code))


def _is_command_line(code: str) -> bool:
    """Tell whether code in a sentence is a command. A program's bare name, or a file's, is not."""
    return verification.looks_like_a_command(code) and not _FILE_NAME.fullmatch(code)


def _named_commands(text: str) -> Iterator[str]:
    """Yield what reads like a command, unless the sentence advises against it."""
    if verification.looks_like_a_command(text):
        yield text
    for code in CODE.finditer(text):
        if " " in code[1] and _is_command_line(code[1]) and not _is_negated(text, code.start()):
            yield shell_text.chained(code[1])


def _told_to_run(text: str) -> Iterator[Command]:
    for match in _AFTER_RUN.finditer(text):
        if not _is_negated(text, match.start()):
            rest = text[match.end() :]
            _require_unconditional(_last_sentence(text[: match.start()]), CODE.findall(match[1])[0])
            _require_unconditional(" ".join(rest.split()[:2]), CODE.findall(match[1])[0])
            yield from verification.read(match[1] + (rest if ARROW.match(rest.lstrip()) else ""))


def _is_negated(text: str, position: int) -> bool:
    return bool(_NEGATION.search(_last_sentence(text[max(position - _LOOK_BACK, 0) : position])))
