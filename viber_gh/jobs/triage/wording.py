"""Loads the patterns in rules/wording.toml."""

import re
import tomllib
from functools import cache

from viber_gh.jobs.triage.words import RULES
from viber_gh.system import encoding


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(encoding.packaged(RULES / "wording.toml"))


@cache
def name_pattern(name: str) -> re.Pattern[str]:
    """Return the pattern for a whole label or tag that has this meaning."""
    return re.compile(_table()["names"][name], re.VERBOSE)


@cache
def sign(name: str) -> re.Pattern[str]:
    """Return the pattern to search an issue's lower-case text with."""
    return re.compile(_table()["signs"][name], re.VERBOSE | re.MULTILINE)
