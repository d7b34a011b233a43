"""Assertions on what a subject shows: the address, the title, a field's value, a cell, a labelled figure."""

import re
from dataclasses import dataclass, replace
from functools import partial

from viber_gh.jobs.e2e.page.snapshot import Element
from viber_gh.jobs.e2e.program import PAGE, Check, bounded, expect
from viber_gh.jobs.e2e.steps import groups, lists, naming, texts
from viber_gh.jobs.e2e.steps.lookup import anywhere, finder
from viber_gh.jobs.e2e.steps.memory import Found
from viber_gh.jobs.e2e.steps.pages import url_check
from viber_gh.jobs.e2e.steps.presence import Presence
from viber_gh.jobs.e2e.steps.references import PLACE
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import (
    LITERAL,
    LITERALS,
    NUMBER,
    among,
    are_plain_words,
    is_plain_word,
    matches,
    number_of,
    without_article,
)
from viber_gh.jobs.e2e.unresolved import Unresolved

_URL = r"(?:(?:browser|page|current)(?:['’]s)? )?(?:url|address(?: bar)?|path|location)"
_TITLE = r"(?:(?:browser|page|tab|document|window)(?:['’]s)? )+title|title"
_MESSAGE = r"(?:the |an? )?(?:error|message|warning|hint)\b.*"
_VALUE = (
    r"(?:the )?(?:(?:current|original|same|exact|new) )?"
    rf"(?:(?:text|value|message|word|number)(?: of)?:? )?({LITERAL}|[-+$€£]?\d[\d.,:/%-]*(?: [a-z]+){{0,2}})"
)


def presence(
    state: ScenarioState, negated: bool = False, *, is_seen: bool = False, is_listed: bool = False
) -> Presence:
    """Make a `Presence`. Each of it and `Contents` reads a part of the other's phrases."""

    def contents_of(subject: str, phrase: str, is_negated: bool) -> list[Check]:
        return Contents(state, is_negated).of(subject, phrase)

    return Presence(state, contents_of, negated, is_seen=is_seen, is_listed=is_listed)


