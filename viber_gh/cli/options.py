"""The flags that every command shares."""

from collections.abc import Callable
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., None])


def shared_options(command: Command) -> Command:
    options = [
        click.option("-R", "--repo", metavar="OWNER/NAME", help="The repository, if not this clone's."),
        click.option("-y", "--yes", is_flag=True, help="Do not ask."),
        click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing anywhere."),
        click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
        click.option("--debug", is_flag=True, help="Show the traceback of an error."),
    ]
    for option in reversed(options):
        command = option(command)
    return command
