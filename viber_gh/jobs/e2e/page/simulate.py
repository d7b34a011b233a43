"""Answers locators and assertions on a snapshot, as Playwright would. It works for a page that is gone."""

import re
from collections.abc import Callable
from typing import Any

from viber_gh.jobs.e2e.page.snapshot import Element, PageSnapshot, tidy
from viber_gh.jobs.e2e.program import Call, Chain, Expect, Pattern, bounded, loosely

_SIMPLE = re.compile(r'([a-z][a-z\d]*)?(?:#([\w-]+)|((?:\.[\w-]+)+)|\[([\w-]+)="(.*)"\]|(:checked))?')
BODY_ROWS = "tbody tr"
PARENT = ".."
NEXT = ":scope + *"


def fits(wanted: object, text: str, *, exact: bool) -> bool:
    if isinstance(wanted, Pattern):
        return bool(wanted.compiled().search(text))
    return tidy(str(wanted)) == tidy(text) if exact else tidy(str(wanted)).lower() in tidy(text).lower()


def select(page: PageSnapshot, chain: Chain, within: Element | None = None) -> list[Element]:
    """Return the elements that a locator leads to."""
    if chain.calls[: len(page.root.calls)] != page.root.calls:
        return []
    found = [within or page.body]
    for place, call in enumerate(chain.calls[len(page.root.calls) :]):
        options: dict[str, Any] = dict(call.options)
        if call.name in ("first", "last", "nth"):
            index: Any = call.arguments[0] if call.name == "nth" else {"first": 0, "last": -1}[call.name]
            found = found[index:][:1]
        elif call.arguments == (PARENT,):
            found = list(dict.fromkeys(each.parent for each in found if each.parent))
        elif call.arguments == (NEXT,):
            found = [one for each in found if (one := each.next_sibling)]
        elif call.name == "shown":
            found = _shown(found, call, options)
        elif call.name == "filter":
            found = [each for each in found if _passes(page, each, options)]
        else:
            # Only text is also looked for on the element that the search starts from.
            with_self = call.name == "get_by_text" or (place == 0 and not within)
            below = (
                one for each in found for one in (each, *each.descendants) if with_self or one is not each
            )
            found = list(filter(_test(call, options), dict.fromkeys(below)))
    return found


def _shown(scopes: list[Element], call: Call, options: dict[str, Any]) -> list[Element]:
    """Find a text as shown.js does. Its finer rules are left out, so this may find more."""
    if not call.arguments:
        return [each for each in scopes if each.seen]
    text, match = str(call.arguments[0]), options.get("match", "whole")
    if match == "whole":
        source = rf"^\s*{loosely(text)}\s*$"
    elif match in ("entry", "listed"):
        source = entry(text).source
    else:
        source = loosely(text) if match == "substring" else bounded(text).source
    if label := options.get("label"):
        source = rf"^\s*{loosely(label)}\W*{source}"
    pattern = Pattern(source, bool(options.get("any_case"))).compiled()

    def has_it(element: Element) -> bool:
        is_own = match in ("entry", "listed") and element.shows_own_text and pattern.search(element.own_text)
        return bool(is_own or pattern.search(element.shown_text))

    below = (one for each in scopes for one in (each, *each.descendants))
    return [each for each in below if has_it(each) and not any(map(has_it, each.children))][:1]


def entry(text: str) -> Pattern:
    """Match a name that no other word adjoins: `Tea` is in `Tea (2)`, and not in `Green Tea`."""
    return Pattern(rf"(?<![^\W\d][ -]){bounded(text).source}(?![ -][^\W\d])")


def _passes(page: PageSnapshot, element: Element, options: dict[str, Any]) -> bool:
    return (
        options.get("visible", element.visible) == element.visible
        and ("has_text" not in options or fits(options["has_text"], element.raw_text, exact=False))
        and ("has" not in options or bool(select(page, options["has"], element)))
    )


