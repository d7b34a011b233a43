"""Masks the quoted parts of a step, so that nothing in them is read as grammar, and looks words up."""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

from viber_gh.jobs.e2e.program import Secret
from viber_gh.system import encoding

_FIRST = 0xF0000
LITERAL = "[\U000f0000-\U000ffffd]"
"""One private character stands for each quoted part."""
LITERALS = rf"{LITERAL}(?:(?:,? and |, ?){LITERAL})*"
REMARK = re.compile(r" ?\(([^()]*)\)")
ARTICLE = r"(?:(?:the|a|an|my|your) )"
_NUMBERS = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
NUMBER = rf"(?:\d{{1,6}}|{_NUMBERS})"
ORDINAL = rf"(?:[1-9]\d?(?:st|nd|rd|th)|last|{_ORDINALS})"
_QUOTED = re.compile(
    r"""(?<!\w)(?:
      "(?P<double>(?:\\"[^"]*?\\"|(?<=\s)"\w[^"]*"(?=[\s.,?!][^"]*"(?!\w))|[^"])*?)"(?!\w)
    | “(?P<curly>(?:“[^“”]*”|[^“”])*)” | „(?P<german>[^“”]*)[“”]
    | «\s?(?P<french>[^»]*?)\s?» | 「(?P<corner>[^」]*)」
    | ['‘](?P<single>.*?)['’](?!\w) | `(?P<code>[^`]*)` | \*\*(?P<bold>[^*]+)\*\*
    | (?<![^\s(])(?P<address>(?:https?://|\{\w+\}(?=[/\#])|/|\#/)(?:[^\s]*[^\s.,;)])?)(?=[.,;)]*(?:\s|$))
    | (?P<variable>\$\{?[A-Z][A-Z0-9_]+\}?)
    | (?P<private>[\U000f0000-\U000ffffd]))""",
    re.VERBOSE | re.DOTALL,
)
# In quotes, "$USD" is text and "$SHOP_PASSWORD" is not.
_VARIABLE = re.compile(r"\$(?:\{|(?=\w*(?:_|PASS|TOKEN|SECRET|KEY)))([A-Z][A-Z0-9_]+)\}?")


@cache
def vocabulary() -> dict[str, Any]:
    return tomllib.loads(encoding.packaged(Path(__file__).with_name("vocabulary.toml")))


def among(name: str) -> str:
    """Return a pattern for any word of one of the vocabulary's lists."""
    return f"(?:{vocabulary()['words'][name]})"


def entry_for(table: str, text: str) -> str | None:
    """Return the key in a vocabulary table whose alternatives include the text."""
    return next((key for key, words in vocabulary()[table].items() if text.lower() in words.split("|")), None)


def matches(pattern: str, text: str) -> re.Match[str] | None:
    """Match the whole text, in any letter case."""
    return _compiled(pattern).fullmatch(text)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def number_of(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.split("|").index(word.lower())


def index_of(ordinal: str) -> int:
    word, words = ordinal.lower(), _ORDINALS.split("|")
    if word == "last":
        return -1
    return words.index(word) if word in words else int(word[:-2]) - 1


def is_plain_word(word: str) -> bool:
    """Tell whether a word may be passed over, which one such as "not" or "disabled" may not."""
    return not matches(among("weighty"), word)


def are_plain_words(text: str) -> bool:
    return all(map(is_plain_word, text.split()))


def without_article(text: str) -> str:
    return re.sub(rf"(?i)^{ARTICLE}+", "", text.strip())


class Words:
    """Keeps a scenario's quoted texts. In a masked step, one private character stands for each."""

    def __init__(self) -> None:
        self._literals: list[str] = []

    def mask(self, literal: str) -> str:
        """Keep a text, and return the character that stands for it."""
        self._literals.append(literal)
        return chr(_FIRST + len(self._literals) - 1)

    def read(self, step: str) -> str:
        """Mask each quoted text, address and variable in a step."""

        def mask(match: re.Match[str]) -> str:
            text = match[str(match.lastgroup)]
            if match.lastgroup == "bold" and (inner := _QUOTED.fullmatch(text)):
                return mask(inner)
            if match.lastgroup == "variable":
                return self.mask(f"${{{text.strip('${}')}}}")
            if match.lastgroup == "address" and text == "/" and match.string[match.end() :].strip(". "):
                return text
            return self.mask(re.sub(r'\\"(.*?)\\"', r'"\1"', text) if match.lastgroup == "double" else text)

        return " ".join(_QUOTED.sub(mask, unicodedata.normalize("NFC", step)).split()).rstrip(".!: ")

    def text(self, masked: str) -> str:
        """Unmask the words, leaving out the quotes."""
        return re.sub(LITERAL, lambda match: self._literal(match[0]), masked)

    def shown(self, masked: str) -> str:
        """Unmask the words for a message, with quotes."""
        return re.sub(LITERAL, lambda match: f'"{self._literal(match[0])}"', masked)

    def each(self, masked: str) -> list[str]:
        """List the quoted texts."""
        return [self._literal(one) for one in re.findall(LITERAL, masked)]

    def value(self, masked: str) -> str | Secret:
        """Unmask a value to be typed, which may name an environment variable."""
        text = self.text(masked)
        named = matches(
            r"(?:the )?(?:password|value|token|secret|key) (?:in|from|of) \$?((?-i:[A-Z][A-Z0-9_]+))", text
        )
        return Secret(match[1]) if (match := _VARIABLE.fullmatch(text) or named) else text

    def _literal(self, character: str) -> str:
        index = ord(character) - _FIRST
        return self._literals[index] if index < len(self._literals) else "\ufffd"
