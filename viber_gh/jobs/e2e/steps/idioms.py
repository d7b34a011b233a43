"""Expectations with a fixed wording, which are not read as a subject and a verb."""

import re

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import DIALOG_ROLES
from viber_gh.jobs.e2e.program import DIALOGS, PAGE, Chain, Check, Compare, Pattern, expect, loosely
from viber_gh.jobs.e2e.steps import element_states, groups, lists, texts
from viber_gh.jobs.e2e.steps.lookup import finder
from viber_gh.jobs.e2e.steps.navigation import NATIVE_DIALOG
from viber_gh.jobs.e2e.steps.pages import page_check
from viber_gh.jobs.e2e.steps.predicates import PERSON, renamed
from viber_gh.jobs.e2e.steps.rules import Rules
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, LITERALS, among, matches
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

idioms = Rules[list[Check]]()
REPORTED = (
    rf"(?:(?:there is|with|you see) )?(?:an?|the) (?:(?:success|error|confirmation) )?{among('texts')}"
    r" (?:says|saying|states|stating|that)(?: that)? (?P<words>.+ .+ .+)"
)


@idioms(
    r"(?:the )?(?:[\w -]+ )?(?:(?P<enters>enters|is in|switches to"
    r"|goes into)|exits|leaves) edit(?:ing)? mode",
    r"(?P<enters>)edit(?:ing)? mode is (?:exited|left|cancell?ed|closed|ended)",
)
def _edit_mode(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    """Check whether a row is being edited, which it is while it shows a text field."""
    if match["enters"]:
        row = lists.item(state.view, "item").locator
        return [expect(row.then("get_by_role", "textbox"), "to_be_visible")]
    rows = lists.rows_of(groups.collection(state, ""))
    return [expect(rows.then("get_by_role", "textbox"), "to_have_count", 0)]


@idioms(
    r"(?P<subject>.+) (?:appear|are listed|are shown|are displayed|are)"
    r"(?: in the (?:\w+ )?(?:list|table))? in (?:this|that|the) order(?: (?:they were )?added)?"
)
def _in_order(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    if matches(LITERALS, match["subject"]):
        names, rows = state.words.each(match["subject"]), lists.rows_of(groups.collection(state, ""))
        return _in_this_order(state, rows, names)
    group, names = groups.group(state, match["subject"]), state.memory.items
    if not names:
        raise Unresolved
    return [expect(group.rows, "to_have_count", group.count), *_in_this_order(state, group.rows, names)]


def _in_this_order(state: ScenarioState, rows: Chain, names: list[str]) -> list[Check]:
    """Check the rows' order. Where Green Tea could pass for Tea, name each row's place."""
    present = select(state.page, rows)
    if all(sum(name in each.text for each in present) < 2 for name in names):
        listed = (texts.is_shown(state.view, rows, name, ways=texts.LISTED) for name in names)
        return [*listed, expect(rows, "to_contain_text", tuple(names))]
    own = [lists.row(state.view, name).element for name in names]
    places = [place for place, each in enumerate(present) if each in own]
    if len(places) != len(names):
        raise Unresolved
    return [
        texts.is_shown(state.view, rows.then("nth", place), name, ways=texts.LISTED)
        for place, name in zip(places, names, strict=True)
    ]


@idioms(r"(?:the )?(?P<noun>\w+) (?:appears|is shown|is displayed) exactly as (?:typed|entered)")
def _as_typed(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    if checks := renamed(state, match["noun"], state.words.mask(state.memory.typed), False):
        return checks
    raise Unresolved


@idioms(r"(?:the )?(?:page|app|application|site) (?:loads|is loaded|opens)")
def _loads(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    raise Ambiguous("Every page that answers has loaded. Say what should be on it.")


@idioms(
    r"(?:there are )?no (?:javascript|js|console|script|page)"
    r" errors?(?: (?:occurs?|appears?|(?:is|are) (?:thrown|logged)))?"
)
def _no_script_errors(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    if "console" in match[0]:
        raise Unresolved
    return [Compare(PAGE.then("page_errors"), "has_length", 0)]


@idioms(
    rf"(?:{PERSON} ?(?:should )?(?P<not>not )?sees? )?(?P<no>no )?{NATIVE_DIALOG}"
    r"(?: (?:should )?(?:appears?|opens?|(?:is|be) (?:shown|displayed)))?"
    r"(?: (?:with(?: the)?(?: text| message)?|saying|says|asks|asking|reads"
    rf"|reading|shows):? (?P<text>{LITERAL}))?"
)
def _dialog(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    opened, seen = len(state.browser.dialogs), state.memory.dialogs_seen
    has_own = any(each.role in (*DIALOG_ROLES, "alert") for each in state.page.visible)
    if opened == seen and (has_own or not (opened or "alert" in match[0].lower())):
        raise Unresolved
    message, text = DIALOGS.then("[]", seen), state.words.text(match["text"] or "")
    if match["not"] or match["no"]:
        if match["text"] and opened > seen:
            return [Compare(message, "contains", text, negated=True)]
        return [Compare(DIALOGS, "has_length", seen)]
    has_opened = Compare(DIALOGS, "has_length", seen + 1)
    return [has_opened, Compare(message, "contains", text)] if match["text"] else [has_opened]


@idioms(
    r"(?:you|i|the user) (?:lands?|ends? up|finish(?:es)?|arrives?|stays?|remains?)(?: back)? (?:on|at) (.+)",
    r"(?:it |the (?:page|browser) )?(?:redirects|returns|navigates|goes)(?: back)? to (.+)",
)
def _lands_on(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    return page_check(state, match[1], False)


@idioms(REPORTED)
def _reported(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    """Check a message that is given without quotes, if the page has those very words."""
    words = (loosely(each) for each in state.words.text(match["words"]).split())
    chain = state.page.root.then("get_by_text", Pattern('["“”]?\\s+["“”]?'.join(words), ignore_case=True))
    if not any(each.visible for each in select(state.page, chain)):
        raise Unresolved("The page does not have those very words. Put the message in quotes.")
    return [expect(texts.any_visible(state.view, chain), "to_be_visible")]


@idioms(rf"(?:the )?({LITERAL}) option (?:from|in|of) (.+?) (?:should )?(?:is|be) selected")
def _option_is_selected(state: ScenarioState, match: re.Match[str]) -> list[Check]:
    holder = finder(state.view).one(match[2])
    return element_states.of_one(
        state, finder(state.view).one(f"{match[1]} option", holder), "selected", False
    )