def _test(call: Call, options: dict[str, Any]) -> Callable[[Element], bool]:
    wanted, exact = call.arguments[0] if call.arguments else "", options.get("exact", False)

    def has_text(element: Element) -> bool:
        return fits(wanted, element.raw_text, exact=exact)

    def has_role(element: Element) -> bool:
        return (
            element.role == wanted
            and element.announced
            and options.get("checked", element.checked) == element.checked
            and ("level" not in options or element.tag == f"h{options['level']}")
            and ("name" not in options or fits(options["name"], element.name, exact=exact))
        )

    tests: dict[str, Callable[[Element], bool]] = {
        "get_by_role": has_role,
        "get_by_text": lambda each: has_text(each) and not any(map(has_text, each.children)),
        "get_by_label": lambda each: bool(each.label) and fits(wanted, each.label, exact=exact),
        "get_by_placeholder": lambda each: fits(wanted, each.get("placeholder"), exact=exact),
        "get_by_test_id": lambda each: each.get("data-testid") == wanted,
        "locator": lambda each: _is_selected(each, str(wanted)),
    }
    return tests.get(call.name, lambda _: False)


def _is_selected(element: Element, selector: str) -> bool:
    if selector == BODY_ROWS:
        return element.tag == "tr" and any(each.tag == "tbody" for each in element.ancestors)
    if not (simple := _SIMPLE.fullmatch(selector)):
        return selector in element.selectors
    tag, identifier, classes, attribute, value, is_checked = simple.groups()
    return (
        tag in (None, element.tag)
        and identifier in (None, element.get("id"))
        and set((classes or "").split(".")[1:]) <= set(element.get("class").split())
        and (not attribute or element.get(attribute) == re.sub(r"\\(.)", r"\1", value))
        and (not is_checked or element.checked)
    )


def as_absent(chain: Chain) -> Chain:
    """Give a search for text the defaults that `App.expect_absent` has."""
    *calls, last = chain.calls
    if last.name != "shown":
        return chain
    options = {"match": "substring", "any_case": True} | dict(last.options)
    return Chain(chain.root, tuple(calls)).then("shown", *last.arguments, **options)


def holds(page: PageSnapshot, check: Expect) -> bool:
    """Tell whether an assertion is true of a snapshot."""
    wanted: Any = check.arguments[-1] if check.arguments else None
    if check.matcher in ("to_have_url", "to_have_title"):
        actual = page.url if check.matcher == "to_have_url" else page.title
        return fits(wanted, actual, exact=True) != check.negated
    found = select(page, as_absent(check.subject) if check.matcher == "to_be_hidden" else check.subject)
    if check.matcher in ("to_be_visible", "to_be_hidden") and check.subject.calls[-1].name == "shown":
        return bool(found) == (check.matcher == "to_be_visible")
    if check.matcher == "to_have_count":
        return bool(len(found) == wanted) != check.negated
    if isinstance(wanted, tuple):
        texts = (each.raw_text for each in found)
        return len(found) == len(wanted) and all(
            fits(*pair, exact=False) for pair in zip(wanted, texts, strict=True)
        )
    if len(found) != 1:
        wants_none = check.matcher == "to_be_hidden" or (check.negated and check.matcher == "to_be_visible")
        return not found and wants_none
    [element], name = found, str(check.arguments[0]) if check.arguments else ""
    facts: dict[str, Callable[[], bool]] = {
        "to_be_visible": lambda: element.visible,
        "to_be_hidden": lambda: not element.visible,
        "to_be_checked": lambda: element.checked,
        "to_be_disabled": lambda: element.disabled,
        "to_be_enabled": lambda: not element.disabled,
        "to_be_editable": lambda: not element.disabled and "readonly" not in element.attributes,
        "to_be_focused": lambda: element.focused,
        "to_be_empty": lambda: not (element.value if element.is_field else element.text),
        "to_have_text": lambda: fits(wanted, element.raw_text, exact=True),
        "to_have_value": lambda: (
            element.value == wanted
            or (isinstance(wanted, Pattern) and fits(wanted, element.value, exact=True))
        ),
        "to_have_js_property": lambda: (name in element.attributes) == wanted,
        "to_contain_class": lambda: wanted in element.get("class").split(),
        "to_have_attribute": lambda: (
            name in element.attributes and fits(wanted, element.get(name), exact=True)
        ),
        "to_have_css": lambda: fits(wanted, element.styles.get(name, ""), exact=True),
    }
    return facts[check.matcher]() != check.negated
