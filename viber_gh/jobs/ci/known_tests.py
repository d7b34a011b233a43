"""Looks up the failing tests that a log names in the repository."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.runners import KnownTest
from viber_gh.jobs.ci.code import Code
from viber_gh.jobs.ci.places import Place, path_in

_AFTER_A_PATH = re.compile(r"(?P<path>[^\s:]+\.[A-Za-z]\w{0,3})(?::\d+)?(?:(?:::| [>#] )(?P<rest>.+))?")
_PARAMETERS = re.compile(r"[\[(/].*| with data set .*")
_IDENTIFIERS = re.compile(r"\w+(?:(?:::|[.#\\])\w+)*")
_TITLES = re.compile(" [>›] ")
_HOLDS_TESTS = re.compile(r"test|spec|\.(?:rs|t)$|CMakeLists", re.IGNORECASE)
_DOCUMENTS = (".md", ".rst", ".json", ".xml", ".log", ".snap", ".yml", ".yaml")


@dataclass(frozen=True)
class FailingTest:
    """A failing test by its name in the log, and where it is in the repository."""

    name: str
    known: KnownTest | None


def look_up(names: Sequence[str], places: Sequence[Place], code: Code) -> list[FailingTest]:
    """Find each test's file. One that is not there, or could be in several files, is not known."""
    by_path = {name: test for name in names if (test := _with_path(name, code))}
    others = [name for name in names if name not in by_path]
    holding = code.may_hold(list(filter(None, (_own_name(name) for name in others))))
    named = list(dict.fromkeys(place.path for place in places))
    return [by_path.get(name) or FailingTest(name, _by_name(name, named, holding, code)) for name in names]


def _with_path(name: str, code: Code) -> FailingTest | None:
    if not (match := _AFTER_A_PATH.fullmatch(name)) or not (path := path_in(match["path"], code)):
        return None
    # Parameters are the log's own text, so they never become part of a command.
    parts = tuple(_PARAMETERS.sub("", match["rest"] or "").split("::"))
    text = code.text(path) or ""
    is_there = all(each.isidentifier() and _has_word(text, each) for each in parts)
    if match["rest"] and path.endswith(".py") and not is_there and not _has_word(text, parts[0]):
        return FailingTest(name, None)
    return FailingTest(path + name[match.end("path") :], KnownTest(path, parts if is_there else ()))


def _identifiers(name: str) -> tuple[str, ...]:
    bare = _PARAMETERS.sub("", name)
    return tuple(re.findall(r"\w+", bare)) if _IDENTIFIERS.fullmatch(bare) else ()


def _own_name(name: str) -> str:
    """Return the part of a name that the test's source must have: its function, or its own title."""
    parts = _identifiers(name) or _TITLES.split(name)
    return parts[-1] if parts[-1].isprintable() else ""


def _by_name(name: str, named: Sequence[str], holding: Sequence[str], code: Code) -> KnownTest | None:
    parts, own = _identifiers(name), _own_name(name)
    of_module = [path for end in range(1, len(parts)) for path in code.paths.of_module(parts[:end])[0][:3]]
    for candidates in (named, of_module, holding):
        found = [
            path
            for path in dict.fromkeys(candidates)
            if _HOLDS_TESTS.search(path)
            and not path.endswith(_DOCUMENTS)
            and _has_word(code.text(path) or "", own)
        ]
        if len(found) == 1:
            return KnownTest(found[0], parts)
    return None


def _has_word(text: str, word: str) -> bool:
    return bool(word) and word in text and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))
