"""Knows how common test runners are told to run only some tests."""

import json
import posixpath
import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import accumulate

from viber_gh.formats.plans import shell_text

MOST_ARGUMENTS = 20
_SPACE = re.compile(r"\s+")
# Options that take no value. After any other, a folder may be the option's value.
_SWITCH = re.compile(
    r"-[qvsxlb]+|-r[a-zA-Z]+|-[lbv]*r|--?(?:verbose|quiet|race|short|cover|coverage|failfast|recursive|exit|bail"
    r"|test|ci|run|runInBand|no-[\w-]+|strict-\w+|doctest-modules|continue-on-collection-errors)|-[^=]+=.*"
)
# Most runners read a path as a pattern, which one with these characters would not match.
_PATTERN_CHARACTERS = re.compile(r"[\[\](){}*?+^$|\\]")
_SELECTING_FLAGS = re.compile(
    r"--|-run|-R|--filter|--no-cov|-Dtest=[\w.#,]+|-Dsurefire\.failIfNoSpecifiedTests=false"
)
_PYTEST_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini")
# A list in TOML, or a line with the indented ones after it.
_PYTEST_OPTIONS = re.compile(
    r"^[ \t]*addopts\s*=\s*(?:\[[^\]]*\]|\"{3}[^\"]*|.*(?:\n[ \t]+.*)*)", re.MULTILINE
)
_PACKAGE_SCRIPT = re.compile(r"(?:npm|pnpm|yarn) (?:run )?(test[\w:-]*)")
_SCRIPT_FILES = (".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts")

ReadFile = Callable[[str], str | None]
"""Reads a file by its path from the folder in which the command runs."""


@dataclass(frozen=True)
class KnownTest:
    """A test that was found in the repository."""

    path: str
    names: tuple[str, ...] = ()
    """Identifiers, from the outermost to the test's own. Empty if only its file can be named."""


def _pytest(tests: Sequence[KnownTest]) -> list[str]:
    ids = _distinct(["::".join([each.path, *each.names]) for each in tests])
    return ids if len(ids) <= MOST_ARGUMENTS else _files(tests)


def _files(tests: Sequence[KnownTest]) -> list[str]:
    return _distinct([each.path for each in tests])


def _dotted(tests: Sequence[KnownTest]) -> list[str]:
    return _distinct([".".join(each.names) for each in tests])


def _any_of(tests: Sequence[KnownTest]) -> str:
    return "|".join(_distinct([each.names[-1] for each in tests]))


def _go(tests: Sequence[KnownTest]) -> list[str]:
    packages = _distinct([f"./{posixpath.dirname(each.path)}".rstrip("/") for each in tests])
    return [*packages, "-run", f"^({_any_of(tests)})$"]


def _cargo(tests: Sequence[KnownTest]) -> list[str]:
    return ["--", *_distinct(["::".join(each.names) for each in tests])]


def _ctest(tests: Sequence[KnownTest]) -> list[str]:
    return ["-R", _any_of(tests)]


def _phpunit(tests: Sequence[KnownTest]) -> list[str]:
    return ["--filter", _any_of(tests)]


def _maven(tests: Sequence[KnownTest]) -> list[str]:
    classes = _distinct([posixpath.basename(each.path).partition(".")[0] for each in tests])
    return [f"-Dtest={','.join(classes)}", "-Dsurefire.failIfNoSpecifiedTests=false"]


@dataclass(frozen=True)
class _Runner:
    words: str
    """A pattern for the words that start it."""
    endings: tuple[str, ...]
    select: Callable[[Sequence[KnownTest]], list[str]]
    needs_names: bool = False
    has_list_options: bool = False
    """Whether an option may take all the words that follow it, as `--project a b` does."""


_PYTEST = _Runner(r"py\.?test", (".py", ".rst", ".txt", ".md"), _pytest)
_RUNNERS = (
    _PYTEST,
    _Runner("vitest|mocha|ava|node --test", _SCRIPT_FILES, _files),
    _Runner(r"jest(?:\.js)?|playwright test", _SCRIPT_FILES, _files, has_list_options=True),
    _Runner(r"-m unittest(?! discover)|manage\.py test", (".py",), _dotted, needs_names=True),
    _Runner("go test", (".go",), _go, needs_names=True),
    _Runner(r"cargo(?: \+\S+)? (?:test|nextest run)", (".rs",), _cargo, needs_names=True),
    _Runner("rspec", (".rb",), _files),
    _Runner("prove", (".t",), _files),
    _Runner("ctest", ("",), _ctest, needs_names=True),
    _Runner("phpunit", (".php",), _phpunit, needs_names=True),
    _Runner(r"mvnw?(?= (?:.* )?(?:test|verify)(?: |$))", (".java", ".kt"), _maven),
)
# What may stand before a runner: variables, and programs that only start it.
_LAUNCHERS = (
    r"(?>(?:\w+=\S*|-\S+|\S*python[\d.]*|coverage|uvx?|poetry|pipenv|pdm|hatch|npx|pnpm|yarn|bundle|php|xvfb-run"
    r"|run|exec|time|env|cross-env|c8|nyc|node) )*(?:\S*/)?"
)


