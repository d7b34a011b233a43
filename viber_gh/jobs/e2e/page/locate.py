"""Chooses the locator that a careful engineer would write for an element: by role and name, if it can."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import (
    CLICKABLE,
    DIALOG_ROLES,
    SURROUNDINGS,
    TICKABLE,
    Element,
    PageSnapshot,
)
from viber_gh.jobs.e2e.program import Chain, Pattern, bounded, escaped

# A count in a name changes with the data, and the test should not.
COUNTER = re.compile(r"\s*\(\d+\)$")
# Frameworks make up ids and classes with numbers in them.
_STABLE = re.compile(r"[a-z][a-z_-]*\d?", re.IGNORECASE)
_STATE_CLASSES = re.compile(
    r"active|selected|current|open|show|hidden|visible|completed|editing|focus\w*|odd|even"
)
_LANDMARKS = (*DIALOG_ROLES, *SURROUNDINGS, "main", "search")
_NAMELESS_ROLES = ("paragraph", "generic", "presentation", "none", "")
_LONGEST_TEXT = 80


def is_stable(name: str) -> bool:
    """Tell whether an id or a class looks like one that a person chose."""
    return bool(_STABLE.fullmatch(name))


def is_state_class(name: str) -> bool:
    return bool(_STATE_CLASSES.fullmatch(name))


def by_attribute(tag: str, attribute: str, value: str) -> str:
    if attribute == "id" and re.fullmatch(r"[a-z][\w-]*", value, re.ASCII | re.IGNORECASE):
        return f"#{value}"
    quoted = re.sub(r'["\\]', r"\\\g<0>", " ".join(value.split()))
    return f'{tag}[{attribute}="{quoted}"]'


def by_role(scope: Chain, role: str, name: str) -> Chain:
    if COUNTER.search(name) and (stem := COUNTER.sub("", name)):
        return scope.then("get_by_role", role, name=Pattern(rf"^{escaped(stem)}( \(\d+\))?$"))
    return scope.then("get_by_role", role, name=name, exact=True)


@dataclass(frozen=True)
class Locators:
    """Builds locators for the elements of one snapshot."""

    page: PageSnapshot
    count: Callable[[Chain], int] | None
    """Asks the live page, while it is still the snapshot's."""

    def of(self, element: Element, scope: Chain | None = None, *, by_content: bool = True) -> Chain | None:
        """Find a locator for just this element. Without `by_content` it must not use the element's text."""
        scope = scope or self.page.root
        for chain in self._candidates(element, scope, by_content=by_content):
            if self.leads_to(chain, element):
                return chain
        twins = (chain for chain in _own(element, scope, by_content) if are_twins(select(self.page, chain)))
        return next((chain.then("first") for chain in twins if element in select(self.page, chain)), None)

    def leads_to(self, chain: Chain, element: Element) -> bool:
        return select(self.page, chain) == [element] and (not self.count or self.count(chain) == 1)

    def row_with(self, row: Element, text: str, scope: Chain) -> Chain:
        """Locate a row by a text in it."""
        root = self.page.root
        if row.card_class:
            rows = scope.then("locator", f".{row.card_class}")
        else:
            rows = scope.then("get_by_role", row.role)
        exact = rows.then("filter", has=root.then("get_by_text", text, exact=True))
        entry = rows.then("filter", has=root.then("shown", text, match="entry"))
        chain = next(
            (each for each in (exact, entry) if row in select(self.page, each)),
            rows.then("filter", has_text=bounded(text)),
        )
        return chain.called(f"{text} {'row' if row.role == 'row' else 'item'}")

    def _candidates(self, element: Element, scope: Chain, *, by_content: bool) -> Iterator[Chain]:
        """Yield the locators that may lead to an element, the best first."""
        named = list(_named(element, scope, by_content))
        yield from named
        if scope != self.page.root:
            yield from _by_role_alone(element, scope)
        if named or element.row:
            for inner in self._scopes(element, scope):
                yield from _named(element, inner, by_content) if named else _own(element, inner, by_content)
        if element.role in (*_LANDMARKS, "alert", "status", "table"):
            yield from _by_role_alone(element, scope)
        yield from _by_markup(element, scope)
        yield from _by_role_alone(element, scope)
        for inner in self._scopes(element, scope):
            yield from _own(element, inner, by_content)
        for chain in _own(element, scope, by_content):
            yield chain.then("filter", visible=True)
        if not by_content:
            return
        # A box with no name of its own is known by something in it.
        for part in (each for each in element.descendants if each.visible and (each.name or each.own_text)):
            for has in _named(part, self.page.root, True):
                yield from (chain.then("filter", has=has) for chain in _own(element, scope, False))

    def _scopes(self, element: Element, scope: Chain) -> Iterator[Chain]:
        """Yield locators for the element's ancestors, the nearest first."""
        for ancestor in element.ancestors:
            chains = [*_named(ancestor, scope, False), *_by_markup(ancestor, scope, with_tag=False)]
            if ancestor.row is ancestor:
                parts = (each for each in (ancestor, *ancestor.descendants) if not element.holds(each))
                texts = (each.own_text for each in parts if 0 < len(each.own_text) < _LONGEST_TEXT)
                chains = [*(self.row_with(ancestor, text, scope) for text in texts), *chains]
            elif ancestor.role in _LANDMARKS:
                chains = [*_named(ancestor, scope, False), *_by_role_alone(ancestor, scope), *chains]
            yield from (chain for chain in chains if select(self.page, chain) == [ancestor])


