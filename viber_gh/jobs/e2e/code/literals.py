"""How a step's words are written into code so that they stay words."""

import keyword
import re
import textwrap

from viber_gh.jobs.e2e.program import Chain
from viber_gh.text import escape
from viber_gh.text.slugs import slug

_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def string(text: str) -> str:
    """A literal that is the same text in Python and in TypeScript."""
    quote = "'" if text.count('"') > text.count("'") else '"'

    def written(character: str) -> str:
        if character in _ESCAPES or character == quote:
            return _ESCAPES.get(character, f"\\{quote}")
        return character if character.isprintable() or ord(character) > 0xFFFF else f"\\u{ord(character):04x}"

    return quote + "".join(map(written, text)) + quote


def comment(text: str) -> list[str]:
    lines = textwrap.wrap(escape.printable(text), 92, break_long_words=False, break_on_hyphens=False)
    # A comment that starts so would be an instruction to a linter or to the compiler.
    return [
        re.sub(r"^(?=[@#/!]|(?:type|noqa|fmt|ruff|eslint|viber-gh)\b)", "- ", " ".join(each.split()))
        for each in lines
    ]


class Names:
    """The variables of one test, each made when it is first used."""

    def __init__(self) -> None:
        self._known: list[tuple[Chain, str]] = []
        self.new: list[tuple[str, Chain]] = []

    def split(self, chain: Chain) -> tuple[str, Chain]:
        """The variable that the chain starts from, and the calls that follow it."""
        length = max((n + 1 for n, call in enumerate(chain.calls) if call.alias), default=0)
        if not length:
            return chain.root, chain
        start, rest = Chain(chain.root, chain.calls[:length]), Chain(chain.root, chain.calls[length:])
        if name := next((name for known, name in self._known if known == start), None):
            return name, rest
        words = slug(start.calls[-1].alias).encode("ascii", "ignore").decode().strip("-").split("-")
        stem = "_".join([*words[:-1][:3], words[-1]]).strip("_") or "element"
        stem = stem if stem[0].isalpha() and "_" in stem and not keyword.iskeyword(stem) else f"the_{stem}"
        taken = {name for _, name in self._known}
        name = next(
            each for n in range(1, len(taken) + 2) if (each := stem if n == 1 else f"{stem}_{n}") not in taken
        )
        self._known.append((start, name))
        self.new.append((name, start.called("")))
        return name, rest