def narrowed(command: str, tests: Sequence[KnownTest], read: ReadFile) -> str | None:
    """Make a simple command run only these tests. Return None if that cannot be done for certain."""
    words = shell_text.split(command, _SPACE)
    started, separator = words, []
    if script := _PACKAGE_SCRIPT.fullmatch(" ".join(words)):
        text = package_script(script[1], read)
        # Arguments can be added only to a script that is one command.
        started = text.split() if len(shell_text.simple_commands(text)) == 1 else []
        separator = ["--"] if words[0] == "npm" else []
    runner = _runner_of(started)
    if not runner or not tests or not all(_can_name(runner, each) for each in tests):
        return None
    # A script's own `--coverage` cannot be taken out, and a few tests would miss the least coverage.
    if script and (runner.endings != _SCRIPT_FILES or "--coverage" in started):
        return None
    options = [word for word in started if word.startswith("-")]
    if runner.has_list_options and options and not _SWITCH.fullmatch(options[-1]):
        return None
    selection = [*separator, *runner.select(tests)]
    if len(selection) > MOST_ARGUMENTS + 1 or not all(map(_is_selection, selection)):
        return None
    kept = [word for at, word in enumerate(words) if not _selects_more(words, at, tests)]
    if "--" in kept and selection[0] == "--":
        del selection[0]
    # A few tests alone would miss the project's least coverage.
    if runner is _PYTEST and _measures_coverage(command, read):
        selection.append("--no-cov")
    return " ".join([*kept, shlex.join(selection)])


def _measures_coverage(command: str, read: ReadFile) -> bool:
    """Tell whether pytest gets `--cov`. Where only tox passes it, the plugin may not even be installed."""
    options = (found for name in _PYTEST_SETTINGS for found in _PYTEST_OPTIONS.findall(read(name) or ""))
    return any("--cov" in each for each in (command, *options))


def started_by(words: Sequence[str]) -> tuple[str, int] | None:
    """Name the known runner that a command starts, as in `go test`, and count the words up to its name."""
    command = " ".join(words)
    for runner in _RUNNERS:
        if match := re.match(rf"{_LAUNCHERS}({runner.words})(?= |$)", command):
            name = re.sub(r" \+\S+|\.js$|\.(?=test$)", "", match[1])
            lengths = accumulate(len(word) + 1 for word in words)
            return name, sum(length <= match.end() + 1 for length in lengths)
    return None


def runs_tests(command: str) -> bool:
    """Tell whether a simple command starts a known test runner, or a package's test script."""
    return bool(_runner_of(shell_text.split(command, _SPACE)) or _PACKAGE_SCRIPT.match(command))


def is_narrowing(command: str, whole: str) -> bool:
    """Tell whether a command does no more than another, a test runner's, because it only picks tests."""
    words, given = shell_text.split(command, _SPACE), shell_text.split(whole, _SPACE)
    if not (_runner_of(given) and _runner_of(words)) and not (
        _PACKAGE_SCRIPT.fullmatch(whole) and command.startswith(f"{whole} ")
    ):
        return False
    if re.search(r"[;&|<>\n]", shell_text.masked(whole)):
        return False
    for at, word in enumerate(given):
        if words[:1] == [word]:
            del words[0]
        elif not (word == "--coverage" or _is_operand(given, at)):
            return False
    with suppress(ValueError):
        added = shlex.split(" ".join(words))
        return shlex.join(added) == " ".join(words) and all(map(_is_selection, added))
    return False


def _runner_of(words: Sequence[str]) -> _Runner | None:
    command = " ".join(words)
    return next(
        (each for each in _RUNNERS if re.match(rf"{_LAUNCHERS}(?:{each.words})(?: |$)", command)), None
    )


def package_script(name: str, read: ReadFile) -> str:
    """Return a script of package.json, or nothing if there is none of that name."""
    with suppress(ValueError, KeyError, TypeError):
        return str(json.loads(read("package.json") or "")["scripts"][name])
    return ""


def _can_name(runner: _Runner, test: KnownTest) -> bool:
    if _PATTERN_CHARACTERS.search(test.path):
        return False
    return test.path.endswith(runner.endings) and (bool(test.names) or not runner.needs_names)


def _is_selection(word: str) -> bool:
    """Tell whether a word can only pick tests. `-` would start an option, and `@` a file of options."""
    if _SELECTING_FLAGS.fullmatch(word):
        return True
    return bool(word) and word.isprintable() and word[0] not in "-@/~" and ".." not in word.split("/")


def _is_operand(words: Sequence[str], at: int) -> bool:
    """Tell whether a word comes after the runner's own, and is neither an option nor the value of one."""
    if words[at].startswith("-") or not _runner_of(words[:at]):
        return False
    return not words[at - 1].startswith("-") or bool(_SWITCH.fullmatch(words[at - 1]))


def _selects_more(words: Sequence[str], at: int, tests: Sequence[KnownTest]) -> bool:
    """Tell whether a word names a folder, file or pattern that holds the tests, and so others too."""
    if words[at] == "--coverage":
        return True
    pattern = posixpath.normpath(words[at].strip("'\"").removesuffix("...") or ".").replace("**/", "*")
    holds = (
        pattern == "." or fnmatch(each.path, pattern) or each.path.startswith(f"{pattern}/") for each in tests
    )
    return any(holds) and _is_operand(words, at)


def _distinct(words: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(words))
