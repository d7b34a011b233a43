"""Runs a binding's operations in the walk, and accepts its checks only if they are worth something."""

import time
from collections.abc import Sequence

from viber_gh.jobs.e2e.bindings import notation
from viber_gh.jobs.e2e.bindings.operations import Operation, Refusal
from viber_gh.jobs.e2e.page.locate import is_state_class
from viber_gh.jobs.e2e.page.simulate import holds, select
from viber_gh.jobs.e2e.program import Check, Expect, text_of
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.steps.scenario_state import PATIENCE, ScenarioState
from viber_gh.jobs.e2e.walk import asserting, pacing
from viber_gh.jobs.e2e.walk.binder import wording
from viber_gh.jobs.e2e.walk.binder.assertions import Assertions
from viber_gh.jobs.e2e.walk.proof import Proof, prove

# These are about the action itself, so no earlier page can have satisfied them.
_ABOUT_THE_ACTION = ("unchanged", "changed", "increased", "decreased", "dialog", "downloaded")
_MOST_KNOWN_PAGES = 30


def require_sound(claim: str, checks: Sequence[Operation]) -> None:
    """Refuse checks that are not about the claim, before any of them is tried."""
    if not checks:
        raise Refusal("This sentence says what must be so. Give at least one check, or `failed` or `manual`.")
    wording.require_faithful(claim, checks)


def check(state: ScenarioState, claim: str, operations: Sequence[Operation]) -> bool:
    """Make the checks, and return whether all held before the action too.

    One that is false is recorded as the step's fault. Those that hold are refused unless each can fail.
    """
    known = _known_words(state)
    for operation in operations:
        wording.require_grounded(operation, claim, known)
        if operation.verb.name == "lacks_class":
            _require_known_class(state, operation.values[0])
    assertions = Assertions(state, claim)
    by_operation, all_hold = _awaited(state, assertions, operations)
    checks = [each for own in by_operation for each in own]
    held_before = all_hold and _held_before(state, operations, checks)
    if all_hold:
        elements = [
            each for own in operations for target in own.targets for each in select(state.page, target)[:5]
        ]
        if held_before or (not state.baseline and _are_about_the_page(operations)):
            wording.require_telling(claim, operations, elements, may_be_new=not held_before)
        _require_proof(state, operations, by_operation)
    assertions.add_readings()
    asserting.make(state, pacing.shorten_timeouts(state, checks))
    return held_before


def require_given_values(state: ScenarioState, actions: Sequence[Operation]) -> None:
    """Refuse the actions of a sentence if they type something else than it says."""
    pages = [*state.history[-_MOST_KNOWN_PAGES:], state.page]
    known = [*state.typed, *(f"{each.name} {each.own_text}" for page in pages for each in page.elements)]
    wording.require_given_values(state.step.text, actions, " ".join(known), _said(state.scenario))


def _require_known_class(state: ScenarioState, name: str) -> None:
    pages = [*state.history[-_MOST_KNOWN_PAGES:], state.page]
    is_seen = any(name in each.get("class").split() for page in pages for each in page.elements)
    if not (is_seen or is_state_class(name) or name.casefold() in _said(state.scenario).casefold()):
        raise Refusal(f"No page so far has the class {name}, so that an element lacks it shows nothing.")


def _said(scenario: Scenario) -> str:
    steps = (f"{each.text} {each.attachment}" for each in scenario.steps)
    return " ".join([scenario.title, scenario.data, *steps])


def _known_words(state: ScenarioState) -> str:
    """Return all that the scenario says, and all that its earlier pages showed."""
    pages = (page.body.shown_text for page in state.history[-_MOST_KNOWN_PAGES:])
    return " ".join([_said(state.scenario), *state.typed, *pages])


def _awaited(
    state: ScenarioState, assertions: Assertions, operations: Sequence[Operation]
) -> tuple[list[list[Check]], bool]:
    """Wait for the checks to hold. They are made anew each time, since they depend on the page."""
    deadline = time.monotonic() + PATIENCE
    while True:
        by_operation = list(map(assertions.of, operations))
        if all(state.browser.holds(each) for own in by_operation for each in own):
            return by_operation, True
        if not pacing.await_change(state, deadline):
            return by_operation, False


def _are_about_the_page(operations: Sequence[Operation]) -> bool:
    return not any(each.verb.name in _ABOUT_THE_ACTION for each in operations)


def _held_before(state: ScenarioState, operations: Sequence[Operation], checks: Sequence[Check]) -> bool:
    if not (before := state.baseline) or not _are_about_the_page(operations):
        return False
    return all(isinstance(each, Expect) and holds(before, each) for each in checks)


def _require_proof(
    state: ScenarioState, operations: Sequence[Operation], by_operation: Sequence[Sequence[Check]]
) -> None:
    pairs = [
        (operation, each) for operation, own in zip(operations, by_operation, strict=True) for each in own
    ]
    proofs = prove(state, [each for _, each in pairs], is_strict=True)
    for (operation, each), proof in zip(pairs, proofs, strict=True):
        line = notation.written(operation)
        if proof is Proof.NOT_TRIED:
            raise Refusal(f"{line} could not be seen to fail on a copy of the page. Check it in another way.")
        # In one row of a list, a name may well stand twice.
        if proof is Proof.STILL_HELD and not (operation.verb.name == "lists" and text_of(each)):
            why = (
                "the text is in several places. Name the one that is meant"
                if text_of(each)
                else "it cannot fail"
            )
            raise Refusal(f"{line} still holds when its subject is changed, so {why}.")
