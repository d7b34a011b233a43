"""The process that walks scenarios. It reads a `WalkRequest`, and sends questions, walks or an error."""

import os
import pickle
import sys
import traceback
from typing import IO, Any

from playwright.sync_api import Error, sync_playwright

from viber_gh.errors import ViberError, as_viber_error
from viber_gh.jobs.e2e.page.copy import PageCopy
from viber_gh.jobs.e2e.steps.scenario_state import PATIENCE
from viber_gh.jobs.e2e.walk.binder.binder import Channel, Restart
from viber_gh.jobs.e2e.walk.process import AskForOffers, Save, StartAgain, WalkRequest
from viber_gh.jobs.e2e.walk.walker import Walker
from viber_gh.system import browser
from viber_gh.text import redact

_NAVIGATION_SECONDS = 30


class _Parent:
    """The command that started this process."""

    def __init__(self, replies: IO[bytes], messages: IO[bytes]) -> None:
        self._replies, self._messages = replies, messages

    def tell(self, message: object) -> None:
        self._messages.write(pickle.dumps(message))
        self._messages.flush()

    def receive(self) -> Any:
        return pickle.load(self._replies)

    def ask(self, message: object) -> Any:
        self.tell(message)
        return self.receive()


def main() -> None:
    # The pipes are kept from the project's functions. Whatever those print goes to stderr.
    with os.fdopen(os.dup(0), "rb") as replies, os.fdopen(os.dup(1), "wb") as messages:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        parent = _Parent(replies, messages)
        request: WalkRequest = parent.receive()
        sys.path.insert(0, str(request.functions_folder))
        for variable in request.password_variables:
            redact.remember(os.environ[variable])
        try:
            _walk(request, parent)
        except Restart:
            parent.tell(StartAgain())
        except Exception as failure:
            error = as_viber_error(failure)
            error.add_note(traceback.format_exc())  # For --debug.
            parent.tell(error)


def _walk(request: WalkRequest, parent: _Parent) -> None:
    channel = Channel(
        ask=parent.ask if request.has_resolver else None,
        save=lambda bindings: parent.tell(Save(bindings)),
        offers_for=lambda sentence: parent.ask(AskForOffers(sentence)),
    )
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=browser.system_chromium())
        except Error as error:
            raise ViberError(
                f"Chromium did not start: {error.message.splitlines()[0]}", browser.REMEDY
            ) from error
        copy = PageCopy(chromium, playwright)
        for scenario in request.scenarios:
            with chromium.new_context(base_url=request.base_url) as context:
                context.set_default_timeout(PATIENCE * 1000)
                context.set_default_navigation_timeout(_NAVIGATION_SECONDS * 1000)
                walk = Walker(context.new_page(), playwright, copy, scenario, request, channel).walk()
            parent.tell(walk)


if __name__ == "__main__":
    main()
