"""The flags that every command shares."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NoReturn, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


repo_option = click.option("-R", "--repo", metavar="OWNER/NAME", help="The repository, if not this clone's.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
debug_option = click.option("--debug", is_flag=True, help="Show the traceback of an error.")
# Scripts add it from habit, also to a command that never asks.
idle_yes_option = click.option("-y", "--yes", is_flag=True, hidden=True)


def shared_options(command: Command) -> Command:
    options = [
        repo_option,
        click.option("-y", "--yes", is_flag=True, help="Do not ask."),
        click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing anywhere."),
        json_option,
        debug_option,
    ]
    return with_options(command, options)


def run_in_session(module: str, function: str, options: dict[str, Any]) -> NoReturn:
    """Imports the command's code only now, which keeps `--help` quick. The function returns the exit code."""
    from viber_gh.cli.session import Session

    session = Session.taken_from(options)
    with session.reporting_errors():
        exit_code = getattr(import_module(f"viber_gh.cli.{module}"), function)(session, **options)
    sys.exit(exit_code)


def answer_options(command: Command) -> Command:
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
    """As with gh, the flag may be repeated or hold commas."""
    return tuple(name for each in typed for part in each.split(",") if (name := part.strip()))
