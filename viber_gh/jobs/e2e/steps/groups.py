"""Reads subjects that mean several things, such as `all three items`, `no rows` or `every checkbox`."""

from dataclasses import dataclass
from functools import partial

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.program import Chain
from viber_gh.jobs.e2e.steps import lists
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.references import kind_in
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import NUMBER, are_plain_words, matches, number_of
from viber_gh.jobs.e2e.unresolved import Unresolved


@dataclass(frozen=True)
class Group:
    """Some rows or controls, and how many of them the step means."""

    rows: Chain
    count: int
    is_all: bool
    """It stands for every one there is, and not for some among others."""
    is_controls: bool = False


def collection(state: ScenarioState, noun: str, within: Found | None = None) -> Found:
    """Find a list on this page, or on an earlier one if it is gone."""
    if within and within.element and within.element.role in ("list", "table", "grid", "listbox"):
        return within
    return first_that_works(*(partial(lists.collection, view, noun) for view in state.views()))


def group(state: ScenarioState, phrase: str, within: Found | None = None) -> Group:
    """Find the rows or the controls that a phrase with a number, or with `all`, means."""
    match = matches(
        r"(?:exactly |only |just )?(?P<all>all|both|each|every)?(?: ?of)?(?: ?the)? ?"
        rf"(?P<count>{NUMBER}|no|a single)?(?: ?(?P<noun>[\w -]+))?",
        phrase,
    )
    if not match or not (match["all"] or match["count"]):
        raise Unresolved
    noun, amount = match["noun"] or "items", (match["count"] or match["all"]).lower()
    count = number_of(amount) if matches(NUMBER, amount) else {"no": 0, "a single": 1, "both": 2}.get(amount)
    kind, owner = kind_in(noun.removesuffix("es") if noun.endswith("xes") else noun.removesuffix("s"))
    views = state.views()
    is_control = kind and kind[0] in ("checkbox", "radio", "button", "link", "img", "option", "tab")
    if is_control and (not owner or lists.is_item_noun(views[0], owner)):
        scope = within.locator if within else state.page.root
        if state.memory.items and not within:
            scope = lists.rows_of(collection(state, owner))
        rows, is_controls = scope.then("get_by_role", kind[0]), True
    elif within or any(lists.is_item_noun(view, noun) for view in views):
        if not are_plain_words(noun) or len(noun.split()) > 1:
            raise Unresolved
        rows, is_controls = lists.rows_of(collection(state, noun, within)), False
    else:
        raise Unresolved
    if count is None:
        # "All" of an empty list would hold of anything.
        count = max(len(state.memory.items) or len(select(state.page, rows)), 1)
    return Group(rows, count, bool(match["all"]), is_controls)
