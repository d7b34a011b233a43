"""The state of a scenario that is being walked: the page, the pages before it, and what "it" means."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from viber_gh.jobs.e2e.page.locate import Locators, for_the_mouse
from viber_gh.jobs.e2e.page.simulate import holds, select
from viber_gh.jobs.e2e.page.snapshot import Element, PageSnapshot
from viber_gh.jobs.e2e.program import (
    APP,
    PAGE,
    RESPONSE,
    Chain,
    Check,
    Compare,
    Do,
    Expect,
    Helper,
    Pattern,
    Secret,
    Statement,
    escaped,
    text_of,
)
from viber_gh.jobs.e2e.scenario import Scenario, ScenarioStep
from viber_gh.jobs.e2e.steps.words import Words

if TYPE_CHECKING:
    from viber_gh.jobs.e2e.checks import Failure
    from viber_gh.jobs.e2e.page.browser_page import BrowserPage

LONGEST_WATCH = 10
"""Seconds for which an absence must last, if the page has timers that are due so late."""
# The next action may be on a toast, which must still be there.
_SHORT_WATCH = 2.5


def is_watched(check: Check) -> bool:
    """Tell whether a check must go on holding until the next action."""
    return isinstance(check, Expect) and check.matcher == "to_be_hidden"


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


@dataclass(frozen=True)
class View:
    """All that is needed to find something on one snapshot."""

    page: PageSnapshot
    memory: Memory
    words: Words
    locators: Locators


@dataclass(frozen=True)
class LastAction:
    """Where the last action's statement is, and which requests it caused."""

    statements: list[Statement]
    place: int
    traffic: list[str]
    is_awaited: bool = False
    """The test has let the page draw it."""


@dataclass
class Round:
    """An action, the checks up to the next action, and what went wrong meanwhile."""

    statements: list[Statement]
    """Those of the action's step. The action and what belongs to it are at `start:end`."""
    start: int
    end: int
    last: list[Statement]
    """Those of the step that last added to the round."""
    checks: list[Check] = field(default_factory=list)
    absences: list[Check] = field(default_factory=list)
    """Those that are being watched."""
    failures: "list[Failure]" = field(default_factory=list)
    late_arrival: str = ""
    """What came late that had to be absent."""


