"""Prints the log of `viber-gh event`."""

from viber_gh.action import account, runner
from viber_gh.cli import terminal
from viber_gh.jobs.event_result import EventResult


def show(result: EventResult, *, dry_run: bool) -> None:
    if not result.errors:
        terminal.say(f"Ran: {', '.join(result.jobs)}." if result.jobs else "This event starts no job.")
    for each in result.outcomes:
        terminal.say(" ".join(filter(None, [f"{each.status}: {each.write.action}", each.url, each.note])))
        if dry_run:
            terminal.body(each.write.body)


def annotate(result: EventResult, *, to_stderr: bool) -> None:
    """Print the errors and warnings as commands, which the runner turns into annotations."""
    for line in runner.annotations(account.remarks(result)):
        terminal.to_runner(line, err=to_stderr)
