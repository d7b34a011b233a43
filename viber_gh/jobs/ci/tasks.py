"""Describes a failure as a task of a plan."""

from contextlib import suppress

from viber_gh.formats.plans import verification
from viber_gh.formats.plans.results import Unreadable
from viber_gh.formats.plans.tasks import Task
from viber_gh.jobs.ci.failure import Failure
from viber_gh.templating.render import render
from viber_gh.text import escape, markdown

_NAME_WIDTH = 80
_BY_EYE = "Manual: the cause that the log shows is gone, since no one-line command reproduces it"


def task_for(task_id: str, failure: Failure) -> Task:
    """Make the task. It names no files, because the fix often lies elsewhere than the log points."""
    # The bar keeps a log's line from passing for one of the plan's own.
    listing = "\n".join(
        f"| {line}" for line in failure.symptoms.excerpt.text.replace("<!--", "<!-\u200b-").split("\n")
    )
    notes = render("feedback/check.md", failure=failure, listing=markdown.fenced(listing, "text"))
    return Task(
        id=task_id,
        title=title_of(failure),
        delivers="A change that removes the cause of the failure, without weakening a test or a check.",
        verification=_verification(failure),
        done_when=("the check passes once the change is pushed",),
        covers=("AC1",),
        addresses=failure.key,
        notes=notes.strip(),
    )


def title_of(failure: Failure) -> str:
    return f"Fix the check {escape.code(failure.name.replace('<!--', ''), _NAME_WIDTH)}"


def _verification(failure: Failure) -> str:
    """Write the reproducing command as a check, if a plan reads it back as just that command."""
    if failure.reproduction and "\n" not in (command := failure.reproduction.command):
        written = f"`{command}` -> passes"
        with suppress(Unreadable):
            if [each.text for each in verification.read(written)] == [command] and "<!--" not in command:
                return written
    return _BY_EYE
