"""Binds the sentences of one scenario: replays what is saved, and asks a resolver for the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypeVar

from viber_gh.jobs.e2e.bindings import notation
from viber_gh.jobs.e2e.bindings.binding import Binding, Bindings, Moment, Verdict, keys_of
from viber_gh.jobs.e2e.bindings.operations import MOST_OPERATIONS, Operation, Refusal, Request, read_request
from viber_gh.jobs.e2e.bindings.question import Answer, Question
from viber_gh.jobs.e2e.page.browser_page import ELEMENT_LIMIT
from viber_gh.jobs.e2e.scenario import ScenarioStep
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved
from viber_gh.jobs.e2e.walk.binder import actions, performer, targets, wording
from viber_gh.jobs.e2e.walk.binder.draft import Draft, question_about
from viber_gh.jobs.e2e.walk.binder.outline import Outline
from viber_gh.text import escape, redact

_MOST_TURNS = 40
_MOST_MOMENTS = 12
_LONGEST_SUMMARY = 400
_VERDICTS: tuple[Verdict, ...] = ("nothing", "failed", "manual")
_REPAIR = "To bind it again, run: viber-gh e2e generate --repair"
ABROAD = "The scenario has opened another site than the app. If it means the app, add that to e2e.aliases."
T = TypeVar("T")


class Restart(Exception):
    """The scenario must be walked again from its start, on fresh data."""


@dataclass(frozen=True)
class Channel:
    """The walk's line to the command that started it."""

    ask: Callable[[Question], Answer | None] | None
    """None if there is no resolver."""
    save: Callable[[Bindings], None]
    offers_for: Callable[[str], Sequence[Binding]]


