"""What follows "is" or "appears": a state, a place, or a new text."""

import re
from functools import partial
from itertools import zip_longest

from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.page.snapshot import TICKABLE
from viber_gh.jobs.e2e.program import Check, Pattern, escaped, expect
from viber_gh.jobs.e2e.steps import element_states, groups, lists, naming, texts
from viber_gh.jobs.e2e.steps.contents import Contents
from viber_gh.jobs.e2e.steps.find import first_that_works
from viber_gh.jobs.e2e.steps.lookup import anywhere
from viber_gh.jobs.e2e.steps.pages import page_check
from viber_gh.jobs.e2e.steps.presence import Presence
from viber_gh.jobs.e2e.steps.references import kind_in
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, LITERALS, entry_for, matches, without_article
from viber_gh.jobs.e2e.unresolved import Ambiguous, Unresolved

_CHANGED = r"(?:updated|changed|saved|added|renamed|set|stored) (?:to|as)"
PERSON = r"(?:i|you|we|(?:the )?(?:user|tester|visitor)|)"


def unresolved() -> list[Check]:
    raise Unresolved


def has_focus(state: ScenarioState, subject: str, rest: str, negated: bool) -> list[Check]:
    return predicate(state, subject, "focused", negated) if matches(r"(?:the )?focus", rest) else unresolved()


def predicate(state: ScenarioState, subject: str, rest: str, negated: bool) -> list[Check]:
    if headed := matches(r"(?:headed|titled) (.+)", rest):
        return (
            Contents(state, negated, is_exact=True).of("heading", headed[1])
            if "page" in subject
            else unresolved()
        )
    if (changed := matches(rf"{_CHANGED} (.+)", rest)) and not matches(r"added to .*", rest):
        return renamed(state, subject, changed[1], negated) or Contents(state, negated, is_exact=True).of(
            subject, changed[1]
        )
    rest = re.sub(r"(?i)^(?:(?:marked|shown|displayed) as |marked |all |both )", "", rest)
    said = matches(
        r"(?P<state>[a-z/ -]+?)(?: (?P<preposition>in|on|from|to|inside|under|below|above|next to"
        r"|beside|near|for) (?P<place>.+?))?(?: with (?P<with>.+))?",
        rest,
    )
    if not (
        said
        and (
            found := [
                condition for word in said["state"].split("/") if (condition := entry_for("states", word))
            ]
        )
    ):
        place = matches(r"(in|inside|on|among) (.+)", rest)
        return (
            Presence(state, negated).at(subject, "in", place[2])
            if place
            else Contents(state, negated, is_exact=True).of(subject, rest)
        )
    if len(found) <= said["state"].count("/"):
        raise Unresolved
    if found[0] not in ("visible", "gone"):
        return (
            unresolved()
            if said["with"]
            else first_that_works(
                *(
                    partial(
                        _state,
                        state,
                        f"{subject} {said['preposition']} {said['place']}" if said["place"] else subject,
                        each,
                        negated,
                    )
                    for each in found
                )
            )
        )
    # Of a room or a ticket, these are words of its own.
    if matches(r"available|open(?:ed)?|closed|missing|back|kept", said["state"]) and not (
        kind_in(re.sub(LITERAL, "", without_article(subject)))[0] or matches(r".* (?:page|screen)", subject)
    ):
        return (
            Contents(state, negated, is_exact=True).of(subject, state.words.hold(said["state"].capitalize()))
            if not said["place"]
            else unresolved()
        )
    presence = Presence(
        state, negated != (found[0] == "gone"), is_listed=said["state"].lower() in ("listed", "added")
    )
    if (
        matches(r"(?:the |an? )?.+ (?:page|screen)|(?:the )?(?-i:[A-Z])\w+ \w+ form", subject)
        and not said["place"]
    ):
        checks = page_check(state, subject, presence.negated)
        return [*checks, *(Presence(state, is_seen=True).of(said["with"]) if said["with"] else ())]
    if said["state"].lower() == "added" and (none := matches(r"(?:no|nothing)(?: new)?(?: (\w+))?", subject)):
        return unresolved() if negated else _count_is_unchanged(state, none[1] or "")
    phrase = f"{subject} with {said['with']}" if said["with"] else subject
    return (
        presence.at(phrase, said["preposition"].lower(), said["place"])
        if said["place"]
        else presence.of(phrase)
    )


def _state(state: ScenarioState, subject: str, condition: str, negated: bool) -> list[Check]:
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
        return [check for name in names for check in one(name)] if len(names) > 1 else unresolved()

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
    """`The item is saved as "Tea"`: a row has exactly that text, and the text that it had is gone."""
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
    checks: list[Check] = [
        expect(
            row.locator.then(
                "get_by_text",
                Pattern(f"^{escaped(text)}$") if new["trimmed"] else text,
                **({} if new["trimmed"] else {"exact": True}),
            ),
            "to_be_visible",
        )
    ]
    others = {
        " ".join(each.split()) for each in (memory.renamed_from, memory.typed) if memory.renamed_from
    } - {" ".join(text.split()), ""}
    return [
        *checks,
        *(
            expect(lists.row_or_its_place(state.view, each).locator, "to_be_hidden")
            for each in sorted(others)
        ),
    ]


def _count_is_unchanged(state: ScenarioState, noun: str) -> list[Check]:
    rows = lists.rows_of(groups.collection(state, noun))
    return (
        [expect(rows, "to_have_count", len(select(state.history[-1], rows)))]
        if state.history
        else unresolved()
    )


def attached(state: ScenarioState, subject: str, negated: bool) -> list[Check]:
    """The doc string, or each row of the table, below the step."""
    hold = state.words.hold

    def shown(text: str) -> list[Check]:
        return Contents(state, negated).of(subject or "the page", hold(text))

    if (block := state.block()) is not None:
        return shown(block)
    rows = list(state.table())
    headers = {naming.plain(each.text) for each in state.page.elements if each.role == "columnheader"}
    # Gauge's tables always have a header, and Gherkin's may.
    columns = rows[0] if rows and {*map(naming.plain, rows[0])} <= headers else ()
    if columns or (rows and state.scenario.source.endswith((".spec", ".spec.md"))):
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
