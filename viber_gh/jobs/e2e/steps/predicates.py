"""Assertions on what follows "is" or "appears": a state, a place, or a new text."""

import re
from functools import partial
from itertools import zip_longest

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import TICKABLE
from viber_gh.jobs.e2e.program import Check, Pattern, escaped, expect
from viber_gh.jobs.e2e.scenario import GAUGE_ENDINGS
from viber_gh.jobs.e2e.steps import element_states, groups, lists, naming, texts
from viber_gh.jobs.e2e.steps.contents import Contents, presence
from viber_gh.jobs.e2e.steps.lookup import anywhere
from viber_gh.jobs.e2e.steps.pages import page_check
from viber_gh.jobs.e2e.steps.references import kind_in
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, LITERALS, entry_for, matches, without_article
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

_CHANGED = r"(?:updated|changed|saved|added|renamed|set|stored) (?:to|as)"
PERSON = r"(?:i|you|we|(?:the )?(?:user|tester|visitor)|)"


def has_focus(state: ScenarioState, subject: str, rest: str, negated: bool) -> list[Check]:
    if not matches(r"(?:the )?focus", rest):
        raise Unresolved
    return predicate(state, subject, "focused", negated)


def predicate(state: ScenarioState, subject: str, rest: str, negated: bool) -> list[Check]:
    """Check `SUBJECT is REST`."""
    contents = Contents(state, negated, is_exact=True)
    if headed := matches(r"(?:headed|titled) (.+)", rest):
        if "page" not in subject:
            raise Unresolved
        return contents.of("heading", headed[1])
    if (changed := matches(rf"{_CHANGED} (.+)", rest)) and not matches(r"added to .*", rest):
        return renamed(state, subject, changed[1], negated) or contents.of(subject, changed[1])
    rest = re.sub(r"(?i)^(?:(?:marked|shown|displayed) as |marked |all |both )", "", rest)
    parts = matches(
        r"(?P<state>[a-z/ -]+?)(?: (?P<preposition>in|on|from|to|inside|under|below|above|next to"
        r"|beside|near|for) (?P<place>.+?))?(?: with (?P<with>.+))?",
        rest,
    )
    words = parts["state"].split("/") if parts else []
    conditions = [condition for word in words if (condition := entry_for("states", word))]
    if not parts or not conditions:
        if place := matches(r"(in|inside|on|among) (.+)", rest):
            return presence(state, negated).at(subject, "in", place[2])
        return contents.of(subject, rest)
    if len(conditions) < len(words):
        raise Unresolved
    if conditions[0] in ("visible", "gone"):
        return _is_there(state, subject, parts, negated, is_gone=conditions[0] == "gone")
    if parts["with"]:
        raise Unresolved
    if parts["place"]:
        subject += f" {parts['preposition']} {parts['place']}"
    return first_that_works(*(partial(_in_state, state, subject, each, negated) for each in conditions))


def _is_there(
    state: ScenarioState, subject: str, parts: re.Match[str], negated: bool, *, is_gone: bool
) -> list[Check]:
    """Check that a subject is shown or gone, given the parts of the predicate that says so."""
    word, place, detail = parts["state"].lower(), parts["place"], parts["with"]
    # Said of a room or a ticket, these are words that it shows.
    if matches(r"available|open(?:ed)?|closed|missing|back|kept", word) and not (
        kind_in(re.sub(LITERAL, "", without_article(subject)))[0] or matches(r".* (?:page|screen)", subject)
    ):
        if place:
            raise Unresolved
        return Contents(state, negated, is_exact=True).of(subject, state.words.mask(word.capitalize()))
    is_absent = negated != is_gone
    if not place and matches(r"(?:the |an? )?.+ (?:page|screen)|(?:the )?(?-i:[A-Z])\w+ \w+ form", subject):
        checks = page_check(state, subject, is_absent)
        return [*checks, *presence(state, is_seen=True).of(detail)] if detail else checks
    if word == "added" and (none := matches(r"(?:no|nothing)(?: new)?(?: (\w+))?", subject)):
        if negated:
            raise Unresolved
        return _count_is_unchanged(state, none[1] or "")
    phrase = f"{subject} with {detail}" if detail else subject
    reader = presence(state, is_absent, is_listed=word in ("listed", "added"))
    return reader.at(phrase, parts["preposition"].lower(), place) if place else reader.of(phrase)


