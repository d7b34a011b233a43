"""Recognises what a pull request template's headings and lines ask for, by rules/template.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from viber_gh.formats.forms.model import folded
from viber_gh.system import encoding


@cache
def _rules() -> dict[str, dict[str, str]]:
    return tomllib.loads(encoding.packaged(Path(__file__).parent / "rules" / "template.toml"))


def pattern(name: str) -> str:
    return _rules()["lines"][name]


def role_of(heading: str) -> str | None:
    words = re.sub(r"^\W+|\W+$|[*_`]", "", folded(re.sub(r":\w+:", "", heading[:200])))
    for name, rule in _rules()["roles"].items():
        if re.search(rule, words, re.VERBOSE):
            return name.removesuffix("_too")
    return None


def is_placeholder(line: str) -> bool:
    text = folded(line[:500]).lstrip("> ")
    return bool(re.fullmatch(pattern("placeholder"), text.strip("*_ ") or text, re.VERBOSE))


def asks_for_description(hint: str) -> bool:
    return bool(re.search(pattern("asks_for_description"), _words(hint), re.VERBOSE))


def is_aside(text: str) -> bool:
    return bool(re.search(pattern("aside"), _words(text), re.VERBOSE))


def _words(text: str) -> str:
    return re.sub(r"^\W+", "", folded(text[:1000]))
