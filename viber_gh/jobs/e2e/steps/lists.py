"""Finds lists and tables, and the rows in them."""

import re

from viber_gh.jobs.e2e.page.simulate import BODY_ROWS, entry, select
from viber_gh.jobs.e2e.page.snapshot import SURROUNDINGS, Element
from viber_gh.jobs.e2e.program import Chain, bounded
from viber_gh.jobs.e2e.steps import naming
from viber_gh.jobs.e2e.steps.memory import Found, View
from viber_gh.jobs.e2e.steps.words import (
    LITERAL,
    ORDINAL,
    among,
    are_plain_words,
    index_of,
    is_plain_word,
    matches,
    without_article,
)
from viber_gh.jobs.e2e.unresolved import Ambiguous, NoMatch, Unresolved

COLLECTIONS = ("list", "table", "grid")
_RECENT = r"(?:(?:new|newly added|newly created|added|same|this|that|edited|updated) )?"
PRONOUN = r"it|this|that|this one|that one"


def _collections(view: View) -> list[Element]:
    """List the page's lists and tables that hold data, and not a menu of links."""

    def is_menu(element: Element) -> bool:
        is_around_content = any(
            each.role in SURROUNDINGS or each.tag == "footer" for each in element.ancestors
        )
        links = [each for each in element.descendants if each.role == "link"]
        links_text = "".join(each.text for each in links)
        is_links = bool(links) and links_text.replace(" ", "") == element.text.replace(" ", "")
        return is_around_content or (element.role == "list" and is_links and not element.name)

    def is_collection(element: Element) -> bool:
        return element.role in COLLECTIONS or (
            not element.row and any(each.card_class for each in element.children)
        )

    return [each for each in view.page.elements if is_collection(each) and not is_menu(each)]


def _is_called(view: View, collection: Element, noun: str) -> bool:
    wanted = naming.stems(noun)
    return bool(wanted) and (
        set(wanted) <= set(naming.stems(collection.name)) or naming.is_hinted(collection, noun)
    )


def is_item_noun(view: View, noun: str) -> bool:
    """Tell whether a noun means a row. `item` does, and `todo` once the scenario or the page says so."""
    words = naming.stems(noun, with_synonyms=False)
    if not 0 < len(words) < 3 or not are_plain_words(noun) or re.search(LITERAL, noun):
        return False
    headings = " ".join([view.page.title, *(each.text for each in view.page.elements if each.tag == "h1")])
    return all(
        matches(among("items"), word)
        or word in view.memory.nouns
        or any(_is_called(view, each, word) for each in _collections(view))
        or (word in naming.stems(headings, with_synonyms=False) and bool(_collections(view)))
        for word in words
    )


def collection(view: View, noun: str = "") -> Found:
    """Find the list or table that a noun means, or with no noun the only one."""
    every = _collections(view)
    if matches(r"(?:.* )?(?:table|rows?)", noun):
        every = [each for each in every if each.role in ("table", "grid")] or every
        noun = noun.removesuffix("table").strip()
    shown = [each for each in every if each.visible] or every
    specific = " ".join(word for word in noun.split() if not matches(rf"{among('items')}s?|entries", word))
    items = set(view.memory.items)
    choices = [
        [each for each in every if _is_called(view, each, specific)],
        [each for each in every if matches(r"cards?|tiles?", noun) and each.role not in COLLECTIONS],
        [each for each in every if items & {one.own_text for one in each.descendants}],
    ]
    if not specific or is_item_noun(view, noun):
        choices += [[each for each in shown if each.role in ("table", "grid")], shown]
    for fitting in choices:
        if len(fitting) > 1:
            raise Ambiguous(
                "The page has several lists, and the step does not say which.", tuple(map(str, fitting[:5]))
            )
        if fitting and (locator := view.locators.of(fitting[0], by_content=False)):
            return Found(locator, fitting[0])
    raise NoMatch(f"The page has no list of {noun}." if noun else "The page has no list.")


def rows_of(found: Found) -> Chain:
    """Locate the rows of a list or a table that a person can see."""
    role = found.element.role if found.element else "list"
    if found.element and found.element.tag == "table":
        return found.locator.then("locator", BODY_ROWS).then("shown").called("table rows")
    children = found.element.children if found.element else []
    if card := next((each.card_class for each in children if each.card_class), None):
        return found.locator.then("locator", f".{card}").then("shown").called("list cards")
    name = {"list": "listitem", "listbox": "option"}.get(role, "row")
    return found.locator.then("get_by_role", name).then("shown").called("list items")


