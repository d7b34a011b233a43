"""`viber-gh event`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import debug_option, idle_yes_option, json_option, run_in_session, shared_flag


@click.command(
    "event",
    short_help="Handle a workflow's event. The Action runs this.",
    epilog="""\b
Example:
  GITHUB_EVENT_NAME=issue_comment GITHUB_EVENT_PATH=event.json viber-gh event --dry-run""",
)
@click.option(
    "--config",
    "config_path",
    metavar="PATH",
    help="The config file on the default branch, if not the usual one.",
)
@click.option(
    "--e2e-results", metavar="JSON", help="Only post these results of `e2e run`, and any new qa.md."
)
@click.option("--only-specs", is_flag=True, help="Only check the plans and runs that were changed.")
@shared_flag("--dry-run", help="Show what would be sent, and send nothing.")
@json_option
@debug_option
@idle_yes_option
def event(**options: Any) -> None:
    """Run the jobs and slash commands that an event calls for. It never asks before it posts.

    The event is named by GITHUB_EVENT_NAME, and its payload is the file GITHUB_EVENT_PATH.
    """
    run_in_session("event_run", "run", options)


COMMAND = event
