"""The flags that several commands share. This imports only click, so that `--help` stays quick."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, TypeVar

import click

from viber_gh.text.commas import split_names

if TYPE_CHECKING:
    from viber_gh.formats.forms.given import Prompter
    from viber_gh.jobs.context import Context

Command = TypeVar("Command", bound=Callable[..., None])


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


class SharedFlags:
    """The values of the shared flags. `pass_flags` gives them to a command as its first argument."""

    repo: str | None = None
    yes: bool = False
    dry_run: bool = False
    as_json: bool = False
    debug: bool = False

    def context(self) -> "AbstractContextManager[Context]":
        """Give the context for a job. An error in the block is printed, and ends the process."""
        from viber_gh.cli.running import TerminalUser, running

        user = TerminalUser(yes=self.yes, as_json=self.as_json)
        return running(user, repo=self.repo, dry_run=self.dry_run, debug=self.debug)


pass_flags = click.make_pass_decorator(SharedFlags, ensure=True)


def _store(context: click.Context, option: click.Parameter, value: object) -> None:
    setattr(context.ensure_object(SharedFlags), option.name or "", value)


def shared_flag(*names: str, help: str | None) -> Callable[[Command], Command]:
    """Declare a switch that is kept in `SharedFlags`. Without a help text it is hidden."""
    return click.option(*names, is_flag=True, help=help, hidden=not help, expose_value=False, callback=_store)


repo_option = click.option(
    "-R",
    "--repo",
    metavar="OWNER/NAME",
    help="The repository, if not this clone's.",
    expose_value=False,
    callback=_store,
)
json_option = shared_flag("--json", "as_json", help="Print one JSON object.")
debug_option = shared_flag("--debug", help="Show the traceback of an error.")
# Scripts add these from habit, also to a command that never asks or never writes.
idle_yes_option = shared_flag("-y", "--yes", help=None)
idle_dry_run_option = shared_flag("--dry-run", help=None)


def agent_option(help: str) -> Callable[[Command], Command]:
    """Declare `--agent`. Given without a value it is the empty string, which means the configured agent."""
    return click.option(
        "--agent",
        is_flag=False,
        flag_value="",
        metavar="[NAME|COMMAND]",
        help=f"{help}: claude, codex, copilot, opencode or a command, if not plans.agent.",
    )


def shared_options(command: Command) -> Command:
    """Declare all the shared flags."""
    options = [
        repo_option,
        shared_flag("-y", "--yes", help="Do not ask."),
        shared_flag("--dry-run", help="Show what would happen, and write nothing anywhere."),
        json_option,
        debug_option,
    ]
    return with_options(command, options)


def answer_options(command: Command) -> Command:
    """Declare the flags that fill in a template, which issue-create and pr-create share."""
    options = [
        click.option("-T", "--template", metavar="NAME", help="The template's file name, or its `name`."),
        click.option("-t", "--title", metavar="TEXT", help="The title."),
        click.option("-f", "--field", "fields", multiple=True, metavar="KEY=VALUE", help="Answer a field."),
        click.option(
            "--field-file",
            "field_files",
            multiple=True,
            metavar="KEY=FILE",
            help="Answer it with a file's text.",
        ),
        click.option("--answers", metavar="FILE|-", help="Answers by key, in YAML or JSON."),
        click.option("-b", "--body", metavar="TEXT", help="The whole body, where there is no form."),
        click.option("-F", "--body-file", metavar="FILE|-", help="The same, from a file."),
    ]
    return with_options(command, options)


def names(_context: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> tuple[str, ...]:
    """Split a flag's values at commas. As with gh, the flag may be repeated or hold several."""
    return split_names(typed)


def prompter_for(ctx: "Context") -> "Prompter | None":
    """Return the terminal's prompts if the user may be asked. Their library is slow to import."""
    if not ctx.user.may_prompt:
        return None
    from viber_gh.cli import prompts

    return prompts
