"""The state of a scenario that is being walked: the page, the pages before it, and what "it" means."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from viber_gh.jobs.e2e.page.locate import Locators, for_the_mouse
from viber_gh.jobs.e2e.page.simulate import holds, select
from viber_gh.jobs.e2e.page.snapshot import PageSnapshot
from viber_gh.jobs.e2e.program import (
    APP,
    OPEN_THE_APP,
    PAGE,
    RESPONSE,
    Chain,
    Check,
    Compare,
    DialogAnswer,
    Do,
    Expect,
    Helper,
    Pattern,
    Remark,
    Secret,
    Statement,
    escaped,
    text_of,
)
from viber_gh.jobs.e2e.scenario import Scenario, ScenarioStep
from viber_gh.jobs.e2e.steps.memory import Found, Memory, View
from viber_gh.jobs.e2e.steps.words import Words

if TYPE_CHECKING:
    from viber_gh.jobs.e2e.checks import Failure
    from viber_gh.jobs.e2e.page.browser_page import BrowserPage
    from viber_gh.jobs.e2e.page.copy import PageCopy

PATIENCE = 5
"""Seconds to wait for an element or a result, as in Playwright's own assertions."""
LONGEST_WATCH = 10
"""Seconds for which an absence must last, if the page has timers that are due so late."""
# The next action may be on a toast, which must still be there.
_SHORT_WATCH = 2.5


def is_watched(check: Check) -> bool:
    """Tell whether a check must go on holding until the next action."""
    return isinstance(check, Expect) and check.matcher == "to_be_hidden"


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
        self,
        browser: "BrowserPage",
        copy: "PageCopy",
        scenario: Scenario,
        root: Path,
        bases: tuple[str, ...],
        after_action: Callable[[Do], None],
    ) -> None:
        self.browser, self.copy, self.scenario, self.root = browser, copy, scenario, root
        self._after_action = after_action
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
        self.faults: list[str] = []
        """What the app did wrong in the current step."""
        self.typed: list[str] = []
        self.pauses: list[tuple[list[Statement], PageSnapshot]] = []
        """For each step that did something, the statements of the step before it, and the page then."""
        self.after_opening: list[Statement] = []
        """What stands for the step before, in a step that had to open the app first."""
        self.readings = 0
        """How many texts the test reads, to compare with them later."""
        self.next_dialog: DialogAnswer | None = None
        self.dialogs_before = 0
        """How many had opened before the last step that did something."""
        self.is_abroad = False
        """Whether the last address that was opened is not the app's."""
        self.is_aside = False
        self._previous: list[Statement] = []
        self._pages_before_step = self._actions_before_step = 0

    def begin(self, step: ScenarioStep) -> None:
        self._previous = self.statements
        self._pages_before_step, self._actions_before_step = len(self.history), self.actions
        self.step, self.statements, self.has_read_attachment = step, [], False
        self.notes, self.faults = [], []

    def finish_step(self) -> bool:
        """End the current step, and return whether it did something to a page."""
        self.page_before = self.baseline
        return len(self.history) > self._pages_before_step

    @property
    def has_begun(self) -> bool:
        """Whether the current step has done or checked something."""
        has_checked = any(isinstance(each, Expect | Compare) for each in self.statements)
        return not self.is_aside and (self.actions > self._actions_before_step or has_checked)

    @property
    def baseline(self) -> PageSnapshot | None:
        """The page before the last step that did something, which may be the current one."""
        if len(self.history) == self._pages_before_step:
            return self.page_before
        return self.history[-1 if self.is_aside else self._pages_before_step]

    @contextmanager
    def aside(self, result: ScenarioStep) -> Iterator[None]:
        """Check a later result in the middle of the current step, whose statements take its checks."""
        interrupted = (self.step, self.notes, self.faults)
        self.step, self.notes, self.faults, self.is_aside = result, [], [], True
        self.statements.append(Remark(result.text))
        yield
        (self.step, self.notes, self.faults), self.is_aside = interrupted, False
        self.statements.append(Remark(self.step.text, goes_on=True))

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
            if self.history:
                self.memory.notice_new_item(self.history[-1], self._page)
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
            self._run(Do(OPEN_THE_APP))

    def forget_opening(self) -> None:
        """Take back this step's visit to the base URL, if it only gave a resolver a page to look at."""
        if not self.actions and self.statements == [Do(OPEN_THE_APP)]:
            self.statements.clear()
            self.rounds, self._page, self.browser.app.failures = [], None, []
            self.browser.run(Do(PAGE.then("goto", "about:blank")))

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
        self.typed.append(self.memory.typed)
        is_inline = target.element and target.element.row and target.element.value.strip() == self.memory.item
        if is_inline:
            self.memory.renamed_from = self.memory.item
        self.act(target, method, value)

    def do(self, chain: Chain) -> None:
        self.run(Do(chain))

    def enter_frame(self, frame: Chain) -> None:
        self.history.append(self.page)
        self.frame = frame
        self.look_again()

    def change_tab(self, opening: Chain) -> None:
        """Go on in the tab that a call gives, after the present one has been watched to its end."""
        self.end_round(LONGEST_WATCH if self.absences else 0, always=True)
        self.frame = PAGE
        self.run(Do(opening, assigns="page"))

    def run(self, statement: Do | Helper) -> None:
        """Run an action that a step asks for."""
        if self.actions == self._actions_before_step:
            self.dialogs_before = len(self.browser.dialogs)
            if self._page and Do(OPEN_THE_APP) in self.statements:
                self.pauses.append((self.after_opening, self._page))
            elif self._page and self._previous:
                self.pauses.append((self._previous, self._page))
        self.actions += 1
        self._run(statement)
        if isinstance(statement, Do) and not statement.is_request:
            self._after_action(statement)

    def _run(self, statement: Do | Helper) -> None:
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
        self.look_again()
        self.browser.run(statement)
        if not isinstance(statement, Do) or statement.is_request:
            return
        path = urlsplit(self.settle().url).path
        answer = next(iter(self.browser.answers[dialogs:]), None)
        if statement.assigns:
            self.statements[start] = replace(statement, dialog=answer)
            self.last_action = None  # It has waited for what it returns.
            return
        traffic = self.browser.traffic[requests:]
        saves = traffic[:1] == ["change"]
        self.statements[-1] = Do(statement.chain, answer, "change" if saves else None)
        self.last_action = LastAction(self.statements, len(self.statements) - 1, traffic)
        if saves and before and path != urlsplit(before.url).path:
            path = re.sub(r"[\w-]*\d[\w-]*", "[^/]+", escaped(path))
            self.statements.append(Do(PAGE.then("wait_for_url", Pattern(rf"^https?://[^/]+{path}([?#]|$)"))))

    def _aims_at_something_new(self, statement: Do | Helper) -> bool:
        if (
            not (isinstance(statement, Do) and self._page and self.history and self.absences)
            or statement.assigns
        ):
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
