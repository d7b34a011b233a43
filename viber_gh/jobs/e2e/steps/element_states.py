"""Assertions on an element's state: ticked, selected, enabled, focused, empty."""

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import TICKABLE, Element
from viber_gh.jobs.e2e.program import Chain, Check, Pattern, expect, loosely
from viber_gh.jobs.e2e.steps import lists
from viber_gh.jobs.e2e.steps.groups import Group
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.unresolved import NoMatch, Unresolved

_MATCHERS = {
    "enabled": "to_be_enabled",
    "disabled": "to_be_disabled",
    "focused": "to_be_focused",
    "editable": "to_be_editable",
}
_ATTRIBUTES = {
    "invalid": ("aria-invalid", "true"),
    "masked": ("type", "password"),
    "expanded": ("aria-expanded", "true"),
    "collapsed": ("aria-expanded", "false"),
}
_MARKS = ("aria-current", "aria-selected", "aria-pressed")
_MARKING_CLASSES = ("selected", "active", "current", "is-active", "is-selected", "highlighted")


def of_one(state: ScenarioState, found: Found, condition: str, negated: bool) -> list[Check]:
    """Check that one element is in a state of the vocabulary, such as `checked`."""
    element, locator = found.element, found.locator
    if condition in ("checked", "unchecked") or (
        condition == "selected" and element and element.role in TICKABLE
    ):
        if lists.is_row(found) and element:
            locator = lists.in_row(state.view, found, TICKABLE).locator
        elif lists.is_row(found):
            locator = locator.then("get_by_role", "checkbox")
        elif element and element.role not in TICKABLE:
            raise Unresolved(f"{element} cannot be ticked.")
        return [expect(locator, "to_be_checked", negated=negated != (condition == "unchecked"))]
    if condition == "selected" and element:
        return _selected(state, found, element, negated)
    if condition == "empty":
        return [_empty(found, negated)]
    if condition == "readonly":
        return [expect(locator, "to_be_editable", negated=not negated)]
    if condition in _MATCHERS:
        return [expect(locator, _MATCHERS[condition], negated=negated)]
    if condition in ("required", "optional"):
        is_required = (condition == "required") != negated
        if element and element.get("aria-required") == "true":
            return [expect(locator, "to_have_attribute", "aria-required", "true", negated=not is_required)]
        return [expect(locator, "to_have_js_property", "required", is_required)]
    if condition in _ATTRIBUTES:
        return [expect(locator, "to_have_attribute", *_ATTRIBUTES[condition], negated=negated)]
    if condition == "struck":
        if lists.is_row(found) and found.item:
            locator = locator.then("get_by_text", found.item, exact=True)
        return [expect(locator, "to_have_css", "text-decoration-line", "line-through", negated=negated)]
    raise Unresolved


def _empty(found: Found, negated: bool) -> Check:
    element = found.element
    if element and element.role in ("list", "table", "grid", "listbox"):
        return expect(lists.rows_of(found), "to_have_count", 0, negated=negated)
    if element and element.is_field:
        return expect(found.locator, "to_have_value", "", negated=negated)
    if element and element.children:
        raise Unresolved("Say which fields or rows should be empty.")
    return expect(found.locator, "to_be_empty", negated=negated)


def _selected(state: ScenarioState, found: Found, element: Element, negated: bool) -> list[Check]:
    """Check selection by whichever attribute or class marks it on this element or its neighbours."""
    if element.tag == "option":
        holder = next(each for each in element.ancestors if each.tag in ("select", "datalist"))
        if locator := state.view.locators.of(holder):
            chosen = locator.then("locator", "option:checked").then("filter", has_text=_exactly(element.text))
            return [expect(chosen, "to_have_count", 0 if negated else 1)]
    if lists.is_row(found):
        raise Unresolved("Say what shows that a row is so: a ticked box, or a text.")
    box = next(
        (each for each in element.ancestors if sum(one.role == element.role for one in each.descendants) > 1),
        element,
    )
    peers = [element, *(each for each in box.descendants if each.role == element.role)]
    earlier = (each for page in state.history for each in select(page, found.locator))
    for peer in (*peers, *earlier):
        if mark := next((name for name in _MARKS if peer.get(name) not in ("", "false")), None):
            return [expect(found.locator, "to_have_attribute", mark, peer.get(mark), negated=negated)]
        if name := _marking_class(peer):
            return [expect(found.locator, "to_contain_class", name, negated=negated)]
        if peer.parent and peer.parent.tag == "li" and (name := _marking_class(peer.parent)):
            row = lists.row(state.view, element.text)
            return [expect(row.locator, "to_contain_class", name, negated=negated)]
    raise NoMatch("Nothing on the page marks one of these as selected.")


def _marking_class(element: Element) -> str | None:
    return next((each for each in _MARKING_CLASSES if each in element.get("class").split()), None)


def of_several(group: Group, condition: str, negated: bool) -> list[Check]:
    """Check that all the rows or boxes of a group are ticked, or are not."""
    if condition not in ("checked", "unchecked"):
        raise Unresolved
    is_ticked = (condition == "checked") != negated
    if group.is_controls:
        last = group.rows.calls[-1]
        boxes = Chain(group.rows.root, group.rows.calls[:-1]).then(
            last.name, *last.arguments, checked=is_ticked
        )
    else:
        boxes = group.rows.then("get_by_role", "checkbox", checked=is_ticked)
    total = [expect(group.rows, "to_have_count", group.count)] if group.is_all else []
    return [*total, expect(boxes, "to_have_count", group.count)]


def _exactly(text: str) -> Pattern:
    return Pattern(rf"^\s*{loosely(text)}\s*$")
