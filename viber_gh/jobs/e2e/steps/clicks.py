"""Actions with the mouse and the keyboard, on the page or on a row of a list."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import CLICKABLE, TICKABLE, Element
from viber_gh.jobs.e2e.program import PAGE
from viber_gh.jobs.e2e.steps import lists, naming
from viber_gh.jobs.e2e.steps.find import ElementFinder, is_for_search
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.references import PLACE, kind_in
from viber_gh.jobs.e2e.steps.rules import Rules, first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import (
    ARTICLE,
    LITERAL,
    LITERALS,
    NUMBER,
    ORDINAL,
    entry_for,
    matches,
    number_of,
    without_article,
)
from viber_gh.jobs.e2e.unresolved import Ambiguous, NoMatch, Unresolved

rules = Rules[None]()
CLICK = r"(?:click|tap|press|hit|push|follow|toggle|expand|collapse|use|activate)(?: on)?"
_MOST_ITEMS = 50
_TIMES = rf"(?: (?P<times>twice|{NUMBER} times))?"


def key_named(text: str) -> str | None:
    """Return Playwright's name for a key or a combination of keys, if the text is one."""
    parts, keys = re.split(r" ?\+ ?(?=.)", text), []
    for part in parts:
        key = entry_for("keys", part) or part
        if not entry_for("keys", part) and not matches(r"[!-~]|f\d{1,2}", part):
            return None
        if key[1:].isdigit():
            key = key.upper()
        elif len(key) == 1 and len(parts) > 1:
            key = key.lower()  # With Ctrl, "K" is the key and not the capital.
        keys.append(key)
    return "+".join(keys)


def _times(match: re.Match[str]) -> int:
    word = (match["times"] or "1").split()[0].lower()
    return min(2 if word == "twice" else number_of(word), _MOST_ITEMS)


@rules(rf"(?:press|hit|push) (?:the )?(?P<key>.+?)(?P<is_key> key)?(?: (?:in|on) (?P<place>.+?))?{_TIMES}")
def _press_key(state: ScenarioState, match: re.Match[str]) -> None:
    """Press a key. A button of that very name comes first, as Capybara's steps press buttons."""
    name = state.words.text(match["key"])
    buttons = [each for each in state.page.visible if each.role in CLICKABLE]
    is_common_key = name.lower() in ("enter", "tab", "escape")
    is_button = not is_common_key and naming.best(buttons, name, is_quoted=True, whole=True)
    if not (key := key_named(name)) or (is_button and not match["is_key"]):
        raise Unresolved
    target = ElementFinder(state.view).one(match["place"]) if match["place"] else None
    for _ in range(_times(match)):
        typed_in = state.memory.text_field
        has_focus = typed_in and any(each.focused for each in select(state.page, typed_in.locator))
        place = target or (typed_in if has_focus else None)
        state.do((place.locator if place else PAGE.then("keyboard")).then("press", key))


@rules(
    r"(?:click|tap) (?:elsewhere|away|outside|somewhere else|anywhere else|on an empty area)(?: .*)?",
    r"(?:blur|leave) the (?:input|field)",
)
def _blur(state: ScenarioState, match: re.Match[str]) -> None:
    state.settle()
    state.do(state.frame.then("locator", "html").then("click", position={"x": 1, "y": 1}))


def _target(state: ScenarioState, phrase: str | None, role: str | None = None) -> Found:
    """Find what to act on, and hover over its row first if it shows only under the mouse."""
    view = state.view
    if not phrase:
        phrase = "item" if state.memory.item else "it"
    elif matches(lists.PRONOUN, phrase) and not state.memory.item:
        phrase = "it"
    if (text := lists.item_named(view, phrase)) and not re.search(LITERAL, phrase) and phrase != "it":
        phrase = f"text {state.words.mask(text)}"
    try:
        finder = ElementFinder(view, lambda each: each.role == role) if role else ElementFinder(view)
        return finder.one(phrase)
    except NoMatch as failure:
        place = PLACE.search(phrase)
        with suppress(Unresolved):
            row = lists.item(view, phrase[place.end() + 1 :] if place else "it")
            name = re.sub(r"(?i)^its ", "", phrase[: place.start()] if place else phrase)
            ElementFinder(view, with_hidden=True).one(name, row)
            state.act(row, "hover")
            return ElementFinder(state.view).one(name, lists.row(state.view, row.item))
        raise failure


@rules(
    r"(?P<verb>double[ -]?click|right[ -]?click|hover|mouse over|move the mouse|point|focus"
    r"|scroll(?: down| up)? to)(?: (?:on|over|to|at))?(?: (?P<place>.+))?"
)
def _gesture(state: ScenarioState, match: re.Match[str]) -> None:
    verb = match["verb"].lower()
    target = _target(state, match["place"])
    if verb.startswith("right"):
        state.act(target, "click", button="right")
    elif verb.startswith("double"):
        state.act(target, "dblclick")
    elif verb.startswith("scroll"):
        state.act(target, "scroll_into_view_if_needed")
    else:
        state.act(target, "focus" if verb == "focus" else "hover")


