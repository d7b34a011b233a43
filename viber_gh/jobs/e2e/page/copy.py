"""A copy of the page, in a browser context of its own, which can be changed without touching the app."""

from functools import cache
from pathlib import Path

from playwright.sync_api import Browser, Page, Playwright

from viber_gh.jobs.e2e.page.browser_page import BrowserPage
from viber_gh.jobs.e2e.program import PAGE, Chain, Check, DialogAnswer
from viber_gh.system import encoding
from viber_gh.system.lazy import cached_property

Change = tuple[object, ...]
"""The name of a change in copy.js, and its arguments."""


@cache
def _script(function: str) -> str:
    source = encoding.packaged(Path(__file__).with_name("copy.js"))
    return f"(...given) => ({source}).{function}(...given)"


class PageCopy:
    """One blank page, which each proof fills anew. It is opened when it is first needed."""

    def __init__(self, chromium: Browser, playwright: Playwright) -> None:
        self._chromium, self._playwright = chromium, playwright
        self._is_changed = False

    @cached_property
    def _page(self) -> Page:
        page = self._chromium.new_page()
        page.set_content("<!doctype html>")
        return page

    @cached_property
    def _browser(self) -> BrowserPage:
        return BrowserPage(self._page, self._playwright, Path(), (), lambda: DialogAnswer(False))

    def take(self, original: BrowserPage, frame: Chain) -> None:
        """Become a copy of the page, or of one of its frames."""
        self._build(original.value(frame).locator(":root").evaluate(_script("capture")))

    def restore(self) -> None:
        if self._is_changed:
            self._build(None)

    def _build(self, captured: str | None) -> None:
        mouse = self._page.evaluate(_script("rebuild"), captured)
        self._page.mouse.move(*(mouse or (-1, -1)))
        self._is_changed = False

    def count(self, chain: Chain) -> int:
        return self._browser.count(chain)

    def holds(self, check: Check) -> bool:
        return self._browser.holds(check)

    def change(self, subject: Chain, change: Change) -> None:
        self._is_changed = True
        target = subject if subject.calls else PAGE.then("locator", "body")
        self._browser.value(target).evaluate_all(_script("change"), list(change))
