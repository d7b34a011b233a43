"""`viber-gh event`: handles the event, and reports to the log and the runner."""

import os
from functools import partial
from pathlib import Path, PurePosixPath

from viber_gh.action import account, runner
from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.errors import BadInput, ViberError
from viber_gh.events.dispatch import handle
from viber_gh.github import host as hosts
from viber_gh.jobs.event_context import EventSettings
from viber_gh.jobs.event_result import EventResult


def run(session: Session, config_path: str | None, e2e_results: str | None, only_specs: bool) -> int:
    name, payload = runner.read_event(os.environ)
    host = hosts.from_environment(os.environ) or hosts.named(hosts.GITHUB_COM)
    workspace = Path(os.environ.get("GITHUB_WORKSPACE") or Path.cwd())
    try:
        settings = EventSettings(
            dry_run=session.dry_run,
            write_interval=session.write_interval,
            model_timeout=session.model_timeout,
            config_path=_in_repository(config_path) if config_path else None,
            clone=workspace if workspace.is_dir() else None,
            e2e_results=e2e_results,
            only_specs=only_specs,
            run_id=run_id if (run_id := os.environ.get("GITHUB_RUN_ID", "")).isdecimal() else "",
        )
        result = handle(name, payload, partial(session.open_client, host), settings)
    except ViberError as error:
        result = EventResult(errors=[error])

    outputs = account.outputs(result)
    runner.write_summary(os.environ, account.summary(result, dry_run=session.dry_run))
    runner.write_outputs(os.environ, outputs)
    if session.as_json:
        terminal.print_json(_document(result, outputs))
    else:
        _log(result, session.dry_run)
    for line in runner.annotations(account.remarks(result)):
        terminal.to_runner(line, err=session.as_json)
    return result.exit_code


def _in_repository(typed: str) -> str:
    path = PurePosixPath(typed.strip())
    if path.is_absolute() or ".." in path.parts or not path.parts:
        raise BadInput(
            f"The config {typed} is not a path in the repository.", "Give one like .github/viber-gh.yml."
        )
    return path.as_posix()


def _log(result: EventResult, dry_run: bool) -> None:
    if not result.errors:
        terminal.say(f"Ran: {', '.join(result.jobs)}." if result.jobs else "This event starts no job.")
    for each in result.outcomes:
        terminal.say(" ".join(filter(None, [f"{each.status}: {each.write.action}", each.url, each.note])))
        if dry_run:
            terminal.body(each.write.body)


def _document(result: EventResult, outputs: dict[str, object]) -> dict[str, object]:
    return {name.replace("-", "_"): value for name, value in outputs.items()} | {
        "remarks": [vars(each) for each in account.remarks(result)],
        "writes": [each.as_json() for each in result.outcomes],
    }
