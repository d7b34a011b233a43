"""Splits a step into clauses, and carries out an action by the first rule that resolves it."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from viber_gh.jobs.e2e.page.snapshot import CLICKABLE
from viber_gh.jobs.e2e.steps import clicks, http, inputs, naming, navigation, records
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, REMARK, among, matches
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

_VERBS = among("verbs")
_CONJUNCTION = re.compile(
    rf"(?i)((?:[,;.]|,? and|,? but)(?: then)? |,? then |\s(?:→|->)\s)(?=(?:i )?(?:{_VERBS})(?:e?s)?\b)"
)
_OPENING = re.compile(
    r"(?i)^(?:(?:i|we|you|(?:the )?(?:user|tester)|then|and|now|next|first|finally|please|quickly),? )+(?=\S)"
)
_THIRD_PERSON = re.compile(rf"(?i)^(?:(go|press|refresh|switch|search|focus|dismiss)es|({_VERBS})s)\b")
_FILLER = re.compile(
    r"(?i)(?: (?:again|once more|once|as well|too|instead of \S+"
    r"|without (?:typing|entering|changing|selecting|filling(?: in)?) anything(?: in)?))+$"
)
_POSITION = re.compile(
    r"(?i) (?:(?:at|in|on) the (?:top|bottom|left|right)"
    r"(?:[ -](?:left|right|corner|side|hand))*(?: of [\w ]+$)?|(?:above|below) the \w+)(?= |$)"
)
_PURPOSE = re.compile(r"(?i) (?:in order )?to (?!the |an? )[a-z]+(?: [\w -]+)?$")
_LEADING_PLACE = re.compile(r"(?i)((?:in|on|from|under|next to|for) [^,]+), (.+)")
# Whatever is put after such a clause would be typed too.
_ENDS_IN_A_BARE_VALUE = r"(?:set|change|update|fill|replace)\b.* (?:to|with|as) [^\U000f0000-\U000ffffd]+"
_IDLE = (
    r"(?:do not|don['’]t) (?:type|enter|change|fill in|select|touch) anything.*"
    r"|(?:read|look at) the [\w ]+|wait(?: for the page to load| a moment)?"
)
_CHECKING = (
    r"(?:verify|ensure|expect|assert|make sure|observe|wait until"
    r"|(?:check|confirm|note) that)\b.*|(?:should|must|sees?)\b.*"
)


def plain(clause: str) -> str:
    """Turn `Then the user clicks Save` into `click Save`."""
    if not matches(r"(?:first|next) \w+ (?:is|are|shows?)\b.*", clause):
        clause = _OPENING.sub("", clause)
    return _THIRD_PERSON.sub(lambda verb: verb[1] or verb[2], clause)


def is_check(clause: str) -> bool:
    """Tell whether a clause asks to verify something, as in `Make sure that …`."""
    return bool(matches(_CHECKING, plain(clause)))


def clauses(step: str) -> list[str]:
    """Split a step. The clauses are at the even places, and the words that joined them in between."""
    pieces = _CONJUNCTION.split(step)
    if pieces[0].lower().startswith("without "):
        pieces[:3] = ["".join(pieces[:3])]
    # "In the sidebar, click Users" is one clause.
    while len(pieces) > 2 and pieces[1] == ", " and _LEADING_PLACE.fullmatch("".join(pieces[:3])):
        pieces[:3] = ["".join(pieces[:3])]
    return pieces


def names_a_control(state: ScenarioState, clause: str) -> bool:
    """Tell whether `Click Save and add another` is one click, because the page has such a button."""
    click = matches(rf"{clicks.CLICK} (?:the )?([^\U000f0000-\U000ffffd]+?)(?: button| link)?", plain(clause))
    if not click:
        return False
    controls = [each for each in state.page.visible if each.role in CLICKABLE]
    return bool(naming.best(controls, click[1], is_quoted=True, whole=True))


def act(state: ScenarioState, clause: str) -> None:
    """Carry out one clause, or raise `Unresolved`."""
    clause = plain(clause)
    if matches(_IDLE, clause):
        if clause.lower().startswith("wait"):
            state.note("The test waits by itself for what comes next.")
        return
    done = state.actions

    def attempt(reading: Callable[[], None]) -> None:
        try:
            reading()
        except Unresolved as failure:
            # Once something has been done, no other reading can start from the same page.
            if state.actions > done:
                raise Ambiguous(failure.reason, failure.nearest) from None
            raise

    tables = (http.actions, navigation.rules, inputs.rules, records.rules, clicks.rules)
    wordings = dict.fromkeys(_wordings(clause))
    readings = (each for wording in wordings for table in tables for each in table.readings(state, wording))
    first_that_works(*(partial(attempt, each) for each in readings))


def _wordings(clause: str) -> Iterator[str]:
    """Yield the ways to word a clause: as it is, and without the parts that only explain it."""
    bare = _FILLER.sub("", REMARK.sub(lambda each: each[0] if re.search(LITERAL, each[1]) else "", clause))
    if not matches(r"(?:type|enter) [^\U000f0000-\U000ffffd]*", bare):
        bare = _POSITION.sub("", bare)
    bare = re.sub(r"(?i)^without (?:logging|signing) in, ", "", bare)
    if leading := _LEADING_PLACE.fullmatch(bare):
        if not matches(_ENDS_IN_A_BARE_VALUE, plain(leading[2])):
            yield f"{plain(leading[2])} {leading[1]}"
        # A place that is a whole page, and so narrows nothing, may be left out.
        if not matches(r".*\b(?:page|screen|form)\b.*", leading[1]):
            return
        bare = plain(leading[2])
    is_value = matches(r"(?:type|enter|fill|set|change|write)\b.*", clause)
    # Without quotes, what looks like a remark may be part of the value.
    if is_value and not re.search(LITERAL, clause) and not leading:
        yield clause
    else:
        yield from (clause, bare) if "/ " in clause else (bare, clause)
    # In "Use the menu to go home", the purpose is the action.
    if not matches(r"use\b.*", bare) and (not is_value or re.search(rf"{LITERAL}[^=]* to [a-z]", bare)):
        yield _FILLER.sub("", _PURPOSE.sub("", bare))
