"""Handles one event: the commands in its comment, then the job that the table gives it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from viber_gh.errors import ViberError
from viber_gh.events import commands, table
from viber_gh.events.attempts import until_current
from viber_gh.events.context import Context, Settings
from viber_gh.events.payload import Event, read_event
from viber_gh.events.result import Result
from viber_gh.github.client import Client
from viber_gh.github.failures import Gone

Connect = Callable[[Callable[[str], None]], Client]
"""Makes a client that sends its warnings to the given function."""


def handle(name: str, payload: Mapping[str, Any], connect: Connect, settings: Settings) -> Result:
    action = str(payload.get("action"))
    if action not in table.JOBS.get(name, ()) and action not in table.CARRY_COMMANDS.get(name, ()):
        return Result()
    event = read_event(name, payload)
    job, given = _job_for(event), commands.given_in(event)
    if not job and not given:
        return Result()

    result = Result(expects_read_only=event.expects_read_only)
    with connect(result.warn) as client, TemporaryDirectory(prefix="viber-gh-") as scratch:
        context = Context(event, client, settings, Path(scratch), result)
        try:
            if event.said and given:
                commands.obey(context, event.said, given)
            if job and not result.errors:
                until_current(context, partial(job.run, context))
                result.jobs += (
                    [job.name] if job.name in result.reports and job.name not in result.jobs else []
                )
        except Gone as gone:
            result.warn(f"{gone.cause} It may have been deleted or moved since the event.")
        except ViberError as error:
            result.errors.append(error)
    return result


def _job_for(event: Event) -> table.Job | None:
    job = table.JOBS.get(event.name, {}).get(event.action)
    if job is None or (not job.for_bots and (event.sender.is_bot or event.is_our_issue)):
        return None
    # The run that posted a reply has brought the list up to date.
    is_our_reply = event.sender.is_bot and event.said and event.said.body.startswith("<!-- viber")
    return None if is_our_reply and event.action == "created" else job
