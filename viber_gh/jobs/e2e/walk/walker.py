"""Walks one scenario in the browser, step by step.

A step is tried as one of the project's phrases, then by the grammar, and then by each fallback resolver.
"""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from playwright.sync_api import Page, Playwright

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e.page.browser_page import AppFault, BrowserPage
from viber_gh.jobs.e2e.page.simulate import holds
from viber_gh.jobs.e2e.program import (
    Check,
    Compare,
    DialogAnswer,
    Expect,
    Helper,
    Unfinished,
    as_seen,
    is_absence,
    text_of,
)
from viber_gh.jobs.e2e.results import StepResult, Walk
from viber_gh.jobs.e2e.scenario import Kind, Scenario, ScenarioStep
from viber_gh.jobs.e2e.steps import actions, expectations, naming, texts
from viber_gh.jobs.e2e.steps.find import SELECTOR
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import NUMBER, Words, among, matches, number_of
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved
from viber_gh.jobs.e2e.walk import clauses, pacing, server_errors
from viber_gh.jobs.e2e.walk.process import WalkRequest
from viber_gh.jobs.e2e.walk.resolver import PATIENCE, GrammarResolver, StepResolver

_STEP_LIMIT = 20_000
_WORD_LIMIT = 80
_PHRASE_DEPTH = 10
_STATEMENT_LIMIT = 2_000
_LOOKAHEAD = 5
# "Then I click Save" is an action, whatever its keyword.
_ACTION = r"i (?:click|press|follow|fill|select|check|go|visit|type|accept|dismiss) (?!that ).*"
_GRAMMAR: StepResolver = GrammarResolver()
T = TypeVar("T")