def row(view: View, text: str, within: Found | None = None, *, in_part: bool = False) -> Found:
    """Find the row that has this text as an entry, or with `in_part` among other words."""
    text = " ".join(text.split())
    pool = within.element.descendants if within and within.element else view.page.elements
    pool = [each for each in pool if (holder := each.row) and holder.visible and holder.announced]
    pattern = (bounded(text) if in_part else entry(text)).compiled()
    exact = [each for each in pool if text in (each.own_text, each.text) and (each.visible or each.own_text)]
    hits = exact or [each for each in pool if each.visible and pattern.search(each.own_text)]
    hits = hits or [
        each for each in pool if each.visible and naming.plain(each.own_text) == naming.plain(text)
    ]
    rows = {holder: each for each in hits if (holder := each.row)}
    data = _collections(view)
    found = [each for each in rows if any(one.holds(each) for one in data)] or list(rows)
    if not found or not text:
        raise NoMatch(
            f'No row shows "{text}".', naming.nearest((each for each in pool if each.own_text), text)
        )
    if len(found) > 1:
        raise Ambiguous(
            f'{len(found)} rows show "{text}".', tuple(f'row "{each.text[:60]}"' for each in found[:5])
        )
    [element] = found
    text = text if pattern.search(rows[element].text) else rows[element].own_text
    holders = (
        view.locators.of(each, by_content=False) for each in element.ancestors if each.role in COLLECTIONS
    )
    for scope in filter(None, (within.locator if within else view.page.root, *holders)):
        if view.locators.leads_to(locator := view.locators.row_with(element, text, scope), element):
            return Found(locator, element, text)
    raise Ambiguous(f'The row of "{text}" cannot be told from others.')


def row_or_its_place(view: View, text: str, within: Found | None = None) -> Found:
    """Locate a row even if there is none, so that a test can say that there should be, or not."""
    try:
        return row(view, text, within)
    except NoMatch:
        home = within or collection(view)
    has = view.page.root.then("shown", " ".join(text.split()), match="entry")
    return Found(rows_of(home).then("filter", has=has), None, text)


def item_named(view: View, phrase: str) -> str | None:
    """Return the text of the item that `the todo "Milk"`, `the new item` or `it` means."""
    phrase, memory = without_article(phrase), view.memory
    if quoted := matches(rf"((?:[\w-]+:? ){{0,3}})({LITERAL})((?: [\w-]+){{0,2}})", phrase):
        words = [each.rstrip(":") for each in f"{quoted[1]} {quoted[3]}".split()]
        return view.words.text(quoted[2]) if all(map(is_plain_word, words)) else None
    recent = matches(rf"{_RECENT}([\w -]+?)(?<!s)", phrase)
    if matches(PRONOUN, phrase) or (recent and is_item_noun(view, recent[1])):
        return memory.item or memory.typed.strip() or None
    return None


def item(view: View, phrase: str, within: Found | None = None) -> Found:
    """Find one row, as in `the second row`, `the row of Tea` or `the "Tea" item`."""
    phrase = without_article(phrase)
    nth = matches(rf"({ORDINAL}) ([\w -]+)", phrase)
    if nth and (nth[2] == "one" or is_item_noun(view, nth[2])):
        rows = rows_of(within or collection(view, "" if nth[2] == "one" else nth[2]))
        locator = rows.then("last") if index_of(nth[1]) < 0 else rows.then("nth", index_of(nth[1]))
        if not (elements := select(view.page, locator)):
            raise NoMatch(f"The list has no {nth[1]} row.")
        texts = (each.own_text for each in elements[0].descendants if each.own_text in view.memory.items)
        return Found(locator, elements[0], next(texts, ""))
    noun = rf"(?:table )?{among('items')}"
    named = matches(
        rf"{noun} (?:of|for|with|named|called|containing|showing) (.+)|(.+?)(?:['’]s)? {noun}", phrase
    )
    in_part = bool(matches(rf"{noun} (?:with|containing|showing) .+", phrase))
    name = (named[1] or named[2]) if named else phrase
    if text := item_named(view, name) or item_named(view, phrase):
        return row(view, text, within, in_part=in_part)
    words = without_article(name) if named else phrase
    if re.search(LITERAL, words):
        raise Unresolved
    if (noun_first := matches(r"(\w+) (.+)", words)) and is_item_noun(view, noun_first[1]):
        words = noun_first[2]
    try:
        return row(view, words, within, in_part=in_part)
    except NoMatch:
        if named:
            raise
        raise Unresolved from None


def cell(row: Found, column: str) -> Found:
    """Find a row's cell under a column's header."""
    around = row.element.ancestors if row.element else ()
    table = next((each for each in around if each.role in ("table", "grid")), None)
    headers = [each for each in table.descendants if each.role == "columnheader"] if table else []
    if len(found := naming.best(headers, column, is_quoted=False, whole=True)) != 1 or not row.element:
        raise Unresolved
    cells, place = row.element.children, headers.index(found[0])
    if place >= len(cells):
        raise NoMatch("That row has no such cell.")
    alike = [each for each in cells if each.role == cells[place].role]
    locator = row.locator.then("get_by_role", cells[place].role).then("nth", alike.index(cells[place]))
    return Found(locator, cells[place])


def in_row(view: View, found: Found, roles: tuple[str, ...]) -> Found:
    """Find a row's only control of a kind."""
    controls = [each for each in found.descendants if each.role in roles and each.visible]
    if not controls:
        raise NoMatch(f"That row has no {roles[0]}.")
    if len(controls) > 1:
        raise Ambiguous(f"That row has {len(controls)} {roles[0]}es.", tuple(map(str, controls[:5])))
    return Found(found.locator.then("get_by_role", controls[0].role), controls[0], found.item)


def is_row(found: Found) -> bool:
    return found.element.row is found.element if found.element else bool(found.item)
