"""`Add a user "kim" with password "x"`: open the form for a new one, fill it, and send it."""

import re
from contextlib import suppress

from viber_gh.jobs.e2e.page.snapshot import CLICKABLE, Element
from viber_gh.jobs.e2e.steps import inputs, naming
from viber_gh.jobs.e2e.steps.find import Finder, first_that_works
from viber_gh.jobs.e2e.steps.rules import Rules
from viber_gh.jobs.e2e.steps.stage import Found, ScenarioState
from viber_gh.jobs.e2e.steps.words import ARTICLE, LITERAL, LITERALS, NUMBER, NotFound, Unresolved

rules = Rules[None]()


def _opener(stage: ScenarioState, noun: str) -> Found:
    """`Add user` and `New user`, or a bare `Add` in the row of `Users`."""

    def fitting(*words: str) -> Finder:
        def test(each: Element) -> bool:
            return each.role in CLICKABLE and naming.stems(each.name) == naming.stems(" ".join(words))

        return Finder(stage.view, test, only_preferred=True)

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
def _start(stage: ScenarioState, match: re.Match[str]) -> None:
    _open_form(stage, match["noun"])
    if name := match.groupdict().get("name"):
        stage.fill(_first_field(stage), stage.words.value(name))


def _open_form(stage: ScenarioState, noun: str) -> None:
    with suppress(NotFound):
        return stage.act(_opener(stage, noun), "click")
    lists = Finder(
        stage.view,
        lambda each: each.role == "link" and naming.stems(each.name) == naming.stems(noun),
        only_preferred=True,
    )
    stage.act(lists.one("link"), "click")
    return stage.act(_opener(stage, noun), "click")


def _first_field(stage: ScenarioState) -> Found:
    required = (
        each
        for each in stage.page.elements
        if each.visible and each.role == "textbox" and "required" in each.attributes
    )
    if not (element := next(required, None)) or not (locator := stage.view.locators.of(element)):
        raise NotFound("The form has no required field to put the name in.")
    stage.note(f"The name goes into the form's first required field, {element}.")
    return Found(locator, element)


@rules(
    rf"(?:add|create) {ARTICLE}?(?:(?:new|another|{NUMBER}) )?(?P<noun>[a-z]+?)"
    rf"(?:s,|s:|s)?(?: named| called)? (?P<names>{LITERALS})"
    r"(?:(?:,? with|,) (?P<details>.+)| \((?P<aside>.+)\))?"
)
def _create(stage: ScenarioState, match: re.Match[str]) -> None:
    if not (details := match["details"] or match["aside"] or "") and not _has_opener(stage, match["noun"]):
        raise Unresolved
    for name in stage.words.each(match["names"]):
        _open_form(stage, match["noun"])
        stage.fill(target := _first_field(stage), name)
        for field, value in inputs.entries(stage, details) if details else ():
            inputs.enter(stage, field, value)
            if field.element and field.element.get("type") == "password":
                stage.memory.passwords[name] = value
                with suppress(NotFound):
                    inputs.enter(stage, inputs.field(stage, f"{field.element.name} confirmation"), value)
        stage.memory.typed = ""
        stage.act(target, "press", "Enter")
        stage.memory.nouns.update(naming.stems(match["noun"], with_synonyms=False))
        stage.memory.item, stage.memory.subject, stage.memory.items_fill_the_list = name, None, False
        stage.memory.items.append(name)


def _has_opener(stage: ScenarioState, noun: str) -> bool:
    """A button beside a lone field sends that field, and opens no form."""
    with suppress(NotFound):
        element = _opener(stage, noun).element
        return bool(
            element and not any(each.tag == "form" for each in element.ancestors) and element.role == "link"
        )
    return False
