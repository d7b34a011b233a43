"""Reads what the walker must know of a clause before it is resolved: its end, its phrase, its dialog."""

import re
from collections.abc import Sequence

from viber_gh.jobs.e2e.program import DialogAnswer
from viber_gh.jobs.e2e.steps import actions, navigation
from viber_gh.jobs.e2e.steps.phrases import Phrase
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import Words, matches
from viber_gh.jobs.e2e.unresolved import Ambiguous


def split_first(state: ScenarioState, phrases: Sequence[Phrase], pieces: list[str]) -> tuple[str, list[str]]:
    """Take the first clause off a split step. A phrase or a control's name may span several pieces."""
    for end in range(len(pieces), 1, -2):
        clause = "".join(pieces[:end])
        if find_phrase(phrases, clause, state.words) or actions.names_a_control(state, clause):
            return clause, pieces[end + 1 :]
    return pieces[0], pieces[2:]


def find_phrase(phrases: Sequence[Phrase], clause: str, words: Words) -> tuple[Phrase, dict[str, str]] | None:
    """Return the phrase that fits the clause with the fewest parameters, and its arguments."""
    wordings = dict.fromkeys([clause, re.sub(r"(?i)^i ", "", clause), actions.plain(clause)])
    found = {
        phrase: arguments
        for phrase in phrases
        for wording in wordings
        if (arguments := phrase.arguments(wording, words)) is not None
        # An unquoted parameter must not swallow the clause after it.
        and not any(len(actions.clauses(value)) > 1 and value in wording for value in arguments.values())
    }
    fewest = min(map(len, found.values()), default=0)
    best = [(phrase, arguments) for phrase, arguments in found.items() if len(arguments) == fewest]
    if len(best) > 1:
        raise Ambiguous("Several phrases fit.", tuple(phrase.wording for phrase, _ in best))
    return best[0] if best else None


def dialog_answer(upcoming: Sequence[str], words: Words) -> DialogAnswer:
    """Find the answer to a dialog in the steps that come next. Without one, Playwright dismisses it."""
    for clause in (actions.plain(each) for step in upcoming for each in actions.clauses(step)[::2]):
        if answer := matches(navigation.ANSWER, clause):
            text = words.text(answer["text"]) if answer["text"] else None
            return DialogAnswer(bool(answer["accepts"]), text)
        if answer := matches(navigation.ANSWER_BY_BUTTON, clause):
            return DialogAnswer(words.text(answer["button"]).lower() in ("ok", "yes"))
        if answer := matches(navigation.ANSWER_BY_TYPING, clause):
            return DialogAnswer(True, words.text(answer["text"]))
        if matches(r"(?:click|press|go|visit|type|fill) .*", clause):
            break
    return DialogAnswer(False)
