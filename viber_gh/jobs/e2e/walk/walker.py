"""Walks one scenario in the browser, step by step.

A step is taken by its saved binding, or else by the phrases and the grammar, or else by a resolver.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from playwright.sync_api import Page, Playwright

from viber_gh.jobs.e2e.bindings import notation
from viber_gh.jobs.e2e.bindings.binding import Binding, Moment
from viber_gh.jobs.e2e.checks import NO_ANSWER
from viber_gh.jobs.e2e.page.browser_page import AppFault, BrowserPage
from viber_gh.jobs.e2e.page.copy import PageCopy
from viber_gh.jobs.e2e.page.simulate import holds
from viber_gh.jobs.e2e.program import (
    OPEN_THE_APP,
    Compare,
    DialogAnswer,
    Do,
    Expect,
    Fail,
    Remark,
    Unfinished,
)
from viber_gh.jobs.e2e.results import StepResult, Walk
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.steps import actions, naming
from viber_gh.jobs.e2e.steps.find import SELECTOR
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import Words
from viber_gh.jobs.e2e.unresolved import Unresolved
from viber_gh.jobs.e2e.walk import server_errors
from viber_gh.jobs.e2e.walk.binder.binder import ABROAD, Binder, Channel
from viber_gh.jobs.e2e.walk.process import WalkRequest
from viber_gh.jobs.e2e.walk.rules import STEP_LIMIT, RuleResolver


class Walker:
    """Resolves and carries out each step of one scenario, and records its statements."""

    def __init__(
        self,
        page: Page,
        playwright: Playwright,
        copy: PageCopy,
        scenario: Scenario,
        request: WalkRequest,
        channel: Channel,
    ) -> None:
        self._scenario = scenario
        wordings = [each.text[:STEP_LIMIT] for each in scenario.steps]
        wordings += [step for each in request.phrases for step in each.steps]
        browser = BrowserPage(page, playwright, request.root, _selectors_in(wordings), self._dialog_answer)
        bases = tuple(filter(None, (request.base_url, *request.aliases[scenario.source])))
        self._state = ScenarioState(browser, copy, scenario, request.root, bases, self._after_action)
        self._rules = RuleResolver(self._state, request)
        self._binder = Binder(self._state, request.bindings[scenario.key], channel, repairs=request.repairs)
        self._index = 0
        self._actions: Counter[int] = Counter()
        self._checked_early: dict[int, StepResult] = {}
        self._has_failed = False

    def walk(self) -> Walk:
        """Take each step in turn. Those after an action that could not be done are not reached."""
        state, steps = self._state, self._scenario.steps
        walk = Walk([], [], state.browser.secrets)
        for index, step in enumerate(steps):
            self._index = index
            state.begin(step)
            self._rules.look_ahead(steps[index + 1 :])
            if index in self._checked_early:
                result = self._checked_early[index]
                state.statements.append(Remark("", is_elsewhere=True))
            elif any(each.is_action for each in walk.results):
                result = StepResult(step.text, step.line, "not reached")
            else:
                result = self._take(index)
            if not state.finish_step() and result.status == "passed" and not result.bound_by:
                result.held_before = self._held_before()
            if self._has_failed and result.status in ("unresolved", "not reached"):
                result.status, state.statements = "not reached", [*state.statements, Unfinished()]
            walk.results.append(result)
            walk.statements.append(state.statements)
        state.end()
        server_errors.judge(state.rounds, walk.results, walk.statements, self._scenario.title)
        for statements in (each for each in walk.statements if Do(OPEN_THE_APP) in each):
            place = statements.index(Do(OPEN_THE_APP)) + 1
            statements[place:place], state.after_opening = state.after_opening, []
        return walk

    def _held_before(self) -> bool:
        """Tell whether the step's checks were already true before the last action."""
        before, statements = self._state.page_before, self._state.statements
        checks = [each for each in statements if isinstance(each, Expect)]
        if not before or not checks or any(isinstance(each, Compare) for each in statements):
            return False
        return all(holds(before, each) for each in checks)

    def _take(self, index: int) -> StepResult:
        state, step = self._state, self._scenario.steps[index]
        result = StepResult(step.text, step.line, "passed", notes=state.notes)
        is_action = step.kind != "expectation" and not actions.is_check(step.text)
        try:
            if binding := self._resolve(index):
                self._record(binding, result, is_action=is_action)
        except Unresolved as failure:
            result.status, result.reason, result.nearest = "unresolved", failure.reason, list(failure.nearest)
            result.is_action = is_action
            # The scenario gets no test now, and its later sentences may depend on this one.
            self._binder.may_ask = False
            return result
        except AppFault as fault:
            state.faults.append(f"{fault} {ABROAD}" if state.is_abroad else str(fault))
            result.is_action = True
        if state.faults:
            self._has_failed, result.status, result.reason = True, "failed", state.faults[0]
            self._binder.may_ask = False
            sought = " ".join(state.words.each(state.words.read(step.text))) or step.text
            if state.has_page and not result.bound_by:
                with suppress(AppFault):
                    result.nearest = list(naming.nearest(state.page.elements, sought)[:3])
        return result

    def _resolve(self, index: int) -> Binding | None:
        """Carry out a step, and return its binding unless the rules did all of it."""
        saved = self._binder.bindings.get(self._binder.keys[index])
        if saved and not saved.follows_rules:
            return self._binder.take(index, None)
        is_free_prose = self._binder.is_free_prose(index)
        may_be_wrong = is_free_prose and self._binder.can_correct_the_rules
        try:
            self._rules.take(
                self._scenario.steps[index], is_free_prose=is_free_prose, may_be_wrong=may_be_wrong
            )
        except Unresolved as failure:
            # Nobody is asked about a page that is already wrong.
            has_lost_its_page = any(
                each.is_page and each.status == NO_ANSWER for each in self._state.browser.app.failures
            )
            if self._state.faults or has_lost_its_page:
                self._binder.may_ask = False
            return self._binder.take(index, failure)
        self._binder.note_ruled(index)
        return None

    def _record(self, binding: Binding, result: StepResult, *, is_action: bool) -> None:
        result.bound_by, result.held_before = binding.by or "person", binding.held_before
        result.operations = list(map(notation.written, binding.operations))
        self._state.notes.clear()
        if binding.not_checked:
            self._state.note(f"Not checked: {binding.not_checked}")
        self._state.memory = self._state.memory.without_subjects()
        if binding.verdict == "failed":
            self._state.faults.append(f"The app and the scenario disagree: {binding.reason}")
            self._state.statements.append(Fail(self._state.faults[-1]))
        elif binding.verdict == "manual":
            result.status, result.reason = "manual", binding.reason
        result.is_action = is_action and binding.verdict in ("failed", "manual")

    def _after_action(self, action: Do) -> None:
        """Note the moment, and check the results that are about it."""
        state, binder = self._state, self._binder
        self._actions[self._index] += 1
        moment = Moment(binder.keys[self._index], self._actions[self._index])
        if action.chain.calls[-1].name != "fill":
            binder.moments.append((moment, f"in {self._index + 1}, after {notation.brief(action.chain)}"))
        for index, key in enumerate(binder.keys):
            if index > self._index and (binding := binder.bindings.get(key)) and binding.moment == moment:
                with state.aside(self._scenario.steps[index]):
                    self._checked_early[index] = self._take(index)

    def _dialog_answer(self) -> DialogAnswer:
        answer, self._state.next_dialog = self._state.next_dialog, None
        return answer or self._rules.dialog_answer()


def _selectors_in(wordings: Sequence[str]) -> list[str]:
    words = Words()
    return [each for text in wordings for each in words.each(words.read(text)) if SELECTOR.fullmatch(each)]