@rules(r"drag (?P<what>.+?) (?:and drop it )?(?:to|onto|on|into|over) (?P<place>.+)")
def _drag(state: ScenarioState, match: re.Match[str]) -> None:
    finder = ElementFinder(state.view)
    state.act(finder.one(match["what"]), "drag_to", finder.one(match["place"]).locator)


@rules(rf"{CLICK}(?: (?:in|into|inside))? (?P<place>.+?){_TIMES}")
def _click(state: ScenarioState, match: re.Match[str]) -> None:
    # Capybara presses buttons and follows links.
    role = {"press": "button", "follow": "link"}.get(match[0].split()[0].lower())
    target = _target(state, match["place"], role)
    if target.element and target.element.is_text_field:
        state.memory.text_field = target
    words = naming.stems(state.words.text(match["place"]))
    if (
        target.element
        and not set(naming.stems(target.element.name)) <= set(words)
        and match["place"].lower() != "it"
        and not kind_in(without_article(match["place"]))[0]
        and not target.item
    ):
        state.note(f"It clicks {target.element}, the only thing that fits.")
    for _ in range(_times(match)):
        state.act(target, "click")


@rules(r"(?:(?:go to|open|click|choose|select) )?(?P<path>[^>›]+(?: [>›] [^>›]+)+)")
def _along_a_path(state: ScenarioState, match: re.Match[str]) -> None:
    """Click each part of `Settings > Profile`."""
    for name in re.split(r" [>›] ", match["path"]):
        state.act(ElementFinder(state.view, only_preferred=True).one(name), "click")


def _listed(state: ScenarioState, names: str | None) -> list[str]:
    return state.words.each(names) if names else [row[0] for row in state.table()[1:] if len(row) == 1]


def _rows(state: ScenarioState, phrase: str) -> list[str]:
    """Return a phrase for each row that is meant. Acting on one may move the others."""
    phrase, mask = without_article(phrase), state.words.mask
    if several := matches(rf"(?:both )?(?:\w+s:? )?({LITERALS})(?: \w+s)?", phrase):
        return re.findall(LITERAL, several[1])
    every = matches(
        rf"(?:all|both|each|every)(?: of)?(?: the)?(?: {NUMBER})?(?: (?P<noun>[\w-]+))?|them(?: all)?", phrase
    )
    if every and state.memory.items and lists.is_item_noun(state.view, every["noun"] or "item"):
        return list(map(mask, state.memory.items))
    if state.step.table and lists.is_item_noun(state.view, re.sub(r"(?i)^(?:these|following) ", "", phrase)):
        return list(map(mask, _listed(state, None)))
    return ["first item"] if matches(r"one(?: of them)?", phrase) else [phrase]


@rules(
    r"(?:mark|set|flag) (?P<rows>.+?) (?:as |back to |to )?(?P<state>(?:not )?\w+)"
    r"(?: (?:individually|one by one))?(?: (?:using|with) (?P<control>.+))?",
    r"(?P<state>complete|finish|uncomplete|reopen) (?P<rows>.+)",
)
def _mark(state: ScenarioState, match: re.Match[str]) -> None:
    """Tick or untick the only checkbox in each row that is meant."""
    word = match["state"].lower()
    verbs = {"finish": "checked", "uncomplete": "unchecked", "reopen": "unchecked"}
    condition = verbs.get(word) or entry_for("states", word.removeprefix("not "))
    if condition not in ("checked", "unchecked"):
        raise Unresolved
    method = "check" if (condition == "checked") != word.startswith("not ") else "uncheck"
    if control := match.groupdict().get("control"):
        return state.act(ElementFinder(state.view, lambda each: each.role in TICKABLE).one(control), method)
    for phrase in _rows(state, match["rows"]):
        box = lists.in_row(state.view, lists.item(state.view, phrase), TICKABLE)
        # `check` looks at the box afterwards, and a filter may have taken its row away by then.
        if box.element and box.element.checked != (method == "check"):
            state.act(box, "click")
    return None


