"""Turns cases into scenarios, in which a step that calls other steps is replaced by those."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from viber_gh.errors import BadInput
from viber_gh.jobs.e2e.read.cases import Case, Step
from viber_gh.jobs.e2e.read.tables import Reading
from viber_gh.jobs.e2e.scenario import PassedOver, Scenario, ScenarioStep, Suite

Linked = Callable[[str], Sequence[Scenario]]
"""Reads the file that a link leads to, without following the links in that."""

_SENTENCE_LIMIT = 200_000
_RANGE = r"(?P<first>\d{1,3})(?: ?(?:[-–—]|to|through) ?(?P<last>\d{1,3}))?"
_PLACE = r"\[[^\]]*\]\((?P<link>[^()\s]+)\)|(?:test case |test |case )?(?P<id>[\w.-]*\w)"
_REPEAT = re.compile(
    rf"(?i)(?:repeat|redo|perform|follow) (?:steps? )?{_RANGE}(?: (?:from|of|in) (?:{_PLACE}))?\.?"
)


def suite(source: str, reading: Reading, linked: Linked) -> Suite:
    """Make the suite. A call is followed one level deep, so calls cannot form a loop."""
    found = Suite(source, passed_over=list(reading.passed_over))
    scenarios = [each.scenario(source) for each in reading.cases]
    shared = [each.scenario(source) for each in reading.shared]
    by_id = {each.id: each for each in (*scenarios, *shared) if each.id}
    count = 0
    for case, scenario in zip(reading.cases, scenarios, strict=True):
        written = {each.number: each for each in case.steps}
        steps: list[ScenarioStep] = []
        for number, group in groupby(scenario.steps, lambda each: each.number):
            own = list(group)
            step = written[number] if number else None
            called = list(_called(step, case, scenario, by_id, linked)) if step else []
            if step and called:
                steps += (replace(each, line=step.line, number=number, call=step.text) for each in called)
                own = [each for each in own if each.kind == "expectation"]
            elif step and _REPEAT.fullmatch(step.text):
                reason = "The steps that it calls were not found, so it stays as it is written."
                found.passed_over.append(PassedOver(step.line, step.text, reason))
            steps += own
            if count + len(steps) > _SENTENCE_LIMIT:
                raise BadInput(f"{source} has more than {_SENTENCE_LIMIT:,} steps and results.", "Split it.")
        count += len(steps)
        found.scenarios.append(replace(scenario, steps=tuple(steps)))
    reason = "These are shared steps, which belong to the cases that call them."
    found.passed_over += (PassedOver(each.line, each.title, reason) for each in reading.shared)
    return found


def _called(
    step: Step, case: Case, own: Scenario, by_id: dict[str, Scenario], linked: Linked
) -> Iterator[ScenarioStep]:
    """Yield the steps that a step calls. A repeat leaves out their results, which may differ this time."""
    if step.call in by_id and step.call != case.id:
        yield from by_id[step.call].steps
        return
    if not (repeat := _REPEAT.fullmatch(step.text)) or step.data:
        return
    first, last = int(repeat["first"]), int(repeat["last"] or repeat["first"])
    others: Sequence[Scenario]
    if repeat["link"]:
        others = linked(repeat["link"])
    elif repeat["id"]:
        others = [by_id[repeat["id"]]] if repeat["id"] in by_id else []
    else:
        others = [own] if last < step.number and not case.is_renumbered else []
    if len(others) == 1 and {first, last} <= {each.number for each in others[0].steps}:
        yield from (
            each
            for each in others[0].steps
            if each.kind != "expectation" and first <= (each.number or 0) <= last
        )
