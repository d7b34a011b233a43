"""Finds the one element that a noun phrase names, such as `the Delete button in the row of "Tea"`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from viber_gh.jobs.e2e.page.locate import are_twins, by_attribute
from viber_gh.jobs.e2e.page.simulate import PARENT, select
from viber_gh.jobs.e2e.page.snapshot import CLICKABLE, DIALOG_ROLES, TICKABLE, Element
from viber_gh.jobs.e2e.steps import lists, naming
from viber_gh.jobs.e2e.steps.memory import Found, View
from viber_gh.jobs.e2e.steps.references import Reference, is_of_kind, references_in, split_at_places
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.words import LITERAL, ORDINAL, among, matches, without_article
from viber_gh.jobs.e2e.unresolved import Ambiguous, NoMatch, Unresolved

ElementTest = Callable[[Element], bool]
_NEARNESS = ("for", "next to", "beside", "near", "by", "under", "below", "beneath", "above")
SELECTOR = re.compile(r"(?:[a-z]*[#.][a-zA-Z_]|[a-z]*\[[\w-]+[\]=~^$*]).*", re.DOTALL)


def is_for_search(element: Element) -> bool:
    return "search" in f"{element.role} {element.name} {element.get('id')}".lower()


def is_control(element: Element) -> bool:
    return element.role in (*CLICKABLE, *TICKABLE, "option") or element.is_field or element.tag == "summary"


@dataclass(frozen=True)
class ElementFinder:
    """Searches one snapshot. If two elements fit equally well, it raises `Ambiguous`."""

    view: View
    prefers: ElementTest = is_control
    """What the verb can act on."""
    only_preferred: bool = False
    exact_names: bool = False
    """For expectations, in which "Save" must not be satisfied by "Save a copy"."""
    with_hidden: bool = False
    by_content: bool = True

    def one(self, phrase: str, within: Found | None = None) -> Found:
        """Find the element that a phrase names."""
        phrase = without_article(phrase)
        if matches(lists.PRONOUN, phrase) and (subject := self.view.memory.subject):
            return self.again(subject)
        readings = [partial(self._by_markup, phrase), partial(self._unplaced, phrase, within)]
        if owned := matches(r"(?:its|their) (.+)|(.+)['’]s (.+)", phrase):
            readings.append(partial(self._placed, owned[1] or owned[3], "of", owned[2] or "it"))
        if not within:
            readings += (partial(self._placed, *each) for each in split_at_places(phrase))
        if not self.only_preferred:
            nth = matches(rf"{ORDINAL} (\w+)", phrase)
            is_row = (nth and lists.is_item_noun(self.view, nth[1])) or matches(
                r".+ (?:row|card|tile)", phrase
            )
            readings.insert(0 if is_row else len(readings), partial(lists.item, self.view, phrase, within))
        return first_that_works(*readings)

    def again(self, found: Found) -> Found:
        """Look up on this snapshot what was found on another."""
        now = select(self.view.page, found.locator)
        return replace(found, element=now[0] if len(now) == 1 else None)

    def place(self, phrase: str) -> Found | None:
        """Find the part of the page that follows "in the". None is the whole page."""
        phrase = without_article(phrase)
        if matches(rf"(?:current |same )?{among('wholes')}", phrase):
            return None
        anywhere = replace(
            self, prefers=lambda each: not is_control(each), only_preferred=False, by_content=True
        )
        listed = matches(
            r"(?:([\w -]+) )?(?:list|table)|(?:list|table) of ([\w -]+)|(?:search )?results?", phrase
        )
        readings = []
        if listed:
            noun = listed[1] or listed[2] or ""
            readings.append(
                partial(lists.collection, self.view, f"{noun} table" if phrase.endswith("table") else noun)
            )
        if re.search(rf"(?i)\b{among('items')}\b", phrase):
            readings.append(partial(lists.item, self.view, phrase))
        return first_that_works(*readings, partial(anywhere.one, phrase))

    def _placed(self, phrase: str, preposition: str, place: str) -> Found:
        """Find an element in or near another."""

        def in_row() -> Found:
            return self.one(phrase, lists.item(self.view, place))

        def near() -> Found:
            anchor = self.place(place)
            if anchor is None or anchor.element is None:
                return self.one(phrase, Found(self.view.page.root, self.view.page.body))
            element = anchor.element
            is_box = not is_control(element) and element.children and element.role != "heading"
            steps = self.around(anchor, 0 if is_box and preposition not in _NEARNESS else 4)
            return first_that_works(*(partial(self.one, phrase, each) for each in steps))

        if preposition in (*_NEARNESS, "of"):
            return first_that_works(in_row, near)
        return first_that_works(near, in_row)

    def around(self, anchor: Found, height: int) -> Iterator[Found]:
        """Yield the anchor, then the boxes around it, as far as they hold no other thing of its kind."""
        yield anchor
        element, climbed = anchor.element, anchor.locator
        if not element or lists.is_row(anchor):
            return
        kind = (element.tag, element.role)
        for box in list(element.ancestors)[:height]:
            peers = [
                each.get("class")
                for each in box.descendants
                if each.visible and (each.tag, each.role) == kind
            ]
            has_another = len(peers) > 1 and (element.role or element.get("class") == peers[0] == peers[1])
            if box.parent is None or has_another:
                return
            climbed = climbed.then("locator", PARENT)
            yield Found(self.view.locators.of(box, by_content=False) or climbed, box, anchor.item)

    def _by_markup(self, phrase: str) -> Found:
        """Find an element by a CSS selector, or by an attribute such as its id."""
        view = self.view
        named = matches(
            rf"(\w+ )?with (?:the |an? )?(id|class|name|action|test ?id)(?: of)? ({LITERAL})", phrase
        )
        selector = matches(rf"(?:[\w ]+ )?({LITERAL})(?: element)?", phrase)
        if named:
            attribute, value = re.sub(r"test ?id", "data-testid", named[2].lower()), view.words.text(named[3])
            is_class = attribute == "class" and re.fullmatch(r"[a-z][\w-]*", value, re.ASCII | re.IGNORECASE)
            css = f".{value}" if is_class else by_attribute("", attribute, value)
        elif selector and SELECTOR.fullmatch(css := view.words.text(selector[1])):
            if not select(view.page, view.page.root.then("locator", css)) and "element" not in phrase:
                raise Unresolved
        else:
            raise Unresolved
        locator = view.page.root.then("locator", css)
        if len(elements := select(view.page, locator)) > 1:
            raise Ambiguous(f"{len(elements)} elements fit `{css}`.", tuple(map(str, elements[:5])))
        if not elements and not self.with_hidden:
            raise NoMatch(f"No element fits `{css}`.")
        return Found(locator, next(iter(elements), None))

    def _unplaced(self, phrase: str, within: Found | None) -> Found:
        """Find an element by its name and its kind."""
        view = self.view
        pool = within.element.descendants if within and within.element else view.page.elements[1:]
        if text := matches(r"(?:(.+) )?(?:text|name|label|title)(?: (.+))?", phrase):
            with suppress(NoMatch):
                if name := lists.item_named(view, " ".join(filter(None, text.groups()))):
                    row = lists.row(view, name)
                    named = naming.best(row.descendants, name, is_quoted=True, whole=True)
                    return self._chosen(named, Reference(name), row)
        references = list(references_in(view, phrase))
        for reference in references:
            if found := self._fitting(pool, reference):
                return self._chosen(found, reference, within)
        if not references or re.search(r"(?i)\b(?:is|are|with|when|and|or|no)\b", phrase):
            raise Unresolved
        last = references[-1]
        if "checkbox" in last.kind or (self.only_preferred and not last.kind):
            with suppress(NoMatch):
                control = lists.in_row(
                    view, lists.row(view, last.name, within), (*TICKABLE, "spinbutton", "combobox", "textbox")
                )
                if control.element and self.prefers(control.element):
                    return control
        alike = [each for each in pool if (is_of_kind(each, last.kind) if last.kind else self.prefers(each))]
        raise NoMatch(
            f"Nothing on the page fits “{view.words.shown(phrase)}”.",
            naming.nearest(alike or pool, last.name),
        )

    def _fitting(self, everything: Sequence[Element], reference: Reference) -> list[Element]:
        """List the elements that fit a reference best."""
        shown = [
            each
            for each in everything
            if each.visible or (each.tag == "option" and each.announced and "option" in reference.kind)
        ]
        whole = reference.is_whole or (self.exact_names and reference.is_quoted)
        # "Paid is shown" is not satisfied by "Not paid", though "the name field" may be "Your name".
        in_part = not self.exact_names or bool(reference.kind)
        for pool in (shown, everything) if self.with_hidden else (shown,):
            preferred = list(filter(self.prefers, pool))
            pools = [preferred] if self.only_preferred else [preferred, list(pool)]
            if reference.kind:
                of_kind = [each for each in pools[-1] if is_of_kind(each, reference.kind)]
                # A link that looks like a button is called one, and the other way round.
                is_clickable = reference.name and reference.kind[0] in CLICKABLE
                pools = [of_kind, [each for each in pools[-1] if is_clickable and each.role in CLICKABLE]]
            if not reference.name.strip():
                found = [
                    each
                    for each in pools[0]
                    if reference.kind and ("<div>" not in reference.kind or each.tag != "div")
                ]
                if found := [each for each in found if self.prefers(each)] or found:
                    return found
                continue
            for is_whole in dict.fromkeys([True, whole]):
                for each in pools:
                    found = naming.best(
                        each, reference.name, is_quoted=reference.is_quoted, whole=is_whole, in_part=in_part
                    )
                    if found:
                        return found
        return []

    def _chosen(self, found: list[Element], reference: Reference, within: Found | None) -> Found:
        """Narrow the fitting elements down to one, and give it a locator."""
        view, memory = self.view, self.view.memory
        # Of a box and something in it that fit alike, a control wins, and else the inner one.
        controls = list(filter(is_control, found))
        found = controls or [
            each for each in found if not any(each is not other and each.holds(other) for other in found[:50])
        ]
        if reference.index is not None:
            name = {"name": found[0].name, "exact": True} if reference.name else {}
            scope, index = within.locator if within else view.page.root, reference.index
            chain = scope.then("get_by_role", found[0].role, **name).then("nth", index)
            if index < len(found) and view.locators.leads_to(chain, found[index]):
                return Found(chain, found[index])
            raise NoMatch(f"There are only {len(found)} of those.", tuple(map(str, found[:5])))
        remembered = filter(None, (memory.subject, memory.text_field))
        recent = [one for each in remembered for one in select(view.page, each.locator)]
        narrowings: list[ElementTest] = [
            lambda each: any(one.role in DIALOG_ROLES for one in each.ancestors),
            lambda each: not reference.name and each.is_text_field and each.focused,
            lambda each: not reference.name and each in recent[:1],
            lambda each: bool(recent) and each.row is not None and each.row is recent[0].row,
        ]
        for narrowing in narrowings:
            found = list(filter(narrowing, found)) or found
        if not found:
            raise NoMatch(f'Nothing on the page is called "{reference.name}".')
        if len(found) > 1 and not are_twins(found):
            places = (
                f"{each} in the row of “{each.row.text[:40]}”" if each.row else str(each)
                for each in found[:5]
            )
            raise Ambiguous(f"{len(found)} things on the page fit equally well.", tuple(places))
        element = found[0]
        locator = view.locators.of(element, within.locator if within else None, by_content=self.by_content)
        if not (locator := locator or view.locators.of(element)):
            raise Ambiguous(
                f"{element} has nothing to tell it from others. Give it a label or a data-testid."
            )
        if within and within.item:
            return Found(locator, element, within.item)
        texts = (each.own_text for each in element.row.descendants) if element.row else ()
        return Found(locator, element, next((each for each in texts if each in memory.items), ""))
