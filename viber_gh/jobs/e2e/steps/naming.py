"""Compares elements with the name that a step gives, from an exact match down to a hint in a class."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from viber_gh.jobs.e2e.page.locate import COUNTER
from viber_gh.jobs.e2e.page.snapshot import Element
from viber_gh.jobs.e2e.steps.words import among, matches, vocabulary

_SMALL_WORDS = {"the", "a", "an"}
_PHRASAL = re.compile(r"\b(log|sign)[ -](in|out|on|off)\b")
_REVERSING = {"not", "no", "never", "don", "without", "all", "everything", "undo", "cancel", "stop"}
_SHORTEST_STEM = 4


def plain(text: str) -> str:
    """Normalise a name's letter case, quotes and spacing."""
    text = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("’“”", '\'""'))
    return " ".join(text.split()).strip(" :*") or text.strip()


@cache
def _synonyms() -> dict[str, str]:
    return {word: main for main, others in reversed(vocabulary()["synonyms"].items()) for word in others}


def stems(text: str, *, with_synonyms: bool = True) -> list[str]:
    """Split a name into singular words, without articles."""
    words = re.findall(r"[^\W_]+|[×✖✕✗🗑]", _PHRASAL.sub(r"\1\2", plain(text)))
    singular = (re.sub(r"(?<=\w\w)ies$", "y", word) for word in words if word not in _SMALL_WORDS)
    singular = (re.sub(r"(?<=[xh])es$|(?<=\w\w[^\Wsu])s$", "", word) for word in singular)
    return [_synonyms().get(word, word) if with_synonyms else word for word in singular]


def is_hinted(element: Element, name: str) -> bool:
    """Tell whether an id or a class suggests the name, as `cart-count` suggests `counter`."""
    hints, wanted = stems(" ".join(element.hints)), stems(name)

    def is_near(word: str, hint: str) -> bool:
        shorter, longer = sorted((word, hint), key=len)
        is_ending = longer.startswith(shorter) and (shorter is word or len(longer) - len(shorter) <= 3)
        return word == hint or (len(shorter) >= _SHORTEST_STEM and is_ending)

    return bool(wanted) and all(any(is_near(word, hint) for hint in hints) for word in wanted)


def _names(element: Element) -> list[str]:
    names = [element.name, element.label, element.get("placeholder")]
    if element.is_field and not element.label and element.parent:
        # A label that was never tied to its field.
        siblings = element.parent.children
        place = siblings.index(element)
        names.append(element.parent.own_text)
        if place and not siblings[place - 1].is_field:
            names.append(siblings[place - 1].text)
    elif not element.is_field and (element.own_text or element.role in ("paragraph", "cell")):
        names.append(element.text[:300])
    elif not element.name:
        names += [each.text for each in element.children[:1] if each.role == "heading"]
    return [each for each in names if each]


def best(
    pool: Sequence[Element], name: str, *, is_quoted: bool, whole: bool, in_part: bool = True
) -> list[Element]:
    """Return the elements that fit a name best. With `whole`, a part of a name will not do."""
    wanted, words = plain(name), stems(name)
    own_words = stems(name, with_synonyms=False)

    def by_name(test: Callable[[str], bool]) -> Callable[[Element], bool]:
        return lambda element: any(map(test, _names(element)))

    def by_attribute(element: Element) -> bool:
        values = [element.get(each) for each in ("id", "name", "data-testid", "title", "alt")]
        if not element.is_field:
            values.append(element.get("value"))
        return wanted in map(plain, filter(None, values))

    def has_same_words(own: str) -> bool:
        own = COUNTER.sub("", own)
        is_same = bool(own_words) and stems(own, with_synonyms=False) == own_words
        return is_same and (not is_quoted or _letters(own) == _letters(name))

    tiers = [by_name(lambda each: plain(each) == wanted), by_name(has_same_words), by_attribute]
    if not is_quoted:
        tiers.append(by_name(lambda each: bool(words) and stems(each) == words))
    whole = whole or all(matches(among("weighty"), each) for each in name.split())

    def is_part_of(own: str, *, with_synonyms: bool) -> bool:
        # `Delete` is no part of `Delete all`, nor `Subscribe` of `Do not subscribe`.
        theirs = set(stems(own, with_synonyms=with_synonyms))
        ours = set(words if with_synonyms else own_words)
        return bool(ours) and len(own) < 80 and ours <= theirs and not (theirs - ours) & _REVERSING

    if not whole and in_part:
        tiers.append(by_name(lambda each: is_part_of(each, with_synonyms=False)))
        if not is_quoted:
            tiers.append(by_name(lambda each: is_part_of(each, with_synonyms=True)))
    if not whole and not is_quoted:
        tiers.append(lambda each: is_hinted(each, name))
    found = next(filter(None, (list(filter(test, pool)) for test in tiers)), [])
    return [each for each in found if name.strip() in _names(each)] or found


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", plain(text))


def nearest(pool: Iterable[Element], name: str) -> tuple[str, ...]:
    """Describe the elements whose names are most like this one, for an error message."""

    def likeness(element: Element) -> float:
        own = plain(element.name or element.own_text or element.get("id"))[:100]
        return difflib.SequenceMatcher(None, plain(name)[:100], own).ratio()

    known = [each for each in pool if each.visible and (each.name or each.own_text or each.is_field)][:2000]
    return tuple(dict.fromkeys(map(str, sorted(known, key=lambda each: -likeness(each)))))[:5]
