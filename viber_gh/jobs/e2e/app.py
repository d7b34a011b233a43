"""Starts the app if it is not up, and stops all that it started."""

import os
import secrets
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urljoin

import httpx

from viber_gh.config.schema import E2eConfig
from viber_gh.errors import ViberError
from viber_gh.jobs.e2e.settings import App
from viber_gh.system.processes import last_words, process_group
from viber_gh.text import redact


def invent_passwords(variables: Sequence[str]) -> None:
    """For an app that makes its test accounts as it starts, so that a workflow needs no secret."""
    for variable in variables:
        redact.remember(os.environ.setdefault(variable, f"Aa1-{secrets.token_hex(12)}"))


def _status(url: str) -> int | None:
    with suppress(httpx.HTTPError, httpx.InvalidURL):
        is_local = httpx.URL(url).host in ("localhost", "127.0.0.1", "::1")
        with httpx.stream("GET", url, timeout=5, trust_env=not is_local) as answer:
            return answer.status_code
    return None


@contextmanager
def running(app: App, config: E2eConfig, root: Path, say: Callable[[str], None]) -> Iterator[None]:
    url = urljoin(app.base_url, config.health)
    with tempfile.TemporaryFile() as log:
        if _status(url) is not None:
            _reset(config.reset, root)
            yield
            return
        if not app.launch:
            raise ViberError(
                f"Nothing answers at {url}.", "Start the app, or give its command in `Launch:` or e2e.launch."
            )
        say(f"Starting the app: {app.launch}")
        with process_group(app.launch, root, log) as process:
            deadline = time.monotonic() + config.start_timeout
            # Without a path that is meant for it, even "not found" shows that the app is up.
            while (status := _status(url)) is None or status >= (400 if config.health else 500):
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
            _reset(config.reset, root)
            yield


def _reset(command: str, root: Path) -> None:
    if command:
        with tempfile.TemporaryFile() as log, process_group(command, root, log) as process:
            if process.wait():
                raise ViberError(
                    f"e2e.reset ended with exit code {process.returncode}. It said: {last_words(log)}",
                    f"Try it by hand: {command}",
                )
