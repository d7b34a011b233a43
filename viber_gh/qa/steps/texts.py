"""Assertions that a text is shown, or is not."""

import colorsys
import re
from decimal import Decimal

from viber_gh.qa.page.simulate import NEXT, PARENT, select
from viber_gh.qa.page.snapshot import Element, tidy
from viber_gh.qa.program import Chain, Check, Expect, Pattern, bounded, escaped, expect, loosely
from viber_gh.qa.steps.stage import View
from viber_gh.qa.steps.words import NotFound, Unresolved

_HUES = {"red": (-20, 15), "orange": (15, 45), "yellow": (45, 70), "green": (70, 170), "blue": (185, 260)}
COLOUR = f"(?:{'|'.join(_HUES)})"


def _shown(view: View, chain: Chain) -> list[Element]:
    return [each for each in select(view.page, chain) if each.visible]


def wanted(text: str, elements: list[Element], *, is_quoted: bool = True) -> Pattern:
    """Letter case counts, unless the step has no quotes or the page's style changes it."""
    if not text.strip():
        raise Unresolved("An empty text is on every page.")
    loose = bounded(text, ignore_case=True)
    if any(bounded(text).compiled().search(each.raw_text) for each in elements):
        return bounded(text)
    holders = [
        one for each in elements for one in (each, *each.descendants) if loose.compiled().search(one.raw_text)
    ]
    is_styled = any(each.styles["text-transform"] != "none" for each in holders)
    is_whole = not is_quoted and any(each.text.lower().startswith(text.lower()) for each in holders)
    return loose if is_styled or is_whole else bounded(text)


def locator(view: View, scope: Chain, text: str, *, is_quoted: bool = True) -> Chain:
    exact = scope.then("get_by_text", tidy(text), exact=True)
    if text.strip() and _shown(view, exact):
        return exact
    # A sentence is too long to be part of another by chance.
    if len(text.split()) > 2 and not re.search(r"^\d|\d$|[\"'“”‘’]", text):
        plain = scope.then("get_by_text", tidy(text))
        if _shown(view, plain) == _shown(
            view, scope.then("get_by_text", wanted(text, select(view.page, scope), is_quoted=is_quoted))
        ):
            return plain
    return scope.then("get_by_text", wanted(text, select(view.page, scope), is_quoted=is_quoted))


def any_visible(view: View, chain: Chain) -> Chain:
    return chain if len(select(view.page, chain)) < 2 else chain.then("filter", visible=True).then("first")


def is_shown(view: View, scope: Chain, text: str, *, is_quoted: bool = True) -> Check:
    return expect(any_visible(view, locator(view, scope, text, is_quoted=is_quoted)), "to_be_visible")


def is_on_the_page(view: View, text: str) -> bool:
    return bool(_shown(view, view.page.root.then("get_by_text", bounded(text, ignore_case=True))))


def is_absent(view: View, scope: Chain, text: str) -> Check:
    """In any letter case, and also as part of a longer text, but not of a longer word or number."""
    pattern = Pattern(wanted(text, []).source, ignore_case=True)
    needs_bounds = _shown(view, scope.then("get_by_text", text)) or re.search(r"""["'“”‘’]""", text)
    return expect(
        scope.then("get_by_text", pattern if needs_bounds else text).then("filter", visible=True),
        "to_have_count",
        0,
    )


def beside_label(view: View, scope: Chain, label: str, value: str, negated: bool) -> list[Check]:
    """`the total reads 5` for `Total: $5`, and for a term or a header with the value in the next cell."""
    start = re.compile(rf"(?i){loosely(label)}\b")
    labels = [
        each
        for one in select(view.page, scope)
        for each in (one, *one.descendants)
        if each.visible and each.role != "columnheader"
    ]
    spellings = {
        match[0]
        for each in labels
        if (match := start.match(each.own_text)) and not each.own_text[match.end() :].strip()[:1].isalpha()
    }
    if len(spellings) != 1:
        raise NotFound(f'Nothing on the page is labelled "{label}".')
    terms = [each for each in labels if each.text.rstrip(": ") in spellings and each.own_text]
    if len(terms) == 1 and (parent := terms[0].parent) and terms[0].next_sibling and not parent.own_text:
        term = scope.then("get_by_text", terms[0].text, exact=True)
        # A row's first cell is its name, and the value may be in any other.
        is_name = terms[0].tag not in ("dt", "th") and len(parent.children) > 2 and parent.row is parent
        place = term.then("locator", PARENT if is_name else NEXT)
        return (
            [expect(term, "to_be_visible"), is_absent(view, place, value)]
            if negated
            else [is_shown(view, place, value)]
        )
    label = rf"^\s*{escaped(spellings.pop())}[\s:$€£¥#]*"
    ending = bounded(value).source.rpartition(loosely(value))[2]
    chain = scope.then("get_by_text", Pattern(f"{label}{loosely(value)}{ending}"))
    if negated:
        return [
            expect(any_visible(view, scope.then("get_by_text", Pattern(label))), "to_be_visible"),
            expect(chain, "to_have_count", 0),
        ]
    return [expect(any_visible(view, chain), "to_be_visible")]


def as_spelled(view: View, number: str) -> str:
    """`1250` and `100.5`, as the page has them: `1,250` and `100.50`."""
    if not re.fullmatch(r"\d+(?:\.\d+)?", number):
        return number
    shown = re.findall(
        r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?",
        " ".join(each.own_text for each in view.page.elements if each.visible),
    )
    same = [each for each in shown if Decimal(each.replace(",", "")) == Decimal(number)]
    return number if number in same or not same else same[0]


def not_transparent(view: View, check: Check) -> list[Check]:
    """Playwright calls a text visible that has faded out."""
    if (
        not isinstance(check, Expect)
        or check.matcher != "to_be_visible"
        or check.subject.calls[-1].name != "get_by_text"
    ):
        return []
    chain = check.subject
    for element in (one for each in select(view.page, chain) for one in (each, *each.ancestors)):
        if element.styles["opacity"] == "0":
            return [expect(chain, "to_have_css", "opacity", "0", negated=True)]
        chain = chain.then("locator", PARENT)
    return []


def is_coloured(view: View, chain: Chain, colour: str) -> list[Check]:
    """The shade that it has now, if that is the colour named."""
    low, high = _HUES[colour.lower()]
    for element in _shown(view, chain)[:1]:
        for name in ("background-color", "color"):
            numbers = [float(each) for each in re.findall(r"[\d.]+", element.styles[name])]
            hue, _, saturation = colorsys.rgb_to_hls(*(each / 255 for each in numbers[:3]))
            if (
                numbers[3:] != [0]
                and saturation > 0.25
                and (low <= hue * 360 < high or low <= hue * 360 - 360)
            ):
                return [expect(chain, "to_have_css", name, element.styles[name])]
        raise NotFound(f"Neither its text nor its own background is {colour}.")
    return []
