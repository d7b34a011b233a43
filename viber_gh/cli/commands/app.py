"""`viber-gh app`: its flags and help."""

from pathlib import Path
from typing import Any

import click

from viber_gh.cli.options import (
    Command,
    debug_option,
    idle_yes_option,
    json_option,
    names,
    run_in_session,
    with_options,
)

_RUN = "app_run"
_database = click.option(
    "--database",
    metavar="URL",
    envvar="VIBER_GH_DATABASE",
    help="postgresql://…, which several servers can share. SQLite by default.",
)


def _shared(command: Command) -> Command:
    options = [
        click.option(
            "--data-dir",
            metavar="DIR",
            envvar="VIBER_GH_DATA_DIR",
            type=click.Path(file_okay=False, path_type=Path),
            help="For the credentials, the SQLite file and the clones.",
        ),
        debug_option,
    ]
    return with_options(command, options)


@click.group(
    "app",
    short_help="Run viber-gh as a GitHub App.",
    epilog="""\b
Examples:
  viber-gh app register --org acme --url https://viber.example.com
  viber-gh app serve
  viber-gh app deliveries --state parked""",
)
def app() -> None:
    """Serve a whole organisation from one server, with no workflow files. It needs the `app` extra."""


@app.command(
    "register", epilog="\b\nExample:\n  viber-gh app register --org acme --url https://viber.example.com"
)
@click.option("--url", metavar="URL", required=True, help="Where GitHub can reach the server.")
@click.option("--org", metavar="NAME", help="The organisation that owns the App, if not you.")
@click.option("--name", metavar="NAME", help="The App's name, which must be free on GitHub.")
@click.option("--public", is_flag=True, help="Let other accounts install it.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Of the local page.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@_shared
@json_option
def register(**options: Any) -> None:
    """Create the App on GitHub from a local page, and save its credentials."""
    run_in_session(_RUN, "register", options)


@app.command("serve", epilog="\b\nExample:\n  viber-gh app serve --port 8000 --owner acme")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="To listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="N")
@_database
@click.option(
    "--owner",
    "owners",
    multiple=True,
    envvar="VIBER_GH_OWNERS",
    callback=names,
    metavar="LOGIN",
    help="Work only for these.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=8,
    show_default=True,
    metavar="N",
    help="How many jobs run at once.",
)
@click.option(
    "--clone-cache",
    type=click.IntRange(0),
    default=5000,
    show_default=True,
    metavar="MB",
    help="The size of the cache of clones.",
)
@click.option(
    "--max-repo-size",
    type=click.IntRange(1),
    default=5000,
    show_default=True,
    metavar="MB",
    help="A larger repository is not cloned.",
)
@click.option(
    "--keep-days",
    type=click.FloatRange(0, 3650),
    default=7,
    show_default=True,
    metavar="N",
    help="How long a finished delivery is kept.",
)
@click.option("--model", default="", metavar="NAME", help="A model for triage.")
@click.option("--model-url", default="", metavar="URL", help="Its OpenAI-compatible server.")
@_shared
def serve(**options: Any) -> None:
    """Receive GitHub's webhooks at /webhook, and work them off.

    The credentials are VIBER_GH_APP_ID, VIBER_GH_PRIVATE_KEY and VIBER_GH_WEBHOOK_SECRET,
    or what `register` saved.
    """
    run_in_session(_RUN, "serve", options)


@app.command(
    "deliveries",
    epilog="\b\nExamples:\n  viber-gh app deliveries --state parked\n  viber-gh app deliveries --retry all",
)
@click.option("--state", type=click.Choice(["waiting", "running", "done", "parked"]), help="Only these.")
@click.option("-L", "--limit", type=click.IntRange(1), default=30, show_default=True, metavar="N")
@click.option("--retry", multiple=True, callback=names, metavar="ID|all", help="Run parked deliveries again.")
@click.option(
    "--discard", multiple=True, callback=names, metavar="ID", help="Delete parked deliveries for good."
)
@idle_yes_option
@_database
@_shared
@json_option
def deliveries(**options: Any) -> None:
    """List the newest deliveries, or retry parked ones."""
    run_in_session(_RUN, "deliveries", options)


COMMAND = app
