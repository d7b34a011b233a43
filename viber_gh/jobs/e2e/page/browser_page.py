"""Runs a test's statements (see program.py) on the real page in the browser, and takes snapshots of it."""

import importlib
import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Dialog, Error, Page, Playwright, Request, expect

from viber_gh.jobs.e2e import checks, program
from viber_gh.jobs.e2e.checks import operations
from viber_gh.jobs.e2e.page.simulate import as_absent
from viber_gh.jobs.e2e.page.snapshot import PageSnapshot
from viber_gh.jobs.e2e.program import (
    OPERATIONS,
    Chain,
    Check,
    Compare,
    DialogAnswer,
    Do,
    Expect,
    File,
    Helper,
    Pattern,
    Script,
    Secret,
    Variable,
)
from viber_gh.jobs.e2e.unresolved import Ambiguous
from viber_gh.system import encoding
from viber_gh.text import redact

ELEMENT_LIMIT = 30_000
_IS_ON_TOP = """(element) => {
  const box = element.getBoundingClientRect();
  const top = element.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  return element.contains(top);
}"""
# Asks timers.js whether the page has work pending. A page that lacks the script is still loading.
_IS_BUSY = 'given => window[Symbol.for("viber-gh.isBusy")]?.(...given) ?? !given[1]'
_LONGEST_SETTLING = 2


class AppFault(Exception):
    """The app did not behave as a valid statement required."""


@cache
def _snapshot_script() -> str:
    listing = encoding.packaged(Path(__file__).with_name("snapshot.js"))
    is_shown = encoding.packaged(Path(checks.__file__).with_name("shown.js"))
    return f"(root, options) => ({listing})(root, options, {is_shown})"


