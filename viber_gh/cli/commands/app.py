"""`viber-gh app`: its flags, its help, and the calls that register, serve and list deliveries."""

from pathlib import Path

import click

from viber_gh.cli.options import (
    Command,
    SharedFlags,
    debug_option,
    idle_yes_option,
    json_option,
    names,
    pass_flags,
    with_options,
)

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
@pass_flags
def register(
    flags: SharedFlags,
    url: str,
    org: str | None,
    name: str | None,
    public: bool,
    port: int,
    no_browser: bool,
    data_dir: Path | None,
) -> None:
    """Create the App on GitHub from a local page, and save its credentials."""
    from viber_gh.app.register import RegisterOptions, run
    from viber_gh.cli import terminal
    from viber_gh.cli.views import app as view

    options = RegisterOptions(url, org, name, public, port, data_dir)
    with flags.context() as ctx:
        result = run(ctx, options, lambda page: view.offer_page(page, open_browser=not no_browser))
        if flags.as_json:
            terminal.print_json(result.to_json())
        else:
            view.registered(result, data_dir)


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
    help="How many jobs run at once, besides eight times as many that only update a pull request.",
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
@pass_flags
def serve(
    flags: SharedFlags,
    host: str,
    port: int,
    database: str | None,
    owners: tuple[str, ...],
    workers: int,
    clone_cache: int,
    max_repo_size: int,
    keep_days: float,
    model: str,
    model_url: str,
    data_dir: Path | None,
) -> None:
    """Receive GitHub's webhooks at /webhook, and work them off.

    The credentials are VIBER_GH_APP_ID, VIBER_GH_PRIVATE_KEY and VIBER_GH_WEBHOOK_SECRET,
    or what `register` saved.
    """
    from viber_gh.app.settings import ServeOptions, prepare
    from viber_gh.system import extras

    options = ServeOptions(
        database, owners, workers, clone_cache, max_repo_size, keep_days, model, model_url, data_dir
    )
    with flags.context() as ctx:
        extras.require("app")
        settings = prepare(ctx, options)
        from viber_gh.app.serve import run

        run(settings, host, port)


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
@pass_flags
def deliveries(
    flags: SharedFlags,
    state: str | None,
    limit: int,
    retry: tuple[str, ...],
    discard: tuple[str, ...],
    database: str | None,
    data_dir: Path | None,
) -> None:
    """List the newest deliveries, or retry parked ones."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import app as view
    from viber_gh.system import extras

    with flags.context():
        extras.require("app")
        from viber_gh.app.admin import DeliveriesOptions, run

        result = run(DeliveriesOptions(state, limit, retry, discard, database, data_dir))
        if flags.as_json:
            terminal.print_json(result.to_json())
        elif retry or discard:
            view.changed(result)
        else:
            view.deliveries(result)


COMMAND = app
