"""Handles one event: the commands in its comment, then the jobs that the table gives it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from viber_gh.errors import ViberError
from viber_gh.events import check_jobs, commands, table
from viber_gh.events.attempts import until_current
from viber_gh.events.context import Context, EventSettings
from viber_gh.events.result import EventResult
from viber_gh.github.client import Client
from viber_gh.github.failures import Gone
from viber_gh.github.payload import RERUNS, Event, read_event
from viber_gh.text.slash import Command

Connect = Callable[[Callable[[str], None]], Client]
"""Makes a client that sends its warnings to the given function."""


def is_heard(name: str, action: object) -> bool:
    return str(action) in table.JOBS.get(name, ()) or str(action) in table.CARRY_COMMANDS.get(name, ())


def work_for(event: Event, *, is_hosted: bool) -> tuple[list[table.Job], list[Command]]:
    jobs = [job for job in _jobs_for(event) if not (is_hosted and job.only_in_workflows)]
    return jobs, commands.given_in(event)


def handle(name: str, payload: Mapping[str, Any], connect: Connect, settings: EventSettings) -> EventResult:
    if not is_heard(name, payload.get("action")) or (name in RERUNS and not settings.hosted):
        return EventResult()
    event = read_event(name, payload)
    event = replace(event, expects_read_only=False) if settings.hosted else event
    jobs, given = work_for(event, is_hosted=bool(settings.hosted))
    if settings.e2e_results is not None:
        jobs, given = list(table.AFTER_E2E) if event.head_sha else [], []
    if settings.only_specs:
        jobs, given = [job for job in jobs if job is table.SPECS], []
    if not jobs and not given:
        return EventResult()

    result = EventResult(expects_read_only=event.expects_read_only)
    with connect(result.warn) as client, TemporaryDirectory(prefix="viber-gh-") as scratch:
        context = Context(event, client, settings, Path(scratch), result)
        if event.pushed:
            with _recording(result):
                context.wait_for_push(event.pushed)
                result.head = context.pull.head_sha
        if event.said and given:
            with _recording(result):
                commands.obey(context, event.said, given)
        for job in [] if result.errors else jobs:
            if result.is_gone:
                break
            with _recording(result):
                until_current(context, partial(job.run, context))
                if job.name in result.reports and job.name not in result.jobs:
                    result.jobs.append(job.name)
        if settings.hosted and event.is_pull and not result.is_gone:
            with _recording(result):
                check_jobs.report(
                    context, has_linted=table.SPECS in jobs, is_refresh=any(job.is_refresh for job in jobs)
                )
    return result


@contextmanager
def _recording(result: EventResult) -> Iterator[None]:
    try:
        yield
    except Gone as gone:
        result.is_gone = True
        result.warn(f"{gone.cause} It may have been deleted or moved since the event.")
    except ViberError as error:
        result.errors.append(error)


def _jobs_for(event: Event) -> list[table.Job]:
    # The run that posted a reply has brought the list up to date.
    is_our_reply = event.sender.is_bot and event.said and event.said.body.startswith("<!-- viber")
    if is_our_reply and event.action == "created":
        return []
    is_automatic = event.sender.is_bot or event.is_our_issue
    jobs = table.JOBS.get(event.name, {}).get(event.action, ())
    return [job for job in jobs if job.is_for(event) and (job.for_bots or not is_automatic)]
