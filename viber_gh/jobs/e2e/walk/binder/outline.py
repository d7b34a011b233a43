"""Shows a page to a resolver as a short tree, in which each element has a reference such as `e12`."""

import json
from collections import Counter
from collections.abc import Iterator

from viber_gh.jobs.e2e.page.locate import is_stable, is_state_class
from viber_gh.jobs.e2e.page.snapshot import (
    DIALOG_ROLES,
    ROWS,
    SURROUNDINGS,
    TICKABLE,
    Element,
    PageSnapshot,
    tidy,
)
from viber_gh.jobs.e2e.steps.find import is_control
from viber_gh.text.redact import redact

_MOST_LINES = 200
_MOST_ENTRIES = 25
_MOST_OPTIONS = 12
_MOST_ON_A_LINE = 12
_MOST_GONE = 15
_LONGEST_TEXT = 240
_LISTS = ("list", "table", "grid", "listbox", "tablist", "menu", "tree")
_BOXES = (
    *_LISTS,
    *DIALOG_ROLES,
    *SURROUNDINGS,
    "main",
    "search",
    "form",
    "region",
    "alert",
    "status",
    "tabpanel",
)
_ARIA_STATES = ("aria-current", "aria-selected", "aria-pressed", "aria-expanded", "aria-sort", "aria-invalid")


def quoted(text: str) -> str:
    # A password would not be found once it is cut or escaped.
    text = tidy(redact(text))
    return json.dumps(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…", ensure_ascii=False)


class Outline:
    """What a person can see or use on one page, and what is gone since an earlier one."""

    def __init__(self, page: PageSnapshot, before: PageSnapshot | None = None) -> None:
        self.page, self.before = page, before
        self._numbers = {element: number for number, element in enumerate(page.elements)}

    def element(self, ref: str) -> tuple[PageSnapshot, Element] | None:
        """Find the page and the element that a reference stands for."""
        page, number = self.before if ref.startswith("g") else self.page, int(ref[1:])
        return (page, page.elements[number]) if page and number < len(page.elements) else None

    def lines(self) -> list[str]:
        lines = [line for child in self._listed_in(self.page.body) for line in self._lines(child, "")]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"… {len(lines) - _MOST_LINES} more lines. Use: find TEXT"]
        if self.page.body.shows_own_text:
            lines.insert(0, f"text {quoted(self.page.body.own_text)}")
        return lines

    def gone(self) -> list[str]:
        """List what the earlier page had and this one lacks, if both are of one address."""
        if not self.before or not _have_one_address(self.before, self.page):
            return []
        present = Counter(map(_identity, filter(_is_listed, self.page.elements)))
        lines = []
        for number, element in enumerate(self.before.elements):
            if number and _is_listed(element):
                present[_identity(element)] -= 1
                if present[_identity(element)] < 0 and not (element.row and element.row is not element):
                    lines.append(f"g{number} {_described(element, with_states=False, or_text=True)}")
        return lines[:_MOST_GONE]

    def successor_of(self, old: Element) -> Element | None:
        """Find what an element of the earlier page has become, if only its text has changed."""
        if not self.before or not _have_one_address(self.before, self.page):
            return None
        # A button with another label is another button.
        if is_control(old) or not old.shown_text.strip():
            return None
        known = {tidy(each.shown_text) for each in self.before.elements} | {""}
        rewritten = (each for each in self.page.elements if tidy(each.shown_text) not in known)
        return next((each for each in rewritten if _are_in_one_place(old, each)), None)

    def found(self, text: str) -> list[str]:
        sought = tidy(text).casefold()
        holders = (each for each in self.page.elements if sought in f"{each.name} {each.own_text}".casefold())
        subjects = dict.fromkeys(
            each.row or each for each in holders if _is_listed(each) or each.tag == "option"
        )
        return [line for each in subjects for line in self._lines(each, "")][:_MOST_ENTRIES]

    def details(self, element: Element) -> list[str]:
        facts = element.attributes | element.styles
        if element.get("type") in ("password", "hidden"):
            facts.pop("value", None)
        return [
            f"{self._line(element)} <{element.tag}>",
            *(f"  {name}: {quoted(each)}" for name, each in facts.items()),
        ]

    def _line(self, element: Element) -> str:
        return f"e{self._numbers[element]} {_described(element)}"

    def _listed_in(self, element: Element) -> list[Element]:
        """Return the nearest descendants that are listed."""
        found, waiting = [], element.children[::-1]
        while waiting:
            if _is_listed(child := waiting.pop()):
                found.append(child)
            else:
                waiting += child.children[::-1]
        return found

    def _lines(self, element: Element, indent: str) -> Iterator[str]:
        if element.tag == "select":
            yield indent + self._line(element) + _options_of(element)
            return
        children = [each for each in self._listed_in(element) if not _repeats(each, element)]
        flat = [each for each in element.descendants if _is_listed(each) and not _repeats(each, element)]
        is_short = 0 < len(flat) <= _MOST_ON_A_LINE and not any(
            each.role in _BOXES or each.tag == "select" for each in flat
        )
        if is_short and (element.role not in _BOXES or element.role == "alert"):
            parts = (each for each in flat if not (each.parent and _repeats(each, each.parent)))
            yield f"{indent}{self._line(element)}: {' | '.join(map(self._line, parts))}"
            return
        yield indent + self._line(element)
        entries = children[:_MOST_ENTRIES] if element.role in _LISTS else children
        for child in entries:
            yield from self._lines(child, indent if len(indent) > 20 else f"{indent} ")
        if len(entries) < len(children):
            yield f"{indent} … {len(children) - len(entries)} more. Use: find TEXT"


