"""Checks for browser tests: what a person can see, and whether the app's server has failed.

The generator writes this folder beside its tests, and makes the same checks while it walks a
scenario. It needs only Playwright.
"""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import (
    APIResponse,
    Error,
    FrameLocator,
    Locator,
    Page,
    Playwright,
    Request,
    Response,
    expect,
)

Scope = Page | FrameLocator | Locator
NO_ANSWER = 0
"""The status of a request whose connection was refused or dropped."""
_PATIENCE = 5
_LONGEST_READ = 2
_LONGEST_WRITE = 30
_IS_BUSY = 'given => window[Symbol.for("viber-gh.isBusy")]?.(...given) ?? false'


def shown(
    scope: Scope,
    text: str | None = None,
    *,
    match: str = "whole",
    label: str = "",
    any_case: bool = False,
    is_unwanted: bool = False,
) -> Locator:
    """Locates the first element in which a person can see the text. With no text, keeps those that are seen.

    `match` says what may stand around the text, as shown.js describes. With `label`, the text follows that.
    """
    query = {"text": text, "match": match, "label": label, "anyCase": any_case, "isUnwanted": is_unwanted}
    found = scope.locator(f"shown={json.dumps(query)}")
    return found if text is None else found.first


def _named(text: str | None, how: dict[str, Any]) -> str:
    if text is None:
        return "The element"
    kind = "The value " if how.get("match") == "value" else ""
    label = f' of "{how["label"]}"' if how.get("label") else ""
    return f'{kind}"{text}"{label}'


def _instead(scope: Scope, text: str, label: str) -> list[str]:
    """Says what the page has in place of the text."""
    near = shown(scope, label or text, match="substring", any_case=True).all_inner_texts()
    found = shown(scope).all_inner_texts() if isinstance(scope, Locator) else near
    return [f'The page has "{" ".join(each.split())[:200]}".' for each in found[:1]]


def _is_there(scope: Scope, text: str | None, how: dict[str, Any]) -> bool:
    if shown(scope, text, is_unwanted=True, **how).count():
        return True
    # A frame that waits to be scrolled to has no document, and Playwright would wait for one.
    frames = [] if text is None else shown(scope.locator("iframe, frame")).all()
    for frame in frames:
        with suppress(Error):
            frame.content_frame.locator(":root").wait_for(state="attached", timeout=500)
            if _is_there(frame.content_frame, text, how):
                return True
    return False


def _site(url: str) -> str:
    host = urlsplit(url).hostname or ""
    if host in ("localhost", "127.0.0.1", "::1") or host.endswith(".localhost"):
        return "localhost"
    return host if host.replace(".", "").isdigit() else ".".join(host.split(".")[-2:])


@dataclass(frozen=True)
class Failure:
    """A request that the app failed."""

    method: str
    url: str
    status: int
    is_page: bool = False

    def __str__(self) -> str:
        outcome = "got no answer" if self.status == NO_ANSWER else f"answered {self.status}"
        return f"{self.method} {urlsplit(self.url).path} {outcome}"


