"""Actions such as `Add a user "kim" with password "x"`, which open a form, fill it in and send it."""

import re
from contextlib import suppress

from viber_gh.jobs.e2e.page.snapshot import CLICKABLE, Element
from viber_gh.jobs.e2e.steps import inputs, naming
from viber_gh.jobs.e2e.steps.find import ElementFinder
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.rules import Rules, first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import ARTICLE, LITERAL, LITERALS, NUMBER
from viber_gh.jobs.e2e.unresolved import NoMatch, Unresolved

rules = Rules[None]()


def _opener(state: ScenarioState, noun: str) -> Found:
    """Find `Add user` or `New user`, or a bare `Add` in the row of `Users`."""

    def fitting(*words: str) -> ElementFinder:
        def test(each: Element) -> bool:
            return each.role in CLICKABLE and naming.stems(each.name) == naming.stems(" ".join(words))

        return ElementFinder(state.view, test, only_preferred=True)

    return first_that_works(
        lambda: fitting("add", noun).one("control"),
        lambda: fitting("add", "new", noun).one("control"),
        lambda: fitting("add").one(f"control next to {noun}s"),
    )


@rules(
    rf"(?:open|go to) the (?:form|page) (?:for adding|to add) {ARTICLE}?(?:new )?(?P<noun>[a-z]+)",
    rf"go to add {ARTICLE}?(?:new )?(?P<noun>[a-z]+)",
    rf"start adding {ARTICLE}?(?:new )?(?P<noun>[a-z]+)(?: (?:named|called) (?P<name>{LITERAL}))?",
)
def _start(state: ScenarioState, match: re.Match[str]) -> None:
    _open_form(state, match["noun"])
    if name := match.groupdict().get("name"):
        state.fill(_first_field(state), state.words.value(name))


def _open_form(state: ScenarioState, noun: str) -> None:
    with suppress(NoMatch):
        return state.act(_opener(state, noun), "click")
    lists = ElementFinder(
        state.view,
        lambda each: each.role == "link" and naming.stems(each.name) == naming.stems(noun),
        only_preferred=True,
    )
    state.act(lists.one("link"), "click")
    return state.act(_opener(state, noun), "click")


def _first_field(state: ScenarioState) -> Found:
    required = (
        each for each in state.page.visible if each.role == "textbox" and "required" in each.attributes
    )
    if not (element := next(required, None)) or not (locator := state.view.locators.of(element)):
        raise NoMatch("The form has no required field to put the name in.")
    state.note(f"The name goes into the form's first required field, {element}.")
    return Found(locator, element)


@rules(
    rf"(?:add|create) {ARTICLE}?(?:(?:new|another|{NUMBER}) )?(?P<noun>[a-z]+?)"
    rf"(?:s,|s:|s)?(?: named| called)? (?P<names>{LITERALS})"
    r"(?:(?:,? with|,) (?P<details>.+)| \((?P<aside>.+)\))?"
)
def _create(state: ScenarioState, match: re.Match[str]) -> None:
    if not (details := match["details"] or match["aside"] or "") and not _has_opener(state, match["noun"]):
        raise Unresolved
    for name in state.words.each(match["names"]):
        _open_form(state, match["noun"])
        state.fill(target := _first_field(state), name)
        entries = inputs.entries(state, details) if details else []
        for field, value in entries:
            inputs.enter(state, field, value)
            if field.element and field.element.get("type") == "password":
                state.memory.passwords[name] = value
                with suppress(NoMatch):
                    inputs.enter(state, inputs.field(state, f"{field.element.name} confirmation"), value)
        state.memory.typed = ""
        state.act(target, "press", "Enter")
        state.memory.nouns.update(naming.stems(match["noun"], with_synonyms=False))
        state.memory.item, state.memory.subject, state.memory.items_fill_the_list = name, None, False
        state.memory.items.append(name)


def _has_opener(state: ScenarioState, noun: str) -> bool:
    """Tell whether a link opens a form. A button beside a lone field only sends that field."""
    with suppress(NoMatch):
        element = _opener(state, noun).element
        return bool(element and not element.form and element.role == "link")
    return False
