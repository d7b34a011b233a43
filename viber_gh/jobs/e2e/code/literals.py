"""Writes a step's words into code as strings, comments and names, so that they cannot become code."""

import re
import textwrap

from viber_gh.jobs.e2e.program import Chain
from viber_gh.text import escape
from viber_gh.text.slugs import slug

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def string(text: str) -> str:
    """Write a literal that is the same text in Python and in TypeScript."""
    quote = "'" if text.count('"') > text.count("'") else '"'

    def written(character: str) -> str:
        if character in _ESCAPES or character == quote:
            return _ESCAPES.get(character, f"\\{quote}")
        return character if character.isprintable() or ord(character) > 0xFFFF else f"\\u{ord(character):04x}"

    return quote + "".join(map(written, text)) + quote


def comment(text: str) -> list[str]:
    """Wrap a text into the lines of a comment."""
    lines = textwrap.wrap(escape.printable(text), 92, break_long_words=False, break_on_hyphens=False)
    # A comment that starts so would be an instruction to a linter or to the compiler.
    return [
        re.sub(r"^(?=[@#/!]|(?:type|noqa|fmt|ruff|eslint|viber-gh)\b)", "- ", " ".join(each.split()))
        for each in lines
    ]


def ascii_only(name: str) -> str:
    """Drop the characters of a slug that are not ASCII, for the name of a file or a variable."""
    return "".join(filter(str.isascii, name)).strip("-")


class Variables:
    """The variables of one test, each made when it is first used."""

    def __init__(self) -> None:
        self._known: list[tuple[Chain, str]] = []
        self._taken: set[str] = set()
        self.new: list[tuple[str, Chain]] = []

    def forget(self) -> None:
        """Use none of the variables so far again, since they belong to another tab."""
        self._known = []

    def split(self, chain: Chain) -> tuple[str, Chain]:
        """Return the variable that a chain starts from, and the calls that follow it."""
        length = max((n + 1 for n, call in enumerate(chain.calls) if call.alias), default=0)
        if not length:
            return chain.root, chain
        start, rest = Chain(chain.root, chain.calls[:length]), Chain(chain.root, chain.calls[length:])
        if name := next((name for known, name in self._known if known == start), None):
            return name, rest
        words = ascii_only(slug(start.calls[-1].alias)).split("-")
        stem = "_".join([*words[:-1][:3], words[-1]]).strip("_") or "element"
        if not stem[0].isalpha() or "_" not in stem:
            stem = f"the_{stem}"
        taken = self._taken
        name = next(
            each for each in (stem, *(f"{stem}_{n + 2}" for n in range(len(taken)))) if each not in taken
        )
        self._known.append((start, name))
        self._taken.add(name)
        self.new.append((name, start.called("")))
        return name, rest
