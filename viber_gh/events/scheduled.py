"""Handles a workflow's run on a schedule or by hand. Such an event has no issue and no action."""

from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.jobs.context import Context
from viber_gh.jobs.event_context import WorkflowUser
from viber_gh.jobs.event_result import EventResult
from viber_gh.jobs.triage import events as triage


def handle(folder: Path, repo: str, *, dry_run: bool) -> EventResult:
    """Refresh triage's copy of the repository's issues. It writes nothing to GitHub."""
    result = EventResult()
    with Context(folder, WorkflowUser(result), repo=repo, dry_run=dry_run) as ctx:
        try:
            result.reports["history"] = triage.refresh_history(ctx)
            result.jobs.append("history")
        except ViberError as error:
            result.errors.append(error)
    return result
