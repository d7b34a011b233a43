"""Asks the question of `viber-gh setup`, and prints its diffs and its report."""

from collections.abc import Set

from viber_gh.cli import terminal
from viber_gh.formats.workflows.choice import Job
from viber_gh.formats.workflows.workflow import PACKED_FOLDER
from viber_gh.jobs.setup.changes import FileChange, FileStatus
from viber_gh.jobs.setup.job import SetupResult

_DIFF_COLOURS = {"+": "green", "-": "red"}
_PURPOSES = {
    Job.TRIAGE: "comment on each new issue, with its files and duplicates",
    Job.FEEDBACK: "list a pull request's open feedback, and post replies",
    Job.CHECKS: "say in that list why checks failed",
    Job.ARCHIVE: "archive a finished spec after its merge (can push)",
    Job.VERIFY: "run a pull request's tests with and without its change",
    Job.E2E: "run the QA scenarios in a browser",
}


def ask_jobs(suggested: Set[Job]) -> Set[Job]:
    """Ask which jobs are wanted, until at least one is."""
    from viber_gh.cli import prompts

    jobs = list(Job)
    options = [(f"{job}: {_PURPOSES[job]}", job in suggested) for job in jobs]
    while not (ticked := prompts.choose("Which jobs do you want?", options)):
        terminal.warn("Tick at least one, or stop with Ctrl-C.")
    return {jobs[index] for index in ticked}


def show_diff(diff: str, *, err: bool) -> None:
    for line in diff.split("\n"):
        terminal.say(line, _DIFF_COLOURS.get(line[:1]), err=err)


def show(result: SetupResult, *, dry_run: bool) -> None:
    for change in result.files:
        status = f"would be {change.status}" if dry_run and change.is_written else change.status
        terminal.say(f"{status}: {change.path.as_posix()}", "green" if change.is_written else None)
        if dry_run and change.is_worth_showing and change.status is not FileStatus.REPLACED:
            terminal.body(change.diff if change.old else change.new)
    if result.wanted and result.files[0].is_written:
        jobs = ", ".join(result.wanted.parts.jobs)
        terminal.say(f"The jobs are {jobs}. To change them: viber-gh setup --jobs NAME,...")
        terminal.note("They need these settings on GitHub:")
        for setting in result.settings:
            terminal.note(f"  - {setting}")
    for kind in sorted({_kind_of(each) for each in result.files if each.status is FileStatus.CONFLICT}):
        flags = "--skills --force" if kind == "skill" else "--force"
        terminal.say(f"Your {kind} is unchanged. Take from the diff, or replace it: viber-gh setup {flags}")
    if dry_run:
        terminal.say("This was a dry run, so nothing was written.")
    elif result.wanted is None:
        terminal.say("Next, start your agent again in this folder.")
    elif any(each.is_written for each in result.files):
        terminal.say("Next, commit and push these to the default branch. Then check it all: viber-gh doctor")
    else:
        terminal.say("Next, check it all: viber-gh doctor")


def _kind_of(change: FileChange) -> str:
    if PACKED_FOLDER in change.path.parents:
        return "copy of the Action"
    return "skill" if change.path.suffix == ".md" else "workflow"
