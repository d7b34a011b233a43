"""`viber-gh doctor`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import debug_option, json_option, repo_option, run_in_session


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
def doctor(**options: Any) -> None:
    """Check git, the token, its permissions and rate limit, the config, workflows, extras and browser.

    It changes nothing, and exits with 1 if it finds a problem.
    """
    run_in_session("doctor_run", "run", options)


COMMAND = doctor
