"""Resolves a step by the project's phrases and by the built-in grammar in steps/."""

import re
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from viber_gh.jobs.e2e.page.browser_page import ELEMENT_LIMIT, AppFault
from viber_gh.jobs.e2e.program import Check, DialogAnswer, Expect, Helper, as_seen
from viber_gh.jobs.e2e.scenario import Kind, ScenarioStep
from viber_gh.jobs.e2e.steps import actions, expectations
from viber_gh.jobs.e2e.steps.scenario_state import PATIENCE, ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, NUMBER, among, matches, number_of
from viber_gh.jobs.e2e.unresolved import Ambiguous, NoMatch, Unresolved
from viber_gh.jobs.e2e.walk import asserting, clauses, pacing
from viber_gh.jobs.e2e.walk.process import WalkRequest
from viber_gh.jobs.e2e.walk.proof import Proof, prove

STEP_LIMIT = 20_000
_WORD_LIMIT = 80
_PHRASE_DEPTH = 10
_STATEMENT_LIMIT = 2_000
_LOOKAHEAD = 5
_PLAIN_WORDS = 4
# "Then I click Save" is an action, whatever its keyword.
_ACTION = r"i (?:click|press|follow|fill|select|check|go|visit|type|accept|dismiss) (?!that ).*"
T = TypeVar("T")


class RuleResolver:
    """Carries out a step clause by clause. It raises `Unresolved` at the first that no rule fits."""

    def __init__(self, state: ScenarioState, request: WalkRequest) -> None:
        self._state, self._request = state, request
        self._upcoming: list[str] = []
        """The clauses that are still to come, in which a dialog's answer may be."""
        self._is_free_prose = self._may_be_wrong = False

    def look_ahead(self, later: Sequence[ScenarioStep]) -> None:
        self._upcoming = [self._state.words.read(each.text[:STEP_LIMIT]) for each in later[:_LOOKAHEAD]]

    def dialog_answer(self) -> DialogAnswer:
        return clauses.dialog_answer(self._upcoming, self._state.words)

    def take(self, step: ScenarioStep, *, is_free_prose: bool, may_be_wrong: bool) -> None:
        """In free prose, take only a plain result. With `may_be_wrong`, leave a false check to a resolver."""
        self._is_free_prose, self._may_be_wrong = is_free_prose, may_be_wrong
        masked = self._state.words.read(step.text[:STEP_LIMIT])
        if len(step.text) > STEP_LIMIT or len(masked.split()) > _WORD_LIMIT:
            raise Ambiguous(f"A step may have {_WORD_LIMIT} words and {STEP_LIMIT:,} characters. Split it.")
        self._step(masked, step.kind, 0)
        if (step.table or step.block is not None) and not self._state.has_read_attachment:
            raise Ambiguous("No rule for these words takes the table or the text below them.")

    def _step(self, masked: str, kind: Kind, depth: int) -> None:
        if self._try_phrase(masked, depth):
            return
        if kind == "expectation" and not matches(_ACTION, masked):
            if self._is_free_prose and not _is_plain(masked):
                raise Unresolved("The rules could only guess at these words.")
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
            return self._patiently(lambda: actions.act(self._state, clause))
        except Ambiguous:
            raise
        except Unresolved as error:
            failure = error
        if _may_state_a_fact(clause, kind):
            sentence = re.sub(r"(?i)^start with an? empty (.+?)(?: \(.*\))?$", r"the \1 is empty", clause)
            try:
                return self._expect(sentence)
            except Unresolved as other:
                failure = max(failure, other, key=lambda each: each.rank)
        raise failure

    def _expect(self, sentence: str) -> None:
        state = self._state
        deadline = None
        while True:
            found = self._patiently(lambda: expectations.checks_for(state, sentence))
            checks = pacing.shorten_timeouts(state, list(map(as_seen, found)))
            # Locators are chosen by what is on the page, so they are chosen again once it has changed.
            seconds = max(
                (each.seconds or PATIENCE for each in checks if isinstance(each, Expect)), default=0
            )
            deadline = deadline or time.monotonic() + seconds
            if all(map(state.holds, checks)):
                self._require_proof(checks)
                break
            if not pacing.await_change(state, deadline):
                break
        if self._may_be_wrong and not all(map(state.browser.holds, checks)):
            fault = next(filter(None, (state.browser.fault_in(each, 0.25) for each in checks)), "")
            raise Ambiguous(f"As they read it, it is false: {fault} If that is right, answer `failed`.")
        asserting.make(state, checks)

    def _require_proof(self, checks: list[Check]) -> None:
        proofs = prove(self._state, checks, is_strict=False)
        if Proof.STILL_HELD in proofs:
            raise Unresolved("The check for these words still holds when its subject is changed.")
        if Proof.NOT_TRIED in proofs and all(map(self._state.browser.holds, checks)):
            self._state.note("Its check could not be made to fail on a copy of the page. Read it.")

    def _patiently(self, attempt: Callable[[], T]) -> T:
        """Try a rule again while an element that it names may still appear."""
        state = self._state
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return attempt()
            except NoMatch:
                if len(state.page.elements) > ELEMENT_LIMIT:
                    raise Ambiguous(f"The page has more than {ELEMENT_LIMIT:,} elements.") from None
                if not pacing.await_change(state, deadline):
                    raise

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


def _is_plain(result: str) -> bool:
    """Tell whether a result is a quoted text with so few other words that they can hold no second claim."""
    others, quoted = re.subn(LITERAL, "", result)
    return quoted > 0 and len(re.findall(r"\w+", others)) <= _PLAIN_WORDS


def _may_state_a_fact(clause: str, kind: Kind) -> bool:
    plain = actions.plain(clause)
    is_order = matches(rf"{among('verbs')}\b.*", plain) and not matches(
        r"(?:check|confirm|start with) .*", plain
    )
    if is_order and kind != "given":
        return False
    return expectations.has_verb(clause) or clause.lower().startswith("start with")
