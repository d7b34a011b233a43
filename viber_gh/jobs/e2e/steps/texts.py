"""Assertions that a text is shown, or is not."""

import colorsys
import re
from collections.abc import Sequence
from decimal import Decimal

from viber_gh.jobs.e2e.page.simulate import NEXT, PARENT, select
from viber_gh.jobs.e2e.page.snapshot import Element, tidy
from viber_gh.jobs.e2e.program import Chain, Check, Pattern, bounded, expect, loosely, text_of
from viber_gh.jobs.e2e.steps.memory import View
from viber_gh.jobs.e2e.unresolved import NoMatch, Unresolved

_HUES = {"red": (-20, 15), "orange": (15, 45), "yellow": (45, 70), "green": (70, 170), "blue": (185, 260)}
COLOUR = f"(?:{'|'.join(_HUES)})"
# Ways to match, the strictest first. checks/shown.js describes them.
ANYWHERE = ("whole", "listed", "affirmed", "words")
LISTED = ("listed",)
VALUE = ("value",)


def _shown(view: View, chain: Chain) -> list[Element]:
    return [each for each in select(view.page, chain) if each.visible]


def _require_some(text: str) -> None:
    if not text.strip():
        raise Unresolved("An empty text is on every page.")


def wanted(text: str, elements: list[Element], *, is_quoted: bool = True) -> Pattern:
    """Match a text. Letter case counts, unless the step has no quotes or the page's style changes it."""
    _require_some(text)
    loose = bounded(text, ignore_case=True)
    if any(bounded(text).compiled().search(each.raw_text) for each in elements):
        return bounded(text)
    holders = [
        one for each in elements for one in (each, *each.descendants) if loose.compiled().search(one.raw_text)
    ]
    is_styled = any(each.styles["text-transform"] != "none" for each in holders)
    is_whole = not is_quoted and any(each.text.lower().startswith(text.lower()) for each in holders)
    return loose if is_styled or is_whole else bounded(text)


def any_visible(view: View, chain: Chain) -> Chain:
    """Narrow a locator that leads to several elements down to the first that can be seen."""
    return chain if len(select(view.page, chain)) < 2 else chain.then("shown").then("first")


def is_shown(
    view: View, scope: Chain, text: str, *, is_quoted: bool = True, ways: Sequence[str] = ANYWHERE
) -> Check:
    """Check for a text by the strictest way to match that holds now, so that a change is noticed."""
    ignores_case = wanted(text, select(view.page, scope), is_quoted=is_quoted).ignore_case
    chains = []
    for way in ways:
        options: dict[str, object] = {} if way == "whole" else {"match": way}
        if ignores_case:
            options["any_case"] = True
        chains.append(scope.then("shown", tidy(text), **options))
    count = view.locators.count or (lambda chain: len(select(view.page, chain)))
    return expect(next((each for each in chains[:-1] if count(each) > 0), chains[-1]), "to_be_visible")


def partial_match(view: View, check: Check) -> str:
    """Word a note if a text was found only inside a longer one, which may mean something else."""
    text, calls = text_of(check), check.subject.calls
    options = dict(calls[-1].options) if text else {}
    if options.get("match") not in ("affirmed", "words") or "label" in options:
        return ""
    around = (one for each in select(view.page, check.subject) for one in (each, *each.ancestors))
    holders = (whole[:200] for each in around if (whole := tidy(each.shown_text)) != text)
    return next(
        (f"“{text}” is only a part of “{each}”. Quote it all to check it all." for each in holders), ""
    )


def is_on_the_page(view: View, text: str) -> bool:
    return bool(_shown(view, view.page.root.then("get_by_text", bounded(text, ignore_case=True))))


def is_absent(view: View, scope: Chain, text: str) -> Check:
    """Check that a text is nowhere, in any letter case, except in a longer word that is there now."""
    _require_some(text)
    options = {"match": "mention"} if _shown(view, scope.then("get_by_text", text)) else {}
    return expect(scope.then("shown", tidy(text), **options), "to_be_hidden")


def beside_label(
    view: View, scope: Chain, label: str, value: str, negated: bool, *, is_exact: bool
) -> list[Check]:
    """Check the value after a label, as in `Total: $5`, or in the element next to the label."""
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
        raise NoMatch(f'Nothing on the page is labelled "{label}".')
    terms = [each for each in labels if each.text.rstrip(": ") in spellings and each.own_text]
    if len(terms) == 1 and (parent := terms[0].parent) and terms[0].next_sibling and not parent.own_text:
        term = scope.then("get_by_text", terms[0].text, exact=True)
        # A row's first cell is its name, and the value may be in any other.
        is_name = terms[0].tag not in ("dt", "th") and len(parent.children) > 2 and parent.row is parent
        place = term.then("locator", PARENT if is_name else NEXT)
        if negated:
            return [expect(term, "to_be_visible"), is_absent(view, place, value)]
        return [is_shown(view, place, value, ways=VALUE if is_exact else ANYWHERE)]
    label = spellings.pop()
    chain = scope.then("shown", tidy(value), match="value" if is_exact else "words", label=label)
    if negated:
        return [
            expect(scope.then("shown", label, match="words"), "to_be_visible"),
            expect(chain, "to_be_hidden"),
        ]
    return [expect(chain, "to_be_visible")]


def as_spelled(view: View, number: str) -> str:
    """Spell a number as the page does: `1250` as `1,250`, and `100.5` as `100.50`."""
    if not re.fullmatch(r"\d+(?:\.\d+)?", number):
        return number
    shown = re.findall(
        r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?",
        " ".join(each.own_text for each in view.page.visible),
    )
    same = [each for each in shown if Decimal(each.replace(",", "")) == Decimal(number)]
    return number if number in same or not same else same[0]


def is_coloured(view: View, chain: Chain, colour: str) -> list[Check]:
    """Check for the shade that the element has now, if that is the colour named."""
    if not (elements := _shown(view, chain)):
        return []
    (low, high), styles = _HUES[colour.lower()], elements[0].styles
    for name in ("background-color", "color"):
        numbers = [float(each) for each in re.findall(r"[\d.]+", styles[name])]
        hue, _, saturation = colorsys.rgb_to_hls(*(each / 255 for each in numbers[:3]))
        is_transparent = numbers[3:] == [0]
        if not is_transparent and saturation > 0.25 and (low <= hue * 360 < high or low <= hue * 360 - 360):
            return [expect(chain, "to_have_css", name, styles[name])]
    raise NoMatch(f"Neither its text nor its own background is {colour}.")


def offers_option(dropdown: Chain, name: str, negated: bool) -> list[Check]:
    option = dropdown.then("get_by_role", "option", name=name, exact=True)
    return [expect(dropdown, "to_be_visible"), expect(option, "to_have_count", 0 if negated else 1)]
