"""Turns a sentence that states a result into assertions. Every part of it is checked, or none is."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from viber_gh.jobs.e2e.program import Check, Expect, as_seen
from viber_gh.jobs.e2e.steps import http
from viber_gh.jobs.e2e.steps.contents import Contents, presence
from viber_gh.jobs.e2e.steps.idioms import REPORTED, idioms
from viber_gh.jobs.e2e.steps.pages import page_check
from viber_gh.jobs.e2e.steps.predicates import PERSON, attached, has_focus, predicate, renamed
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, NUMBER, REMARK, among, entry_for, matches, number_of
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

_BE = r"is|are|be|am|was|were|becomes?|remains?|stays?|gets?|(?:has|have) been|looks?|(?:shows?|appears?) as"
_APPEAR = r"(?:re)?appears?|shows? up|exists?|opens?|loads?|comes? up|comes? back|persists?"
_VANISH = r"disappears?|vanish(?:es)?|goes away|closes?"
_SHOW = (
    r"shows?|displays?|contains?|includes?|lists?|has|have|holds?|keeps?|offers?|finds?"
    r"|gives?|brings? up|mentions?|asks?|reports?"
)
_READ = (
    r"reads?|says?|states?|equals?|match(?:es)?"
    r"|(?:changes?|defaults?|updates?|reverts?|returns?|goes|drops|rises) (?:back )?to"
)
_VERB = re.compile(
    r"(?:^| )(?:(?:should|must|will|shall|can|do|does|did)(?P<contracted>n['’]t|not)? )?"
    r"(?:(?:still|now|also|again|then|already|only(?= (?:shows?|lists?|contains?))) )?"
    r"(?P<before>(?:not|no longer|never) )?"
    rf"(?:(?P<be>{_BE})|(?P<appear>{_APPEAR})|(?P<vanish>{_VANISH})|(?P<show>{_SHOW})"
    rf"|(?P<read>{_READ})"
    r"|(?P<see>sees?)|(?P<end>ends? (?:with|in)))"
    r"(?P<after>n['’]t| not| no longer)?(?: (?:still|now|also))?(?::? |$)",
    re.IGNORECASE,
)
_CONJUNCTION = re.compile(r"(?i)[.;] |,? (?:and|but|while) |, (?:with )?| with ")
_HEDGE = re.compile(
    r"(?i)\b(?:may|might|could|if|unless|either|etc|e\.g|correctly|properly|appropriate\w*|as expected)\b"
)
_CLAIM = re.compile(rf"(?i){LITERAL}|\d|^and\b|\b(?:is|are|not|no|should|must|shows?|but|only|never)\b")
_ARRIVED = r"(?:(?:taken|redirected|sent|returned|brought|directed)(?: back)? to|(?:back |still )?(?:on|at))"
_MOST_SPLITS = 6


def checks_for(state: ScenarioState, sentence: str) -> list[Check]:
    """Return the assertions that a sentence calls for, or raise `Unresolved`."""
    sentence = re.sub(
        r"(?i)^(?:i )?(?:verify|check|confirm|ensure|expect|assert|make sure"
        r"|observe|note|wait until)(?: that)?:? (?!is |are |should )",
        "",
        sentence,
    )
    seconds = None
    if within := matches(rf"(.+) within ({NUMBER}) seconds?", sentence):
        sentence, seconds = within[1], min(number_of(within[2]), 600)
    remarks = [
        each for each in REMARK.findall(sentence) if not _CLAIM.search(each) and not entry_for("states", each)
    ]
    bare = REMARK.sub(lambda each: "" if each[1] in remarks else each[0], sentence)
    if (hedge := _HEDGE.search(bare)) and not matches(REPORTED, bare):
        raise Ambiguous(f"“{hedge[0]}” leaves open what should be seen.")
    checks = _Sentence(state).checks(bare)
    for remark in remarks:
        state.note(f"“({state.words.shown(remark)})” is taken as a remark, and is not checked.")
    return [
        replace(each, seconds=seconds) if isinstance(each, Expect) else each for each in dict.fromkeys(checks)
    ]


def has_verb(sentence: str) -> bool:
    return bool(_VERB.search(sentence))


class _Sentence:
    """Tries the ways to split a sentence, and remembers the outcome for each part."""

    def __init__(self, state: ScenarioState) -> None:
        self._state = state
        self._known: dict[str, list[Check] | Unresolved] = {}

    def checks(self, text: str) -> list[Check]:
        text = re.sub(
            r"(?i)(?: (?:again|anymore|any more|as well|too|successfully"
            r"|after (?:the )?(?:reload|refresh)))+$",
            "",
            text.strip(" ,."),
        )
        if text not in self._known:
            try:
                self._known[text] = first_that_works(*self._readings(text))
            except Unresolved as failure:
                self._known[text] = failure
        if isinstance(known := self._known[text], Unresolved):
            raise known
        return known

    def _readings(self, text: str) -> list[Callable[[], list[Check]]]:
        state = self._state
        conjunctions = list(_CONJUNCTION.finditer(text))[:_MOST_SPLITS]
        both = [
            partial(self._both, text[: each.start()], text[each.end() :], each[0].strip(" ,"))
            for each in conjunctions
        ]
        if state.memory.was_request:
            return [*http.checks.readings(state, text), *both]
        verbs = [
            verb
            for start in range(len(text))
            if (start == 0 or text[start] == " ") and (verb := _VERB.match(text, start))
        ]
        simple = [
            partial(_clause, state, text[: each.start()], each, text[each.end() :])
            for each in verbs[:_MOST_SPLITS]
        ]
        either = [
            partial(self._either, text[: each.start()], text[each.end() :])
            for each in re.finditer(r" or ", text)
        ]
        verbless = [] if verbs else [partial(presence(state).of, text)]
        if not verbs and (page := matches(r"(?:back (?:at|on) )?([\w -]+ (?:page|form|screen))", text)):
            verbless.insert(0, partial(page_check, state, page[1], False))
        return [*idioms.readings(state, text), *simple, *both, *either[:2], *verbless]

    def _after(self, first: str, second: str) -> list[Check]:
        """Read the second half of a sentence, which may lack the subject, or the verb as well."""
        verb = _VERB.search(first)
        if verb and matches(r".+ (?:is|are)(?: not|n['’]t)?", second):
            return self.checks(f"{second} {first[verb.end() :]}")
        readings = [partial(self.checks, second)] if (own := _VERB.search(second)) and own.start() else []
        if verb and own and not own.start():
            readings.append(partial(self.checks, f"{first[: verb.start()]} {second}"))
        elif verb:
            readings.append(partial(self.checks, f"{first[: verb.end()].rstrip()} {second}"))
        if self._state.memory.was_request:
            readings.append(partial(self.checks, second))
        return first_that_works(*readings)

    def _both(self, first: str, second: str, conjunction: str) -> list[Check]:
        if not _VERB.search(first) and not self._state.memory.was_request:
            raise Unresolved
        if conjunction.endswith("with") and not self._state.memory.was_request:
            return [*self.checks(first), *presence(self._state, is_seen=True).of(second)]
        return [*self.checks(first), *self._after(first, second)]

    def _either(self, first: str, second: str) -> list[Check]:
        """Check whichever of two outcomes holds now. That is stricter than the step, never looser."""
        if (verb := _VERB.search(first)) and _is_negated(verb):
            return self._both(first, second, "and")
        options = [self.checks(first), self._after(first, second)]
        self._state.note("Of the two outcomes, the test asks for the one that the app has now.")
        for checks in options:
            if all(isinstance(each, Expect) and self._state.holds(as_seen(each)) for each in checks):
                return checks
        return options[0]


def _is_negated(verb: re.Match[str]) -> bool:
    return bool(verb["contracted"] or verb["before"] or verb["after"])


def _clause(state: ScenarioState, subject: str, verb: re.Match[str], rest: str) -> list[Check]:
    """Read one subject, its verb, and what follows the verb."""
    negated, is_person = _is_negated(verb), matches(PERSON, subject)
    if (verb["see"] or verb["show"]) and matches(r"|(?:the following|these)(?: \w+)?", rest):
        return attached(state, "" if is_person else subject, negated)
    if (
        (is_person and verb["see"])
        or (subject.lower() == "there" and verb["be"])
        or (not subject and verb["show"])
    ):
        if that := matches(r"that (.+)", rest):
            if negated:
                raise Unresolved
            return checks_for(state, that[1])
        return presence(state, negated, is_seen=True).of(rest)
    if (
        verb["be"]
        and (is_person or matches(rf"(?:the )?{among('wholes')}", subject))
        and (place := matches(rf"{_ARRIVED} (.+)", rest))
    ):
        return page_check(state, place[1], negated)
    if (
        not subject
        or verb["see"]
        or (verb["be"] and not rest and not matches(r"remains?|stays?", verb["be"]))
    ):
        raise Unresolved
    if verb["end"]:
        return Contents(state, negated).of(subject, f"ending with {rest}")
    if verb["read"] and (checks := renamed(state, subject, rest, negated)):
        return checks
    if (verb["show"] or verb["read"]) and rest:
        offers = matches(r"(?:contain|include|list|offer)s?|has|have", verb["show"] or "")
        only = "only " if " only " in verb[0] else ""
        return first_that_works(
            partial(has_focus, state, subject, rest, negated),
            partial(Contents(state, negated, bool(verb["read"]), bool(offers)).of, subject, only + rest),
        )
    names_a_place = matches(r"(?:in|on|under|below|above|next|beside|near|inside|with)\b.*", rest)
    if verb["be"] or (verb["appear"] and rest and not names_a_place):
        return predicate(state, subject, rest or "visible", negated)
    return predicate(state, subject, f"{'gone' if verb['vanish'] else 'visible'} {rest}".strip(), negated)
