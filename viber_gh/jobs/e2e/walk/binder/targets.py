"""Turns the references in a resolver's answer into locators that will find the same elements again."""

import re
from collections import Counter
from collections.abc import Callable

from viber_gh.jobs.e2e.bindings import notation
from viber_gh.jobs.e2e.bindings.operations import Operation, Refusal, Request
from viber_gh.jobs.e2e.page.locate import Locators, is_stable, is_state_class
from viber_gh.jobs.e2e.page.simulate import BODY_ROWS, select
from viber_gh.jobs.e2e.page.snapshot import ROWS, Element, PageSnapshot, tidy
from viber_gh.jobs.e2e.program import Chain, bounded
from viber_gh.jobs.e2e.walk.binder import wording
from viber_gh.jobs.e2e.walk.binder.outline import Outline

_OF_ENTRIES = ("lists", "count", "sorted")
_FOR_WHAT_IS_GONE = ("hidden", "count")
_CELLS = ("td", "th")


def operation_for(
    request: Request, outline: Outline, count: Callable[[Chain], int], sentence: str
) -> Operation:
    """Choose the locators. `count` asks the live page how many elements one finds."""
    targets = []
    for ref in request.refs:
        if not (found := outline.element(ref)):
            raise Refusal(f"The page has no {ref}.")
        page, element = found
        if page is not outline.page and request.verb.name not in _FOR_WHAT_IS_GONE:
            raise Refusal(f"{ref} is gone, so only `hidden` and `count` take it.")
        if element.tag == "select":
            _require_fit_for_a_select(request, element)
        elif request.verb.name in ("shows", "text"):
            _require_text(element, request.values[0])
        locators = Locators(page, count if page is outline.page else None)
        if page is not outline.page and request.verb.name == "hidden":
            targets.append(_of_what_is_gone(locators, element, outline))
        elif request.verb.name in _OF_ENTRIES:
            targets.append(_entries(locators, element, by_column=request.verb.name == "sorted"))
        elif element is not page.body or request.verb.name not in ("shows", "absent", "press"):
            by_content = not (request.verb.reads or _is_a_tally(element, sentence))
            targets.append(_locator(locators, element, by_content=by_content))
    # What is run is what the file will give back.
    return notation.read(notation.written(Operation(request.verb, tuple(targets), request.values)))


def _is_a_tally(element: Element, sentence: str) -> bool:
    """Tell whether it says something like "3 total", with a number that the sentence does not give."""
    tally = re.match(r"(\d+) [^\W\d]", element.name or element.text)
    return bool(tally and not bounded(tally[1]).compiled().search(sentence))


def _require_text(element: Element, text: str) -> None:
    """Refuse to look among the page's text for words that the outline took from somewhere else."""
    sought = bounded(text).compiled()
    if sought.search(tidy(element.shown_text)):
        return
    for each in (each for each in (element, *element.descendants) if each.seen):
        held = {"value": each.value, "placeholder": each.get("placeholder"), "visible": each.name}
        for verb in (verb for verb, words in held.items() if sought.search(words)):
            raise Refusal(
                f'"{text}" is no text of the page, but belongs to the {each}. Check it with `{verb}`.'
            )


def _require_fit_for_a_select(request: Request, element: Element) -> None:
    """Refuse checks that would misread a select, whose options are no text of the page."""
    if request.verb.name in ("shows", "absent"):
        text, options = request.values[0], [each.text for each in element.descendants if each.tag == "option"]
        longer = [each for each in options if bounded(text).compiled().search(each)]
        if longer and tidy(text) not in longer:
            raise Refusal(f'Give an option whole, such as "{longer[0]}".')
    elif request.verb.reads and request.verb.name not in _OF_ENTRIES and "multiple" in element.attributes:
        raise Refusal("Check the options of a select with `shows`, `absent`, `lists` or `count`.")


