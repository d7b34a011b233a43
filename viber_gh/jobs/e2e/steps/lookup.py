"""Finds an expectation's subject, which may have left the page."""

import re
from dataclasses import replace
from functools import partial

from viber_gh.jobs.e2e.program import Chain, Pattern
from viber_gh.jobs.e2e.steps.find import ElementFinder, first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import Found, ScenarioState, View
from viber_gh.jobs.e2e.unresolved import NoMatch


def finder(view: View, **options: bool) -> ElementFinder:
    return replace(ElementFinder(view, exact_names=True), **options)  # type: ignore[arg-type]


def anywhere(state: ScenarioState, phrase: str, within: Found | None = None, **options: bool) -> Found:
    """Shown now, else shown earlier, else hidden. Its element is the one that is there now."""
    views = state.views()
    finders = [finder(view, **options) for view in views] + [finder(views[0], **options, with_hidden=True)]
    found = first_that_works(
        *(partial(each.one, phrase, each.again(within) if within else None) for each in finders)
    )
    return finders[0].again(found)


def messages(state: ScenarioState, scope: Chain, kind: str) -> Chain:
    """Errors, warnings or successes, by the way in which this page marks one."""
    for view in state.views():
        for element in view.page.elements:
            is_alert = element.role == "alert" and kind == "error" and "success" not in element.hints
            marks = [
                each
                for each in element.get("class").split()
                if re.fullmatch(rf"(?:[a-z]+-)?{kind}[a-z-]*", each)
            ]
            if is_alert or (marks and not element.is_field):
                chain = (
                    scope.then("get_by_role", "alert") if is_alert else scope.then("locator", f".{marks[0]}")
                )
                return chain.then("filter", has_text=Pattern(r"\S"))
    raise NoMatch("Nothing on the page is marked as such a message. Put its text in quotes.")
