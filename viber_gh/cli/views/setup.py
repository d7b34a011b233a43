"""Asks the question of `viber-gh setup`, and prints its diffs and its report."""

import click

from viber_gh.cli import terminal
from viber_gh.errors import BadInput
from viber_gh.formats.workflows.workflow import Uses
from viber_gh.jobs.setup.changes import FileStatus
from viber_gh.jobs.setup.job import SetupResult
from viber_gh.jobs.user import User

_DIFF_COLOURS = {"+": "green", "-": "red"}


def ask_uses(user: User) -> Uses:
    """Ask where the action is, until the answer is a valid reference."""
    terminal.note("The workflow runs your own copy of viber-gh, from a repository on GitHub.")
    while True:
        try:
            return Uses.typed(click.prompt("Where is it (OWNER/NAME@COMMIT)", err=True))
        except BadInput as error:
            user.fail(error)


def show_diff(diff: str, *, err: bool) -> None:
    for line in diff.split("\n"):
        terminal.say(line, _DIFF_COLOURS.get(line[:1]), err=err)


def show(result: SetupResult, *, dry_run: bool) -> None:
    for change in result.files:
        status = f"would be {change.status}" if dry_run and change.is_written else change.status
        terminal.say(f"{status}: {change.path.as_posix()}", "green" if change.is_written else None)
        if dry_run and change.status in (FileStatus.NEW, FileStatus.UPGRADE):
            terminal.body(change.diff if change.old else change.new)
    differing = {each.path.suffix for each in result.files if each.status is FileStatus.CONFLICT}
    for suffix in sorted(differing):
        kind, flags = ("skill", "--skills --force") if suffix == ".md" else ("workflow", "--force")
        terminal.say(f"Your {kind} is unchanged. Take from the diff, or replace it: viber-gh setup {flags}")
    if dry_run:
        terminal.say("This was a dry run, so nothing was written.")
    elif result.uses is None:
        terminal.say("Next, start your agent again in this folder.")
    elif any(each.is_written for each in result.files):
        terminal.say("Next, commit and push these to the default branch. Then check it all: viber-gh doctor")
    else:
        terminal.say("Next, check it all: viber-gh doctor")
