"""What a step's words can refer to: the elements of a page, and what earlier steps did."""

from dataclasses import dataclass, field

from viber_gh.jobs.e2e.page.locate import Locators
from viber_gh.jobs.e2e.page.snapshot import Element, PageSnapshot
from viber_gh.jobs.e2e.program import Chain, Secret
from viber_gh.jobs.e2e.steps.words import Words


@dataclass(frozen=True)
class Found:
    """An element that a step names, and the locator that leads to it."""

    locator: Chain
    element: Element | None = None
    """None for what the words describe and the page does not have."""
    item: str = ""
    """The text that its row is known by, if it is a row or is in one."""

    @property
    def descendants(self) -> list[Element]:
        return self.element.descendants if self.element else []


@dataclass
class Memory:
    """What earlier steps did, so that later ones can refer to it."""

    subject: Found | None = None
    """What was last acted on."""
    text_field: Found | None = None
    typed: str = ""
    item: str = ""
    items: list[str] = field(default_factory=list)
    """Those that the scenario put into a list."""
    items_fill_the_list: bool = True
    nouns: set[str] = field(default_factory=set)
    """What it calls them."""
    renamed_from: str = ""
    passwords: dict[str, str | Secret] = field(default_factory=dict)
    """Of the accounts that the scenario has made or used."""
    was_request: bool = False
    dialogs_seen: int = 0

    def without_subjects(self) -> "Memory":
        """Keep only what is still sure after actions whose words the rules did not understand."""
        return Memory(passwords=self.passwords, dialogs_seen=self.dialogs_seen, items_fill_the_list=False)

    def notice_new_item(self, before: PageSnapshot, page: PageSnapshot) -> None:
        """Remember a text that was typed, and then shows up in a row of its own, as "the item"."""
        text = " ".join(self.typed.split())

        def rows_with_it(snapshot: PageSnapshot) -> int:
            return sum(each.own_text == text and bool(each.row) for each in snapshot.visible)

        if text and rows_with_it(page) > rows_with_it(before):
            if self.renamed_from in self.items:
                self.items[self.items.index(self.renamed_from)] = text
            elif text not in self.items:
                self.items.append(text)
            self.item = text


@dataclass(frozen=True)
class View:
    """All that is needed to find something on one snapshot."""

    page: PageSnapshot
    memory: Memory
    words: Words
    locators: Locators
