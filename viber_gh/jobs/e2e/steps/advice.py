"""The last resort: a model picks typed actions among the page's elements. It writes no code."""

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
from viber_gh.jobs.e2e.steps.stage import Found, ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, Unresolved, entry_for
from viber_gh.llm.ask import Answer, ask
from viber_gh.templating.render import render_uncached

_LISTED = 200
_MOST_ACTIONS = 8
_DENIAL = re.compile(r"(?i)\b(?:not|no|never|without|gone|hidden|disappears?|removed)\b|n['’]t")
_STATES = {"is_visible": "to_be_visible", "is_checked": "to_be_checked", "is_disabled": "to_be_disabled"}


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
class Adviser:
    model: ModelConfig
    timeout: float

    def act(self, stage: ScenarioState, clause: str) -> None:
        said, elements = stage.words.shown(clause), _offered(stage)
        actions = self._ask(stage, said, elements, Actions).actions
        targets = [_found(stage, elements, each.element) for each in actions]
        if not 0 < len(actions) <= _MOST_ACTIONS or any(
            each.verb == "fill" and each.value not in said for each in actions
        ):
            raise Unresolved("The model chose nothing, or a value that the step does not give.")
        for action, target in zip(actions, targets, strict=True):
            if action.verb == "fill":
                inputs.enter(stage, target, stage.words.value(stage.words.hold(action.value)))
            elif action.verb == "press":
                stage.act(target, "press", entry_for("keys", action.value) or "Enter")
            else:
                stage.act(target, action.verb.replace("double_", "dbl"))
        stage.note(f"The model {self.model.model} chose these actions. Read them.")

    def checks(self, stage: ScenarioState, clause: str) -> list[Check]:
        """It sees what the page has, so it must not be the one to say what the page should have."""
        said, elements = stage.words.shown(clause), _offered(stage)
        assertions = self._ask(stage, said, elements, Assertions).assertions
        values = [each.value for each in assertions if each.claim not in _STATES]
        demanded = [*stage.words.each(clause), *re.findall(r"\d[\d.,]*\d|\d", clause)]
        denies = any(each.claim == "lacks_text" for each in assertions)
        if (
            not assertions
            or any(not value.strip() or value.lower() not in said.lower() for value in values)
            or any(each not in " ".join(values) for each in demanded)
            or denies != bool(_DENIAL.search(re.sub(LITERAL, "", clause)))
        ):
            raise Unresolved("The model's assertions did not keep to the step's own words.")
        stage.note(f"The model {self.model.model} chose these assertions. Read them.")
        return [_check(stage, each, elements) for each in assertions]

    def _ask(self, stage: ScenarioState, step: str, elements: list[Element], shape: type[Answer]) -> Answer:
        prompt = render_uncached("qa/prompt.md", step=step, title=stage.page.title, elements=elements)
        # Playwright holds this thread's event loop.
        with ThreadPoolExecutor(1) as thread:
            instructions = render_uncached("qa/instructions.md")
            return thread.submit(ask, self.model, instructions, prompt, shape, timeout=self.timeout).result()


def _offered(stage: ScenarioState) -> list[Element]:
    shown = (each for each in stage.page.elements if each.visible and (is_control(each) or each.own_text))
    return [stage.page.body, *shown][:_LISTED]


def _found(stage: ScenarioState, elements: list[Element], number: int, *, by_content: bool = True) -> Found:
    if not 0 < number < len(elements) or not (
        locator := stage.view.locators.of(elements[number], by_content=by_content)
    ):
        raise Unresolved("The model chose an element that is not there, or that has no sound locator.")
    return Found(locator, elements[number])


def _check(stage: ScenarioState, assertion: Assertion, elements: list[Element]) -> Check:
    if assertion.claim in _STATES:
        return expect(_found(stage, elements, assertion.element).locator, _STATES[assertion.claim])
    if assertion.claim == "lacks_text":
        return texts.is_absent(stage.view, stage.page.root, assertion.value)
    scope = (
        _found(stage, elements, assertion.element, by_content=False).locator
        if assertion.element
        else stage.page.root
    )
    if assertion.claim == "has_value":
        return expect(_found(stage, elements, assertion.element).locator, "to_have_value", assertion.value)
    return texts.is_shown(stage.view, scope, assertion.value, is_quoted=False)
