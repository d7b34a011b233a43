"""Turns a binding's checks into the assertions of a test."""

import re
from urllib.parse import urlsplit

from viber_gh.jobs.e2e.bindings.operations import Operation, Refusal
from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import Element, tidy
from viber_gh.jobs.e2e.program import (
    APP,
    DIALOGS,
    DOWNLOAD,
    OPERATIONS,
    PAGE,
    Chain,
    Check,
    Compare,
    Do,
    Pattern,
    Statement,
    Variable,
    as_seen,
    bounded,
    escaped,
    expect,
)
from viber_gh.jobs.e2e.steps import navigation, texts
from viber_gh.jobs.e2e.steps.scenario_state import LONGEST_WATCH, ScenarioState
from viber_gh.jobs.e2e.walk.binder import wording

_STATES = {
    "visible": ("to_be_visible", False),
    "hidden": ("to_be_hidden", False),
    "checked": ("to_be_checked", False),
    "unchecked": ("to_be_checked", True),
    "enabled": ("to_be_enabled", False),
    "disabled": ("to_be_disabled", False),
    "focused": ("to_be_focused", False),
}
_CHANGES = ("changed", "unchanged", "increased", "decreased")
_SHAPES = {
    "date": Pattern(
        r"\d{1,4}[-./]\d\d?[-./]\d{1,4}|[A-Za-z]{3,9}\.? \d\d?\w{0,2},? \d{4}|\d\d?\w{0,2}\.? \S{3,10} \d{4}"
    ),
    "time": Pattern(r"\d:\d\d|\d ?[AaPp]\.?[Mm]\b|noon|midnight"),
    "number": Pattern(r"\d"),
    "email": Pattern(r"\S@\S+\.\S"),
}
_STRUCK = Pattern("line-through")