class ScenarioState:
    """Gives the resolvers the page, runs their actions, and records the current step's statements."""

    def __init__(
        self, browser: "BrowserPage", scenario: Scenario, root: Path, bases: tuple[str, ...]
    ) -> None:
        self.browser, self.scenario, self.root = browser, scenario, root
        self.bases = bases
        """The app's address, then any that the scenario's file knows it by."""
        self.words, self.memory = Words(), Memory()
        self.history: list[PageSnapshot] = []
        """The page before each action."""
        self.page_before: PageSnapshot | None = None
        """The page before the last step that did something."""
        self.frame = PAGE
        self.step = ScenarioStep("", "action", 0)
        self.statements: list[Statement] = []
        self.notes: list[str] = []
        self.following = ""
        """The clause after this one."""
        self._page: PageSnapshot | None = None
        self.last_action: LastAction | None = None
        """Until a check has shown that the page has caught up with it."""
        self.rounds: list[Round] = []
        self.has_read_attachment = False
        self.has_page = False
        self.actions = 0
        """How many the steps have asked for."""

    def begin(self, step: ScenarioStep) -> None:
        self.step, self.statements, self.notes, self.has_read_attachment = step, [], [], False

    @property
    def absences(self) -> list[Check]:
        """The checks that something is absent, which must go on holding until the next action."""
        return self.rounds[-1].absences if self.rounds else []

    @property
    def page(self) -> PageSnapshot:
        return self.settle()

    def settle(self) -> PageSnapshot:
        """Wait for the page to come to rest, and so for any dialog. Return its snapshot."""
        self.open_app()
        if self._page is None:
            self._page = self.browser.snapshot(self.frame)
            self._notice_new_item(self._page)
        return self._page

    def table(self) -> tuple[tuple[str, ...], ...]:
        """Return the table below the step, and note that a rule has used it."""
        self.has_read_attachment |= bool(self.step.table) and self.step.block is None
        return self.step.table

    def block(self) -> str | None:
        """Return the text below the step, and note that a rule has used it."""
        self.has_read_attachment |= self.step.block is not None and not self.step.table
        return self.step.block

    def open_app(self) -> None:
        """Go to the base URL, for a scenario that does not say where it starts."""
        if not self.has_page:
            self.has_page = True
            self.do(PAGE.then("goto", ""))
            self.actions -= 1

    def look_again(self) -> None:
        self._page = None

    @property
    def view(self) -> View:
        return View(self.page, self.memory, self.words, Locators(self.page, self.browser.count))

    def views(self) -> list[View]:
        """List this page and the last few, newest first, so that what is gone can still be named."""
        earlier = (page for page in reversed(self.history[-8:]) if page.root == self.frame)
        return [self.view, *(View(page, self.memory, self.words, Locators(page, None)) for page in earlier)]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def act(self, target: Found, method: str, /, *arguments: object, **options: object) -> None:
        self.memory.subject = target
        self.memory.item = target.item or self.memory.item
        aim = target.locator
        if target.element and method in ("click", "dblclick", "hover"):
            aim = for_the_mouse(target.element, aim, clicks=method != "hover")
        self.do(aim.then(method, *arguments, **options))

    def fill(self, target: Found, value: str | Secret, method: str = "fill") -> None:
        self.memory.text_field, self.memory.typed = target, value if isinstance(value, str) else ""
        is_inline = target.element and target.element.row and target.element.value.strip() == self.memory.item
        if is_inline:
            self.memory.renamed_from = self.memory.item
        self.act(target, method, value)

    def do(self, chain: Chain) -> None:
        self.run(Do(chain))

    def run(self, statement: Do | Helper) -> None:
        """Run an action and record it, with whatever the test will have to wait for."""
        before = self._page
        self.end_round(_SHORT_WATCH if self._aims_at_something_new(statement) else LONGEST_WATCH)
        dialogs, requests = len(self.browser.dialogs), len(self.browser.traffic)
        if before:
            self.history.append(before)
        start = len(self.statements)
        self.statements.append(statement)
        self.memory.was_request = isinstance(statement, Do) and statement.is_request
        if self.memory.was_request:
            self.statements.append(Do(APP.then("record", RESPONSE)))
        self.rounds.append(Round(self.statements, start, len(self.statements), self.statements))
        self.actions += 1
        self.look_again()
        self.browser.run(statement)
        if not isinstance(statement, Do) or statement.is_request:
            return
        path = urlsplit(self.settle().url).path
        answer = next(iter(self.browser.answers[dialogs:]), None)
        traffic = self.browser.traffic[requests:]
        saves = traffic[:1] == ["change"]
        self.statements[-1] = Do(statement.chain, answer, "change" if saves else None)
        self.last_action = LastAction(self.statements, len(self.statements) - 1, traffic)
        if saves and before and path != urlsplit(before.url).path:
            path = re.sub(r"[\w-]*\d[\w-]*", "[^/]+", escaped(path))
            self.statements.append(Do(PAGE.then("wait_for_url", Pattern(rf"^https?://[^/]+{path}([?#]|$)"))))

    def _aims_at_something_new(self, statement: Do | Helper) -> bool:
        if not (isinstance(statement, Do) and self._page and self.history and self.absences):
            return False
        target = Chain(statement.chain.root, statement.chain.calls[:-1])
        return self.history[-1].url == self._page.url and not select(self.history[-1], target)

    def holds(self, check: Check) -> bool:
        """Tell whether a check on the page holds now. The page itself says whether a text is shown."""
        if isinstance(check, Compare):
            return True
        if text_of(check) and not is_watched(check):
            return self.browser.count(check.subject) > 0
        return holds(self.page, check)

    def add_checks(self, checks: list[Check]) -> None:
        self.statements += checks
        if self.rounds:
            current = self.rounds[-1]
            current.checks += checks
            current.absences += filter(is_watched, checks)
            current.last = self.statements

    def forget_absences(self) -> None:
        """Stop watching for what had to be absent, for a scenario that goes on to wait for it."""
        if self.absences:
            self.rounds[-1].absences = []
            self.browser.app.forget_absences()
            self.statements.append(Do(APP.then("forget_absences")))

    def end(self) -> None:
        """End the last round, as every test does."""
        self.end_round(LONGEST_WATCH if self.absences else 0, always=True)

    def end_round(self, seconds: float, *, always: bool = False) -> None:
        """Let the app finish, here and in the test, if an absence is watched or a request has failed."""
        if not self.rounds:
            return
        current, app = self.rounds[-1], self.browser.app
        if current.absences or app.failures or always:
            seconds = seconds if current.absences or always else 0
            current.late_arrival = self.browser.watch(seconds) or current.late_arrival
            current.failures += app.failures
            current.absences, app.failures = [], []
            settle = APP.then("settle", watch_seconds=seconds) if seconds else APP.then("settle")
            current.last.append(Do(settle))

    def _notice_new_item(self, page: PageSnapshot) -> None:
        """Remember a text that was typed, and then shows up in a row of its own, as "the item"."""
        memory, text = self.memory, " ".join(self.memory.typed.split())

        def rows_with_it(snapshot: PageSnapshot) -> int:
            return sum(each.own_text == text and bool(each.row) for each in snapshot.visible)

        if text and self.history and rows_with_it(page) > rows_with_it(self.history[-1]):
            if memory.renamed_from in memory.items:
                memory.items[memory.items.index(memory.renamed_from)] = text
            elif text not in memory.items:
                memory.items.append(text)
            memory.item = text
