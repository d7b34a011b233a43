"""Tells a test that finds a bug from one that only misses a name which the change adds."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping

from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.results.model import Case, headline
from viber_gh.system import encoding
from viber_gh.system.lazy import cached_property
from viber_gh.text import symbols

_CANNOT_LOAD = re.compile(
    r"\b(?:Import|ModuleNotFound|Load)Error\b|MODULE_NOT_FOUND|[Cc]annot find (?:module|package|symbol)"
    r"|Failed to (?:resolve|load)|does not provide an export|error(?:\[E\d+\]| (?:TS|CS)\d+)|\[build failed\]"
    r"|[Cc]ompilation (?:failed|error)|could not compile|undefined reference"
    r"|(?:command |\d: \S+: )not found$",
    re.MULTILINE,
)
_CALLED_IN_A_NEW_WAY = re.compile(r"unexpected keyword argument|positional arguments? but \d+ w")
_LACKS = re.compile(
    r"(?<!'NoneType' object )(?:has no attribute|does not have the attribute|NameError: name) '(\w+)'"
    r"|(\w+)[)'\"]* (?:is not (?:a function|a constructor|defined)|does not exist)"
    r"|(?:undefined (?:local variable or )?method|uninitialized constant|Call to undefined \w+)"
    r" \W?(?:\S+:)?(\w+)"
    r"|fixture '(\w+)' not found"
)
_LACKS_IN_A_CALL_OR_IMPORT = re.compile(
    r"(?:unexpected keyword argument|cannot import name) '(\w+)'|No module named '(?:\w+\.)*(\w+)'"
)
_GO_COMPILER = re.compile(r"\.go:\d+:\d+: ")
_PYTHON_PLACE = re.compile(r"^(\S+\.py):\d+: (\w+)\Z", re.MULTILINE)
_WORD = re.compile(rb"\w+")


class NewNames:
    """The names that a change's code adds."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._words_by_unit: dict[str, set[str]] = {}

    def missed_by(self, case: Case) -> bool:
        """Tell whether a failure on the old code says only that something is not there yet."""
        if not case.name:
            return bool(_GO_COMPILER.search(case.message) or self.missed_in(case.message))
        if self._is_missed_by_the_code(case):
            return False
        # A test may expect an ImportError, or a message that reads like one.
        if not case.is_assertion and (
            _CANNOT_LOAD.search(case.message) or _CALLED_IN_A_NEW_WAY.search(case.message)
        ):
            return True
        lacks_an_attribute = self._raised_in_the_tests(case) == "AttributeError" and _LACKS.search(
            case.message
        )
        return bool(lacks_an_attribute) or self._lacks_one(case.message)

    def _raised_in_the_tests(self, case: Case) -> str:
        """Name the class of a Python error, if it was raised in a test's file rather than in the code."""
        place = _PYTHON_PLACE.search(case.detail)
        return place[2] if place and self._change.layout.is_for_tests(place[1]) else ""

    def _is_missed_by_the_code(self, case: Case) -> bool:
        """Tell whether the old code itself asks for what is missing, which is a bug like any other."""
        if self._raised_in_the_tests(case):
            return False
        found = [*_LACKS.findall(case.message), *_LACKS_IN_A_CALL_OR_IMPORT.findall(case.message)]
        if not (names := {"".join(groups) for groups in found}):
            return False
        if case.unit not in self._words_by_unit:
            self._words_by_unit[case.unit] = _words(self._change.contents([case.unit])[1])
        # Without the test's source, there is no telling who asks.
        own = self._words_by_unit[case.unit]
        return bool(own) and names.isdisjoint(own) and names.isdisjoint(self._words_of_changed_tests)

    @cached_property
    def _words_of_changed_tests(self) -> set[str]:
        return _words(self._change.contents(self._change.test_paths)[1])

    def missed_in(self, output: str) -> str:
        """Return the line of a command's output that says that something is not there yet, if one does."""
        for line in output.split("\n"):
            if _CANNOT_LOAD.search(line) or _CALLED_IN_A_NEW_WAY.search(line) or self._lacks_one(line):
                return headline(line)
        return ""

    def _lacks_one(self, message: str) -> bool:
        return any("".join(groups) in self._names for groups in _LACKS.findall(message))

    @cached_property
    def _names(self) -> set[str]:
        old, new = self._change.contents(self._change.code_paths)
        modules = (posixpath.basename(path).partition(".")[0] for path in new.keys() - old.keys())
        return {*(_words(new) - _words(old)), *modules, *(defined_in(new) - defined_in(old))}


def _words(contents: Mapping[str, bytes]) -> set[str]:
    found = {word for content in contents.values() for word in _WORD.findall(content)}
    return set(map(encoding.lossy, found))


def defined_in(contents: Mapping[str, bytes]) -> Counter[str]:
    """Count how often each name is defined in the files."""
    return Counter(
        each.name
        for path, content in contents.items()
        for each in symbols.definitions(content, path.rpartition(".")[2])
    )
