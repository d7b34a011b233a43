"""Tells which field of a test case a column, a key or a heading names. The names are in `columns.toml`."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from viber_gh.system import encoding

Role = Literal[
    "id",
    "title",
    "section",
    "type",
    "precondition",
    "number",
    "action",
    "data",
    "parameters",
    "expected",
    "call",
    "covers",
]
Columns = dict[Role, list[int]]
"""The positions of each field's columns, the best first."""

_LONGEST_NAME = 80
_REMARK = re.compile(r"\([^()]*\)\W*$")


class _Meaning(NamedTuple):
    is_doubtful: bool
    rank: int
    role: Role


def key_of(name: str) -> str:
    """Reduce a name to what counts in comparing it."""
    return re.sub(r"[^\w#]|_", "", name.casefold()).removesuffix("s")


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(encoding.packaged(Path(__file__).with_name("columns.toml")))


@cache
def _meanings() -> dict[str, _Meaning]:
    return {
        key_of(name): _Meaning(group == "other-names", rank, role)
        for group in ("names", "other-names")
        for role, names in _table()[group].items()
        for rank, name in enumerate(names)
    }


@cache
def _words(group: str) -> set[str]:
    return set(map(key_of, _table()["words"][group]))


def is_verdict(text: str) -> bool:
    return key_of(text) in _words("verdicts")


def is_aside(heading: str) -> bool:
    return key_of(heading) in _words("asides")


def is_group(issue_type: str) -> bool:
    return key_of(issue_type) in _words("groups")


def names_cases(key: str) -> bool:
    return key_of(key) in _words("cases")


def _meaning_of(name: str) -> _Meaning | None:
    if not name or len(name) > _LONGEST_NAME:
        return None
    return _meanings().get(key_of(name)) or _meanings().get(key_of(_REMARK.sub("", name)))


def role_of(name: str) -> Role | None:
    meaning = _meaning_of(name)
    return meaning.role if meaning else None


def part_named(label: str) -> Role | None:
    """Tell which part of a case a heading or a label starts. `Contents` is too vague to mean the steps."""
    role = role_of(label)
    if role in ("precondition", "data", "expected") or (role == "action" and not is_doubtful(label)):
        return role
    return None


def is_doubtful(name: str) -> bool:
    """Tell whether a name has other meanings too, as `Result` has."""
    meaning = _meaning_of(name)
    return bool(meaning and meaning.is_doubtful)


def columns_of(names: Sequence[str]) -> Columns:
    """Find each field among the names. A doubtful name counts only if the field has no better one."""
    known = sorted((meaning, place) for place, name in enumerate(names) if (meaning := _meaning_of(name)))
    found: Columns = {}
    for meaning, place in known:
        if not meaning.is_doubtful or meaning.role not in found:
            found.setdefault(meaning.role, []).append(place)
    return found