def _have_one_address(one: PageSnapshot, other: PageSnapshot) -> bool:
    return one.url.partition("#")[0] == other.url.partition("#")[0]


def _are_in_one_place(old: Element, new: Element) -> bool:
    """Tell whether elements of two snapshots have one id, or else the same kind and place in the tree."""
    if (old.tag, old.get("id")) != (new.tag, new.get("id")):
        return False
    if old.get("id") or not (old.parent or new.parent):
        return True
    if not (old.parent and new.parent) or old.get("class").split()[:1] != new.get("class").split()[:1]:
        return False
    is_same_child = old.parent.children.index(old) == new.parent.children.index(new)
    return is_same_child and _are_in_one_place(old.parent, new.parent)


def _is_listed(element: Element) -> bool:
    if element.role in _LISTS or element.get("type") == "file":
        return element.announced
    if not element.seen or element.tag == "option":
        return False
    if element.tag == "label" and element.parent and element.shows_own_text:
        # Its field's line has its words already.
        return not any(each.label == element.text for each in element.parent.descendants if each.seen)
    is_picture = element.role == "img" and bool(element.name)
    is_entry = element.role in ROWS or bool(element.card_class)
    is_box = element.role in (*_BOXES, "heading") or element.tag in ("iframe", "canvas", "video")
    return (
        is_control(element)
        or _has_text(element)
        or is_picture
        or is_entry
        or is_box
        or _is_pointed_at(element)
    )


def _has_text(element: Element) -> bool:
    """Tell whether it has words of its own, or is one phrase in several pieces, as "3" and "items" are."""
    if element.shows_own_text or element.role in (*_BOXES, *ROWS):
        return element.shows_own_text
    pieces = [each for each in element.children if each.shown_text.strip()]
    is_one_line = len(pieces) > 1 and all(each.gap != "\n" for each in pieces)
    return is_one_line and not any(map(is_control, element.descendants))


def _is_pointed_at(element: Element) -> bool:
    """Tell whether it is a control with no role, such as an icon or a handle for dragging."""
    cursor, parent = element.styles["cursor"], element.parent
    is_own = parent is not None and parent.styles["cursor"] != cursor
    return (cursor in ("pointer", "move", "grab") and is_own) or element.get("draggable") == "true"


def _repeats(element: Element, container: Element) -> bool:
    """Tell whether it adds nothing to the line of a control or a text that it is a part of."""
    is_a_part = is_control(container) or container.role == "heading" or _has_text(container)
    return (
        is_a_part
        and not is_control(element)
        and element.tag not in ("iframe", "ul", "ol", "table")
        and element.row is not element
    )


def _identity(element: Element) -> str:
    return _described(element, with_states=False, or_text=True)


def _described(element: Element, *, with_states: bool = True, or_text: bool = False) -> str:
    has_text = _has_text(element) or element.role == "heading" or (or_text and element.row is element)
    words = element.name if is_control(element) or not has_text else element.shown_text
    kind = element.role if element.role not in ("", "paragraph", "cell", "generic") else element.tag
    parts = [kind, quoted(words) if words.strip() else _markup_name(element)]
    return " ".join(filter(None, [*parts, *(_states(element) if with_states else ())]))


def _markup_name(element: Element) -> str:
    """Name what has no words by its id or class, as with an icon."""
    if element.row is element:
        return ""
    if is_stable(element.get("id")):
        return f"#{element.get('id')}"
    return next((f".{each}" for each in element.get("class").split() if not is_state_class(each)), "")


def _states(element: Element) -> Iterator[str]:
    if element.role in TICKABLE:
        yield "checked" if element.checked else "unchecked"
    elif element.is_text_field and element.value:
        yield "filled" if element.get("type") == "password" else f"value={quoted(element.value)}"
    if element.get("placeholder") not in ("", element.name) or (
        element.get("placeholder") and not element.label
    ):
        yield (
            "(placeholder)"
            if element.get("placeholder") == element.name
            else f"placeholder={quoted(element.get('placeholder'))}"
        )
    flags = {
        "file": element.get("type") == "file",
        "new-tab": element.get("target") == "_blank",
        "disabled": element.disabled,
        "focused": element.focused,
        "struck": "line-through" in element.styles["text-decoration-line"],
    }
    yield from (name for name, is_set in flags.items() if is_set)
    yield from (f"{name}={element.get(name)[:20]}" for name in _ARIA_STATES if element.get(name))
    yield from (
        f"class={each}"
        for each in element.get("class").split()
        if is_state_class(each) and each not in ("odd", "even")
    )


def _options_of(select: Element) -> str:
    options = [each for each in select.descendants if each.tag == "option"]
    shown = [each for place, each in enumerate(options) if place < _MOST_OPTIONS or each.checked]
    more = f", {len(options) - len(shown)} more" if len(shown) < len(options) else ""
    return (
        f" [{', '.join(quoted(each.text) + (' selected' if each.checked else '') for each in shown)}{more}]"
    )
