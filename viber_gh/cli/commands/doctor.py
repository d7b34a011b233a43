"""`viber-gh doctor`: its flags, its help, and the call of its job."""

import sys

import click

from viber_gh.cli.options import SharedFlags, debug_option, json_option, pass_flags, repo_option


@click.command(
    "doctor",
    short_help="Say what is wrong, and how to mend it.",
    epilog="""\b
Example:
  viber-gh doctor --json""",
)
@repo_option
@json_option
@debug_option
@pass_flags
def doctor(flags: SharedFlags) -> None:
    """Check git, the token, its permissions and rate limit, the config, workflows, extras and browser.

    It changes nothing, and exits with 1 if it finds a problem.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import doctor as view
    from viber_gh.jobs.doctor import job, output

    with flags.context() as ctx:
        result = job.run(ctx)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(result)
    sys.exit(result.exit_code)


COMMAND = doctor