def _in_state(state: ScenarioState, subject: str, condition: str, negated: bool) -> list[Check]:
    def one(phrase: str) -> list[Check]:
        is_of_a_field = condition in ("required", "optional", "editable", "readonly", "invalid", "masked")
        if is_of_a_field and not kind_in(without_article(phrase))[0]:
            phrase += " field"
        item = (
            lists.item_named(state.view, phrase) if condition in ("checked", "unchecked", "struck") else None
        )
        listed = matches(r"(?:the )?(?:([\w-]+) )?(?:list|table)", phrase)
        if item and " ".join(item.split()) in state.memory.items and not matches(lists.PRONOUN, phrase):
            found = lists.row_or_its_place(state.view, item)
        else:
            found = groups.collection(state, listed[1] or "") if listed else anywhere(state, phrase)
        if (
            condition in ("enabled", "disabled")
            and found.element
            and found.element.role in TICKABLE
            and not matches(r".*\b(?:check ?box|radio)\b.*", phrase)
        ):
            raise Ambiguous(
                f"“{condition}” may mean either that it is ticked or that it can be clicked. Say which."
            )
        return element_states.of_one(state, found, condition, negated)

    def each() -> list[Check]:
        names = re.split(
            r"(?i),? and |, ", re.sub(r"(?i)^both | (?:fields|checkboxes|boxes|buttons)$", "", subject)
        )
        if len(names) < 2:
            raise Unresolved
        return [check for name in names for check in one(name)]

    def only() -> list[Check]:
        if not (named := matches(rf"only ({LITERALS})", subject)):
            raise Unresolved
        rows = lists.rows_of(groups.collection(state, ""))
        count = groups.Group(rows, len(names := re.findall(LITERAL, named[1])), is_all=False)
        return [
            *(check for name in names for check in one(name)),
            *element_states.of_several(count, condition, negated),
        ]

    return first_that_works(
        lambda: element_states.of_several(groups.group(state, subject), condition, negated),
        only,
        partial(one, subject),
        each,
    )


def renamed(state: ScenarioState, subject: str, rest: str, negated: bool) -> list[Check]:
    """Check `The item is saved as "Tea"`: a row has that text, and its old text is gone."""
    noun = re.sub(r"(?i) ?(?:text|name|title)$", "", without_article(subject))
    new = matches(
        rf"(?:the )?(?:original |previous )?({LITERAL})"
        r"(?P<trimmed> without (?:any )?(?:leading|trailing|surrounding|extra)[a-z ]*"
        r" (?:whitespace|spaces))?",
        rest,
    )
    if not new or not state.memory.items or not (noun == "" or lists.is_item_noun(state.view, noun)):
        return []
    text, memory = state.words.text(new[1]), state.memory
    row = lists.row_or_its_place(state.view, text)
    if negated:
        return [expect(row.locator, "to_be_hidden")]
    if new["trimmed"]:
        label = row.locator.then("get_by_text", Pattern(f"^{escaped(text)}$"))
    else:
        label = row.locator.then("get_by_text", text, exact=True)
    checks: list[Check] = [expect(label, "to_be_visible")]
    if memory.renamed_from:
        earlier = {" ".join(each.split()) for each in (memory.renamed_from, memory.typed)}
        for each in sorted(earlier - {" ".join(text.split()), ""}):
            checks.append(expect(lists.row_or_its_place(state.view, each).locator, "to_be_hidden"))
    return checks


def _count_is_unchanged(state: ScenarioState, noun: str) -> list[Check]:
    rows = lists.rows_of(groups.collection(state, noun))
    if not state.history:
        raise Unresolved
    return [expect(rows, "to_have_count", len(select(state.history[-1], rows)))]


def attached(state: ScenarioState, subject: str, negated: bool) -> list[Check]:
    """Check for the doc string, or for each row of the table, below the step."""
    mask = state.words.mask

    def shown(text: str) -> list[Check]:
        return Contents(state, negated).of(subject or "the page", mask(text))

    if (block := state.block()) is not None:
        return shown(block)
    rows = list(state.table())
    headers = {naming.plain(each.text) for each in state.page.elements if each.role == "columnheader"}
    # Gauge's tables always have a header, and Gherkin's may.
    columns = rows[0] if rows and {*map(naming.plain, rows[0])} <= headers else ()
    if columns or (rows and state.scenario.source.endswith(GAUGE_ENDINGS)):
        del rows[0]
    if not rows or (negated and len(rows[0]) > 1) or (len(rows[0]) > 1 and not headers):
        raise Unresolved
    if len(rows[0]) == 1:
        return [check for row in rows for check in shown(row[0])]
    checks: list[Check] = []
    for first, *others in rows:
        row = lists.row_or_its_place(state.view, first)
        for column, text in zip_longest(columns[1:], others):
            if text:
                place = lists.cell(row, column) if column and row.element else row
                checks.append(texts.is_shown(state.view, place.locator, text, ways=texts.VALUE))
    return checks