class Assertions:
    """Compiles the checks of one sentence. A comparison also needs its subject read at an earlier step."""

    def __init__(self, state: ScenarioState, sentence: str) -> None:
        self._state, self._sentence = state, sentence
        self._readings: dict[Chain, tuple[list[Statement], Variable]] = {}

    def of(self, operation: Operation) -> list[Check]:
        checks = self._of_element(operation) if operation.targets else self._of_page(operation)
        return list(map(as_seen, checks))

    def add_readings(self) -> None:
        """Have the test read what the accepted comparisons compare with."""
        for target, (statements, variable) in self._readings.items():
            statements += [Do(APP.then("settle")), Do(OPERATIONS.then("read", target), assigns=variable.name)]
        self._state.readings += len(self._readings)
        if any(variable.value == self._text_now(target) for target, (_, variable) in self._readings.items()):
            # That a text is unchanged says nothing until the app has finished.
            self._state.end_round(LONGEST_WATCH, always=True)

    def _of_page(self, operation: Operation) -> list[Check]:
        state, text = self._state, operation.values[0]
        match operation.verb.name:
            case "url":
                return [expect(PAGE, "to_have_url", self._url(text))]
            case "title":
                return [expect(PAGE, "to_have_title", bounded(text))]
            case "dialog":
                seen = len(state.browser.dialogs)
                is_new = seen > state.dialogs_before
                said = [Compare(DIALOGS.then("[]", seen - 1), "contains", text)] if is_new else []
                return [Compare(DIALOGS, "has_length", seen if is_new else seen + 1), *said]
            case "downloaded":
                if state.browser.download is None:
                    raise Refusal(
                        "Nothing was downloaded. Bind the click with `download`, after `restart STEP`."
                    )
                parts = zip(("name", "text"), operation.values, strict=False)
                return [Compare(DOWNLOAD.then("[]", part), "contains", each) for part, each in parts]
        return self._of_text(operation.verb.name, state.page.root, text)

    def _url(self, text: str) -> Pattern:
        parts = urlsplit(navigation.address(self._state, text) or "")
        if parts.netloc or not parts.path.startswith("/"):
            raise Refusal("Give a path of the app, which starts with a slash.")
        rest = (f"?{parts.query}" if parts.query else "") + (f"#{parts.fragment}" if parts.fragment else "")
        return Pattern(f"^https?://[^/]+{escaped(parts.path + rest)}{'$' if rest else '([?#]|$)'}")

    def _of_text(self, name: str, scope: Chain, text: str) -> list[Check]:
        view = self._state.view
        if name == "absent":
            is_part = scope != view.page.root
            return [
                *([expect(scope, "to_be_visible")] if is_part else []),
                texts.is_absent(view, scope, text),
            ]
        ways = ("whole",) if name == "text" else wording.ways_to_match(self._sentence, text)
        return [texts.is_shown(view, scope, text, ways=ways)]

    def _of_element(self, operation: Operation) -> list[Check]:
        name, target, values = operation.verb.name, operation.targets[0], operation.values
        if name in _STATES:
            matcher, negated = _STATES[name]
            return [expect(target, matcher, negated=negated)]
        if name in _CHANGES:
            by = [float(each) for each in values]
            return [
                Compare(
                    OPERATIONS.then("expect_change", target, self._earlier_text(target), name, *by), "holds"
                )
            ]
        match name:
            case "shows" | "absent" if (element := self._element(target)) and element.tag == "select":
                option = target.then("get_by_text", tidy(values[0]), exact=True)
                return [
                    expect(target, "to_be_visible"),
                    expect(option, "to_have_count", int(name == "shows")),
                ]
            case "shows" | "absent":
                return self._of_text(name, target, values[0])
            case "text":
                return [
                    *self._of_text(name, target, values[0]),
                    expect(target, "to_have_text", tidy(values[0])),
                ]
            case "value":
                element = self._element(target)
                if element and element.tag == "select":
                    return [expect(target.then("locator", "option:checked"), "to_have_text", values[0])]
                matcher = (
                    "to_have_text"
                    if element and element.tag not in ("input", "textarea")
                    else "to_have_value"
                )
                return [expect(target, matcher, values[0])]
            case "has_a":
                return [expect(target, "to_be_visible"), expect(target, "to_have_text", _SHAPES[values[0]])]
            case "placeholder":
                return [expect(target, "to_have_attribute", "placeholder", bounded(values[0]))]
            case "left_of" | "above":
                return [Compare(OPERATIONS.then("expect_placed", *operation.targets, name), "holds")]
            case "count":
                return [expect(_seen(target), "to_have_count", int(values[0]))]
            case "lists":
                return [
                    expect(_seen(target), "to_have_count", len(values)),
                    *self._of_entries(target, values),
                ]
            case "sorted":
                return [Compare(OPERATIONS.then("expect_order", target, values[0]), "holds")]
            case "same":
                one, other = map(self._element, operation.targets)
                if one and other and (one.holds(other) or other.holds(one)):
                    raise Refusal("One of the two is a part of the other, so they cannot differ.")
                return [Compare(OPERATIONS.then("expect_same", *operation.targets), "holds")]
            case "struck" | "unstruck":
                return [
                    expect(target, "to_have_css", "text-decoration-line", _STRUCK, negated=name == "unstruck")
                ]
            case "has_class" | "lacks_class":
                return [expect(target, "to_contain_class", values[0], negated=name == "lacks_class")]
        if not re.fullmatch(r"[a-z][a-z\d-]*", values[0]):
            raise Refusal(f"`{values[0]}` is no name of an attribute or a style.")
        return [expect(target, "to_have_attribute" if name == "attribute" else "to_have_css", *values)]

    def _of_entries(self, entries: Chain, values: tuple[str, ...]) -> list[Check]:
        rows = (_seen(entries).then("nth", place) for place in range(len(values)))
        if entries.calls[-1].arguments == ("option",):
            return [expect(row, "to_have_text", tidy(text)) for row, text in zip(rows, values, strict=True)]
        view = self._state.view
        # As an entry, Tea is not Green Tea.
        return [
            texts.is_shown(view, row, text, ways=("whole", "entry"))
            for row, text in zip(rows, values, strict=True)
        ]

    def _element(self, target: Chain) -> Element | None:
        return next(iter(select(self._state.page, target)), None)

    def _text_now(self, target: Chain) -> str | None:
        return _text_of(element) if (element := self._element(target)) else None

    def _earlier_text(self, target: Chain) -> Variable:
        """Find the last time between two steps, before an action, at which the page had this element."""
        if target not in self._readings:
            for statements, page in reversed(self._state.pauses):
                if len(found := select(page, target)) == 1:
                    number = self._state.readings + len(self._readings) + 1
                    self._readings[target] = (statements, Variable(f"before_{number}", _text_of(found[0])))
                    break
            else:
                raise Refusal(
                    "That element was not on the page before any earlier step, so it cannot be compared."
                )
        return self._readings[target][1]


def _seen(entries: Chain) -> Chain:
    """Keep the entries that a person can see. A closed select shows none of its options."""
    return entries if entries.calls[-1].arguments == ("option",) else entries.then("shown")


def _text_of(element: Element) -> str:
    """Give what `read` in checks/operations.py gives."""
    return tidy(element.value) if element.tag in ("input", "textarea", "select") else element.text
