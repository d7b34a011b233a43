"""Walks one scenario in the browser, and notes the statements that each step came to."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from playwright.sync_api import Page, Playwright

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e import verdicts
from viber_gh.jobs.e2e.page.live import ELEMENT_LIMIT, AppFault, BrowserPage
from viber_gh.jobs.e2e.page.simulate import holds
from viber_gh.jobs.e2e.program import (
    Check,
    Compare,
    DialogAnswer,
    Expect,
    Helper,
    Statement,
    Unfinished,
    as_seen,
    is_absence,
    text_of,
)
from viber_gh.jobs.e2e.results import StepResult
from viber_gh.jobs.e2e.scenario import Kind, Scenario, ScenarioStep
from viber_gh.jobs.e2e.steps import acting, expecting, naming, navigation, pacing, texts
from viber_gh.jobs.e2e.steps.find import SELECTOR
from viber_gh.jobs.e2e.steps.phrases import Phrase
from viber_gh.jobs.e2e.steps.stage import ScenarioState
from viber_gh.jobs.e2e.steps.words import (
    LITERAL,
    NUMBER,
    Ambiguous,
    NotFound,
    Unresolved,
    Words,
    among,
    matches,
    number_of,
)

if TYPE_CHECKING:
    from viber_gh.jobs.e2e.steps.advice import Adviser

PATIENCE = 5
"""Seconds, as in Playwright's own assertions."""
_STEP_LIMIT = 20_000
_WORD_LIMIT = 80
_PHRASE_DEPTH = 10
_STATEMENT_LIMIT = 2_000


@dataclass(frozen=True)
class Setting:
    root: Path
    bases: tuple[str, ...]
    phrases: Sequence[Phrase]
    adviser: "Adviser | None"
    allows_python: bool


@dataclass
class Walked:
    results: list[StepResult] = field(default_factory=list)
    statements: list[tuple[str, list[Statement]]] = field(default_factory=list)


