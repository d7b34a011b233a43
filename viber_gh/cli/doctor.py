"""`viber-gh doctor`: its flags and help."""

import sys

import click


@click.command(
    "doctor",
    short_help="Say what is wrong, and how to mend it.",
    epilog="""\b
Example:
  viber-gh doctor --json""",
)
@click.option("-R", "--repo", metavar="OWNER/NAME", help="The repository, if not this clone's.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--debug", is_flag=True, help="Show the traceback of an error.")
def doctor(repo: str | None, as_json: bool, debug: bool) -> None:
    """Check git, the token, its permissions and rate limit, the config, workflows, extras and browser.

    It changes nothing, and exits with 1 if it finds a problem.
    """
    from viber_gh.cli.doctor_run import run
    from viber_gh.cli.session import Session

    session = Session(repo=repo, yes=True, dry_run=True, as_json=as_json, debug=debug)
    with session.reporting_errors():
        exit_code = run(session)
    sys.exit(exit_code)
