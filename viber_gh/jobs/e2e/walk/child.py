"""The process that walks scenarios. It reads a `WalkRequest`, and answers with each `Walk` or an error."""

import os
import pickle
import sys
import traceback
from collections.abc import Iterator

from playwright.sync_api import Error, sync_playwright

from viber_gh.errors import ViberError, as_viber_error
from viber_gh.jobs.e2e.results import Walk
from viber_gh.jobs.e2e.walk.process import WalkRequest
from viber_gh.jobs.e2e.walk.resolver import PATIENCE, StepResolver
from viber_gh.jobs.e2e.walk.walker import Walker
from viber_gh.system import browser
from viber_gh.text import redact

_NAVIGATION_SECONDS = 30


def main() -> None:
    request: WalkRequest = pickle.load(sys.stdin.buffer)
    # The answers get the pipe to themselves, and whatever is printed goes to stderr.
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        sys.path.insert(0, str(request.functions_folder))
        for variable in request.password_variables:
            redact.remember(os.environ[variable])
        try:
            for walk in _walks(request):
                answers.write(pickle.dumps(walk))
                answers.flush()
        except Exception as failure:
            error = as_viber_error(failure)
            error.add_note(traceback.format_exc())  # For --debug.
            answers.write(pickle.dumps(error))


def _walks(request: WalkRequest) -> Iterator[Walk]:
    fallbacks: list[StepResolver] = []
    if request.model:
        from viber_gh.jobs.e2e.walk.model import ModelResolver  # It imports pydantic and Jinja.

        fallbacks.append(ModelResolver(request.model, request.model_timeout))
    with sync_playwright() as playwright:
        try:
            chromium = playwright.chromium.launch(executable_path=browser.system_chromium())
        except Error as error:
            raise ViberError(
                f"Chromium did not start: {error.message.splitlines()[0]}", browser.REMEDY
            ) from error
        for scenario in request.scenarios:
            with chromium.new_context(base_url=request.base_url) as context:
                context.set_default_timeout(PATIENCE * 1000)
                context.set_default_navigation_timeout(_NAVIGATION_SECONDS * 1000)
                walk = Walker(context.new_page(), playwright, scenario, request, fallbacks).walk()
            yield walk


if __name__ == "__main__":
    main()
