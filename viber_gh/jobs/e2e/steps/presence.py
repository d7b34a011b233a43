"""Assertions that what a noun phrase describes is there, or is not."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from viber_gh.jobs.e2e.page.locate import by_attribute
from viber_gh.jobs.e2e.page.simulate import select
from viber_gh.jobs.e2e.program import Chain, Check, Pattern, bounded, expect, loosely
from viber_gh.jobs.e2e.steps import groups, lists, texts
from viber_gh.jobs.e2e.steps.find import first_that_works
from viber_gh.jobs.e2e.steps.lookup import anywhere, finder, messages
from viber_gh.jobs.e2e.steps.references import PLACE, kind_in
from viber_gh.jobs.e2e.steps.scenario_state import Found, ScenarioState
from viber_gh.jobs.e2e.steps.words import LITERAL, LITERALS, among, matches, without_article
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
    state: ScenarioState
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
        state = self.state
        found = first_that_works(
            *(partial(finder(view).place, place) for view in state.views()),
            partial(finder(state.view, with_hidden=True).place, place),
        )
        found = found and finder(state.view).again(found)
        if found and found.element and found.element.is_field and preposition in ("in", "inside"):
            return self._in_field(phrase, found)
        if (
            found
            and found.element
            and preposition not in ("in", "inside", "within", "on", "from", "of", "to")
        ):
            *_, found = finder(state.view).around(found, 3)
        # `"Kim" with "Paid"` is about Kim's row, since a name holds no other text.
        elif (
            found
            and found.element
            and found.element.row
            and found.element.own_text
            and not found.element.children
        ):
            found = lists.row(state.view, found.element.text)
        is_list = bool(found and found.element and found.element.role in lists.COLLECTIONS)
        return replace(self, within=found, is_listed=self.is_listed or is_list).of(phrase)

    def _in_field(self, phrase: str, found: Found) -> list[Check]:
        if found.element and found.element.tag == "select":
            option = matches(rf"(?:option )?({LITERAL})(?: option)?", without_article(phrase))
            if not option:
                raise Unresolved
            chain = found.locator.then(
                "get_by_role", "option", name=self.state.words.text(option[1]), exact=True
            )
            return [
                expect(found.locator, "to_be_visible"),
                expect(chain, "to_have_count", int(not self.negated)),
            ]
        [text] = self._texts_in(without_article(phrase))
        return [expect(found.locator, "to_have_value", text, negated=self.negated)]

    def _texts_in(self, phrase: str) -> list[str]:
        if matches(_REMEMBERED, phrase) and self.state.memory.typed:
            return [self.state.memory.typed]
        if (
            (match := matches(_MESSAGE, phrase))
            and not match["colour"]
            and matches(rf"(?:{among('texts')})?", match["words"] or "")
        ):
            return self.state.words.each(match["texts"])[:1]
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
        chain = (
            self._scope.then("get_by_role", "link", name=name, exact=True)
            if name
            else self._scope.then("locator", by_attribute("a", "href", url))
        )
        if self.negated and name and url:
            raise Unresolved
        return [
            self._visibility(chain),
            *(
                [expect(texts.any_visible(self.state.view, chain), "to_have_attribute", "href", url)]
                if name and url
                else []
            ),
        ]

    def _visibility(self, chain: Chain) -> Check:
        if self.negated:
            return expect(chain, "to_be_hidden")
        return expect(texts.any_visible(self.state.view, chain), "to_be_visible")

    def _several_rows(self, phrase: str) -> list[Check]:
        group, memory = groups.group(self.state, phrase, self.within), self.state.memory
        if self.negated and not group.is_all:
            raise Unresolved
        count = [expect(group.rows, "to_have_count", 0 if self.negated else group.count)]
        if group.is_all and not group.is_controls and not self.negated and len(memory.items) == group.count:
            # The list may have had rows before the scenario added its own.
            has_others = len(select(self.state.history[0], group.rows)) > 0 if self.state.history else False
            is_own = not has_others and memory.items_fill_the_list
            return [*count * is_own, *self._items(memory.items)]
        return list(count)

    def _only(self, phrase: str) -> list[Check]:
        only = matches(rf"(?:only|just) (?:the )?(?:[\w-]+ )??({LITERALS})(?: [\w-]+)?", phrase)
        if not only or self.negated or not all(map(lists.is_plain_word, phrase.split()[1:2])):
            raise Unresolved
        names, home = self.state.words.each(only[1]), groups.collection(self.state, "", self.within)
        return [
            *replace(self, within=home)._items(names),
            expect(lists.rows_of(home), "to_have_count", len(names)),
        ]

    def _none(self, phrase: str) -> list[Check]:
        if self.negated or not (none := matches(r"(?:no|neither|none of) (.+)", phrase)):
            raise Unresolved
        return replace(self, negated=True).of(none[1])

    def _any_message(self, phrase: str) -> list[Check]:
        said = matches(
            r"(?:an?|any|the)? ?(?:validation |form )?(error|warning|success)(?:s| messages?)?", phrase
        )
        if not said:
            raise Unresolved
        return [self._visibility(messages(self.state, self._scope, said[1].lower()))]

    def _items(self, names: list[str]) -> list[Check]:
        state = self.state
        rows = (
            first_that_works(
                *(
                    partial(
                        lists.row_or_its_place, view, name, self.within and finder(view).again(self.within)
                    )
                    for view in state.views()
                )
            )
            for name in names
        )
        if self.negated:
            return [self._visibility(each.locator) for each in rows]
        return [texts.is_shown(state.view, each.locator, each.item, ways=texts.LISTED) for each in rows]

    def _quoted(self, phrase: str) -> list[Check]:
        state, phrase = self.state, without_article(phrase)
        view, match = state.view, matches(_MESSAGE, phrase)
        if not match:
            item = lists.item_named(view, phrase) if not matches(lists.PRONOUN, phrase) else None
            if not (name := item or (matches(_REMEMBERED, phrase) and state.memory.typed)):
                raise Unresolved
            return (
                self._items([name])
                if item
                else [
                    texts.is_absent(view, self._scope, name)
                    if self.negated
                    else texts.is_shown(view, self._scope, name)
                ]
            )
        words, names = f"{match['words'] or ''} {match['after']}".split(), state.words.each(match["texts"])
        is_text = not words or any(matches(among("texts"), each) for each in words)
        kind = kind_in(" ".join(words).removesuffix("s"))[0]
        if (
            (kind and not (is_text and kind[0] != "button"))
            or "element" in words
            or not all(map(lists.is_plain_word, words))
        ):
            raise Unresolved
        if (
            not (words and is_text)
            and all(" ".join(each.split()) in state.memory.items for each in names)
            and not match["colour"]
        ):
            return self._items(names)
        if self.negated:
            return [texts.is_absent(view, self._scope, each) for each in names]
        ways = texts.LISTED if self.is_listed and not (words and is_text) else texts.ANYWHERE
        checks = [texts.is_shown(view, self._scope, each, ways=ways) for each in names]
        return [
            *checks,
            *(texts.is_coloured(view, checks[0].subject, match["colour"]) if match["colour"] else ()),
        ]

    def _element(self, phrase: str) -> list[Check]:
        state, bare = self.state, without_article(phrase)
        if (
            not kind_in(re.sub(LITERAL, "", PLACE.split(bare)[0]))[0]
            and self.is_seen
            and "element" not in bare
            and bare == phrase
        ):
            raise Unresolved
        try:
            found = anywhere(state, bare, self.within)
        except (NoMatch, Ambiguous) as failure:
            return [self._visibility(self._as_described(bare, failure))]
        # A closed list's options are never visible, so they count as seen when it offers them.
        if found.element and found.element.tag == "option":
            return [expect(found.locator, "to_have_count", int(not self.negated))]
        return [self._visibility(found.locator)]

    def _as_described(self, phrase: str, failure: Unresolved) -> Chain:
        """A quoted name and a role are enough for a locator, whether or not anything fits it now."""
        named = matches(
            rf"(?:([\w ]+?) (?:labelled |labeled |named |called |titled )?)?({LITERAL})(?: ([\w ]+))?", phrase
        )
        kind, rest = kind_in(f"{named[1] or ''} {named[3] or ''}") if named else ((), "")
        if not named or not kind or kind[0][0] in "<." or not all(map(lists.is_plain_word, rest.split())):
            raise failure
        name = self.state.words.text(named[2])
        if self.negated:
            # Testers call links buttons and buttons links, so the text must be gone in any role.
            role = self._scope.then("get_by_role", kind[0], name=name)
            return (
                self._scope.then("get_by_text", Pattern(rf"^\s*{loosely(name)}\s*(\(\d+\))?\s*$", True))
                if kind[0] in ("button", "link") and not select(self.state.page, role)
                else role
            )
        exact = self._scope.then("get_by_role", kind[0], name=name, exact=True)
        partly = self._scope.then("get_by_role", kind[0], name=bounded(name))
        return partly if kind[0] == "heading" and not select(self.state.page, exact) else exact

    def _placed(self, phrase: str) -> list[Check]:
        places = () if self.within else list(PLACE.finditer(phrase))[:4]
        return first_that_works(
            *(
                partial(self.at, phrase[: each.start()], each[1].lower(), phrase[each.end() + 1 :])
                for each in places
            )
        )

    def _with(self, phrase: str) -> list[Check]:
        from viber_gh.jobs.e2e.steps.contents import Contents

        if not (match := matches(r"(.+?),? (?:with|containing|showing|listing|saying|reading) (.+)", phrase)):
            raise Unresolved
        checks = Contents(self.state, self.negated).of(match[1], match[2])
        return checks if self.negated else [*self.of(match[1]), *checks]

    def _each(self, phrase: str) -> list[Check]:
        """`the Name and Email fields` says "field" of both."""
        parts = _AND.split(re.sub(r"(?i)^both ", "", phrase))
        if len(parts) < 2 or (" or " in phrase and not self.negated):
            raise Unresolved
        last, first = parts[-1].rpartition(" ")[2], without_article(parts[0]).partition(" ")[0]
        if last.endswith("s") and kind_in(kind := re.sub(r"(?<=x)es$|s$", "", last))[0]:
            parts = [f"{each} {kind}" for each in (*parts[:-1], parts[-1].rpartition(" ")[0])]
        elif first.endswith("s") and kind_in(first[:-1])[0]:
            parts = [
                f"{each} {first[:-1]}"
                for each in (re.sub(r"(?i)^\S+ (?:for )?", "", without_article(parts[0])), *parts[1:])
            ]
        return [check for part in parts for check in self.of(part)]

    def _bare_text(self, phrase: str) -> list[Check]:
        """Without quotes, words count as text if the page has them, or if they look like a message."""
        view, text = (
            self.state.view,
            re.sub(rf"(?i)^(?:the |an? )?(?:\w+ )??{among('texts')}:? (?=\S)", "", phrase),
        )
        if re.search(LITERAL, text):
            raise Unresolved
        was_shown = any(
            texts.is_on_the_page(each, text) for each in (self.state.views() if self.negated else [view])
        )
        looks_like_it = (
            (self.is_seen or text != phrase)
            and re.match(r"[A-Z\d$€£]", text)
            and not _AND.search(text)
            and not matches(r"\d+ [a-z]+s", text)
            and not PLACE.search(text)
        )
        if not was_shown and not looks_like_it:
            raise Unresolved("Put the text that should show in quotes.")
        return [
            texts.is_absent(view, self._scope, text)
            if self.negated
            else texts.is_shown(
                view,
                self._scope,
                text,
                is_quoted=False,
                ways=texts.LISTED if self.is_listed else texts.ANYWHERE,
            )
        ]
