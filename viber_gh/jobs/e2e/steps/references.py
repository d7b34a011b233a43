"""Reads a noun phrase as a name, a kind of element, and a position among others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from viber_gh.jobs.e2e.page.snapshot import Element
from viber_gh.jobs.e2e.steps.memory import View
from viber_gh.jobs.e2e.steps.words import LITERAL, ORDINAL, are_plain_words, index_of, matches, vocabulary

PLACE = re.compile(
    r"(?i) (in|inside|within|on|from|of|for|next to|beside|near|by|under|below|beneath|above)(?= )"
)
_INTRODUCES_A_NAME = (
    r"(?:labell?ed|named|called|titled|saying|reading|that says|that reads"
    r"|with (?:the )?(?:text|label|name|title))"
)


@dataclass(frozen=True)
class Reference:
    """One way to read a noun phrase."""

    name: str = ""
    is_quoted: bool = False
    kind: tuple[str, ...] = ()
    index: int | None = None
    is_whole: bool = False
    """It may be a name only because all of the phrase is one, so no part of a name may fit it."""


def split_at_places(phrase: str) -> list[tuple[str, str, str]]:
    """Split `Delete in the row of Tea` at each of its first prepositions: a thing, the word, and a place."""
    found = list(PLACE.finditer(phrase))[:4]
    return [(phrase[: each.start()], each[1].lower(), phrase[each.end() + 1 :]) for each in found]


def kind_in(words: str) -> tuple[tuple[str, ...], str]:
    """Return the roles that the phrase's last or first words call for, and its other words."""
    tokens = words.split()
    ends = [(tokens[-n:], tokens[:-n]) for n in (2, 1)] + [(tokens[:n], tokens[n:]) for n in (2, 1)]
    for kind, rest in ends:
        for names, roles in vocabulary()["kinds"].items():
            if " ".join(kind).lower() in names.split("|"):
                return tuple(roles), " ".join(rest)
    return (), words


def references_in(view: View, phrase: str) -> Iterator[Reference]:
    """Yield each way to read a noun phrase, the most literal first."""
    nth = matches(rf"({ORDINAL}) (.+)", phrase)
    if not re.search(LITERAL, phrase):
        yield Reference(phrase, is_whole=True)
    words, index = (nth[2], index_of(nth[1])) if nth else (phrase, None)
    if quoted := matches(rf"(.*?)(?: ?{_INTRODUCES_A_NAME})?:? ?({LITERAL})(.*)", words):
        kind, rest = kind_in(quoted[3])
        kind, rest = (kind, f"{quoted[1]} {rest}") if kind else kind_in(f"{quoted[3]} {quoted[1]}")
        if len(rest.split()) <= 3 and are_plain_words(rest) and not re.search(LITERAL, rest):
            yield Reference(view.words.text(quoted[2]), True, kind, index)
        return
    for name, position in dict.fromkeys([(phrase, None), (words, index)]):
        kind, rest = kind_in(name)
        rest = re.sub(rf"(?i)^{_INTRODUCES_A_NAME} ", "", rest)
        is_whole = bool(PLACE.search(f"{rest} ")) or " and " in rest
        yield Reference(rest, False, kind, position, is_whole)
        # In "the Active filter link", both words say what it is.
        if kind and (inner := kind_in(rest))[0]:
            yield Reference(inner[1], False, kind, position, is_whole)


def is_of_kind(element: Element, kind: Sequence[str]) -> bool:
    return (
        element.role in kind
        or f"<{element.tag}>" in kind
        or any(f".{word}" in kind for word in element.hints)
    )
