"""`viber-gh event`: its flags, its help, and the call of the Action."""

import sys

import click

from viber_gh.cli.options import (
    SharedFlags,
    debug_option,
    idle_yes_option,
    json_option,
    pass_flags,
    shared_flag,
)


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
@click.option("--verify", is_flag=True, help="Only verify the pull request. This runs its code, unasked.")
@click.option("--verify-results", metavar="JSON", help="Only put this result of --verify into the list.")
@click.option("--only-specs", is_flag=True, help="Only check the plans and runs that were changed.")
@click.option("--relay", is_flag=True, help="Only post what a fork's finished run could not.")
@click.option("--relay-results", is_flag=True, help="Only post the test results in that run's artifact.")
@shared_flag("--dry-run", help="Show what would be sent, and send nothing.")
@json_option
@debug_option
@idle_yes_option
@pass_flags
def event(
    flags: SharedFlags,
    config_path: str | None,
    e2e_results: str | None,
    verify: bool,
    verify_results: str | None,
    only_specs: bool,
    relay: bool,
    relay_results: bool,
) -> None:
    """Run the jobs and slash commands that an event calls for. It never asks before it posts.

    The event is named by GITHUB_EVENT_NAME, and its payload is the file GITHUB_EVENT_PATH.
    """
    from viber_gh.action import account
    from viber_gh.action.run import ActionOptions, run
    from viber_gh.cli import terminal
    from viber_gh.cli.views import event as view

    flags.yes = True  # Nobody is there to approve a test command that the pull request has added.
    with flags.context() as ctx:
        options = ActionOptions(
            config_path, e2e_results, only_specs, verify, verify_results, relay, relay_results
        )
        result = run(ctx, options)
        if flags.as_json:
            terminal.print_json(account.to_json(result))
        else:
            view.show(result, dry_run=ctx.dry_run)
        view.annotate(result, to_stderr=flags.as_json)
    sys.exit(result.exit_code)


COMMAND = event
