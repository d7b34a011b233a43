"""`viber-gh triage`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import run_in_session, shared_options


@click.command(
    "triage",
    short_help="Check an issue against the code.",
    epilog="""\b
Examples:
  echo "KeyError in parse_header" | viber-gh triage --text -    no token or network needed
  viber-gh triage 12                  issue 12 and its comments, with possible duplicates
  viber-gh triage 12 --at v2.1.0      against the code of a release
  viber-gh triage 12 --post           keep one comment on the issue up to date""",
)
@click.argument("reference", metavar="[ISSUE]", required=False)
@click.option(
    "--text",
    type=click.Path(allow_dash=True),
    metavar="FILE|-",
    help="Triage this text instead. Its first line is the title.",
)
@click.option("--at", "revision", metavar="REV", help="Read this commit and its ancestors, instead of HEAD.")
@click.option("--post", is_flag=True, help="Post or update the comment, and add the allowed labels.")
@click.option("--no-model", is_flag=True, help="Do not ask the configured model.")
@shared_options
def triage(**options: Any) -> None:
    """Say what kind of issue it is, which code it points at and why, and what it lacks.

    ISSUE is a number or a URL. Run this in a clone of the code, which may be bare or shallow.
    """
    run_in_session("triage_run", "run", options)
