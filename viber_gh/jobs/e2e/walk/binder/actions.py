"""Carries out a binding's actions in the walk, which records them for the test."""

import re
import time
from urllib.parse import urlsplit

from viber_gh.jobs.e2e.bindings.operations import Operation, Refusal
from viber_gh.jobs.e2e.page.locate import for_the_mouse
from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.program import OPERATIONS, PAGE, Chain, DialogAnswer, Do, File, Script, Secret
from viber_gh.jobs.e2e.steps import clicks, inputs, navigation
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.scenario_state import PATIENCE, ScenarioState
from viber_gh.jobs.e2e.unresolved import Unresolved
from viber_gh.jobs.e2e.walk import pacing

_PASSWORD_NAME = re.compile(r"PASS|_(?:PWD?|PIN)$")
_NO_SHORT_TRANSITION = Script(
    "() => !document.getAnimations().some(a => a.transitionProperty && a.effect.getTiming().duration <= 1000)"
)
_ON_THE_PAGE = {"back": "go_back", "forward": "go_forward", "reload": "reload"}
_WITH_THE_MOUSE = (
    "click",
    "dblclick",
    "rightclick",
    "hover",
    "check",
    "uncheck",
    "drag",
    "download",
    "open_tab",
)


def perform(state: ScenarioState, operation: Operation) -> None:
    """Do one action. It raises `Refusal`, and has then done nothing, if the page does not allow it."""
    name, values = operation.verb.name, operation.values
    targets = [_found(state, each) for each in operation.targets]
    if name in _WITH_THE_MOUSE:
        _require_reachable(state, targets[0], will_click=name != "hover")
    try:
        if targets:
            _on_an_element(state, name, targets, values)
        else:
            _on_the_page(state, name, values)
    except Unresolved as failure:
        raise Refusal(f"{failure.reason} {'; '.join(failure.nearest)}".strip()) from failure


def _found(state: ScenarioState, chain: Chain) -> Found:
    """Wait for the one element that a locator means."""
    state.settle()
    deadline = time.monotonic() + PATIENCE
    while (count := state.browser.count(chain)) != 1:
        if not pacing.await_change(state, deadline):
            raise Refusal(f"The page has {count if count > 0 else 'no'} such elements.")
    return Found(chain, next(iter(select(state.page, chain)), None))


def _require_reachable(state: ScenarioState, target: Found, *, will_click: bool) -> None:
    aim = (
        for_the_mouse(target.element, target.locator, clicks=will_click) if target.element else target.locator
    )
    if why := state.browser.obstacle_to(aim, clicks=will_click):
        raise Refusal(f"The mouse cannot reach it. {why}")


def _on_an_element(state: ScenarioState, name: str, targets: list[Found], values: tuple[str, ...]) -> None:
    target, element = targets[0], targets[0].element
    match name:
        case "click" | "dblclick" | "focus":
            state.act(target, name)
        case "hover":
            state.act(target, name)
            # Playwright scrolls when it retries a click on a moving element, and the hover is then lost.
            state.statements.append(waiting := Do(PAGE.then("wait_for_function", _NO_SHORT_TRANSITION)))
            state.browser.run(waiting)
            state.look_again()
        case "rightclick":
            state.act(target, "click", button="right")
        case "check" | "uncheck":
            # Playwright's `check` fails on a box that leaves the page as it is ticked.
            if not element or element.checked != (name == "check"):
                state.act(target, "click")
        case "fill" | "select":
            if element and (element.disabled or "readonly" in element.attributes):
                raise Refusal("That field cannot be changed.")
            if element and not element.is_field:
                raise Refusal("That is no field.")
            if name == "select":
                inputs.pick(state, target, *values)
            else:
                secret_or_text = state.words.value(state.words.mask(values[0]))
                if isinstance(secret_or_text, Secret):
                    _require_password(state, secret_or_text.variable)
                state.browser.value(secret_or_text)  # A variable that is not set must stop it beforehand.
                inputs.enter(state, target, secret_or_text)
        case "press":
            state.act(target, "press", _key(values[0]))
        case "upload":
            if element and element.get("type") != "file":
                raise Refusal("That is no field for a file.")
            state.act(target, "set_input_files", _file(state, values[0]))
        case "drag":
            state.act(target, "drag_to", targets[1].locator)
        case "download":
            state.run(Do(OPERATIONS.then("download", target.locator), assigns="download"))
        case "open_tab":
            state.change_tab(OPERATIONS.then("open_tab", target.locator))
        case "frame":
            if element and element.tag not in ("iframe", "frame"):
                raise Refusal("That is no frame.")
            state.enter_frame(target.locator.then("content_frame"))


def _on_the_page(state: ScenarioState, name: str, values: tuple[str, ...]) -> None:
    if name == "goto":
        url = _address(state, values[0])
        state.forget_opening()
        navigation.go_to(state, url)
        return
    state.settle()
    match name:
        case "back" | "forward" | "reload":
            state.do(PAGE.then(_ON_THE_PAGE[name]))
        case "press":
            state.do(PAGE.then("keyboard").then("press", _key(values[0])))
        case "wait":
            state.forget_absences()
            state.statements += pacing.wait(state, float(values[0]))
        case "accept" | "dismiss":
            state.next_dialog = DialogAnswer(name == "accept", values[0] if values else None)
        case "switch_tab" | "close_tab":
            tabs = state.browser.tabs
            if tabs == 1 or not all(1 <= int(each) <= tabs for each in values):
                raise Refusal(f"The tabs are numbered from 1, and there are {tabs}.")
            state.change_tab(OPERATIONS.then(name, PAGE, *map(int, values)))
        case "frame":
            state.enter_frame(PAGE)


def _address(state: ScenarioState, text: str) -> str:
    """Allow only the app's own pages, and an address that the sentence itself gives."""
    url = navigation.address(state, text)
    is_foreign = url is None or "\\" in url or bool(urlsplit(url).netloc or urlsplit(url).scheme)
    if url is None or (is_foreign and text not in state.step.text):
        raise Refusal("Give a path of the app, which starts with a slash.")
    return url


def _require_password(state: ScenarioState, variable: str) -> None:
    """Keep the environment's tokens from a page, whose text may have talked a resolver into typing one."""
    scenario = state.scenario
    named = [scenario.data, *(f"{each.text} {each.attachment}" for each in scenario.steps)]
    named += (each.password_variable for each in scenario.accounts)
    if not (_PASSWORD_NAME.search(variable) or variable in re.findall(r"\w+", " ".join(named))):
        raise Refusal(f"The scenario does not name ${variable}, and it is not named like a password.")


def _key(text: str) -> str:
    if not (key := clicks.key_named(text)):
        raise Refusal(f"There is no key {text}. Write it like Enter, ArrowDown or Control+a.")
    return key


def _file(state: ScenarioState, name: str) -> File:
    for path in inputs.files_named(state, name):
        if not any(part.startswith(".") for part in path.split("/")):
            return File(path)
    raise Refusal(f"There is no file {name} beside the scenario or at the repository's root.")