class Walker:
    """Resolves and carries out each step of one scenario, and records its statements."""

    def __init__(
        self,
        page: Page,
        playwright: Playwright,
        scenario: Scenario,
        request: WalkRequest,
        fallbacks: Sequence[StepResolver],
    ) -> None:
        self._scenario, self._request, self._fallbacks = scenario, request, fallbacks
        wordings = [each.text[:_STEP_LIMIT] for each in scenario.steps]
        wordings += [step for each in request.phrases for step in each.steps]
        browser = BrowserPage(page, playwright, request.root, _selectors_in(wordings), self._dialog_answer)
        bases = tuple(filter(None, (request.base_url, *request.aliases[scenario.source])))
        self._state = ScenarioState(browser, scenario, request.root, bases)
        self._upcoming: list[str] = []
        """The clauses that are still to come, in which a dialog's answer may be."""
        self._faults: list[str] = []
        """What the app did wrong in the current step."""
        self._has_failed = False

    def walk(self) -> Walk:
        """Take each step in turn. Those after an action that could not be done are not reached."""
        state, steps = self._state, self._scenario.steps
        walk = Walk([], [], state.browser.secrets)
        for number, step in enumerate(steps):
            state.begin(step)
            self._faults = []
            self._upcoming = [
                state.words.read(each.text[:_STEP_LIMIT]) for each in steps[number + 1 :][:_LOOKAHEAD]
            ]
            pages_seen = len(state.history)
            if any(each.is_action for each in walk.results):
                result = StepResult(step.text, step.line, "not reached")
            else:
                result = self._take(step)
            if len(state.history) > pages_seen:
                state.page_before = state.history[pages_seen]
            elif result.status == "passed":
                result.held_before = self._held_before()
            if self._has_failed and result.status in ("unresolved", "not reached"):
                result.status, state.statements = "not reached", [*state.statements, Unfinished()]
            walk.results.append(result)
            walk.statements.append(state.statements)
        state.end()
        server_errors.judge(state.rounds, walk.results, walk.statements, self._scenario.title)
        return walk

    def _held_before(self) -> bool:
        """Tell whether the step's checks were already true before the last action."""
        before, statements = self._state.page_before, self._state.statements
        checks = [each for each in statements if isinstance(each, Expect)]
        if not before or not checks or any(isinstance(each, Compare) for each in statements):
            return False
        return all(holds(before, each) for each in checks)

    def _take(self, step: ScenarioStep) -> StepResult:
        state = self._state
        result = StepResult(step.text, step.line, "passed", notes=state.notes)
        try:
            masked = state.words.read(step.text[:_STEP_LIMIT])
            if len(step.text) > _STEP_LIMIT or len(masked.split()) > _WORD_LIMIT:
                raise Ambiguous(
                    f"A step may have {_WORD_LIMIT} words and {_STEP_LIMIT:,} characters. Split it."
                )
            self._step(masked, step.kind, 0)
            if (step.table or step.block is not None) and not state.has_read_attachment:
                raise Ambiguous("No rule for these words takes the table or the text below them.")
        except Unresolved as failure:
            result.status, result.reason, result.nearest = "unresolved", failure.reason, list(failure.nearest)
            result.is_action = step.kind != "expectation" and not actions.is_check(step.text)
            return result
        except AppFault as fault:
            self._faults.append(str(fault))
            result.is_action = True
        if self._faults:
            self._has_failed, result.status, result.reason = True, "failed", self._faults[0]
            sought = " ".join(state.words.each(state.words.read(step.text))) or step.text
            if state.has_page:
                with suppress(AppFault):
                    result.nearest = list(naming.nearest(state.page.elements, sought)[:3])
        return result

    def _step(self, masked: str, kind: Kind, depth: int) -> None:
        if self._try_phrase(masked, depth):
            return
        if kind == "expectation" and not matches(_ACTION, masked):
            self._expect(masked)
            return
        pieces, later_steps = actions.clauses(masked), self._upcoming
        while pieces:
            clause, pieces = clauses.split_first(self._state, self._request.phrases, pieces)
            self._state.following = pieces[0] if pieces else ""
            self._upcoming = [*pieces[::2], *later_steps]
            if not self._try_phrase(clause, depth):
                self._clause(clause, kind)
            self._upcoming = later_steps

    def _clause(self, clause: str, kind: Kind) -> None:
        state = self._state
        if actions.is_check(clause):
            self._expect(clause)
        elif pause := matches(rf"(?:i )?wait(?: for)? ({NUMBER}) seconds?", clause):
            state.settle()
            state.forget_absences()
            state.statements.extend(pacing.wait(state, number_of(pause[1])))
        elif awaited := matches(
            r"(?:i )?wait for (?!the page)(.+?)(?: to (?:appear|show|be visible))?", clause
        ):
            self._expect(f"{awaited[1]} is visible")
        else:
            self._act(clause, kind)

    def _act(self, clause: str, kind: Kind) -> None:
        """Carry out a clause. One that is no action may state how things are, and is then checked."""
        try:
            return _GRAMMAR.act(self._state, clause)
        except Ambiguous:
            raise
        except Unresolved as error:
            failure = error
        if _may_state_a_fact(clause, kind):
            sentence = re.sub(r"(?i)^start with an? empty (.+?)(?: \(.*\))?$", r"the \1 is empty", clause)
            try:
                return self._expect(sentence, may_fall_back=False)
            except Unresolved as other:
                failure = max(failure, other, key=lambda each: each.rank)
        return self._fall_back(failure, lambda resolver: resolver.act(self._state, clause))

    def _fall_back(self, failure: Unresolved, attempt: Callable[[StepResolver], T]) -> T:
        """Ask the other resolvers in turn. None may settle an ambiguity, or work on a page that is wrong."""
        if isinstance(failure, Ambiguous) or self._has_failed:
            raise failure
        for resolver in self._fallbacks:
            try:
                return attempt(resolver)
            except (Unresolved, ViberError) as error:
                failure = type(failure)(f"{failure.reason} {error}", failure.nearest)
        raise failure

    def _expect(self, sentence: str, *, may_fall_back: bool = True) -> None:
        state = self._state
        checks: list[Check] = []
        deadline = None
        while True:
            try:
                checks = pacing.shorten_timeouts(state, list(map(as_seen, _GRAMMAR.checks(state, sentence))))
            except Unresolved as failure:
                if not may_fall_back:
                    raise
                checks += map(as_seen, self._fall_back(failure, lambda each: each.checks(state, sentence)))
                break
            # Locators are chosen by what is on the page, so they are chosen again once it has changed.
            seconds = max(
                (each.seconds or PATIENCE for each in checks if isinstance(each, Expect)), default=0
            )
            deadline = deadline or time.monotonic() + seconds
            left = deadline - time.monotonic()
            if left <= 0 or all(map(state.holds, checks)) or not state.browser.may_still_change(left):
                break
            state.look_again()
        self._assert(checks)

    def _assert(self, checks: list[Check]) -> None:
        state = self._state
        # After `"Done" is not shown`, a scenario may go on to wait for it.
        wanted = " ".join(text_of(each) for each in checks if not is_absence(each)).lower()
        if any(text.lower() in wanted for each in state.absences if (text := text_of(each))):
            state.forget_absences()
        state.statements += pacing.await_last_action(state, checks)
        state.statements += pacing.await_timers(state, checks)
        state.add_checks(checks)
        for check in checks:
            if fault := state.browser.fault_in(check, 0.25):
                self._faults.append(fault)
            elif text_of(check) and (note := texts.partial_match(state.view, check)):
                state.note(note)

    def _try_phrase(self, clause: str, depth: int) -> bool:
        """Carry out the project's phrase that fits the clause, and tell whether there was one."""
        state = self._state
        if not (found := clauses.find_phrase(self._request.phrases, clause, state.words)):
            return False
        phrase, arguments = found
        if depth > _PHRASE_DEPTH or len(state.statements) > _STATEMENT_LIMIT:
            raise Ambiguous(f"The phrase “{phrase.wording}” leads back to itself, or to too many steps.")
        if phrase.function:
            if not self._request.allows_functions:
                raise Ambiguous(
                    f"The phrase “{phrase.wording}” is a Python function, "
                    "which a TypeScript test cannot call."
                )
            self._call(*phrase.function, arguments)
        steps, later_steps = list(phrase.expansion(arguments, state.words)), self._upcoming
        for number, step in enumerate(steps):
            self._upcoming = [*steps[number + 1 :], *later_steps]
            self._step(step, "given", depth + 1)
        self._upcoming = later_steps
        return True

    def _call(self, module: str, function: str, arguments: dict[str, str]) -> None:
        state = self._state
        state.settle()
        options = tuple(
            (name, state.words.value(state.words.mask(value))) for name, value in arguments.items()
        )
        try:
            state.run(Helper(module, function, options))
        except (AppFault, Unresolved):
            raise
        except Exception as error:  # It is the project's code, and can fail in any way.
            raise Ambiguous(f"{module}.{function} raised {type(error).__name__}: {error}") from error

    def _dialog_answer(self) -> DialogAnswer:
        return clauses.dialog_answer(self._upcoming, self._state.words)


def _selectors_in(wordings: Sequence[str]) -> list[str]:
    words = Words()
    return [each for text in wordings for each in words.each(words.read(text)) if SELECTOR.fullmatch(each)]


def _may_state_a_fact(clause: str, kind: Kind) -> bool:
    plain = actions.plain(clause)
    is_order = matches(rf"{among('verbs')}\b.*", plain) and not matches(
        r"(?:check|confirm|start with) .*", plain
    )
    if is_order and kind != "given":
        return False
    return expectations.has_verb(clause) or clause.lower().startswith("start with")