def for_the_mouse(element: Element, locator: Chain, *, clicks: bool) -> Chain:
    """Aim at a cell of a table's row, since the row's middle may be a control or a gap."""

    def has_control(cell: Element) -> bool:
        return any(each.is_field or each.role in (*CLICKABLE, *TICKABLE) for each in cell.descendants)

    if element.tag != "tr":
        return locator
    cells = [each for each in element.children if each.visible and not (clicks and has_control(each))]
    if not cells:
        return locator
    cell = min(cells, key=lambda each: not each.text)
    # By its tag, because a cell's role depends on its table and its neighbours.
    place = [each for each in element.descendants if each.tag == cell.tag].index(cell)
    alike = locator.then("locator", cell.tag)
    return alike.then("nth", place) if place else alike.then("first")


def are_twins(elements: list[Element]) -> bool:
    """Tell whether the elements do the same: links to one place, or one form's button shown twice."""

    def effect(element: Element) -> object:
        href = element.get("href")
        if element.role == "link" and href.strip("#") and "javascript:" not in href:
            return href
        is_submit = element.get("type") == "submit" and element.get("name") and not element.row
        return (element.form, element.get("name"), element.value) if is_submit else element

    return len(elements) > 1 and len(set(map(effect, elements))) == 1


def _own(element: Element, scope: Chain, by_content: bool) -> Iterator[Chain]:
    yield from _named(element, scope, by_content)
    yield from _by_role_alone(element, scope)
    yield from _by_markup(element, scope)


def _named(element: Element, scope: Chain, by_content: bool) -> Iterator[Chain]:
    has_own_name = bool(element.label) or element.is_field or element.role in ("table", "group")
    if element.label and (element.get("type") in ("password", "file") or not element.announced):
        yield scope.then("get_by_label", element.label, exact=True)
    if element.role not in _NAMELESS_ROLES and element.name and (by_content or has_own_name):
        yield by_role(scope, element.role, element.name)
    if element.label:
        yield scope.then("get_by_label", element.label, exact=True)
    if placeholder := element.get("placeholder"):
        yield scope.then("get_by_placeholder", placeholder, exact=True)
    if test_id := element.get("data-testid"):
        yield scope.then("get_by_test_id", test_id)
    if by_content and element.own_text and len(element.text) < _LONGEST_TEXT and not element.is_field:
        yield scope.then("get_by_text", element.text, exact=True)


def _by_role_alone(element: Element, scope: Chain) -> Iterator[Chain]:
    if element.role not in _NAMELESS_ROLES:
        yield scope.then("get_by_role", element.role)
    if element.role == "heading" and re.fullmatch(r"h\d", element.tag):
        yield scope.then("get_by_role", "heading", level=int(element.tag[1]))


def _by_markup(element: Element, scope: Chain, *, with_tag: bool = True) -> Iterator[Chain]:
    selectors = [f"#{element.get('id')}"] if is_stable(element.get("id")) else []
    if element.get("name"):
        selectors.append(by_attribute(element.tag, "name", element.get("name")))
    classes = filter(is_stable, element.get("class").split())
    selectors += (f".{name}" for name in classes if not is_state_class(name))
    if with_tag and element.tag.isalnum() and element.tag not in ("div", "span"):
        selectors.append(element.tag)
    return (scope.then("locator", selector) for selector in selectors)
