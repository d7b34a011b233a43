"""Finds an expectation's subject, which may have left the page."""

import re
from dataclasses import replace
from functools import partial

from viber_gh.jobs.e2e.program import Chain, Pattern
from viber_gh.jobs.e2e.steps.find import ElementFinder
from viber_gh.jobs.e2e.steps.memory import Found, View
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.unresolved import NoMatch


def finder(view: View, *, by_content: bool = True, with_hidden: bool = False) -> ElementFinder:
    return ElementFinder(view, exact_names=True, by_content=by_content, with_hidden=with_hidden)


def anywhere(
    state: ScenarioState, phrase: str, within: Found | None = None, *, by_content: bool = True
) -> Found:
    """Find what is shown now, was shown earlier, or is hidden. Its element is the one that is there now."""
    finders = [finder(view, by_content=by_content) for view in state.views()]
    finders.append(replace(finders[0], with_hidden=True))
    readings = (partial(each.one, phrase, each.again(within) if within else None) for each in finders)
    return finders[0].again(first_that_works(*readings))


def messages(state: ScenarioState, scope: Chain, kind: str) -> Chain:
    """Locate the error, warning or success messages, by the way in which this page marks one."""
    for element in (each for view in state.views() for each in view.page.elements):
        marks = [
            each for each in element.get("class").split() if re.fullmatch(rf"(?:[a-z]+-)?{kind}[a-z-]*", each)
        ]
        if element.role == "alert" and kind == "error" and "success" not in element.hints:
            return scope.then("get_by_role", "alert").then("filter", has_text=Pattern(r"\S"))
        if marks and not element.is_field:
            return scope.then("locator", f".{marks[0]}").then("filter", has_text=Pattern(r"\S"))
    raise NoMatch("Nothing on the page is marked as such a message. Put its text in quotes.")