@rules(r"(?P<verb>\w+) (?P<rows>.+?)(?P<rest> (?:to|from|as) .+)?")
def _by_the_rows_own_control(state: ScenarioState, match: re.Match[str]) -> None:
    """Click the button in a row that `Delete "Tea"` or `Add Tea to the cart` names."""
    names = [f"{match['verb']}{re.sub(r'(?i) the ', ' ', match['rest'] or '')}"]
    if matches(r" from the (?:\w+ )?(?:list|table|cart|basket)", match["rest"] or ""):
        names.append(match["verb"])
    for phrase in _rows(state, match["rows"]):
        row = lists.item(state.view, phrase)
        finder = ElementFinder(
            state.view, lambda each: each.role in CLICKABLE, only_preferred=True, with_hidden=True
        )
        control = first_that_works(*(partial(finder.one, name, row) for name in names))
        if control.element and not control.element.visible:
            state.act(row, "hover")
            control = ElementFinder(state.view, finder.prefers, only_preferred=True).one(
                names[-1], lists.item(state.view, phrase)
            )
        state.act(control, "click")


def _field_for_new(state: ScenarioState, noun: str) -> Found:
    def is_candidate(element: Element) -> bool:
        if not element.visible or element.role != "textbox" or element.row:
            return False
        form = element.form
        if is_for_search(element) or (form and is_for_search(form)):
            return False
        return not form or not any(
            each.visible and each.is_text_field and each is not element for each in form.descendants
        )

    finder = ElementFinder(state.view, is_candidate, only_preferred=True)
    candidates = list(filter(is_candidate, state.page.elements))
    if len(candidates) > 1 and not noun:
        raise Ambiguous("Several fields could take it.", tuple(map(str, candidates[:5])))
    return finder.one("field" if len(candidates) < 2 else f"{noun} field")


@rules(
    rf"(?:add|create) {ARTICLE}?(?:(?:another|new|{ORDINAL}|{NUMBER}) )*"
    r"(?:(?P<noun>[\w-]+)(?: named| called| titled)?:? )?"
    rf"(?P<names>{LITERALS})(?: (?P<noun_after>[\w-]+))?(?: to (?:the|my) (?:[\w-]+ )?list)?",
    rf"(?:add|create) (?:the |these )?(?:following )?(?:(?P<count>{NUMBER}) )?(?P<noun>[\w-]+s)(?P<names>)",
)
def _add(state: ScenarioState, match: re.Match[str]) -> None:
    """Add items through a form of one field, as for a comment, a tag or a task."""
    noun = (match["noun"] or match.groupdict().get("noun_after") or "").lower()
    names = _listed(state, match["names"])
    if count := match.groupdict().get("count"):
        first = len(state.memory.items) + 1
        numbers = range(first, first + min(number_of(count), _MOST_ITEMS))
        names = names or [f"{noun[:-1].capitalize()} {number}" for number in numbers]
        state.note(f"The step names none, so they are called {', '.join(names)}.")
    if not names:
        raise Unresolved
    nouns = naming.stems(noun, with_synonyms=False)
    for name in names:
        target = _field_for_new(state, noun)
        target = replace(target, locator=target.locator.called(f"new {' '.join(nouns) or 'item'} field"))
        state.memory.nouns.update(nouns)
        state.memory.renamed_from = ""
        state.fill(target, name)
        if name is not names[-1] or not matches(r"(?:press|hit|click|submit)\b.*", state.following):
            _send(state, target)
            state.memory.item = " ".join(name.split())
            if state.memory.item and state.memory.item not in state.memory.items:
                state.memory.items.append(state.memory.item)


def _send(state: ScenarioState, target: Found) -> None:
    """Click the only button beside a field, or else press Enter in it."""
    holder = next((each.parent for each in select(state.page, target.locator)), None)
    beside = holder.descendants if holder else []
    buttons = [each for each in beside if each.visible and each.role == "button" and not each.row]
    if len(buttons) == 1 and (locator := state.view.locators.of(buttons[0])):
        state.do(locator.then("click"))
    else:
        state.do(target.locator.then("press", "Enter"))


@rules(
    r"(?P<verb>save|confirm|cancel|continue|close|apply|send|delete) (?:it|the (?:form|changes|\w+))",
    r"(?P<verb>.+)",
)
def _by_name(state: ScenarioState, match: re.Match[str]) -> None:
    """Click the control whose name is the clause, as in `Save the changes`."""
    words = set(naming.stems(state.words.text(match["verb"])))
    controls = [each for each in state.page.visible if each.role in CLICKABLE]

    def is_named_so(element: Element) -> bool:
        own = naming.stems(re.sub(r"\(\d+\)", "", element.name))
        extra = (
            word for word in words - set(own) if word != "all" and not lists.is_item_noun(state.view, word)
        )
        return bool(own) and own[0] == naming.stems(match["verb"])[0] and set(own) <= words and not any(extra)

    if not naming.stems(match["verb"]) or not (fitting := list(filter(is_named_so, controls))):
        raise Unresolved
    state.act(ElementFinder(state.view, fitting.__contains__, only_preferred=True).one("control"), "click")