class Walker:
    def __init__(self, page: Page, playwright: Playwright, scenario: Scenario, setting: Setting) -> None:
        self._scenario, self._setting = scenario, setting
        wordings = [
            *(each.text[:_STEP_LIMIT] for each in scenario.steps),
            *(step for each in setting.phrases for step in each.steps),
        ]
        words = Words()
        selectors = [
            each for text in wordings for each in words.each(words.read(text)) if SELECTOR.fullmatch(each)
        ]
        self._stage = ScenarioState(
            BrowserPage(page, playwright, setting.root, selectors, self._dialog_answer),
            scenario,
            setting.root,
            setting.bases,
        )
        self._ahead: list[str] = []
        """The clauses that are still to come, in which a dialog's answer may be."""
        self._faults: list[str] = []
        self._has_failed = False

    def walk(self) -> Walked:
        stage, walked, is_lost = self._stage, Walked(), False
        for number, step in enumerate(self._scenario.steps):
            stage.step, stage.statements, stage.notes, self._faults = step, [], [], []
            self._ahead = [
                stage.words.read(each.text[:_STEP_LIMIT]) for each in self._scenario.steps[number + 1 :][:5]
            ]
            stage.has_read_attachment, moment = False, len(stage.history)
            result = StepResult(step.text, step.line, "not reached")
            if not is_lost:
                result, is_lost = self._take(step)
            if len(stage.history) > moment:
                stage.page_before = stage.history[moment]
            checks = [each for each in stage.statements if isinstance(each, Expect)]
            if (
                result.status == "passed"
                and stage.page_before
                and len(stage.history) == moment
                and checks
                and not any(isinstance(each, Compare) for each in stage.statements)
                and all(holds(stage.page_before, each) for each in checks)
            ):
                result.held_before = True
            if self._has_failed and result.status in ("unresolved", "not reached"):
                result.status, stage.statements = "not reached", [*stage.statements, Unfinished()]
            walked.results.append(result)
            walked.statements.append((step.text, stage.statements))
        stage.end()
        verdicts.judge(
            stage.rounds, walked.results, [each for _, each in walked.statements], self._scenario.title
        )
        return walked

    def _take(self, step: ScenarioStep) -> tuple[StepResult, bool]:
        """The result, and whether the page is no longer where the scenario has it."""
        stage = self._stage
        result = StepResult(step.text, step.line, "passed", notes=stage.notes)
        try:
            held = stage.words.read(step.text[:_STEP_LIMIT])
            if len(step.text) > _STEP_LIMIT or len(held.split()) > _WORD_LIMIT:
                raise Ambiguous(
                    f"A step may have {_WORD_LIMIT} words and {_STEP_LIMIT:,} characters. Split it."
                )
            self._step(held, step.kind, 0)
            if (step.table or step.block is not None) and not stage.has_read_attachment:
                raise Ambiguous("No rule for these words takes the table or the text below them.")
        except Unresolved as failure:
            result.status, result.reason, result.nearest = "unresolved", failure.reason, list(failure.nearest)
            result.is_action = step.kind != "expectation" and not matches(
                acting.CHECKING, acting.plain(step.text)
            )
            return result, result.is_action
        except AppFault as fault:
            self._faults.append(str(fault))
            result.is_action = True
        if self._faults:
            self._has_failed, result.status, result.reason = True, "failed", self._faults[0]
            with suppress(AppFault):
                sought = " ".join(stage.words.each(stage.words.read(step.text))) or step.text
                result.nearest = (
                    list(naming.nearest(stage.page.elements, sought)[:3]) if stage.has_page else []
                )
        return result, result.is_action

    def _step(self, held: str, kind: Kind, depth: int) -> None:
        if self._by_phrase(held, kind, depth):
            return
        # "Then I click Save" is an action, whatever its keyword.
        if kind == "expectation" and not matches(
            r"i (?:click|press|follow|fill|select|check|go|visit|type|accept|dismiss) (?!that ).*", held
        ):
            self._expect(held)
            return
        pieces = acting.clauses(held)
        while pieces:
            ends = range(len(pieces), 1, -2)
            end = next(
                (
                    n
                    for n in ends
                    if self._phrase_for("".join(pieces[:n]))
                    or acting.names_a_control(self._stage, "".join(pieces[:n]))
                ),
                1,
            )
            clause, pieces = "".join(pieces[:end]), pieces[end + 1 :]
            self._stage.following = pieces[0] if pieces else ""
            ahead, self._ahead = self._ahead, [*pieces[::2], *self._ahead]
            if not self._by_phrase(clause, kind, depth):
                self._clause(clause, kind)
            self._ahead = ahead

    def _clause(self, clause: str, kind: Kind) -> None:
        stage = self._stage
        if matches(acting.CHECKING, acting.plain(clause)):
            return self._expect(clause)
        if pause := matches(rf"(?:i )?wait(?: for)? ({NUMBER}) seconds?", clause):
            stage.settle()
            stage.forget_absences()
            return stage.statements.extend(pacing.wait(stage, number_of(pause[1])))
        if waiting := matches(
            r"(?:i )?wait for (?!the page)(.+?)(?: to (?:appear|show|be visible))?", clause
        ):
            return self._expect(f"{waiting[1]} is visible")
        try:
            return self._patiently(lambda: acting.act(stage, clause))
        except Unresolved as failure:
            if isinstance(failure, Ambiguous):
                raise
            is_statement = matches(r"(?:check|confirm|start with) .*", acting.plain(clause)) or not matches(
                rf"{among('verbs')}\b.*", acting.plain(clause)
            )
            if (kind == "given" or is_statement) and (
                expecting.has_verb(clause) or clause.lower().startswith("start with")
            ):
                try:
                    return self._expect(
                        re.sub(r"(?i)^start with an? empty (.+?)(?: \(.*\))?$", r"the \1 is empty", clause),
                        with_model=False,
                    )
                except Unresolved as other:
                    failure = max(failure, other, key=lambda each: each.rank)
            self._with_model(failure, lambda adviser: adviser.act(stage, clause))

    def _patiently(self, attempt: Callable[[], None]) -> None:
        """Something that is not there yet may be on its way."""
        stage, deadline = self._stage, time.monotonic() + PATIENCE
        while True:
            try:
                return attempt()
            except NotFound:
                if len(stage.page.elements) > ELEMENT_LIMIT:
                    raise Ambiguous(f"The page has more than {ELEMENT_LIMIT:,} elements.") from None
                if time.monotonic() > deadline or not stage.live.may_still_change(
                    deadline - time.monotonic()
                ):
                    raise
                stage.look_again()

    def _with_model(self, failure: Unresolved, use: "Callable[[Adviser], None]") -> None:
        if not self._setting.adviser or isinstance(failure, Ambiguous) or self._has_failed:
            raise failure
        try:
            use(self._setting.adviser)
        except (Unresolved, ViberError) as error:
            raise type(failure)(f"{failure.reason} {error}", failure.nearest) from error

    def _expect(self, sentence: str, *, with_model: bool = True) -> None:
        stage = self._stage
        checks: list[Check] = []
        deadline = None

        def understand() -> None:
            checks[:] = pacing.brief(stage, list(map(as_seen, expecting.checks_for(stage, sentence))))

        while True:
            try:
                self._patiently(understand)
            except Unresolved as failure:
                if not with_model:
                    raise
                self._with_model(
                    failure, lambda adviser: checks.extend(map(as_seen, adviser.checks(stage, sentence)))
                )
                break
            # Locators are chosen by what is on the page, so they are chosen again once it has changed.
            seconds = max(
                (each.seconds or PATIENCE for each in checks if isinstance(each, Expect)), default=0
            )
            deadline = deadline or time.monotonic() + seconds
            left = deadline - time.monotonic()
            if left <= 0 or all(map(stage.holds, checks)) or not stage.live.may_still_change(left):
                break
            stage.look_again()
        self._check(checks)

    def _check(self, checks: list[Check]) -> None:
        stage = self._stage
        # After `"Done" is not shown`, a scenario may go on to wait for it.
        wanted = " ".join(text_of(each) for each in checks if not is_absence(each)).lower()
        absent = [text_of(each) for current in stage.rounds[-1:] for each in current.absences]
        if any(each.lower() in wanted for each in absent if each):
            stage.forget_absences()
        stage.statements += pacing.before(stage, checks)
        stage.statements += pacing.watch(stage, checks)
        stage.add_checks(checks)
        for check in checks:
            if fault := stage.live.fault_in(check, 0.25):
                self._faults.append(fault)
            elif text_of(check) and (note := texts.partial_match(stage.view, check)):
                stage.note(note)

    def _phrase_for(self, clause: str) -> tuple[Phrase, dict[str, str]] | None:
        wordings = dict.fromkeys([clause, re.sub(r"(?i)^i ", "", clause), acting.plain(clause)])
        found = {
            phrase: arguments
            for phrase in self._setting.phrases
            for wording in wordings
            if (arguments := phrase.arguments(wording, self._stage.words)) is not None
            # An unquoted parameter must not swallow the clause after it.
            and not any(len(acting.clauses(value)) > 1 and value in wording for value in arguments.values())
        }
        fewest = min(map(len, found.values()), default=0)
        if len(best := [each for each in found.items() if len(each[1]) == fewest]) > 1:
            raise Ambiguous("Several phrases fit.", tuple(phrase.wording for phrase, _ in best))
        return best[0] if best else None

    def _by_phrase(self, clause: str, kind: Kind, depth: int) -> bool:
        stage = self._stage
        if not (found := self._phrase_for(clause)):
            return False
        phrase, arguments = found
        if depth > _PHRASE_DEPTH or len(stage.statements) > _STATEMENT_LIMIT:
            raise Ambiguous(f"The phrase “{phrase.wording}” leads back to itself, or to too many steps.")
        if phrase.function:
            if not self._setting.allows_python:
                raise Ambiguous(
                    f"The phrase “{phrase.wording}” is a Python function, "
                    "which a TypeScript test cannot call."
                )
            stage.settle()
            try:
                stage.run(
                    Helper(
                        *phrase.function,
                        tuple(
                            (name, stage.words.value(stage.words.hold(value)))
                            for name, value in arguments.items()
                        ),
                    )
                )
            except (AppFault, Unresolved):
                raise
            except Exception as error:  # It is the project's code, and can fail in any way.
                raise Ambiguous(
                    f"{'.'.join(phrase.function)} raised {type(error).__name__}: {error}"
                ) from error
        steps, ahead = list(phrase.expansion(arguments, stage.words)), self._ahead
        for number, step in enumerate(steps):
            self._ahead = [*steps[number + 1 :], *ahead]
            self._step(step, "given", depth + 1)
        self._ahead = ahead
        return True

    def _dialog_answer(self) -> DialogAnswer:
        """The first answer among the next clauses. Playwright dismisses a dialog that nobody answers."""
        words = self._stage.words
        for clause in (acting.plain(each) for step in self._ahead for each in acting.clauses(step)[::2]):
            if answer := matches(navigation.ANSWER, clause):
                return DialogAnswer(bool(answer["accepts"]), answer["text"] and words.text(answer["text"]))
            if answer := matches(navigation.ANSWER_BY_BUTTON, clause):
                return DialogAnswer(words.text(answer["button"]).lower() in ("ok", "yes"))
            if answer := matches(navigation.ANSWER_BY_TYPING, clause):
                return DialogAnswer(True, words.text(answer["text"]))
            if matches(rf"(?:click|press|go|visit|type|fill) .*{LITERAL}?", clause):
                break
        return DialogAnswer(False)
