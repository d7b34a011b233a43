"""Splits a step into clauses, and carries each out."""

import re
from collections.abc import Iterator
from functools import partial

from viber_gh.jobs.e2e.page.snapshot import CLICKABLE
from viber_gh.jobs.e2e.steps import clicks, http, inputs, naming, navigation, records
from viber_gh.jobs.e2e.steps.find import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, REMARK, among, matches
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

_VERBS = among("verbs")
_JOINT = re.compile(
    rf"(?i)((?:[,;.]|,? and|,? but)(?: then)? |,? then |\s(?:→|->)\s)(?=(?:i )?(?:{_VERBS})(?:e?s)?\b)"
)
_OPENING = re.compile(
    r"(?i)^(?:(?:i|we|you|(?:the )?(?:user|tester)|then|and|now|next|first|finally|please|quickly),? )+(?=\S)"
)
_THIRD_PERSON = re.compile(rf"(?i)^(?:(go|press|refresh|switch|search|focus|dismiss)es|({_VERBS})s)\b")
_NO_NEWS = re.compile(
    r"(?i)(?: (?:again|once more|once|as well|too|instead of \S+"
    r"|without (?:typing|entering|changing|selecting|filling(?: in)?) anything(?: in)?))+$"
)
_WHEREABOUTS = re.compile(
    r"(?i) (?:(?:at|in|on) the (?:top|bottom|left|right)"
    r"(?:[ -](?:left|right|corner|side|hand))*(?: of [\w ]+$)?|(?:above|below) the \w+)(?= |$)"
)
_PURPOSE = re.compile(r"(?i) (?:in order )?to (?!the |an? )[a-z]+(?: [\w -]+)?$")
_FRONTED = re.compile(r"(?i)((?:in|on|from|under|next to|for) [^,]+), (.+)")
_IDLE = (
    r"(?:do not|don['’]t) (?:type|enter|change|fill in|select|touch) anything.*"
    r"|(?:read|look at) the [\w ]+|wait(?: for the page to load| a moment)?"
)
_CHECKING = (
    r"(?:verify|ensure|expect|assert|make sure|observe|wait until"
    r"|(?:check|confirm|note) that)\b.*|(?:should|must|sees?)\b.*"
)


def plain(clause: str) -> str:
    clause = (
        _OPENING.sub("", clause)
        if not matches(r"(?:first|next) \w+ (?:is|are|shows?)\b.*", clause)
        else clause
    )
    return _THIRD_PERSON.sub(lambda verb: verb[1] or verb[2], clause)


def is_check(clause: str) -> bool:
    """Tell whether a clause asks to verify something, as in `Make sure that …`."""
    return bool(matches(_CHECKING, plain(clause)))


def clauses(step: str) -> list[str]:
    """Clauses at the even places, and between them the words that joined them."""
    pieces = _JOINT.split(step)
    if pieces[0].lower().startswith("without "):
        pieces[:3] = ["".join(pieces[:3])]
    # "In the sidebar, click Users" is one clause.
    while len(pieces) > 2 and pieces[1] == ", " and _FRONTED.fullmatch("".join(pieces[:3])):
        pieces[:3] = ["".join(pieces[:3])]
    return pieces


def names_a_control(state: ScenarioState, clause: str) -> bool:
    """`Click Save and add another` is one click, if the page has such a button."""
    if not (
        click := matches(
            rf"{clicks.CLICK} (?:the )?([^\U000f0000-\U000ffffd]+?)(?: button| link)?", plain(clause)
        )
    ):
        return False
    controls = [each for each in state.page.elements if each.visible and each.role in CLICKABLE]
    return bool(naming.best(controls, click[1], is_quoted=True, whole=True))


def act(state: ScenarioState, clause: str) -> None:
    clause = plain(clause)
    if matches(_IDLE, clause):
        return (
            state.note("The test waits by itself for what comes next.")
            if clause.lower().startswith("wait")
            else None
        )
    done = state.actions

    def attempt(reading: "partial[None]") -> None:
        try:
            reading()
        except Unresolved as failure:
            # Once something has been done, no other reading can start from the same page.
            raise Ambiguous(failure.reason, failure.nearest) if state.actions > done else failure from None

    tables = (http.actions, navigation.rules, inputs.rules, records.rules, clicks.rules)
    wordings = list(dict.fromkeys(_wordings(clause)))
    return first_that_works(
        *(
            partial(attempt, partial(each))
            for wording in wordings
            for table in tables
            for each in table.readings(state, wording)
        )
    )


def _wordings(clause: str) -> Iterator[str]:
    """The clause as it is, then without what only explains it."""
    bare = _NO_NEWS.sub("", REMARK.sub(lambda each: each[0] if re.search(LITERAL, each[1]) else "", clause))
    bare = (
        _WHEREABOUTS.sub("", bare) if not matches(r"(?:type|enter) [^\U000f0000-\U000ffffd]*", bare) else bare
    )
    bare = re.sub(r"(?i)^without (?:logging|signing) in, ", "", bare)
    if fronted := _FRONTED.fullmatch(bare):
        # A place that is a whole page, and so narrows nothing, may be left out.
        yield f"{plain(fronted[2])} {fronted[1]}"
        if not matches(r".*\b(?:page|screen|form)\b.*", fronted[1]):
            return
        bare = plain(fronted[2])
    is_value = matches(r"(?:type|enter|fill|set|change|write)\b.*", clause)
    # Without quotes, what looks like a remark may be part of the value.
    yield from (
        [clause]
        if is_value and not re.search(LITERAL, clause) and not fronted
        else ([clause, bare] if "/ " in clause else [bare, clause])
    )
    if not is_value or re.search(rf"{LITERAL}[^=]* to [a-z]", bare):
        yield _NO_NEWS.sub("", _PURPOSE.sub("", bare))
