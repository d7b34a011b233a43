"""The page at one moment, as a tree of elements with roles and accessible names."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from viber_gh.jobs.e2e.program import PAGE, Chain

ROWS = ("row", "listitem", "article")
TEXT_FIELDS = ("textbox", "searchbox", "spinbutton")
CHOICE_FIELDS = ("combobox", "listbox")
TICKABLE = ("checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio")
CLICKABLE = ("button", "link", "tab", "menuitem", "treeitem")
DIALOG_ROLES = ("dialog", "alertdialog")
SURROUNDINGS = ("navigation", "banner", "contentinfo", "complementary")
_CARD = re.compile(r"(?!(?:form|nav|menu|grid|flex|col)-)(?:[a-z]+[-_])?(?:card|tile|item|result)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def tidy(text: str) -> str:
    """Collapse white space and drop invisible characters, as Playwright does."""
    return " ".join(text.replace("\u200b", "").replace("\xad", "").split())


@dataclass(eq=False, repr=False)
class Element:
    """One element of a snapshot. The fields come from snapshot.js."""

    parent: "Element | None"
    tag: str
    role: str
    label: str
    name: str
    attributes: dict[str, str]
    visible: bool
    """Whether Playwright calls it visible."""
    seen: bool
    """Whether a person can see it."""
    shows_own_text: bool
    gap: str
    """What sets its text apart from its neighbours'."""
    announced: bool
    """It is in the accessibility tree."""
    value: str
    checked: bool
    disabled: bool
    focused: bool
    styles: dict[str, str]
    selectors: list[str]
    """Those of the scenario's own CSS selectors that it matches."""
    parts: list["str | Element"] = field(default_factory=list)
    raw_text: str = ""
    shown_text: str = ""

    def _seen_parts(self) -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, Element):
                yield part.gap + part.shown_text + part.gap
            elif self.shows_own_text or part.isspace():
                yield part

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "")

    @cached_property
    def text(self) -> str:
        return tidy(self.raw_text)

    @cached_property
    def own_text(self) -> str:
        return tidy(" ".join(part for part in self.parts if isinstance(part, str)))

    @cached_property
    def children(self) -> list["Element"]:
        return [part for part in self.parts if isinstance(part, Element)]

    @cached_property
    def descendants(self) -> list["Element"]:
        found, waiting = [], self.children[::-1]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].children[::-1]
        return found

    @cached_property
    def hints(self) -> list[str]:
        """The words in its id, classes, name and test id."""
        names = " ".join(map(self.get, ("id", "class", "name", "data-testid")))
        return [word.lower() for word in _WORD.findall(names)]

    @cached_property
    def card_class(self) -> str:
        """The class that marks it as a list's entry, for lists that are made of boxes with no role."""
        if self.tag not in ("div", "section") or self.role or not self.children:
            return ""
        return next(filter(_CARD.fullmatch, self.get("class").split()), "")

    @property
    def ancestors(self) -> Iterator["Element"]:
        element = self.parent
        while element:
            yield element
            element = element.parent

    @property
    def next_sibling(self) -> "Element | None":
        siblings = self.parent.children if self.parent else [self]
        return next(iter(siblings[siblings.index(self) + 1 :]), None)

    @property
    def row(self) -> "Element | None":
        """The table row, list item or card that it is, or is in."""
        return next((each for each in (self, *self.ancestors) if each.role in ROWS or each.card_class), None)

    @property
    def form(self) -> "Element | None":
        return next((each for each in self.ancestors if each.tag == "form"), None)

    @property
    def is_text_field(self) -> bool:
        is_editable = self.attributes.get("contenteditable", "false") != "false"
        return (
            self.role in TEXT_FIELDS
            or is_editable
            or (self.tag == "input" and self.role in ("combobox", "slider"))
        )

    @property
    def is_field(self) -> bool:
        return self.is_text_field or self.role in CHOICE_FIELDS

    def holds(self, other: "Element") -> bool:
        return other is self or self in other.ancestors

    def __str__(self) -> str:
        words = (self.name or self.text or self.get("name") or self.get("id"))[:60]
        return f'{self.role or "text"} "{words}"' if words else self.role or self.tag


@dataclass(eq=False)
class PageSnapshot:
    """The page's address, title and elements at one moment."""

    url: str
    title: str
    elements: list[Element]
    root: Chain = PAGE
    """The page, or the frame that the scenario has switched to."""

    @property
    def body(self) -> Element:
        return self.elements[0]

    @cached_property
    def visible(self) -> list[Element]:
        return [each for each in self.elements if each.visible]

    @classmethod
    def of(cls, listing: str, root: Chain) -> "PageSnapshot":
        document = json.loads(listing)
        records: list[dict[str, Any]] = document["elements"]
        elements: list[Element] = []
        for record in records:
            parent = elements[record["parent"]] if record["parent"] >= 0 else None
            facts: dict[str, Any] = record | {"parent": parent, "parts": []}
            elements.append(Element(**facts))
        for element, record in zip(reversed(elements), reversed(records), strict=True):
            element.parts = [part if isinstance(part, str) else elements[part] for part in record["parts"]]
            element.raw_text = "".join(
                part if isinstance(part, str) else part.raw_text for part in element.parts
            )
            element.shown_text = "".join(element._seen_parts())
            if element.tag == "input" and element.get("type") in ("submit", "button"):
                element.raw_text = element.value
                element.shown_text = element.value if element.seen else ""
        return cls(document["url"], document["title"], elements, root)