def _of_what_is_gone(locators: Locators, element: Element, outline: Outline) -> Chain:
    """Locate an element of the earlier page, if possible so that it is also found with another text."""
    if not (element.seen or element.announced):
        raise Refusal("That was not shown before either. Name one that is listed as gone.")
    if successor := outline.successor_of(element):
        raise Refusal(f"That is still there, and is now the {successor}. For its old text, use `absent`.")
    steady = None if element.row else locators.of(element, by_content=False)
    if steady and _is_by_own_markup(steady) and not any(each.seen for each in select(outline.page, steady)):
        return steady
    return _locator(locators, element, by_content=True)


def _is_by_own_markup(chain: Chain) -> bool:
    last = chain.calls[-1]
    return last.name == "get_by_test_id" or (last.name == "locator" and str(last.arguments[0])[0] in "#.")


def _locator(locators: Locators, element: Element, *, by_content: bool) -> Chain:
    """Find the best locator, or else one by the element's place in its parent."""
    if not element.parent:
        raise Refusal("That is the whole page, which is always there. Name the element that is meant.")
    chains = (_by_its_row(locators, element), locators.of(element, by_content=by_content))
    best = next(filter(_lasts, chains), None)
    # A bare tag finds a second element as soon as the page gets one.
    if best and best != locators.page.root.then("locator", element.tag):
        return best
    for ancestor in element.ancestors:
        scope = locators.of(ancestor, by_content=False) if ancestor.parent else locators.page.root
        if scope and _lasts(scope) and element.tag.isalnum():
            alike = scope.then("locator", element.tag)
            for chain in (alike, alike.then("nth", select(locators.page, alike).index(element))):
                if locators.leads_to(chain, element):
                    return chain
    raise Refusal("No locator finds just that element. Name one around it or inside it.")


def _lasts(chain: Chain | None) -> bool:
    """Tell whether a locator will work on another day."""
    return chain is not None and not wording.moment_in(notation.written_chain(chain))


def _by_its_row(locators: Locators, element: Element) -> Chain | None:
    """Locate a row's button by the row, even if no other row shows one now."""
    if not element.row or element.role != "button":
        return None
    texts = (each.own_text for each in element.row.descendants if each.seen and not element.holds(each))
    rows = (locators.row_with(element.row, text, locators.page.root) for text in texts if text)
    row = next((each for each in rows if locators.leads_to(each, element.row)), None)
    return locators.of(element, row, by_content=True) if row else None


def _entries(locators: Locators, element: Element, *, by_column: bool) -> Chain:
    """Locate the entries of a list or a table, given that or one of its entries."""
    cell = next((each for each in (element, *element.ancestors) if each.tag in _CELLS), None)
    is_in_a_column = by_column and cell and element.role not in ("list", "table")
    if element.tag == "tr" or is_in_a_column:
        element = next((each for each in element.ancestors if each.tag == "table"), element)
    elif (element.role in ROWS or element.card_class) and element.parent:
        element = element.parent
    container = _locator(locators, element, by_content=False)
    if element.tag == "table" and is_in_a_column and cell and cell.parent:
        return container.then("locator", f"{BODY_ROWS} > :nth-child({cell.parent.children.index(cell) + 1})")
    if element.tag in ("table", "select"):
        return container.then("locator", BODY_ROWS if element.tag == "table" else "option")
    return _children(locators.page, container, element)


def _children(page: PageSnapshot, container: Chain, element: Element) -> Chain:
    kinds = Counter(each.tag for each in element.children if each.seen)
    if not kinds and element.role == "list":
        return container.then("get_by_role", "listitem")
    if kinds:
        [(tag, _)] = kinds.most_common(1)
        children = [each for each in element.children if each.seen and each.tag == tag]
        classes = [
            each for each in children[0].get("class").split() if is_stable(each) and not is_state_class(each)
        ]
        chains = [container.then("get_by_role", children[0].role)] if children[0].role else []
        chains += (container.then("locator", each) for each in (*(f".{name}" for name in classes), tag))
        for chain in chains:
            if [each for each in select(page, chain) if each.seen] == children:
                return chain
    raise Refusal("That has no entries of one kind. Name a list, a table or a select.")