@dataclass(frozen=True)
class Contents:
    """Reads a subject in each way in turn, and checks that it shows or holds what a phrase says."""

    state: ScenarioState
    negated: bool = False
    is_exact: bool = False
    """The verb was "is" or "reads", and not "contains"."""
    offers: bool = False
    """It was "contains" or "lists", which of a dropdown is about its options."""

    def of(self, subject: str, phrase: str) -> list[Check]:
        subject = without_article(subject)
        if matches(r"(?:[\w-]+ )?(?:list|table)", subject):
            return self._holds(subject, phrase)
        readings = (
            self._url,
            self._title,
            self._count,
            self._page,
            self._heading,
            self._cell,
            self._attribute,
            self._value,
            self._holds,
        )
        return first_that_works(*(partial(reading, subject, phrase) for reading in readings))

    def _text(self, phrase: str) -> str:
        """Read the expected text: a quoted one, a number, or a name."""
        if value := matches(_VALUE, phrase):
            if all(map(is_plain_word, value[1].split()[1:])) or value[1].endswith(" left"):
                if value[1][0].isdigit() and self.state.has_page:
                    return texts.as_spelled(self.state.view, value[1])
                return self.state.words.text(value[1])
        elif matches(
            r"(?-i:[A-Z])[^\s,\U000f0000-\U000ffffd]*(?: (?!and |or )[\w.!'-]+){0,5}|\S+@\S+|\w*[\d_]\w*",
            phrase,
        ):
            return phrase
        elif matches(r"the (?:typed |entered )?text", phrase) and self.state.memory.typed:
            return self.state.memory.typed
        raise Unresolved("Put the expected text in quotes.")

    def _url(self, subject: str, phrase: str) -> list[Check]:
        if not matches(_URL, subject):
            raise Unresolved
        ending = matches(r"(?:ending (?:with|in)) (.+)", phrase)
        wanted = ending[1] if ending else phrase
        text = self.state.words.text(wanted) if matches(r"\S+", wanted) else self._text(wanted)
        return [url_check(self.state, text, self.negated, is_exact=self.is_exact, is_ending=bool(ending))]

    def _title(self, subject: str, phrase: str) -> list[Check]:
        if not matches(_TITLE, subject):
            raise Unresolved
        text, page = self._text(phrase), self.state.page
        has_heading = any(each.role == "heading" and each.text == text for each in page.visible)
        if has_heading and page.title != text and not re.search(r"(?i)browser|tab|document|window", subject):
            return self._heading("heading", phrase)
        return [expect(PAGE, "to_have_title", text if self.is_exact else bounded(text), negated=self.negated)]

    def _count(self, subject: str, phrase: str) -> list[Check]:
        counted = matches(r"(?:number|count) of ([\w -]+)|(\w+) count", subject)
        if not counted or not matches(NUMBER, text := self.state.words.text(phrase)):
            raise Unresolved
        rows = groups.group(self.state, f"{text} {counted[1] or counted[2]}").rows
        return [expect(rows, "to_have_count", number_of(text), negated=self.negated)]

    def _page(self, subject: str, phrase: str) -> list[Check]:
        """Check that a page or a message says something, which means only that the text is shown."""
        message = matches(
            rf"(?:(?P<colour>{texts.COLOUR}) )?(?P<words>(?:[\w-]+ ){{0,2}}){among('texts')}", subject
        )
        if (
            message
            and are_plain_words(message["words"])
            and not lists.is_item_noun(self.state.view, message["words"])
        ):
            if matches(LITERAL, phrase) and not matches("value|element", subject):
                return presence(self.state, self.negated).of(f"{message['colour'] or ''} text {phrase}")
            raise Unresolved
        if not matches(rf"(?:same |current |confirmation )?{among('wholes')}|search|step \d+", subject):
            raise Unresolved
        return presence(self.state, self.negated, is_seen=True).of(phrase)

    def _heading(self, subject: str, phrase: str) -> list[Check]:
        if not matches(r"(?:page(?:['’]s)? |main )?(?:heading|headline)", subject):
            raise Unresolved
        text, view = self._text(phrase), self.state.view
        pattern = texts.wanted(text, [each for each in view.page.elements if each.role == "heading"])
        if self.is_exact and not pattern.ignore_case and not re.search("[\"']", text):
            chain = view.page.root.then("get_by_role", "heading", name=text, exact=True)
        else:
            chain = view.page.root.then("get_by_role", "heading", name=pattern)
        if self.negated:
            return [expect(chain, "to_be_hidden")]
        return [expect(texts.any_visible(view, chain), "to_be_visible")]

    def _cell(self, subject: str, phrase: str) -> list[Check]:
        """Check `the price of Tea`, by the column's header."""
        view = self.state.view
        named = matches(r"(?P<column>.+?)(?: column| cell)? (?:of|for|in) (?P<row>.+)", subject) or matches(
            r"(?P<row>.+?)(?:['’]s|(?<=^it)s) (?P<column>.+?)(?: column| cell)?", subject
        )
        if not named:
            raise Unresolved
        cell = lists.cell(lists.item(view, named["row"]), view.words.text(named["column"]))
        return self._shows(cell, self._text(phrase))

    def _attribute(self, subject: str, phrase: str) -> list[Check]:
        words = self.state.words
        if named := matches(rf"(css )?(?:attribute|property) ({LITERAL}) (?:of|from|on) (.+)", subject):
            matcher, name = "to_have_css" if named[1] else "to_have_attribute", words.text(named[2])
            locator = anywhere(self.state, named[3]).locator
            return [expect(locator, matcher, name, self._text(phrase), negated=self.negated)]
        if not (attribute_is := matches(rf"(?:the |an? )?(class|placeholder|tooltip) ({LITERAL})", phrase)):
            raise Unresolved
        attribute = {"placeholder": "placeholder", "tooltip": "title"}.get(attribute_is[1].lower())
        arguments = ("to_have_attribute", attribute) if attribute else ("to_contain_class",)
        locator = anywhere(self.state, subject).locator
        return [expect(locator, *arguments, words.text(attribute_is[2]), negated=self.negated)]

    def _value(self, subject: str, phrase: str) -> list[Check]:
        """Check the value of a field, or the value beside a label."""
        state, text = self.state, self._text(phrase)
        if matches(r"(?:the )?value .*", phrase) and not self.is_exact:
            return replace(self, is_exact=True)._value(subject, state.words.mask(text))
        subject = re.sub(r"(?i)^(?:value|text) (?:of|in) | value$", "", subject)

        name = state.words.text(subject)

        def named(*, whole: bool) -> list[Check]:
            if whole and not naming.best(state.page.elements, name, is_quoted=True, whole=True):
                raise Unresolved
            found = anywhere(state, state.words.mask(name) if whole else subject, by_content=False)
            element = found.element
            if element and not self._can_have_value(element, name, phrase):
                raise Unresolved
            if whole and not (element and (element.is_field or element.label)):
                raise Unresolved
            return self._shows(found, text)

        def labelled() -> list[Check]:
            place = PLACE.search(subject)
            within = finder(state.view).place(subject[place.end() + 1 :]) if place else None
            label = state.words.text(subject[: place.start()] if place else subject)
            scope = within.locator if within else state.page.root
            return texts.beside_label(state.view, scope, label, text, self.negated, is_exact=self.is_exact)

        return first_that_works(partial(named, whole=True), labelled, partial(named, whole=False))

    def _can_have_value(self, element: Element, name: str, phrase: str) -> bool:
        """Rule out an element that is only the value's label, and a field that a message is said to be in."""
        if element.tag in ("iframe", "img"):
            return False
        if element.is_field:
            return not matches(_MESSAGE, phrase)
        is_label = not element.label and naming.plain(element.text) == naming.plain(name)
        return not is_label and not (self.negated and not element.text)

    def _shows(self, found: Found, text: str) -> list[Check]:
        element, view = found.element, self.state.view
        if element and element.tag == "select":
            if self.offers:
                return texts.offers_option(found.locator, text, self.negated)
            chosen = found.locator.then("locator", "option:checked")
            return [expect(chosen, "to_have_text", text, negated=self.negated)]
        if element and element.is_field and element.tag != "div":
            is_whole = self.is_exact or (element.value == text and not self.negated) or not text
            wanted = text if is_whole else bounded(text)
            return [expect(found.locator, "to_have_value", wanted, negated=self.negated)]
        if self.negated:
            return [expect(found.locator, "to_be_visible"), texts.is_absent(view, found.locator, text)]
        if self.is_exact:
            return [texts.is_shown(view, found.locator, text, ways=texts.VALUE)]
        return [texts.is_shown(view, found.locator, text)]

    def _holds(self, subject: str, phrase: str) -> list[Check]:
        state = self.state
        if matches(r"(?:any|some) text", phrase):
            found = anywhere(state, subject)
            return [expect(found.locator, "to_be_empty", negated=not self.negated)]
        if chosen := matches(rf"({LITERAL}) selected", phrase):
            return replace(self, offers=False)._value(subject, chosen[1])
        if matches(_MESSAGE, phrase) and matches(r".* (?:field|box|input)", subject):
            return presence(state, self.negated, is_seen=True).at(phrase, "near", subject)
        if self.is_exact and not matches(LITERALS, phrase):
            raise Unresolved
        return presence(state, self.negated, is_seen=True).at(phrase, "in", subject)
