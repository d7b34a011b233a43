"""Keeps a check from passing only because it was made too early.

A test goes on as soon as an assertion holds, and "there is no error" holds of a page that has not loaded yet.
"""

import time
from collections.abc import Sequence
from dataclasses import replace

from viber_gh.jobs.e2e.page.simulate import holds
from viber_gh.jobs.e2e.program import (
    PAGE,
    TWO_FRAMES,
    Check,
    Compare,
    Do,
    Elapse,
    Expect,
    Statement,
    expect,
    is_absence,
)
from viber_gh.jobs.e2e.steps.scenario_state import LONGEST_WATCH, ScenarioState, is_watched

_HEAD_START = 1.5
_BRIEFLY = 1
_LONGEST_WAIT = 60


def _may_pass_early(state: ScenarioState, check: Check) -> bool:
    """Tell whether a check could hold before the page has caught up with the last action."""
    if not state.last_action:
        return False
    if isinstance(check, Compare) or "page" in state.last_action.traffic or not state.history:
        return is_absence(check)
    return holds(state.history[-1], check)


def shorten_timeouts(state: ScenarioState, checks: Sequence[Check]) -> list[Check]:
    """Give one second to the absence of what was never there. In five, a toast would fade and pass."""

    before = state.page_before
    return [
        replace(each, seconds=_BRIEFLY)
        if before
        and isinstance(each, Expect)
        and not each.seconds
        and is_absence(each)
        and holds(before, each)
        else each
        for each in checks
    ]


def wait(state: ScenarioState, seconds: float) -> list[Statement]:
    """Let the page's timers run. The test runs them forward instead, which takes no time."""
    seconds = min(seconds, _LONGEST_WAIT)
    deadline, has_waited = time.monotonic() + seconds, False
    while (left := deadline - time.monotonic()) > 0 and state.browser.may_still_change(
        left, only_timers=True
    ):
        has_waited = True
    if not has_waited:
        return []
    state.look_again()
    return [Elapse(seconds)]


def await_timers(state: ScenarioState, checks: Sequence[Check]) -> list[Statement]:
    """Let the page's timers run before a check that could hold too early and is not watched later."""
    if not checks or not _may_pass_early(state, checks[0]) or all(map(is_watched, checks)):
        return []
    if checks[0].subject == PAGE.then("page_errors"):
        state.end_round(LONGEST_WATCH, always=True)
        return []
    return wait(state, _HEAD_START)


def _landmark(state: ScenarioState) -> list[Statement]:
    """Wait for the page's heading or title, since anything is absent from a wrong page too."""
    if any(each.is_page for each in state.browser.app.failures):
        return []
    page = state.page
    # A figure in a name may change with the data.
    headings = (each for each in page.visible if each.tag == "h1" and not any(map(str.isdigit, each.text)))
    if locator := next(filter(None, map(state.view.locators.of, headings)), None):
        return [Do(locator.then("wait_for"))]
    return [expect(PAGE, "to_have_title", page.title)] if page.title.replace(" ", "").isalpha() else []


def await_last_action(state: ScenarioState, checks: Sequence[Check]) -> list[Statement]:
    """Make the last action wait for its response and drawing, but only where the checks would not."""
    action = state.last_action
    if not checks or not action or not isinstance(statement := action.statements[action.place], Do):
        return []
    if not _may_pass_early(state, checks[0]):
        state.last_action = None
        is_last = action.statements is state.statements or action.place == len(action.statements) - 1
        if isinstance(checks[0], Expect) and is_last:
            action.statements[action.place] = replace(statement, awaits=None)
    elif "page" in action.traffic:
        state.last_action = replace(action, traffic=[], is_awaited=True)
        if action.traffic[-1] == "page":
            return _landmark(state)
        return [Do(PAGE.then("wait_for_load_state", "networkidle")), *_landmark(state)]
    elif not action.is_awaited:
        state.last_action = replace(action, is_awaited=True)
        if action.traffic[:1] == ["data"]:
            action.statements[action.place] = replace(statement, awaits="data")
        # Routers and frameworks draw after a click returns. Unlike `evaluate`, this outlives a redirect.
        return [Do(PAGE.then("wait_for_function", TWO_FRAMES))]
    return []


def await_change(state: ScenarioState, deadline: float) -> bool:
    """Give the page until a time of `time.monotonic` to change. Return whether it is worth another look."""
    left = deadline - time.monotonic()
    if left <= 0 or not state.browser.may_still_change(left):
        return False
    state.look_again()
    return True
