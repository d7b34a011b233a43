"""Handles a workflow's event, and writes the job summary and the outputs."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from viber_gh.action import account, runner, verify
from viber_gh.errors import BadInput, ViberError
from viber_gh.events import dispatch, relay, scheduled
from viber_gh.formats.workflows import choice
from viber_gh.formats.workflows.workflow import SCHEDULED
from viber_gh.github import host as hosts
from viber_gh.github.client import Client
from viber_gh.jobs.context import Context
from viber_gh.jobs.event_context import EventSettings
from viber_gh.jobs.event_result import EventResult


@dataclass(frozen=True)
class ActionOptions:
    """The flags of `viber-gh event`."""

    config_path: str | None
    e2e_results: str | None
    only_specs: bool
    verify: bool
    verify_results: str | None
    relay: bool
    relay_results: bool


def run(ctx: Context, options: ActionOptions) -> EventResult:
    """Run the jobs for the event. Their errors go into the result, so that the summary shows them too."""
    name, payload = runner.read_event(os.environ)
    host = hosts.configured(os.environ)

    def connect(notify: Callable[[str], None]) -> Client:
        return Client(host, hosts.find_token(host, os.environ), timeout=ctx.timeout, notify=notify)

    has_results = options.e2e_results is not None or options.verify_results is not None
    try:
        if options.verify:
            result = verify.examine(ctx, name, payload)
        elif options.relay or options.relay_results:
            settings = _settings(ctx, options)
            result = relay.handle(name, payload, connect, settings, only_results=options.relay_results)
        elif name in SCHEDULED and not has_results and not options.only_specs:
            result = scheduled.handle(ctx.folder, runner.repository(os.environ, payload), dry_run=ctx.dry_run)
        else:
            result = dispatch.handle(name, payload, connect, _settings(ctx, options))
    except ViberError as error:
        result = EventResult(errors=[error])
    runner.write_summary(os.environ, account.summary(result, dry_run=ctx.dry_run))
    runner.write_outputs(os.environ, account.outputs(result))
    return result


def _settings(ctx: Context, options: ActionOptions) -> EventSettings:
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or ctx.folder)
    run_id = os.environ.get("GITHUB_RUN_ID", "")
    jobs = os.environ.get(choice.VARIABLE)
    return EventSettings(
        dry_run=ctx.dry_run,
        write_interval=ctx.write_interval,
        model_timeout=ctx.model_timeout,
        config_path=_in_repository(options.config_path) if options.config_path else None,
        clone=workspace if workspace.is_dir() else None,
        e2e_results=options.e2e_results,
        verify_results=options.verify_results,
        only_specs=options.only_specs,
        chosen=choice.parse(jobs, choice.VARIABLE) if jobs else None,
        run_id=run_id if run_id.isdecimal() else "",
    )


def _in_repository(typed: str) -> str:
    path = PurePosixPath(typed.strip())
    if path.is_absolute() or ".." in path.parts or not path.parts:
        raise BadInput(
            f"The config {typed} is not a path in the repository.", "Give one like .github/viber-gh.yml."
        )
    return path.as_posix()
