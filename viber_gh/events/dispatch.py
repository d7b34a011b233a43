"""Handles one event: the commands in its comment, then the jobs that the table gives it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from viber_gh.errors import ViberError
from viber_gh.events import check_runs, commands, table
from viber_gh.events.retries import until_current
from viber_gh.formats.workflows import choice
from viber_gh.github.client import Client
from viber_gh.github.failures import Gone
from viber_gh.github.payload import RERUNS, Event, read_event
from viber_gh.github.reads.repos import pulls_from
from viber_gh.jobs.e2e import events as e2e_events
from viber_gh.jobs.event_context import EventContext, EventSettings
from viber_gh.jobs.event_result import EventResult
from viber_gh.jobs.pr_feedback import events as feedback_events
from viber_gh.jobs.spec import events as spec_events
from viber_gh.jobs.triggers import OnEvent
from viber_gh.text.slash import SlashCommand

Connect = Callable[[Callable[[str], None]], Client]
"""Makes a client that sends its warnings to the given function."""


def is_heard(name: str, action: object) -> bool:
    """Tell whether an event of this kind can start anything."""
    return f"{name}.{action}" in table.EVENTS


def work_for(event: Event, *, in_app: bool) -> tuple[list[OnEvent], list[SlashCommand]]:
    """Return the jobs and the slash commands that an event calls for."""
    jobs = [job for job in _jobs_for(event) if not (in_app and job.only_in_workflows)]
    return jobs, commands.given_in(event)


def handle(name: str, payload: Mapping[str, Any], connect: Connect, settings: EventSettings) -> EventResult:
    """Run all that an event calls for. Errors are not raised, but gathered in the result."""
    if not is_heard(name, payload.get("action")) or (name in RERUNS and not settings.app):
        return EventResult()
    event = read_event(name, payload)
    event = replace(event, expects_read_only=False) if settings.app else event
    jobs, given = work_for(event, in_app=bool(settings.app))
    if settings.e2e_results is not None:
        jobs, given = list(e2e_events.AFTER_TESTS) if event.head_sha else [], []
    if settings.verify_results is not None:
        jobs, given = [feedback_events.AFTER_VERIFY] if name == "pull_request" else [], []
    if settings.only_specs:
        jobs, given = [job for job in jobs if job is spec_events.CHECK], []
    if not jobs and not given:
        return EventResult()

    result = EventResult(expects_read_only=event.expects_read_only)
    with connect(result.warn) as client:
        for each in _for_each_pull(event, client, result):
            _run(each, jobs, given, client, settings, result)
    return result


def _for_each_pull(event: Event, client: Client, result: EventResult) -> list[Event]:
    """Give a workflow run's event its number. GitHub names no pull request that comes from a fork."""
    if event.number or not (run := event.finished_run):
        return [event]
    if not run.head_repo:
        return []
    with recording(result):
        pulls = pulls_from(client, event.repo, run.head_repo, branch=run.branch)
        return [replace(event, number=pull.id) for _, pull in pulls]
    return []


def _run(
    event: Event,
    jobs: list[OnEvent],
    given: list[SlashCommand],
    client: Client,
    settings: EventSettings,
    result: EventResult,
) -> None:
    with EventContext(event, client, settings, result) as ctx:
        if event.pushed:
            with recording(result):
                ctx.wait_for_push(event.pushed)
                result.head = ctx.pull.head_sha
        if event.said and given:
            with recording(result):
                commands.obey(ctx, event.said, given)
        has_failed = bool(result.errors)
        for job in jobs:
            if has_failed or result.is_gone:
                break
            with recording(result):
                run_job(ctx, job)
        if settings.app and event.is_pull and not result.is_gone:
            with recording(result):
                check_runs.report(
                    ctx, has_linted=spec_events.CHECK in jobs, is_refresh=any(job.is_refresh for job in jobs)
                )


def run_job(ctx: EventContext, job: OnEvent) -> None:
    """Run a job if it was chosen in `setup`, and list it in the result if it has left a report."""
    if choice.lacking_for(job.name, ctx.settings.chosen):
        return
    until_current(ctx, partial(job.run, ctx))
    if job.name in ctx.result.reports and job.name not in ctx.result.jobs:
        ctx.result.jobs.append(job.name)


@contextmanager
def recording(result: EventResult) -> Iterator[None]:
    """Put an error into the result, and go on."""
    try:
        yield
    except Gone as gone:
        result.is_gone = True
        result.warn(f"{gone.cause} It may have been deleted or moved since the event.")
    except ViberError as error:
        result.errors.append(error)


def _jobs_for(event: Event) -> list[OnEvent]:
    # The run that posted a reply has brought the list up to date.
    is_our_reply = event.sender.is_bot and event.said and event.said.body.startswith("<!-- viber")
    if is_our_reply and event.action == "created":
        return []
    is_automatic = event.sender.is_bot or event.is_our_issue
    jobs = [job for job in table.JOBS if event.full_name in job.events]
    return [job for job in jobs if job.when(event) and (job.for_bots or not is_automatic)]
