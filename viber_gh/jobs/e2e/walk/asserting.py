"""Adds checks to the test, with the waits that they need, and makes them on the live page."""

from viber_gh.jobs.e2e.program import Check, is_absence, text_of
from viber_gh.jobs.e2e.steps import texts
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.walk import pacing


def make(state: ScenarioState, checks: list[Check]) -> None:
    """Record the checks, and note a fault for each that is false."""
    # After `"Done" is not shown`, a scenario may go on to wait for it.
    wanted = " ".join(text_of(each) for each in checks if not is_absence(each)).lower()
    if any(text.lower() in wanted for each in state.absences if (text := text_of(each))):
        state.forget_absences()
    state.statements += pacing.await_last_action(state, checks)
    state.statements += pacing.await_timers(state, checks)
    state.add_checks(checks)
    for check in checks:
        if fault := state.browser.fault_in(check, 0.25):
            state.faults.append(fault)
        elif text_of(check) and (note := texts.partial_match(state.view, check)):
            state.note(note)
