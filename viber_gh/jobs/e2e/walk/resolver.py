"""The interface through which a step's words become statements, and the built-in grammar behind it."""

import time
from collections.abc import Callable
from typing import Protocol, TypeVar

from viber_gh.jobs.e2e.page.browser_page import ELEMENT_LIMIT
from viber_gh.jobs.e2e.program import Check
from viber_gh.jobs.e2e.steps import actions, expectations
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.unresolved import Ambiguous, NoMatch

PATIENCE = 5
"""Seconds to wait for an element or a result, as in Playwright's own assertions."""
T = TypeVar("T")


class StepResolver(Protocol):
    """Gives meaning to the words of a step. Both methods raise `Unresolved` if they cannot."""

    def act(self, state: ScenarioState, clause: str) -> None:
        """Carry out an action through `state`, which records its statements."""

    def checks(self, state: ScenarioState, sentence: str) -> list[Check]:
        """Return the assertions that an expected result calls for, without making them."""


class GrammarResolver:
    """Resolves steps by the rules in `steps/`, and waits for an element that may still appear."""

    def act(self, state: ScenarioState, clause: str) -> None:
        _retry_while_page_changes(state, lambda: actions.act(state, clause))

    def checks(self, state: ScenarioState, sentence: str) -> list[Check]:
        return _retry_while_page_changes(state, lambda: expectations.checks_for(state, sentence))


def _retry_while_page_changes(state: ScenarioState, attempt: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return attempt()
        except NoMatch:
            if len(state.page.elements) > ELEMENT_LIMIT:
                raise Ambiguous(f"The page has more than {ELEMENT_LIMIT:,} elements.") from None
            left = deadline - time.monotonic()
            if left < 0 or not state.browser.may_still_change(left):
                raise
            state.look_again()