class Binder:
    """Everything that a resolver answers, and everything that a file holds, passes the same checks here."""

    def __init__(self, state: ScenarioState, saved: Bindings, channel: Channel, *, repairs: bool) -> None:
        self._state, self._channel, self._repairs = state, channel, repairs
        self.keys, self.bindings = keys_of(state.scenario), dict(saved)
        self.moments: list[tuple[Moment, str]] = []
        """The actions so far after which the page may have something new to show."""
        self.may_ask = channel.ask is not None
        self._remarks: list[str] = []

    def is_free_prose(self, index: int) -> bool:
        """Tell whether an earlier sentence needed a binding, so that the rules may well misread this one."""
        return any(key in self.bindings for key in self.keys[:index])

    @property
    def can_correct_the_rules(self) -> bool:
        return self.may_ask and not self._repairs

    def take(self, index: int, failure: Unresolved | None) -> Binding:
        """Carry out a step that has a binding, or that the rules gave up on with `failure`."""
        saved = self.bindings.get(self.keys[index]) or Binding()
        has_begun = self._state.has_begun
        if saved.moment and not self._state.is_aside:
            saved = Binding()  # The walk has not passed its moment, since the scenario has changed.
        draft = Draft(index, Binding(moment=saved.moment, follows_rules=has_begun))
        is_reopened = saved.verdict == "failed" and self._repairs and self.may_ask
        if is_reopened and saved.operations:
            saved, is_reopened = replace(saved, verdict=None, reason=""), False
        if not saved.is_open and not is_reopened:
            try:
                return self._save(index, self._replay(draft, saved))
            except Refusal as refusal:
                failure = self._as_failure(draft, refusal)
                if self._repairs and not draft.broken:
                    raise failure from refusal
                draft.hint = failure.reason.removesuffix(_REPAIR)
        elif isinstance(failure, Ambiguous) or (failure and has_begun):
            draft.hint = f"The built-in rules stopped here: {failure.reason} {'; '.join(failure.nearest)}"
            draft.is_ambiguous = isinstance(failure, Ambiguous)
        failure = failure or Unresolved("It has no binding yet.")
        self._require_askable(draft, failure, is_reopened=is_reopened)
        binding = self._ask(draft, failure)
        if binding.verdict == "failed" and draft.broken:
            # The next repair is held to the same data and checks.
            binding = replace(binding, operations=saved.operations)
        return self._save(index, binding)

    def note_ruled(self, index: int) -> None:
        """Tell the next resolver what the rules made of a sentence, since it may see that they are wrong."""
        said = filter(None, map(notation.summary, self._state.statements))
        self._remarks.append(f"The built-in rules took {index + 1}: {'; '.join(said)[:_LONGEST_SUMMARY]}")

    def _save(self, index: int, binding: Binding) -> Binding:
        if self.bindings.get(self.keys[index]) != binding:
            self.bindings[self.keys[index]] = binding
            self._channel.save(self.bindings)
        return binding

    def _replay(self, draft: Draft, saved: Binding) -> Binding:
        if saved.verdict:
            self._require_fit_verdict(draft.index, saved.verdict)
            self._state.settle()  # Asking opened the app, and the test must come out the same.
            return saved
        self._require_fit(draft, saved.operations, goes_on=False)
        return replace(saved, held_before=self._run(draft, saved.operations, is_saved=True))

    def _as_failure(self, draft: Draft, refusal: Refusal) -> Unresolved:
        if draft.broken:
            return Unresolved(
                f"Its binding no longer works, at {notation.written(draft.broken[0])}. {refusal} {_REPAIR}"
            )
        return Unresolved(f"Its saved binding is not accepted. {refusal}")

    def _require_askable(self, draft: Draft, failure: Unresolved, *, is_reopened: bool) -> None:
        is_result = self._step(draft.index).kind == "expectation"
        # A repair changes how things are done, and never what is expected. Nothing else changes an action.
        is_allowed = (is_reopened or not is_result) if self._repairs else not draft.broken
        if self._state.is_abroad and self.may_ask:
            raise Unresolved(f"{failure.reason} {ABROAD}", failure.nearest)
        if not (self.may_ask and is_allowed) or len(self._state.page.elements) > ELEMENT_LIMIT:
            raise failure

    def _ask(self, draft: Draft, failure: Unresolved) -> Binding:
        assert self._channel.ask
        for _ in range(_MOST_TURNS):
            state = self._state
            is_result = state.step.kind == "expectation" or bool(wording.claim_in(state.step.text))
            outline = Outline(state.page, state.baseline if is_result else None)
            moments = [words for _, words in self._moments_for(draft)]
            question = question_about(state, draft, outline, self._offers(draft), moments, self._remarks)
            self._remarks = []
            if not (answer := self._channel.ask(question)):
                break
            try:
                requests = [read_request(line) for line in answer.lines if line.strip()]
                if [each.verb.name for each in requests] == ["skip"]:
                    break
                if binding := self._apply(draft, requests, outline):
                    return replace(binding, by=answer.by)
                draft.refusal = ""
            except Refusal as error:
                draft.refusal = str(error)
        last = f" The last answer was not accepted: {draft.refusal}" if draft.refusal else ""
        raise type(failure)(failure.reason + last, failure.nearest)

    def _apply(self, draft: Draft, requests: Sequence[Request], outline: Outline) -> Binding | None:
        """Act on an answer. Return the binding if that completes it."""
        goes_on = bool(requests) and requests[-1].verb.name == "more"
        has_a_gap = len(requests) > 1 and requests[-1].verb.name == "except"
        gap = escape.one_line(requests[-1].values[0]) if has_a_gap else ""
        requests = requests[:-1] if goes_on or has_a_gap else requests
        if any(each.verb.name in ("more", "except") for each in requests):
            raise Refusal("`more` comes last, after actions, and `except` comes last, after checks.")
        words = [each for each in requests if each.verb.kind == "word"]
        if words and len(requests) > 1:
            raise Refusal(f"`{words[0].verb.name}` must be the whole answer.")
        if words and words[0].verb.name != "reuse":
            return self._obey(draft, words[0], outline)
        if not requests:
            raise Refusal("The answer has no operation.")
        if words:
            operations = list(_chosen(self._offers(draft), words[0]).operations)
        else:
            operations = [
                targets.operation_for(each, outline, self._state.browser.count, self._state.step.text)
                for each in requests
            ]
        if any(redact.holds_known_secret(notation.written(each)) for each in operations):
            raise Refusal("That would save a password. Write it as $NAME.")
        if draft.broken:
            operations = self._as_repair(draft, operations, goes_on=goes_on)
        self._require_fit(draft, operations, goes_on=goes_on)
        if not goes_on:
            performer.require_given_values(self._state, [*draft.done, *operations])
        held_before = self._run(draft, operations, is_saved=False)
        if held_before:
            self._remarks.append(
                f"The checks of {draft.index + 1} are accepted. The report will say "
                "that they held before the action too."
            )
        if goes_on:
            return None
        return replace(draft.start, operations=tuple(draft.done), not_checked=gap, held_before=held_before)

    def _obey(self, draft: Draft, request: Request, outline: Outline) -> Binding | None:
        """Deal with an answer that is no operation on the page."""
        name = request.verb.name
        if name == "find":
            self._remarks += outline.found(request.values[0]) or ["Nothing on the page has that text."]
        elif name == "look":
            found = outline.element(request.refs[0])
            self._remarks += (
                outline.details(found[1]) if found and found[0] is outline.page else ["It is not there."]
            )
        elif name == "earlier":
            moment, _ = _chosen(self._moments_for(draft), request)
            self._save(draft.index, Binding(moment=moment))
            raise Restart
        elif name == "restart":
            self._reopen(draft, int(request.values[0]) - 1 if request.values else draft.index)
            raise Restart
        for verdict in (each for each in _VERDICTS if each == name):
            self._require_fit_verdict(draft.index, verdict)
            if self._repairs and verdict == "manual":
                raise Refusal("A repair takes no test away. Give the actions, or `failed`.")
            if draft.broken and verdict == "nothing" and self._as_repair(draft, [], goes_on=False):
                raise Refusal("This sentence has saved checks, which a repair keeps. Give its last action.")
            if verdict == "nothing" and draft.done:
                performer.require_given_values(self._state, draft.done)
                return replace(draft.start, operations=tuple(draft.done))
            return replace(draft.start, verdict=verdict, reason=escape.one_line(request.values[0]))
        return None

    def _reopen(self, draft: Draft, index: int) -> None:
        if not 0 <= index <= draft.index or (self._repairs and index != draft.index):
            raise Refusal("Name this sentence or, except in a repair, an earlier one.")
        if not self._repairs:
            self.bindings = {
                key: each
                for key, each in self.bindings.items()
                if key not in self.keys[index : draft.index + 1]
            }
            self.bindings[self.keys[index]] = Binding()
            self._channel.save(self.bindings)

    def _as_repair(self, draft: Draft, operations: Sequence[Operation], *, goes_on: bool) -> list[Operation]:
        """Let a repair give actions only, with the data that the old ones had. The old checks follow."""
        if any(each.is_check for each in operations):
            raise Refusal("A repair gives actions only. The saved checks stay as they are.")
        if goes_on:
            return list(operations)
        typed = [value for each in (*draft.done, *operations) for value in each.values]
        for old in (each for each in draft.broken if each.verb.name == "fill"):
            if old.values[0] not in typed:
                raise Refusal(f'The old binding entered "{old.values[0]}", which later checks may rest on.')
        return [*operations, *(each for each in draft.broken if each.is_check)]

    def _require_fit(self, draft: Draft, operations: Sequence[Operation], *, goes_on: bool) -> None:
        """Refuse operations that are not the sentence's, before anything is done."""
        state, are_checks = self._state, [each.is_check for each in operations]
        if len(draft.done) + len(operations) > MOST_OPERATIONS:
            raise Refusal(f"A sentence may have {MOST_OPERATIONS} operations.")
        if state.step.kind == "expectation" and not all(are_checks):
            raise Refusal("An expected result takes checks only. An action could make it true.")
        has_acted = draft.done or draft.start.follows_rules or not all(are_checks)
        if state.step.kind == "action" and not (has_acted or wording.claim_in(state.step.text)):
            raise Refusal(
                "This is an action, and checks do not carry it out. If it needs none: nothing REASON"
            )
        if are_checks != sorted(are_checks) or (goes_on and any(are_checks)):
            raise Refusal("Checks come last, and end the sentence.")
        if not goes_on and (claim := self._claim(draft.index)):
            performer.require_sound(claim, [each for each in operations if each.is_check])

    def _require_fit_verdict(self, index: int, verdict: Verdict) -> None:
        if verdict == "nothing" and self._claim(index):
            raise Refusal("This sentence says what must be so, and needs a check.")

    def _claim(self, index: int) -> str:
        """Return what a step says must be so, unless it only leads up to the result that follows it."""
        step, later = self._step(index), self._state.scenario.steps[index + 1 :]
        if step.kind == "expectation":
            return step.text
        claim = "" if step.kind == "given" else wording.claim_in(step.text)
        results = " ".join(each.text for each in takewhile(lambda each: each.kind == "expectation", later))
        says_more = any(each not in results for each in wording.quotes_in(claim))
        return claim if says_more or not results else ""

    def _run(self, draft: Draft, operations: Sequence[Operation], *, is_saved: bool) -> bool:
        """Do the actions and make the checks. Return whether the checks held before the action too."""
        state = self._state
        doing = [each for each in operations if not each.is_check]
        for place, operation in enumerate(doing):
            dialogs = len(state.browser.dialogs)
            try:
                actions.perform(state, operation)
            except Refusal as refusal:
                if is_saved:
                    draft.broken = operations[place:]
                    raise
                raise Refusal(
                    f"{notation.written(operation)} was not done, nor what follows it. {refusal}"
                ) from refusal
            draft.done.append(operation)
            if (
                not is_saved
                and len(state.browser.dialogs) > dialogs
                and not state.browser.answers[-1].accepts
            ):
                self._remarks.append(
                    f"The browser's dialog “{state.browser.dialogs[-1][:200]}” was dismissed."
                )
        checks = operations[len(doing) :]
        held_before = (
            performer.check(state, self._claim(draft.index) or state.step.text, checks) if checks else False
        )
        draft.done += checks
        return held_before

    def _step(self, index: int) -> ScenarioStep:
        return self._state.scenario.steps[index]

    def _offers(self, draft: Draft) -> Sequence[Binding]:
        offers = () if draft.done or draft.broken else self._channel.offers_for(self.keys[draft.index].text)
        return [each for each in offers if each.follows_rules == draft.start.follows_rules][:2]

    def _moments_for(self, draft: Draft) -> list[tuple[Moment, str]]:
        """Let a result be about an earlier moment only if it is listed apart, after all the steps."""
        steps, step = self._state.scenario.steps, self._step(draft.index)
        last_action = max((at for at, each in enumerate(steps) if each.kind != "expectation"), default=0)
        # Gherkin's `Then` is always about what follows its `When`.
        is_gherkin = self._state.scenario.source.endswith(".feature")
        is_apart = draft.index > last_action and step.line > steps[last_action].line and not is_gherkin
        others = (
            self.bindings.get(key) for key in self.keys[last_action + 1 :] if key != self.keys[draft.index]
        )
        leaves_one = any(not (each and each.moment) for each in others)
        if self._repairs or draft.start.moment or not (is_apart and leaves_one):
            return []
        return self.moments[:-1][-_MOST_MOMENTS:]


def _chosen(options: Sequence[T], request: Request) -> T:
    if not 1 <= (number := int(request.values[0])) <= len(options):
        raise Refusal(f"`{request.verb.name}` takes a number that is listed, and there are {len(options)}.")
    return options[number - 1]
