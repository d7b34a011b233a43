"""Shows that a check can fail: on a copy of the page, its subject is changed, removed or put in."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from playwright.sync_api import Error

from viber_gh.jobs.e2e.page import simulate
from viber_gh.jobs.e2e.page.copy import Change, PageCopy
from viber_gh.jobs.e2e.program import (
    PAGE,
    Call,
    Chain,
    Check,
    Compare,
    Expect,
    Pattern,
    Variable,
    is_absence,
    text_of,
)
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState

_EARLIER_PAGES = 8
_MOST_HOLDERS = 30
_SELECTOR = re.compile(r"([a-z][a-z\d]*)?(?:#([\w-]+)|\.([\w.-]+))?")
_TOGGLED = {
    "to_be_checked": "checked",
    "to_be_disabled": "disabled",
    "to_be_enabled": "disabled",
    "to_be_editable": "disabled",
}
_ATTRIBUTES = {
    "get_by_label": "aria-label",
    "get_by_placeholder": "placeholder",
    "get_by_test_id": "data-testid",
}


class Proof(Enum):
    """What came of trying to make a check fail."""

    FAILED = auto()
    """As it should."""
    STILL_HELD = auto()
    NOT_TRIED = auto()
    """The copy is not like the page, or its subject cannot be changed."""


def prove(state: ScenarioState, checks: Sequence[Check], *, is_strict: bool) -> list[Proof]:
    """Try each check. If strict, a text must matter where it is first shown, and not only anywhere."""
    proofs = [_without_a_copy(state, each, is_strict=is_strict) for each in checks]
    if all(proofs):
        return [each for each in proofs if each]
    try:
        state.copy.take(state.browser, state.frame)
        return [
            known or _on_the_copy(state.copy, _outside_its_frame(check, state.frame), is_strict=is_strict)
            for known, check in zip(proofs, checks, strict=True)
        ]
    except Error:
        return [each or Proof.NOT_TRIED for each in proofs]


def _without_a_copy(state: ScenarioState, check: Check, *, is_strict: bool) -> Proof | None:
    """Judge what is no part of the page, and what was seen to fail on a snapshot before an action."""
    if isinstance(check, Compare):
        if check.relation == "holds":
            return None
        # A value is compared with one other, or searched for a text, and only an empty text is in all.
        return Proof.STILL_HELD if (check.relation, check.value) == ("contains", "") else Proof.FAILED
    if not check.subject.calls:
        other = replace(state.page, url="about:blank", title="")
        wanted = check.arguments[-1]
        if check.negated:
            return Proof.FAILED if isinstance(wanted, str) or wanted != Pattern("") else Proof.STILL_HELD
        return Proof.STILL_HELD if simulate.holds(other, check) else Proof.FAILED
    may_use_earlier = not is_strict or (is_absence(check) and not text_of(check))
    earlier = (each for each in state.history[-_EARLIER_PAGES:] if each.root == state.frame)
    if (
        may_use_earlier
        and simulate.holds(state.page, check)
        and not all(simulate.holds(each, check) for each in earlier)
    ):
        return Proof.FAILED
    return None


def _outside_its_frame(check: Check, frame: Chain) -> Check:
    """Aim a check at the copy, which is a page of its own even if its original is a frame."""

    def moved(value: object) -> object:
        if not isinstance(value, Chain):
            return value
        calls = (
            value.calls[len(frame.calls) :] if value.calls[: len(frame.calls)] == frame.calls else value.calls
        )
        options = (tuple((name, moved(each)) for name, each in call.options) for call in calls)
        return Chain(
            value.root,
            tuple(
                Call(call.name, tuple(map(moved, call.arguments)), own)
                for call, own in zip(calls, options, strict=True)
            ),
        )

    subject = moved(check.subject)
    assert isinstance(subject, Chain)
    return replace(check, subject=subject)


def _on_the_copy(copy: PageCopy, check: Check, *, is_strict: bool) -> Proof:
    copy.restore()
    if not copy.holds(check) or not (planned := _change_for(copy, check)):
        return Proof.NOT_TRIED
    is_one_of_many = (
        isinstance(check, Expect) and check.matcher == "to_be_visible" and not (is_strict and text_of(check))
    )
    for _ in range(_MOST_HOLDERS if is_one_of_many else 1):
        copy.change(*planned)
        if not copy.holds(check):
            return Proof.FAILED
    # What was put in is our own guess at the subject, which the check may rightly not take for it.
    return Proof.NOT_TRIED if planned[1][0] in ("append", "reveal") else Proof.STILL_HELD


def _change_for(copy: PageCopy, check: Check) -> tuple[Chain, Change] | None:
    """Choose the elements to change, and the change that ought to make the check fail."""
    if isinstance(check, Compare):
        [call] = check.subject.calls
        subject, *rest = call.arguments
        assert isinstance(subject, Chain)
        if call.name == "expect_order":
            return subject, ("swap",)
        if call.name == "expect_placed":
            return subject, ("move",)
        if isinstance(before := rest[0], Variable) and rest[1] != "unchanged":
            return subject, ("write", before.value)
        return subject, ("write",)
    subject, matcher = check.subject, check.matcher
    wanted: Any = check.arguments[-1] if check.arguments else None
    if matcher == "to_be_hidden" or (matcher == "to_have_count" and not wanted and not check.negated):
        return _putting_in(copy, subject)
    # To break a denial, the page must get what is denied.
    given = [wanted.source if isinstance(wanted, Pattern) else wanted] if check.negated else []
    if matcher in _TOGGLED:
        return subject, ("toggle", _TOGGLED[matcher])
    changes: dict[str, Change] = {
        "to_be_visible": ("write",) if text_of(check) else ("remove",),
        "to_have_count": ("remove",),
        "to_be_focused": ("toggleFocus",),
        "to_be_empty": ("write", "") if check.negated else ("write",),
        "to_have_text": ("write", *given),
        "to_have_value": ("write", *given) if wanted or check.negated else ("write", "1"),
        "to_contain_class": ("toggleClass", wanted),
        "to_have_attribute": ("attribute", *check.arguments[:1], *given),
        "to_have_css": ("style", *check.arguments[:1], *given),
        "to_have_js_property": ("toggle", *check.arguments[:1]),
    }
    is_exact = not (check.negated and isinstance(wanted, Pattern) and matcher != "to_have_css")
    return (subject, changes[matcher]) if matcher in changes and is_exact else None


def _putting_in(copy: PageCopy, subject: Chain) -> tuple[Chain, Change] | None:
    """Reveal what must be absent if the page has it hidden, or else build it where it would be."""
    calls = [call for call in subject.calls if call.name != "shown" or call.arguments]
    present = next(
        (n for n in range(len(calls), 0, -1) if copy.count(Chain("page", tuple(calls[:n]))) > 0), 0
    )
    scope = Chain("page", tuple(calls[:present])) if present else PAGE
    if present == len(calls):
        return scope, ("reveal",)
    nested = [_element_for(call) for call in calls[present:] if call.name not in ("first", "last", "nth")]
    return (scope, ("append", nested)) if nested else None


def _element_for(call: Call) -> dict[str, object]:
    """Describe an element that one call of a locator would find."""
    options: dict[str, Any] = dict(call.options)
    argument = call.arguments[0] if call.arguments and isinstance(call.arguments[0], str) else ""
    tag, attributes, text = "div", {}, ""
    if call.name == "get_by_role":
        attributes, text = {"role": argument}, options.get("name", "")
    elif call.name in _ATTRIBUTES:
        tag, attributes = "input", {_ATTRIBUTES[call.name]: argument}
    elif call.name in ("get_by_text", "shown"):
        tag, text = "li", f"{options.get('label', '')} {argument}".strip()
    elif call.name == "locator" and (simple := _SELECTOR.fullmatch(argument.rpartition(" ")[2])):
        tag, attributes = (
            simple[1] or "div",
            {"id": simple[2] or "", "class": (simple[3] or "").replace(".", " ")},
        )
    return {
        "tag": tag,
        "attributes": [list(each) for each in attributes.items()],
        "text": text if isinstance(text, str) else "",
    }