class BrowserPage:
    """A Playwright page that runs statements, and records its requests and dialogs."""

    def __init__(
        self,
        page: Page,
        playwright: Playwright,
        root: Path,
        selectors: Sequence[str],
        answer: Callable[[], DialogAnswer],
    ) -> None:
        self._playwright, self._root, self._selectors, self._answer = (
            playwright,
            root,
            list(selectors),
            answer,
        )
        self._loading: set[Request] = set()
        self.response: Any = None
        self.download: dict[str, str] | None = None
        self.traffic: list[str] = []
        """What the app has asked its own host for: a `page`, `data` or a `change`."""
        self.secrets: set[str] = set()
        """The values of the environment variables that were used."""
        self.dialogs: list[str] = []
        self.answers: list[DialogAnswer] = []
        self._heard: set[Page] = set()
        self._go_on_in(page)

    def _go_on_in(self, page: Page) -> None:
        self._page, self.app = page, checks.App(page, self._playwright)
        self._loading.clear()
        if page not in self._heard:
            self._heard.add(page)
            page.on("dialog", self._on_dialog)
            page.on("request", self._on_request)
            page.on("requestfinished", lambda request: self._loading.discard(request))
            page.on("requestfailed", lambda request: self._loading.discard(request))

    @property
    def tabs(self) -> int:
        return len(self._page.context.pages)

    def _on_request(self, request: Request) -> None:
        self._loading.add(request)
        if request.resource_type == "document" and request.frame == self._page.main_frame:
            self.traffic.append("page")
        elif (
            request.resource_type in ("xhr", "fetch")
            and urlsplit(request.url).hostname == urlsplit(self._page.url).hostname
        ):
            self.traffic.append("data" if request.method == "GET" else "change")

    def _on_dialog(self, dialog: Dialog) -> None:
        answer = self._answer()
        self.dialogs.append(dialog.message)
        self.answers.append(answer)
        if answer.accepts:
            dialog.accept(answer.text)
        else:
            dialog.dismiss()

    def snapshot(self, frame: Chain) -> PageSnapshot:
        """Wait briefly for the page to load, and list the elements of one of its frames."""
        deadline = time.monotonic() + _LONGEST_SETTLING
        while True:
            try:
                self._page.evaluate(program.TWO_FRAMES.source)
                if self._is_loading() and time.monotonic() < deadline:
                    continue
                self._page.wait_for_load_state()
                options = {"selectors": self._selectors, "limit": ELEMENT_LIMIT}
                listing = self.value(frame).locator(":root").evaluate(_snapshot_script(), options)
            except Error as error:
                # The page was left while it was being read.
                if time.monotonic() > deadline + _LONGEST_SETTLING:
                    raise AppFault(_summary(error)) from error
                continue
            # A request that outlasts the wait is a stream, and is not waited for again.
            if time.monotonic() >= deadline:
                self._loading.clear()
            return PageSnapshot.of(listing, frame)

    def _is_loading(self) -> bool:
        return any(each.resource_type in ("document", "xhr", "fetch", "script") for each in self._loading)

    def may_still_change(self, seconds: float, *, only_timers: bool = False) -> bool:
        """Tell whether a request or a timer is due within `seconds`. If so, wait a moment."""
        is_waiting = not only_timers and (self._loading or self.app.pending)
        with suppress(Error):
            if not is_waiting and not self._page.evaluate(_IS_BUSY, [seconds * 1000, only_timers]):
                return False
        self._page.wait_for_timeout(50)
        return True

    def count(self, chain: Chain) -> int:
        """Count the elements that a locator matches. It gives -1 if the browser refuses the locator."""
        try:
            return int(self.value(chain).count())
        except Error:
            return -1

    def obstacle_to(self, target: Chain, *, clicks: bool) -> str:
        """Say why the mouse cannot reach an element, without clicking it. The text is empty if it can."""
        try:
            locator = self.value(target)
            # A trial moves the mouse, and can so start an animation that foils the real click.
            if not (locator.evaluate(_IS_ON_TOP) and locator.is_enabled()):
                (locator.click if clicks else locator.hover)(trial=True)
        except Error as error:
            reasons = re.findall(
                r"element is (?:not \w+|outside of the viewport)|intercepts pointer events", str(error)
            )
            return f"Playwright says: {reasons[-1]}." if reasons else _summary(error)
        return ""

    def holds(self, check: Check) -> bool:
        """Tell whether a check holds at this moment, without waiting and without watching it afterwards."""
        if not program.sight_check(check):
            return not self.fault_in(check, 0.02)
        if isinstance(check, Expect) and check.matcher == "to_be_visible":
            return self.count(check.subject) > 0
        *calls, last = as_absent(check.subject).calls
        return (
            self.count(
                Chain("page", tuple(calls)).then(
                    "shown", *last.arguments, **dict(last.options), is_unwanted=True
                )
            )
            == 0
        )

    def is_served(self, url: str) -> bool:
        with suppress(Error):
            return self._page.request.get(url).ok
        return False

    def run(self, statement: Do | Helper) -> None:
        """Carry out an action or a project's function, and raise `AppFault` if it fails."""
        try:
            if isinstance(statement, Helper):
                function = getattr(importlib.import_module(statement.module), statement.function)
                function(self._page, **{name: self.value(each) for name, each in statement.options})
            elif statement.is_request:
                self.response = self.value(statement.chain)
                self.app.record(self.response)
            elif statement.assigns == "page":
                self._go_on_in(self.value(statement.chain))
            elif statement.assigns == "download":
                self.download = self.value(statement.chain)
            else:
                self.value(statement.chain)
        except (Error, AssertionError) as error:
            raise AppFault(_summary(error)) from error

    def watch(self, seconds: float) -> str:
        """Let the app finish, and say what has appeared meanwhile that had to be absent, if anything."""
        try:
            return self.app.wait(seconds)
        except Error as error:
            return _summary(error)

    def fault_in(self, check: Check, seconds: float) -> str:
        """Make a check, and say why it fails. The text is empty if it holds."""
        try:
            if isinstance(check, Compare) and check.relation == "holds":
                [call] = check.subject.calls
                self.value(OPERATIONS.then(call.name, *call.arguments, timeout=seconds * 1000))
                return ""
            if isinstance(check, Compare):
                return self._compare(check)
            if sighting := program.sight_check(replace(check, seconds=seconds)):
                self.value(sighting)
                return ""
            matcher = f"not_{check.matcher}" if check.negated else check.matcher
            assertion = getattr(expect(self.value(check.subject)), matcher)
            assertion(*map(self.value, check.arguments), timeout=seconds * 1000)
        except (Error, AssertionError) as error:
            return _summary(error)
        return ""

    def _compare(self, check: Compare) -> str:
        wanted = self.value(check.value)
        try:
            actual = self.value(check.subject)
            if check.relation == "has_length":
                actual = len(actual)
            is_true = wanted in actual if check.relation in ("contains", "has_key") else actual == wanted
        except (LookupError, TypeError, ValueError) as error:
            return f"There is no such value: {error}"
        return "" if is_true != check.negated else f"Actual value: {str(actual)[:200]}"

    def value(self, given: object) -> Any:
        """Evaluate a statement's argument, as the generated test will."""
        match given:
            case Chain():
                return self._follow(given)
            case Pattern():
                return given.compiled()
            case Secret(variable, prefix):
                if not (secret := os.environ.get(variable)):
                    raise Ambiguous(
                        f"{variable} is not set. Set it, or list it under e2e.throwaway-passwords."
                    )
                redact.remember(secret)
                self.secrets.add(secret)
                return prefix + secret
            case File(path):
                return self._root / path
            case Script(text) | Variable(_, text):
                return text
            case tuple() | list():
                return list(map(self.value, given))
            case dict():
                return {key: self.value(each) for key, each in given.items()}
        return given

    def _follow(self, chain: Chain) -> Any:
        roots = {"page": self._page, "response": self.response, "dialogs": self.dialogs, "app": self.app}
        roots |= {"operations": operations, "download": self.download}
        found: Any = roots[chain.root]
        for call in chain.calls:
            arguments, options = self.value(call.arguments), self.value(dict(call.options))
            if call.name == "shown":
                found = checks.shown(found, *arguments, **options)
            elif call.name == "[]":
                found = found[arguments[0]]
            elif call.name in program.PROPERTIES:
                found = getattr(found, call.name)
            else:
                found = getattr(found, call.name)(*arguments, **options)
        return found


def _summary(error: Exception) -> str:
    message = str(error).partition("Call log:")[0]
    return " ".join(message.split())[:400] or type(error).__name__
