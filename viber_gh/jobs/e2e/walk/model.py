"""Has a language model resolve a step. It picks typed actions on the page's elements, and writes no code."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from viber_gh.config.schema import ModelConfig
from viber_gh.jobs.e2e.page.snapshot import Element
from viber_gh.jobs.e2e.program import Check, expect
from viber_gh.jobs.e2e.steps import inputs, texts
from viber_gh.jobs.e2e.steps.find import is_control
from viber_gh.jobs.e2e.steps.scenario_state import Found, ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, entry_for
from viber_gh.jobs.e2e.unresolved import Unresolved
from viber_gh.llm.ask import Answer, ask
from viber_gh.templating.render import render_uncached

_LISTED = 200
_MOST_ACTIONS = 8
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|without|gone|hidden|disappears?|removed)\b|n['’]t")
_STATES = {"is_visible": "to_be_visible", "is_checked": "to_be_checked", "is_disabled": "to_be_disabled"}


# These have no docstrings, which pydantic would put into the schema that the model is sent.
class Action(BaseModel):
    verb: Literal["click", "double_click", "hover", "fill", "press", "check", "uncheck"]
    element: int
    value: str = ""


class Actions(BaseModel):
    actions: list[Action]


class Assertion(BaseModel):
    claim: Literal["shows_text", "lacks_text", "has_value", "is_visible", "is_checked", "is_disabled"]
    element: int
    value: str = ""


class Assertions(BaseModel):
    assertions: list[Assertion]


@dataclass(frozen=True)
class ModelResolver:
    """The `StepResolver` of last resort. Its answers are checked against the step's own words."""

    model: ModelConfig
    timeout: float

    def act(self, state: ScenarioState, clause: str) -> None:
        step, elements = state.words.shown(clause), _offered(state)
        actions = self._ask(state, step, elements, Actions).actions
        targets = [_found(state, elements, each.element) for each in actions]
        invents_a_value = any(each.verb == "fill" and each.value not in step for each in actions)
        if invents_a_value or not 0 < len(actions) <= _MOST_ACTIONS:
            raise Unresolved("The model chose nothing, or a value that the step does not give.")
        for action, target in zip(actions, targets, strict=True):
            if action.verb == "fill":
                inputs.enter(state, target, state.words.value(state.words.mask(action.value)))
            elif action.verb == "press":
                state.act(target, "press", entry_for("keys", action.value) or "Enter")
            else:
                state.act(target, action.verb.replace("double_", "dbl"))
        state.note(f"The model {self.model.model} chose these actions. Read them.")

    def checks(self, state: ScenarioState, sentence: str) -> list[Check]:
        """Ask for assertions. The model sees the page, so every expected value must come from the step."""
        step, elements = state.words.shown(sentence), _offered(state)
        assertions = self._ask(state, step, elements, Assertions).assertions
        values = [each.value for each in assertions if each.claim not in _STATES]
        demanded = [*state.words.each(sentence), *re.findall(r"\d[\d.,]*\d|\d", sentence)]
        denies = any(each.claim == "lacks_text" for each in assertions)
        if (
            not assertions
            or any(not value.strip() or value.lower() not in step.lower() for value in values)
            or any(each not in " ".join(values) for each in demanded)
            or denies != bool(_DENIAL.search(re.sub(LITERAL, "", sentence)))
        ):
            raise Unresolved("The model's assertions did not keep to the step's own words.")
        state.note(f"The model {self.model.model} chose these assertions. Read them.")
        return [_check(state, each, elements) for each in assertions]

    def _ask(self, state: ScenarioState, step: str, elements: list[Element], shape: type[Answer]) -> Answer:
        prompt = render_uncached("qa/prompt.md", step=step, title=state.page.title, elements=elements)
        # Playwright holds this thread's event loop.
        with ThreadPoolExecutor(1) as thread:
            instructions = render_uncached("qa/instructions.md")
            return thread.submit(ask, self.model, instructions, prompt, shape, timeout=self.timeout).result()


def _offered(state: ScenarioState) -> list[Element]:
    shown = (each for each in state.page.visible if is_control(each) or each.own_text)
    return [state.page.body, *shown][:_LISTED]


def _found(state: ScenarioState, elements: list[Element], number: int, *, by_content: bool = True) -> Found:
    if 0 < number < len(elements) and (
        locator := state.view.locators.of(elements[number], by_content=by_content)
    ):
        return Found(locator, elements[number])
    raise Unresolved("The model chose an element that is not there, or that has no sound locator.")


def _check(state: ScenarioState, assertion: Assertion, elements: list[Element]) -> Check:
    if assertion.claim in _STATES:
        return expect(_found(state, elements, assertion.element).locator, _STATES[assertion.claim])
    if assertion.claim == "lacks_text":
        return texts.is_absent(state.view, state.page.root, assertion.value)
    scope = state.page.root
    if assertion.element:
        scope = _found(state, elements, assertion.element, by_content=False).locator
    if assertion.claim == "has_value":
        return expect(_found(state, elements, assertion.element).locator, "to_have_value", assertion.value)
    return texts.is_shown(state.view, scope, assertion.value, is_quoted=False)
