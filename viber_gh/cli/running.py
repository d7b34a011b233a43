"""Runs a job in a terminal: makes its context, asks its questions, and reports its errors."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from viber_gh.cli import terminal
from viber_gh.errors import BadInput, as_viber_error
from viber_gh.jobs.context import Context
from viber_gh.jobs.user import User
from viber_gh.text import escape

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome

T = TypeVar("T")
_INTERRUPTED = 130


class TerminalUser(User):
    """The person at the terminal. Notes and questions go to stderr, so that stdout holds only the result."""

    def __init__(self, *, yes: bool, as_json: bool) -> None:
        self.as_json = as_json
        if as_json:
            cannot_answer = "--json asks no questions"
        elif not terminal.is_interactive():
            cannot_answer = "there is no terminal to ask in"
        else:
            cannot_answer = ""
        wants_previews = not yes and not as_json
        super().__init__(said_yes=yes, wants_previews=wants_previews, cannot_answer=cannot_answer)

    def note(self, text: str) -> None:
        terminal.note(text)

    def warn(self, text: str) -> None:
        terminal.warn(text)

    def error(self, text: str) -> None:
        terminal.say(f"error: {text}", "red", err=True)

    def progress(self, items: Sequence[T], label: str) -> Iterator[T]:
        is_hidden = len(items) < 2 or not sys.stderr.isatty()
        with click.progressbar(items, label=label, file=sys.stderr, hidden=is_hidden) as bar:
            yield from bar

    def preview(self, planned: "Sequence[WriteOutcome]") -> None:
        for each in planned:
            terminal.say(escape.one_line(f"To send: {each.write.action}"), "bold")
            terminal.body(each.write.body)

    def ask(self, question: str) -> bool:
        return self.may_prompt and click.confirm(escape.one_line(question), err=True)


@contextmanager
def running(user: TerminalUser, *, repo: str | None, dry_run: bool, debug: bool) -> Iterator[Context]:
    """Give the context for a job. An error in the block is printed, and ends the process with its code."""
    try:
        # git's paths are UTF-8 in every locale, so with any other encoding we would miss or misname files.
        if (charset := sys.getfilesystemencoding()) != "utf-8":
            # pipx starts Python with -E, which makes it ignore its own variables.
            remedy = "Set LC_ALL=C.UTF-8." if sys.flags.ignore_environment else "Set PYTHONUTF8=1."
            raise BadInput(f"This locale spells file names in {charset}, not UTF-8.", remedy)
        with Context(Path.cwd(), user, repo=repo, dry_run=dry_run) as ctx:
            yield ctx
    except (KeyboardInterrupt, click.Abort):
        terminal.warn("Stopped. A rerun repeats nothing.")
        sys.exit(_INTERRUPTED)
    except BrokenPipeError:
        raise  # click ends quietly when the reader has gone.
    except Exception as failure:
        error = as_viber_error(failure)
        if debug:
            terminal.note(traceback.format_exc())
        user.fail(error)
        if user.as_json:
            terminal.print_json(error.to_json())
        sys.exit(error.exit_code)
