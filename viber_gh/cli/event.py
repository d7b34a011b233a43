"""`viber-gh event`: its flags and help."""

import sys

import click


@click.command(
    "event",
    short_help="Handle a workflow's event. The Action runs this.",
    epilog="""\b
Example:
  GITHUB_EVENT_NAME=issue_comment GITHUB_EVENT_PATH=event.json viber-gh event --dry-run""",
)
@click.option("--config", metavar="PATH", help="The config file on the default branch, if not the usual one.")
@click.option(
    "--e2e-results", metavar="JSON", help="Only post these results of `e2e run`, and any new qa.md."
)
@click.option("--only-specs", is_flag=True, help="Only check the plans and runs that were changed.")
@click.option("--dry-run", is_flag=True, help="Show what would be sent, and send nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--debug", is_flag=True, help="Show the traceback of an error.")
@click.option("-y", "--yes", is_flag=True, hidden=True, expose_value=False)
def event(
    config: str | None, e2e_results: str | None, only_specs: bool, dry_run: bool, as_json: bool, debug: bool
) -> None:
    """Run the jobs and slash commands that an event calls for. It never asks before it posts.

    The event is named by GITHUB_EVENT_NAME, and its payload is the file GITHUB_EVENT_PATH.
    """
    from viber_gh.cli.event_run import run
    from viber_gh.cli.session import Session

    session = Session(repo=None, yes=True, dry_run=dry_run, as_json=as_json, debug=debug)
    with session.reporting_errors():
        exit_code = run(session, config, e2e_results, only_specs)
    sys.exit(exit_code)
