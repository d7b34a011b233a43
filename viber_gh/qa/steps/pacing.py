"""Keeps a check from passing only because it was made too early.

A test goes on as soon as an assertion holds, and "there is no error" holds of a page that has not loaded yet.
"""

import time
from collections.abc import Sequence
from dataclasses import replace

from viber_gh.qa.page.simulate import holds
from viber_gh.qa.page.snapshot import Snapshot
from viber_gh.qa.program import PAGE, Check, Do, Expect, Statement
from viber_gh.qa.steps.stage import Stage

_LONGEST_WATCH = 1.5


def _is_passive(stage: Stage, check: Check) -> bool:
    """It could hold before the page has caught up."""
    if not isinstance(check, Expect) or not stage.last_action:
        return False
    is_absence = check.negated or check.matcher == "to_be_hidden" or check.arguments[-1:] in ((0,), ("",))
    is_new_page = "page" in stage.last_action.traffic or not stage.history
    return is_absence if is_new_page else holds(stage.history[-1], check)


def watch(stage: Stage, checks: Sequence[Check]) -> list[Statement]:
    """Waits out the page's timers. If one brings something new, the test waits for that too."""
    if not checks or not _is_passive(stage, checks[0]):
        return []
    before, deadline = stage.page, time.monotonic() + _LONGEST_WATCH
    waited = False
    while (left := deadline - time.monotonic()) > 0 and stage.live.may_still_change(left, only_timers=True):
        waited = True
    if not waited:
        return []
    stage.look_again()
    known = _texts(before)
    # A text with a figure in it may be a clock.
    late = (
        each
        for each in stage.page.elements
        if each.visible and each.own_text not in known and not any(map(str.isdigit, each.own_text))
    )
    locator = next(filter(None, map(stage.view.locators.of, late)), None)
    return [Do(locator.then("wait_for"))] if locator else []


def _texts(page: Snapshot) -> set[str]:
    return {"", *(each.own_text for each in page.elements if each.visible)}


def before(stage: Stage, checks: Sequence[Check]) -> list[Statement]:
    """Makes the last action wait for its response where the checks would not, and only there."""
    if (
        not checks
        or not (action := stage.last_action)
        or not isinstance(statement := action.statements[action.place], Do)
    ):
        return []
    is_passive = _is_passive(stage, checks[0])
    if not is_passive:
        stage.last_action = None
        is_last = action.statements is stage.statements or action.place == len(action.statements) - 1
        if isinstance(checks[0], Expect) and is_last:
            action.statements[action.place] = replace(statement, awaits=None)
    elif "page" in action.traffic and action.traffic[-1] != "page":
        stage.last_action = replace(action, traffic=["page"])
        return [Do(PAGE.then("wait_for_load_state", "networkidle"))]
    elif action.traffic[:1] == ["data"]:
        action.statements[action.place] = replace(statement, awaits="data")
    return []
