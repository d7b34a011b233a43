"""Fails the steps during which the app failed, unless the scenario's checks show that it expects that."""

import re
from collections.abc import Sequence

from viber_gh.jobs.e2e.checks import NO_ANSWER, Failure
from viber_gh.jobs.e2e.program import (
    APP,
    RESPONSE,
    Check,
    Compare,
    Do,
    Expect,
    Pattern,
    Statement,
    Unfinished,
    is_absence,
)
from viber_gh.jobs.e2e.results import StepResult
from viber_gh.jobs.e2e.steps.scenario_state import Round

_TROUBLE = re.compile(
    r"(?i)\b(?:error|fail\w*|unavailable|went wrong|try again|maintenance|bad gateway|timed? ?out|offline"
    r"|could not|couldn['’]t|unable to)\b"
)
_MISSING = re.compile(r"(?i)\b(?:not? (?:be )?found|no such|no longer|find|exists?|unknown|gone|deleted)\b")


def judge(
    rounds: Sequence[Round], results: Sequence[StepResult], statements: Sequence[list[Statement]], title: str
) -> None:
    """Amend each step's result and statements. This goes backwards, so that insertions move no round."""
    numbers = {id(each): number for number, each in enumerate(statements)}

    def fail(number: int, reason: str, *, stops_the_walk: bool) -> None:
        results[number].status, results[number].reason, results[number].nearest = "failed", reason, []
        for later, own in zip(results[number + 1 :], statements[number + 1 :], strict=True):
            if later.status == "unresolved" or (later.status == "not reached" and not own):
                own.append(Unfinished())
            if later.status == "unresolved" or stops_the_walk:
                later.status, later.held_before, later.notes, later.nearest = "not reached", False, [], []

    for each in reversed(rounds):
        number = numbers[id(each.statements)]
        if unexpected := [one for one in each.failures if not _is_expected(one, each.checks, title)]:
            fail(number, _reason(unexpected[0]), stops_the_walk=True)
            each.statements.insert(each.end, Do(APP.then("settle")))
            continue
        if each.late_arrival:
            fail(numbers[id(each.last)], each.late_arrival, stops_the_walk=False)
        if each.failures:
            statuses = sorted({one.status for one in each.failures})
            each.statements.insert(each.start, Do(APP.then("allow", *statuses)))
            results[number].notes.append(f"{each.failures[0]}. The scenario seems to expect that.")


def _reason(failure: Failure) -> str:
    reason = f"{failure}, which the scenario does not expect."
    if failure.status == NO_ANSWER:
        return reason
    return f"{reason} If it should, put “HTTP {failure.status}” in its title."


def _is_expected(failure: Failure, checks: Sequence[Check], title: str) -> bool:
    """Tell whether the title, or the checks that follow the failed request's action, expect it."""
    status = failure.status
    if failure.is_page and status == NO_ANSWER:
        return False
    if Compare(RESPONSE.then("status"), "equals", status) in checks:
        return True
    if re.search(rf"(?i)\b(?:http|status|error) {status}\b|\b{status} (?:error|page)\b", title):
        return True
    wanted = [each for each in checks if isinstance(each, Expect) and not is_absence(each)]
    texts = " | ".join(text for each in wanted for text in _texts_in(each))
    if re.search(rf"\b{status}\b", texts) and status != NO_ANSWER:
        return True
    if status in (404, 410):
        return bool(_MISSING.search(texts))
    if status >= 500 or status == NO_ANSWER:
        return bool(_TROUBLE.search(texts))
    # A refused form or a locked page is ordinary, but a refused change does not show that something is gone.
    return failure.method == "GET" or bool(wanted) or not checks


def _texts_in(check: Expect) -> list[str]:
    """Return the words that a check wants to see, other than a value such as a price."""
    found = list(check.arguments) if check.matcher == "to_have_title" else []
    for call in check.subject.calls:
        options = dict(call.options)
        if call.name in ("shown", "get_by_text") and options.get("match") not in ("value", "entry", "listed"):
            found += call.arguments
        elif call.arguments == ("heading",):
            found.append(options.get("name", ""))
    return [each.source.replace(r"\s+", " ") if isinstance(each, Pattern) else str(each) for each in found]