class App:
    """Watches the app behind a page. Make it before the first page is opened, and end with `settle`."""

    def __init__(self, page: Page, playwright: Playwright) -> None:
        self._page = page
        self.failures: list[Failure] = []
        self._allowed: set[int] = set()
        self._absences: list[Callable[[], str]] = []
        self._deadlines: dict[Request, float] = {}
        self._has_thrown = False
        try:
            playwright.selectors.register("shown", path=Path(__file__).with_name("shown.js"))
        except Error as error:
            if "already registered" not in error.message:
                raise
        page.add_init_script(path=Path(__file__).with_name("timers.js"))
        page.on("request", self._on_request)
        page.on("response", self._on_response)
        page.on("requestfinished", self._on_end)
        page.on("requestfailed", self._on_end)
        page.on("pageerror", self._on_script_error)

    def allow(self, *statuses: int) -> None:
        """Lets requests fail with these statuses, until the next `settle` is over."""
        self._allowed.update(statuses)

    def record(self, response: APIResponse) -> None:
        """Takes note of a request that the test itself has sent."""
        if response.status >= 500:
            self._fail(Failure("The request to", response.url, response.status))

    def expect_shown(
        self, scope: Scope, text: str | None = None, *, timeout: float | None = None, **how: Any
    ) -> None:
        """Waits until a person can see the text, or with no text the element."""
        __tracebackhide__ = True
        try:
            expect(shown(scope, text, **how)).to_be_attached(timeout=timeout)
        except AssertionError as error:
            if "strict mode violation" in str(error):
                raise
            state = "listed" if how.get("match") == "listed" else "shown"
            causes = [f"{each}." for each in self.failures[:1]]
            instead = [] if text is None else _instead(scope, text, how.get("label", ""))
            raise AssertionError(
                " ".join([f"{_named(text, how)} is not {state}.", *causes, *instead])
            ) from None

    def expect_absent(
        self, scope: Scope, text: str | None = None, *, timeout: float = _PATIENCE * 1000, **how: Any
    ) -> None:
        """Waits until nobody can see the text, in any frame. It must stay away until `settle` is over."""
        __tracebackhide__ = True
        how = {"match": "substring", "any_case": True, **how}

        def complaint() -> str:
            return f"{_named(text, how)} is shown." if _is_there(scope, text, how) else ""

        deadline = time.monotonic() + timeout / 1000
        while said := complaint():
            if time.monotonic() > deadline:
                raise AssertionError(" ".join([said, *(f"{each}." for each in self.failures[:1])]))
            self._page.wait_for_timeout(50)
        self._absences.append(complaint)

    def forget_absences(self) -> None:
        """Lets what had to be absent so far appear from now on."""
        self._absences = []

    def settle(self, *, watch_seconds: float = 0) -> None:
        """Lets the app finish, then fails if its server failed or something has come that must be absent."""
        __tracebackhide__ = True
        said = self.wait(watch_seconds)
        self._allowed = set()
        if self.failures:
            raise AssertionError(f"{self.failures[0]}, which the scenario does not expect.")
        if said:
            raise AssertionError(said)

    @property
    def pending(self) -> list[Request]:
        """The app's requests that are under way."""
        return [each for each, deadline in self._deadlines.items() if deadline > time.monotonic()]

    def wait(self, watch_seconds: float) -> str:
        """Waits for requests, and up to `watch_seconds` for the page's timers. Says what went wrong."""
        absences, self._absences = self._absences, []
        start = watched_since = time.monotonic()
        quiet_looks = 0
        while quiet_looks < 2:
            now, pending = time.monotonic(), self.pending
            if any(each.method != "GET" for each in pending):
                watched_since = now
            watched = now - watched_since
            is_busy = bool(pending) and watched < max(watch_seconds, _LONGEST_READ)
            is_busy = is_busy or self._may_change(watch_seconds - watched, watched)
            quiet_looks = 0 if is_busy and now - start < _LONGEST_WRITE else quiet_looks + 1
            if said := next(filter(None, (complaint() for complaint in absences)), ""):
                return f"{said} It came after the step that expects it to be absent."
            self._page.wait_for_timeout(100 if is_busy else 20)
        return "The page is blank, and anything is absent from it." if absences and self._is_blank() else ""

    def _may_change(self, seconds: float, watched: float) -> bool:
        # A page that polls or animates never rests, and gets the time that an assertion would give it.
        given = [seconds * 1000, watched > _PATIENCE]
        for frame in self._page.frames if seconds > 0 else []:
            try:
                if frame.url and frame.evaluate(_IS_BUSY, given):
                    return True
            except Error:
                return True
        return False

    def _is_blank(self) -> bool:
        body = self._page.locator("body")
        if "".join(body.all_inner_texts()).strip():
            return False
        return not body.locator("*").count() or (self._has_thrown and not shown(body.locator("*")).count())

    def _fail(self, failure: Failure) -> None:
        if failure.status not in self._allowed:
            self.failures.append(failure)

    def _is_page(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    def _on_request(self, request: Request) -> None:
        is_own = _site(request.url) == _site(self._page.url)
        is_needed = request.resource_type in ("document", "fetch", "xhr", "script")
        if self._is_page(request) or (is_own and is_needed):
            self._deadlines[request] = time.monotonic() + _LONGEST_WRITE

    def _on_response(self, response: Response) -> None:
        if (request := response.request) in self._deadlines:
            # A body that is a stream, or that the page never reads, has no end to wait for.
            self._deadlines[request] = time.monotonic() + 1
            is_page = self._is_page(request)
            if response.status >= (400 if is_page else 500):
                self._fail(Failure(request.method, request.url, response.status, is_page))

    def _on_end(self, request: Request) -> None:
        was_watched = self._deadlines.pop(request, None) is not None
        # The page itself gives up requests, as when it is left. An empty error page is known by its status.
        harmless = ("net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE")
        if was_watched and (request.failure or "").startswith("net::") and request.failure not in harmless:
            self._fail(Failure(request.method, request.url, NO_ANSWER, self._is_page(request)))

    def _on_script_error(self, _: Error) -> None:
        self._has_thrown = True
