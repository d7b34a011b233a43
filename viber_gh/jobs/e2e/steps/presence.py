"""Assertions that what a noun phrase describes is there, or is not."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from viber_gh.jobs.e2e.page.locate import by_attribute
from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.program import Chain, Check, Pattern, bounded, expect, loosely
from viber_gh.jobs.e2e.steps import groups, lists, texts
from viber_gh.jobs.e2e.steps.lookup import anywhere, finder, messages
from viber_gh.jobs.e2e.steps.memory import Found, View
from viber_gh.jobs.e2e.steps.references import PLACE, kind_in, split_at_places
from viber_gh.jobs.e2e.steps.rules import first_that_works
from viber_gh.jobs.e2e.steps.scenario_state import ScenarioState
from viber_gh.jobs.e2e.steps.words import (
    LITERAL,
    LITERALS,
    among,
    are_plain_words,
    is_plain_word,
    matches,
    without_article,
)
from viber_gh.jobs.e2e.unresolved import Ambiguous, NoMatch, Unresolved

_SAYING = r"(?: (?:saying|reading|stating|that says|that reads|with(?: the)?(?: text)?|containing))?"
_MESSAGE = (
    rf"(?:(?P<colour>{texts.COLOUR}) )?(?P<words>(?:[\w-]+ ){{0,3}}?[\w-]+)??{_SAYING}:? ?"
    rf"(?P<texts>{LITERALS})(?P<after>(?: [\w-]+){{0,2}})"
)
_AND = re.compile(r"(?i),? (?:and|or|nor) |, ")
_REMEMBERED = r"(?:(?:typed|entered|new|updated|edited|changed) )?text"


@dataclass(frozen=True)
class Presence:
    """Reads a noun phrase in each way in turn, and checks for what the first that resolves describes."""

    state: ScenarioState
    contents_of: Callable[[str, str, bool], list[Check]]
    """Checks that a subject has some contents, or has not, for `a row with "Tea"`."""
    negated: bool = False
    within: Found | None = None
    is_seen: bool = False
    """The verb was "see" or "shows", whose object may be bare text."""
    is_listed: bool = False
    """A quoted text must be an entry of a list, and not just some words on the page."""

    @property
    def _scope(self) -> Chain:
        return self.within.locator if self.within else self.state.page.root

    def of(self, phrase: str) -> list[Check]:
        """Check for what a phrase describes."""
        phrase = phrase.strip()
        readings: list[Callable[[str], list[Check]]] = [
            self._link,
            self._several_rows,
            self._only,
            self._none,
            self._any_message,
            self._quoted,
            self._element,
            self._placed,
            self._with,
            self._each,
            self._bare_text,
        ]
        return first_that_works(*(partial(reading, phrase) for reading in readings))

    def at(self, phrase: str, preposition: str, place: str) -> list[Check]:
        """Check for what a phrase describes, in or near a place."""
        state = self.state
        found = first_that_works(
            *(partial(finder(view).place, place) for view in state.views()),
            partial(finder(state.view, with_hidden=True).place, place),
        )
        if found:
            found = finder(state.view).again(found)
        if found and (element := found.element):
            if element.is_field and preposition in ("in", "inside"):
                return self._in_field(phrase, found)
            if preposition not in ("in", "inside", "within", "on", "from", "of", "to"):
                *_, found = finder(state.view).around(found, 3)
            # `"Kim" with "Paid"` is about Kim's row, since a name holds no other text.
            elif element.row and element.own_text and not element.children:
                found = lists.row(state.view, element.text)
        is_list = bool(found and found.element and found.element.role in lists.COLLECTIONS)
        return replace(self, within=found, is_listed=self.is_listed or is_list).of(phrase)

    def _in_field(self, phrase: str, found: Found) -> list[Check]:
        if found.element and found.element.tag == "select":
            option = matches(rf"(?:option )?({LITERAL})(?: option)?", without_article(phrase))
            if not option:
                raise Unresolved
            return texts.offers_option(found.locator, self.state.words.text(option[1]), self.negated)
        return [
            expect(
                found.locator, "to_have_value", self._text_in(without_article(phrase)), negated=self.negated
            )
        ]

    def _text_in(self, phrase: str) -> str:
        if matches(_REMEMBERED, phrase) and self.state.memory.typed:
            return self.state.memory.typed
        match = matches(_MESSAGE, phrase)
        if match and not match["colour"] and matches(rf"(?:{among('texts')})?", match["words"] or ""):
            return self.state.words.each(match["texts"])[0]
        raise Unresolved

    def _link(self, phrase: str) -> list[Check]:
        words = self.state.words
        link = matches(
            rf"link(?: (?:to|that contains the text) ({LITERAL}))?"
            rf"(?: (?:with|and) (?:the )?(?:url|href) ({LITERAL}))?",
            without_article(phrase),
        )
        if not link or not any(link.groups()):
            raise Unresolved
        name, url = (words.text(each or "") for each in link.groups())
        name, url = ("", name) if not url and re.match(r"/|https?://", name) else (name, url)
        if not name:
            return [self._visibility(self._scope.then("locator", by_attribute("a", "href", url)))]
        chain = self._scope.then("get_by_role", "link", name=name, exact=True)
        if not url:
            return [self._visibility(chain)]
        if self.negated:
            raise Unresolved
        has_url = expect(texts.any_visible(self.state.view, chain), "to_have_attribute", "href", url)
        return [self._visibility(chain), has_url]

    def _text(self, text: str, *, is_quoted: bool = True, is_listed: bool = False) -> Check:
        if self.negated:
            return texts.is_absent(self.state.view, self._scope, text)
        ways = texts.LISTED if is_listed else texts.ANYWHERE
        return texts.is_shown(self.state.view, self._scope, text, is_quoted=is_quoted, ways=ways)

    def _visibility(self, chain: Chain) -> Check:
        if self.negated:
            return expect(chain, "to_be_hidden")
        return expect(texts.any_visible(self.state.view, chain), "to_be_visible")

    def _several_rows(self, phrase: str) -> list[Check]:
        group, memory = groups.group(self.state, phrase, self.within), self.state.memory
        if self.negated and not group.is_all:
            raise Unresolved
        count = expect(group.rows, "to_have_count", 0 if self.negated else group.count)
        if not group.is_all or group.is_controls or self.negated or len(memory.items) != group.count:
            return [count]
        # The list may have had rows before the scenario added its own.
        had_rows = self.state.history and select(self.state.history[0], group.rows)
        if had_rows or not memory.items_fill_the_list:
            return self._items(memory.items)
        return [count, *self._items(memory.items)]

    def _only(self, phrase: str) -> list[Check]:
        only = matches(rf"(?:only|just) (?:the )?(?:[\w-]+ )??({LITERALS})(?: [\w-]+)?", phrase)
        if not only or self.negated or not all(map(is_plain_word, phrase.split()[1:2])):
            raise Unresolved
        names, home = self.state.words.each(only[1]), groups.collection(self.state, "", self.within)
        return [
            *replace(self, within=home)._items(names),
            expect(lists.rows_of(home), "to_have_count", len(names)),
        ]

    def _none(self, phrase: str) -> list[Check]:
        if self.negated or not (none := matches(r"(?:no|neither|none of) (.+)", phrase)):
            raise Unresolved
        if matches(r"neither \w+", phrase) and not re.search(LITERAL, phrase):
            raise Unresolved  # It means two things that earlier steps named, and not an element of that name.
        return replace(self, negated=True).of(none[1])

    def _any_message(self, phrase: str) -> list[Check]:
        kind = matches(
            r"(?:an?|any|the)? ?(?:validation |form )?(error|warning|success)(?:s| messages?)?", phrase
        )
        if not kind:
            raise Unresolved
        return [self._visibility(messages(self.state, self._scope, kind[1].lower()))]

    def _items(self, names: list[str]) -> list[Check]:
        def row_in(view: View, name: str) -> Found:
            return lists.row_or_its_place(
                view, name, finder(view).again(self.within) if self.within else None
            )

        state = self.state
        rows = (first_that_works(*(partial(row_in, view, name) for view in state.views())) for name in names)
        if self.negated:
            return [self._visibility(each.locator) for each in rows]
        return [texts.is_shown(state.view, each.locator, each.item, ways=texts.LISTED) for each in rows]

    def _quoted(self, phrase: str) -> list[Check]:
        state, phrase = self.state, without_article(phrase)
        view, match = state.view, matches(_MESSAGE, phrase)
        if not match:
            if not matches(lists.PRONOUN, phrase) and (item := lists.item_named(view, phrase)):
                return self._items([item])
            if matches(_REMEMBERED, phrase) and state.memory.typed:
                return [self._text(state.memory.typed)]
            raise Unresolved
        words, names = f"{match['words'] or ''} {match['after']}".split(), state.words.each(match["texts"])
        is_called_text = any(matches(among("texts"), each) for each in words)
        kind = kind_in(" ".join(words).removesuffix("s"))[0]
        is_element = "element" in words or (kind and (not is_called_text or kind[0] == "button"))
        if is_element or not all(map(is_plain_word, words)):
            raise Unresolved
        are_items = all(" ".join(each.split()) in state.memory.items for each in names)
        if are_items and not is_called_text and not match["colour"]:
            return self._items(names)
        checks = [self._text(each, is_listed=self.is_listed and not is_called_text) for each in names]
        if match["colour"] and not self.negated:
            checks += texts.is_coloured(view, checks[0].subject, match["colour"])
        return checks

    def _element(self, phrase: str) -> list[Check]:
        state, bare = self.state, without_article(phrase)
        names_a_kind = kind_in(re.sub(LITERAL, "", PLACE.split(bare)[0]))[0] or "element" in bare
        if self.is_seen and not names_a_kind and bare == phrase:
            raise Unresolved
        try:
            found = anywhere(state, bare, self.within)
        except (NoMatch, Ambiguous) as failure:
            return [self._visibility(self._as_described(bare, failure))]
        # A closed list's options are never visible, so they count as seen when it offers them.
        if found.element and found.element.tag == "option":
            return [expect(found.locator, "to_have_count", 0 if self.negated else 1)]
        return [self._visibility(found.locator)]

    def _as_described(self, phrase: str, failure: Unresolved) -> Chain:
        """Build a locator from a quoted name and a role, whether or not anything fits it now."""
        named = matches(
            rf"(?:([\w ]+?) (?:labelled |labeled |named |called |titled )?)?({LITERAL})(?: ([\w ]+))?", phrase
        )
        kind, rest = kind_in(f"{named[1] or ''} {named[3] or ''}") if named else ((), "")
        if not named or not kind or kind[0][0] in "<." or not are_plain_words(rest):
            raise failure
        name = self.state.words.text(named[2])
        if self.negated:
            # Testers call links buttons and buttons links, so the text must be gone in any role.
            role = self._scope.then("get_by_role", kind[0], name=name)
            if kind[0] in ("button", "link") and not select(self.state.page, role):
                return self._scope.then(
                    "get_by_text", Pattern(rf"^\s*{loosely(name)}\s*(\(\d+\))?\s*$", True)
                )
            return role
        exact = self._scope.then("get_by_role", kind[0], name=name, exact=True)
        partly = self._scope.then("get_by_role", kind[0], name=bounded(name))
        return partly if kind[0] == "heading" and not select(self.state.page, exact) else exact

    def _placed(self, phrase: str) -> list[Check]:
        if self.within:
            raise Unresolved
        return first_that_works(*(partial(self.at, *each) for each in split_at_places(phrase)))

    def _with(self, phrase: str) -> list[Check]:
        if not (match := matches(r"(.+?),? (?:with|containing|showing|listing|saying|reading) (.+)", phrase)):
            raise Unresolved
        checks = self.contents_of(match[1], match[2], self.negated)
        return checks if self.negated else [*self.of(match[1]), *checks]

    def _each(self, phrase: str) -> list[Check]:
        """Check each thing of a list. `the Name and Email fields` says "field" of both."""
        parts = _AND.split(re.sub(r"(?i)^both ", "", phrase))
        if len(parts) < 2 or (" or " in phrase and not self.negated):
            raise Unresolved
        last, first = parts[-1].rpartition(" ")[2], without_article(parts[0]).partition(" ")[0]
        if last.endswith("s") and kind_in(kind := re.sub(r"(?<=x)es$|s$", "", last))[0]:
            parts = [f"{each} {kind}" for each in (*parts[:-1], parts[-1].rpartition(" ")[0])]
        elif first.endswith("s") and kind_in(first[:-1])[0]:
            name = re.sub(r"(?i)^\S+ (?:for )?", "", without_article(parts[0]))
            parts = [f"{each} {first[:-1]}" for each in (name, *parts[1:])]
        return [check for part in parts for check in self.of(part)]

    def _bare_text(self, phrase: str) -> list[Check]:
        """Take words without quotes as a text, if the page has them or they look like a message."""
        text = re.sub(rf"(?i)^(?:the |an? )?(?:\w+ )??{among('texts')}:? (?=\S)", "", phrase)
        if re.search(LITERAL, text):
            raise Unresolved
        views = self.state.views() if self.negated else [self.state.view]
        was_shown = any(texts.is_on_the_page(each, text) for each in views)
        looks_like_it = (
            (self.is_seen or text != phrase)
            and re.match(r"[A-Z\d$€£]", text)
            and not _AND.search(text)
            and not matches(r"\d+ [a-z]+s", text)
            and not PLACE.search(text)
        )
        if not was_shown and not looks_like_it:
            raise Unresolved("Put the text that should show in quotes.")
        return [self._text(text, is_quoted=False, is_listed=self.is_listed)]
