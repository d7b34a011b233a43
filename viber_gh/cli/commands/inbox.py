"""`viber-gh inbox`: its flags, its help, and the call of its job."""

import click

from viber_gh.cli.options import (
    SharedFlags,
    debug_option,
    idle_dry_run_option,
    idle_yes_option,
    json_option,
    pass_flags,
    repo_option,
)


@click.command(
    "inbox",
    short_help="List the pull requests that wait for you.",
    epilog="""\b
Examples:
  viber-gh inbox               what waits for you in this repository
  viber-gh inbox --all-repos   what waits for you anywhere; this needs no clone
  viber-gh inbox --all         also those of yours, and those you reviewed, that wait for others""",
)
@click.option("--all-repos", is_flag=True, help="Look in every repository that the token can see.")
@click.option("--all", "list_all", is_flag=True, help="Also list those that wait for others.")
@click.option(
    "-L",
    "--limit",
    metavar="N",
    default=100,
    show_default=True,
    help="The most to read of each kind: yours, those to review, and those reviewed.",
)
@repo_option
@idle_yes_option
@idle_dry_run_option
@json_option
@debug_option
@pass_flags
def inbox(flags: SharedFlags, all_repos: bool, list_all: bool, limit: int) -> None:
    """List the open pull requests that wait for you, each with the command to run next.

    Your own come with the comments that you owe an answer and the checks that are red. Other people's come
    with why it is your turn: you were asked to review, you were answered, or they pushed since your review.

    It changes nothing, here or on GitHub.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import inbox as view
    from viber_gh.jobs.inbox import job, output

    with flags.context() as ctx:
        result = job.run(ctx, job.InboxOptions(all_repos=all_repos, list_all=list_all, limit=limit))
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(result, list_all=list_all)


COMMAND = inbox
