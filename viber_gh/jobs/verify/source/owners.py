"""Finds the definition that a runner's result came from."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from viber_gh.jobs.verify.source.model import ANY_TEXT, Definition

_REPEAT = re.compile(r" #\d+$")


def unit_of(path: str) -> str:
    """Return the unit under which a runner reports a test file's tests."""
    return posixpath.dirname(path) or "." if path.endswith(".go") else path


class Owners:
    """Some definitions, searched by the unit and the name under which a runner reports a test."""

    def __init__(self, definitions: Iterable[Definition]) -> None:
        self._by_unit_and_name: dict[tuple[str, str], list[Definition]] = defaultdict(list)
        self._by_name: dict[str, list[Definition]] = defaultdict(list)
        self._by_title: dict[str, dict[str, Definition]] = defaultdict(dict)
        for each in definitions:
            if each.path.endswith((".py", ".go")):
                self._by_unit_and_name[unit_of(each.path), each.names[-1]].append(each)
            elif each.path.endswith(".rs"):
                self._by_name[each.names[-1]].append(each)
            else:
                self._by_title[each.path][" ".join(each.names)] = each
        # The title with the most fixed text is the likeliest to be meant.
        self._patterns = {
            path: sorted(titles, key=lambda title: -len(title.replace(ANY_TEXT, "")))
            for path, titles in self._by_title.items()
        }

    def of(self, unit: str, name: str) -> Definition | None:
        name = _REPEAT.sub("", name)
        if unit.endswith(".py"):
            return self._in_python(unit, name.partition("[")[0].split("::"))
        if unit.endswith(".rs"):
            return self._in_rust(unit, name.split("::"))
        for path in [unit] if unit else self._by_title:
            if found := self._in_javascript(path, name.replace(" > ", " ")):
                return found
        return next(iter(self._by_unit_and_name.get((unit, name.partition("/")[0]), ())), None)

    def _in_python(self, unit: str, names: Sequence[str]) -> Definition | None:
        named = self._by_unit_and_name.get((unit, names[-1]), [])
        inherited = named[0] if len(named) == 1 and len(named[0].names) > 1 and len(names) > 1 else None
        return next((each for each in named if each.names == tuple(names)), inherited)

    def _in_rust(self, unit: str, names: Sequence[str]) -> Definition | None:
        # A test with several cases becomes a module of them.
        for path in (tuple(names), tuple(names[:-1])):
            for each in self._by_name.get(path[-1], ()) if path else ():
                inside = posixpath.relpath(each.path, posixpath.dirname(unit) or ".")
                modules = (
                    [] if each.path == unit else inside.removesuffix(".rs").removesuffix("/mod").split("/")
                )
                if (*modules, *each.names) == path:
                    return each
        return None

    def _in_javascript(self, path: str, name: str) -> Definition | None:
        if not (titles := self._by_title.get(path)):
            return None
        if name in titles:
            return titles[name]
        return next((titles[each] for each in self._patterns[path] if _fits(each, name)), None)


def _fits(title: str, name: str) -> bool:
    """Tell whether a name can have come from a title, perhaps in a group that a function has opened."""
    *pieces, last = title.replace(" > ", " ").split(ANY_TEXT)
    if not pieces:
        return f" {name}".endswith(f" {last}")
    position = 0
    for piece in pieces:
        if (position := name.find(piece, position)) < 0:
            return False
        position += len(piece)
    return name[position:].endswith(last)
