"""Tabs, downloads and comparisons for browser tests. It needs only Playwright."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from weakref import WeakSet

from playwright.sync_api import Locator, Page, Response

_PATIENCE = 5_000
_READ_BYTES = 1_000_000
_TEXTS = """all => {
  const textOf = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches("script, style, noscript, template")) return "";
    if (node.matches("input[type=submit], input[type=button]")) return node.value;
    return [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].map(textOf).join("");
  };
  return all.map((each) => (each.matches("input, textarea, select") ? each.value : textOf(each)));
}"""
_NUMBER = re.compile(r"[-−]?\d+(?:[, ]\d{3}(?!\d))*(?:[.,]\d+)?")
_heard: WeakSet[Page] = WeakSet()


def open_tab(link: Locator) -> Page:
    """Clicks, and returns the tab that opens. Its first page must load without an error."""
    __tracebackhide__ = True
    context = link.page.context
    responses: list[Response] = []

    def keep(response: Response) -> None:
        responses.append(response)

    context.on("response", keep)
    with context.expect_page() as opened:
        link.click()
    tab = opened.value
    tab.wait_for_load_state()
    context.remove_listener("response", keep)
    for each in responses:
        if each.status >= 400 and each.request.is_navigation_request():
            raise AssertionError(f"The new tab's page answered {each.status}.")
    if tab.url.startswith("chrome-error:"):
        raise AssertionError("The new tab's page got no answer.")
    return tab


def switch_tab(page: Page, number: int) -> Page:
    """Returns a tab by its place, from 1."""
    tab = page.context.pages[number - 1]
    tab.bring_to_front()
    return tab


def close_tab(page: Page) -> Page:
    """Closes the tab, and returns the last of the others."""
    page.close()
    return switch_tab(page, len(page.context.pages))


def hear_dialogs(page: Page, dialogs: list[str]) -> None:
    """Adds what each of a tab's dialogs says to the list, once, however often the test returns to the tab."""
    if page not in _heard:
        _heard.add(page)
        page.on("dialog", lambda dialog: dialogs.append(dialog.message))


def download(link: Locator) -> dict[str, str]:
    """Clicks, and returns the `name` of the file and the start of its `text`."""
    with link.page.expect_download() as started:
        link.click()
    with Path(started.value.path()).open("rb") as file:
        return {
            "name": started.value.suggested_filename,
            "text": file.read(_READ_BYTES).decode(errors="replace"),
        }


def read(element: Locator) -> str:
    """Returns an element's text, or a field's value."""
    return _tidy(element.evaluate(f"each => ({_TEXTS})([each])[0]"))


def expect_change(
    element: Locator, before: str, how: str, by: float | None = None, *, timeout: float = _PATIENCE
) -> None:
    """Waits until the text has `changed` or is `unchanged`, or its number has `increased` or `decreased`."""
    __tracebackhide__ = True

    def is_so(texts: list[str]) -> bool:
        if len(texts) != 1 or how in ("changed", "unchanged"):
            return len(texts) == 1 and (texts[0] == before) == (how == "unchanged")
        old, new = _number_in(before), _number_in(texts[0])
        if old is None or new is None:
            return False
        gain = new - old if how == "increased" else old - new
        return gain > 0 if by is None else abs(gain - by) < 1e-6

    amount = "" if by is None else f" by {by:g}"
    _wait(lambda: _texts(element), is_so, f'It was "{before}", and should be {how}{amount}', element, timeout)


def expect_order(entries: Locator, direction: str, *, timeout: float = _PATIENCE) -> None:
    """Waits until different entries are `ascending` or `descending`: as numbers if all are, else as words."""
    __tracebackhide__ = True

    def is_so(texts: list[str]) -> bool:
        numbers = [_number_in(each) for each in texts if not re.search(r"[^\W\d]{4}|\d[-/:]\d", each)]
        known = [each for each in numbers if each is not None]
        is_descending = direction == "descending"
        if len(known) == len(texts):
            return len(set(known)) > 1 and known == sorted(known, reverse=is_descending)
        words = [each.lower() for each in texts]
        return len(set(words)) > 1 and words == sorted(words, reverse=is_descending)

    _wait(lambda: _texts(entries), is_so, f"The entries should be {direction}", entries, timeout)


def expect_same(one: Locator, other: Locator, *, timeout: float = _PATIENCE) -> None:
    """Waits until two elements have one text, which is not empty."""
    __tracebackhide__ = True

    def is_so(texts: list[str]) -> bool:
        return len(texts) == 2 and texts[0] == texts[1] != ""

    _wait(lambda: _texts(one)[:1] + _texts(other), is_so, "The two should be the same", one, timeout)


def expect_placed(one: Locator, other: Locator, where: str, *, timeout: float = _PATIENCE) -> None:
    """Waits until the middle of one element is `above` that of another, or `left_of` it on the same level."""
    __tracebackhide__ = True

    def look() -> list[str]:
        a, b = (each.bounding_box() if len(_texts(each)) == 1 else None for each in (one, other))
        if not (a and b):
            return ["not shown"]
        across = b["x"] + b["width"] / 2 - a["x"] - a["width"] / 2
        down = b["y"] + b["height"] / 2 - a["y"] - a["height"] / 2
        if abs(down) < (a["height"] + b["height"]) / 2:
            return ["left_of" if across > 0 else "right_of"]
        return ["above" if down > 0 else "below"]

    _wait(look, lambda found: found == [where], f"The first should be {where} the second", one, timeout)


def _wait(
    look: Callable[[], list[str]],
    is_so: Callable[[list[str]], bool],
    wanted: str,
    near: Locator,
    timeout: float,
) -> None:
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout / 1000
    while not is_so(texts := look()):
        if time.monotonic() > deadline:
            raise AssertionError(f"{wanted}. The page has {texts[:20]}.")
        near.page.wait_for_timeout(50)


def _texts(elements: Locator) -> list[str]:
    """Reads those of the elements that a person can see."""
    seen = elements.locator('shown={"text": null}')
    return [_tidy(each) for each in seen.evaluate_all(_TEXTS)]


def _tidy(text: str) -> str:
    return " ".join(text.replace("\u200b", "").replace("\xad", "").split())


def _number_in(text: str) -> float | None:
    if not (found := _NUMBER.search(text)):
        return None
    digits = re.sub(r"[, ](?=\d{3}(?!\d))", "", found[0])
    return float(digits.replace(",", ".").replace("−", "-"))
