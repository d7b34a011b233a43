"""Starts the app under test if it is not running, and stops it afterwards."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from urllib.parse import urljoin

import httpx

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e.project import AppUnderTest, Project
from viber_gh.jobs.user import User
from viber_gh.system import cancellation
from viber_gh.system.processes import last_words, process_group


def _status(url: str) -> int | None:
    with suppress(httpx.HTTPError, httpx.InvalidURL):
        is_local = httpx.URL(url).host in ("localhost", "127.0.0.1", "::1")
        with httpx.stream("GET", url, timeout=5, trust_env=not is_local) as answer:
            return answer.status_code
    return None


@contextmanager
def running(app: AppUnderTest, project: Project, user: User) -> Iterator[None]:
    """Keep the app up for the block, after resetting its data. An app that was already up is left running."""
    config = project.config
    url = urljoin(app.base_url, config.health)
    if _status(url) is not None:
        _reset(project)
        yield
        return
    if not app.launch:
        raise ViberError(
            f"Nothing answers at {url}.", "Start the app, or give its command in `Launch:` or e2e.launch."
        )
    user.note(f"Starting the app: {app.launch}")
    with TemporaryFile() as log, process_group(app.launch, project.root, log, project.environment) as process:
        deadline = time.monotonic() + config.start_timeout
        # Without a health path, even "not found" shows that the app is up.
        while (status := _status(url)) is None or status >= (400 if config.health else 500):
            cancellation.check()
            if process.poll():
                raise ViberError(
                    f"The app ended with exit code {process.returncode}. It said: {last_words(log)}",
                    f"Try its command by hand: {app.launch}",
                )
            if time.monotonic() > deadline:
                state = f"answered {status}" if status else "did not answer"
                raise ViberError(
                    f"After {config.start_timeout} s, {url} still {state}, "
                    f"so the app was stopped. It said: {last_words(log)}",
                    "Check the address, or raise e2e.start-timeout.",
                )
            time.sleep(0.05)
        _reset(project)
        yield


def _reset(project: Project) -> None:
    if not (command := project.config.reset):
        return
    with TemporaryFile() as log, process_group(command, project.root, log, project.environment) as process:
        if process.wait():
            raise ViberError(
                f"e2e.reset ended with exit code {process.returncode}. It said: {last_words(log)}",
                f"Try it by hand: {command}",
            )
