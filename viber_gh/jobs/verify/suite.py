"""Splits a test command into stages, and has each known runner report every test."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.formats import runners
from viber_gh.formats.plans import shell_text
from viber_gh.formats.plans.results import Command
from viber_gh.formats.runners import KnownTest, ReadFile

_SPACE = re.compile(r"\s+")
_IN_A_ROW = re.compile(r"&&|;|\n")
_PREPARES_THE_SHELL = re.compile(r"(?:cd|export|source|\.|set|unset|ulimit|umask) |\w+=\S*$")
_SCRIPT = re.compile(r"((?:\w+=\S* )*)(?:npm|pnpm|yarn) (?:run(?:-script)? )?([\w:.-]+)(?: --(?= ))?(.*)")
_MOST_NESTED_SCRIPTS = 5
# These only read the code, so a run of a few tests can do without them.
_CHECKER = re.compile(
    r"\b(?:eslint|prettier|biome|oxlint|ruff|mypy|pyright|flake8|pylint|black|golangci-lint|go vet|clippy"
    r"|cargo fmt|lint|typecheck)\b|--noEmit"
)
# One failure would hide the tests after it, and a watcher would never end.
_STOPS_OR_WAITS = re.compile(r"--bail(?:=\w+)?|--?failfast|--watch(?:All)?|-q|--quiet")
_PYTEST_FLAGS = ("--continue-on-collection-errors", "--maxfail=0")
# For each runner, the words that follow its name and those that go at the end.
_FLAGS: dict[str, tuple[Sequence[str], Sequence[str]]] = {
    "pytest": ((), (*_PYTEST_FLAGS, "--junitxml={report}")),
    "vitest": ((), ("--run", "--reporter=junit", "--outputFile.junit={report}")),
    "jest": ((), ("--bail=0", "--json", "--outputFile={report}")),
    "mocha": ((), ("--no-bail", "--reporter=xunit", "--reporter-option=output={report}")),
    "node --test": (("--test-reporter=junit", "--test-reporter-destination={report}"), ()),
    "go test": (("-json",), ()),
    "cargo test": (("--no-fail-fast",), ()),
}
_REPLACED = re.compile(r"--(?:reporter|outputFile(?:\.junit)?|no-fail-fast|run|json)(?:=.*)?|-json")


@dataclass(frozen=True)
class Stage:
    """One command of the test command, with those before it that only prepare its shell."""

    command: Command
    prelude: tuple[str, ...] = ()
    folder: str = ""
    """Where it runs, from the repository's root."""
    runner: str | None = None
    """The runner that it starts, if we know how to make that one report."""

    @property
    def only_checks_the_code(self) -> bool:
        return not self.runner and bool(_CHECKER.search(self.command.text))

    def narrowed(self, tests: Sequence[KnownTest], read: ReadFile) -> "Stage":
        """Make it run only these tests, if that can be done for certain."""
        inside = [replace(each, path=posixpath.relpath(each.path, self.folder or ".")) for each in tests]
        text = runners.narrowed(
            self.command.text, inside, lambda path: read(posixpath.join(self.folder, path))
        )
        return replace(self, command=Command(text)) if text else self

    def script(self, report: Path) -> Command:
        """Return the command to run. A runner that writes a report writes it to that file."""
        text = _with_flags(self.command.text, self.runner, report) if self.runner else self.command.text
        return replace(self.command, text=" && ".join([*self.prelude, text]))


def pytest_options(report: Path) -> str:
    """Return the options for a pytest that some other program starts."""
    return shlex.join([*_PYTEST_FLAGS, f"--junitxml={report}"])


def stages_of(commands: Sequence[Command], read: ReadFile) -> list[Stage]:
    """Split the commands, and put a package's script in its place if that starts a known runner."""
    return [stage for command in commands for stage in _stages(Stage(command), read, _MOST_NESTED_SCRIPTS)]


def _stages(whole: Stage, read: ReadFile, depth: int) -> list[Stage]:
    command = whole.command
    is_plain = not command.exit_code and command.prints is None
    if (
        not is_plain
        or shell_text.is_compound(command.text)
        or re.search(r"[|<>]", shell_text.masked(command.text))
    ):
        return [whole]
    found = list(_in_a_row(whole, read, depth))
    return found if any(each.runner for each in found) else [whole]


def _in_a_row(whole: Stage, read: ReadFile, depth: int) -> Iterator[Stage]:
    prelude, folder = whole.prelude, whole.folder
    for text in filter(None, shell_text.split(whole.command.text, _IN_A_ROW)):
        stage = Stage(Command(text), prelude, folder, _runner_in(text))
        if _PREPARES_THE_SHELL.match(text):
            prelude += (text,)
            if text.startswith("cd "):
                folder = posixpath.normpath(posixpath.join(folder, text[3:].strip(" '\"")))
        elif not stage.runner and depth and (script := _script_of(stage, read)):
            inner = _stages(script, read, depth - 1)
            yield from inner if any(each.runner for each in inner) else [stage]
        else:
            yield stage


def _script_of(stage: Stage, read: ReadFile) -> Stage | None:
    """Return the script of package.json that the stage starts, with those that go before and after it."""
    if not (match := _SCRIPT.fullmatch(stage.command.text)):
        return None
    variables, name, arguments = match.groups()
    before, own, after = (
        runners.package_script(each, lambda path: read(posixpath.join(stage.folder, path)))
        for each in (f"pre{name}", name, f"post{name}")
    )
    if not own:
        return None
    prelude = (*stage.prelude, f"export {variables.strip()}") if variables else stage.prelude
    return replace(
        stage, command=Command(" && ".join(filter(None, [before, own + arguments, after]))), prelude=prelude
    )


def _runner_in(command: str) -> str | None:
    found = runners.started_by(shell_text.split(command, _SPACE))
    return found[0] if found and found[0] in _FLAGS else None


def _with_flags(command: str, runner: str, report: Path) -> str:
    words = shell_text.split(command, _SPACE)
    _, count = runners.started_by(words) or ("", 0)
    after_name, at_the_end = (
        [shlex.quote(each.format(report=report)) for each in flags] for flags in _FLAGS[runner]
    )
    arguments = words[count:] if runner == "pytest" else _without_own_reporting(words[count:])
    return " ".join([*words[:count], *after_name, *arguments, *at_the_end])


def _without_own_reporting(words: Sequence[str]) -> list[str]:
    kept = []
    for before, word in zip(["", *words], words, strict=False):
        is_a_value = before in ("--reporter", "--outputFile") or (before == "--bail" and word.isdigit())
        if not (is_a_value or _REPLACED.fullmatch(word) or _STOPS_OR_WAITS.fullmatch(word)):
            kept.append(word)
    return kept
