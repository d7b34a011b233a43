"""`viber-gh app`: checks what it is given, and registers, serves or lists."""

import os
import re
import shlex
import shutil
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from viber_gh.app import settings as app_settings
from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.errors import BadInput, ViberError
from viber_gh.github.host import Token
from viber_gh.system import extras

_URL = re.compile(r"https?://[^\s/]+(?:/\S*)?")


def register(
    session: Session,
    url: str,
    org: str | None,
    name: str | None,
    public: bool,
    port: int,
    no_browser: bool,
    data_dir: Path | None,
) -> int:
    from viber_gh.app.register import Page, Registration
    from viber_gh.github.client import Client

    if not _URL.fullmatch(url):
        raise BadInput(f"--url is not a URL: {url}", "Write it like https://viber.example.com.")
    folder = app_settings.data_folder(data_dir)
    if (saved := folder / app_settings.CREDENTIALS_FILE).exists():
        raise BadInput(f"{saved} holds an App already.", "Move it away, or name another --data-dir.")
    # GitHub gives the key only once, so a folder that cannot take it must fail now.
    app_settings.make_private(folder)
    if not os.access(folder, os.W_OK):
        raise BadInput(f"{folder} cannot be written to.", "Name another --data-dir.")
    webhook_url = url.rstrip("/").removesuffix("/webhook") + "/webhook"
    host = app_settings.host_of(os.environ)
    with Client(host, Token("", "nowhere"), timeout=session.timeout, notify=terminal.warn) as client:
        registration = Registration(
            client, folder, webhook_url, name or f"viber-gh {org or ''}".strip()[:34], org, public
        )
        with Page(registration, port) as page:
            terminal.note(f"Open this page to create the App: {page.url}")
            if terminal.is_interactive() and not no_browser:
                webbrowser.open(page.url)
            page.serve_forever(0.1)
    if session.as_json:
        terminal.print_json({"credentials": str(saved), "install_url": registration.install_url})
    else:
        terminal.say(f"Saved its credentials in {saved}.\nInstall it: {registration.install_url}")
        terminal.say(
            f"Next: viber-gh app serve{f' --data-dir {shlex.quote(str(data_dir))}' if data_dir else ''}"
        )
    return 0


def serve(
    session: Session,
    host: str,
    port: int,
    database: str | None,
    owners: Sequence[str],
    workers: int,
    clone_cache: int,
    max_repo_size: int,
    keep_days: float,
    model: str,
    model_url: str,
    data_dir: Path | None,
) -> int:
    extras.require("app")
    folder = app_settings.data_folder(data_dir)
    credentials = app_settings.take_credentials(os.environ, folder)
    os.environ.pop("VIBER_GH_DATABASE", None)
    if not shutil.which("git"):
        raise ViberError("git is not installed.", "Install it and run this again.")
    if model_url and not (model and _URL.fullmatch(model_url)):
        raise BadInput("--model-url needs --model, and a URL.", "Write it like http://127.0.0.1:8080/v1.")
    os.umask(0o077)  # The database and the clones hold private repositories' text.
    settings = app_settings.ServerSettings(
        credentials=credentials,
        host=app_settings.host_of(os.environ, credentials.host),
        folder=folder,
        database=app_settings.database_url(database, folder),
        owners=frozenset(each.lower().removeprefix("@") for each in owners),
        workers=workers,
        clone_bytes=clone_cache * 1_000_000,
        largest_repository=max_repo_size * 1_000_000,
        keep_days=keep_days,
        write_interval=session.write_interval,
        timeout=session.timeout,
        model_timeout=session.model_timeout,
        model=model,
        model_url=model_url,
    )
    app_settings.make_private(folder)

    from viber_gh.app.serve import serve as run_server

    run_server(settings, host, port)
    return 0


def deliveries(
    session: Session,
    state: str | None,
    limit: int,
    retry: Sequence[str],
    discard: Sequence[str],
    database: str | None,
    data_dir: Path | None,
) -> int:
    extras.require("app")
    from sqlalchemy.exc import DBAPIError

    from viber_gh.app.store import Store

    folder = app_settings.data_folder(data_dir)
    remedy = "Give the server's --data-dir or --database."
    if not database and not any(folder.glob("*.sqlite")):
        raise BadInput(f"No server has stored deliveries in {folder}.", remedy)
    store = Store(app_settings.database_url(database, folder))
    try:
        wanted = (
            [each.id for each in reversed(store.listed("parked", None))] if "all" in retry else list(retry)
        )
        states = store.states([*wanted, *discard])
        if others := [each for each in (*wanted, *discard) if states.get(each) != "parked"]:
            raise BadInput(
                f"Not parked, so nothing was done: {', '.join(others)}.",
                "`--state parked` lists those that are.",
            )
        discarded, retried = store.discard(discard), store.retry(wanted)
        found, counts = store.listed(state, limit), store.counts()
    except DBAPIError as error:
        raise ViberError(f"The database cannot be read: {str(error.orig).splitlines()[0]}", remedy) from error

    if session.as_json:
        terminal.print_json(
            {
                "deliveries": list(map(vars, found)),
                "counts": counts,
                "retried": retried,
                "discarded": discarded,
            }
        )
        return 0
    if retry or discard:
        terminal.say(
            f"Queued {len(retried)} again, and discarded {len(discarded)}. Next: viber-gh app deliveries"
        )
        return 0
    if found:
        rows = [(each.id, each.received, each.state, each.event, each.subject, each.detail) for each in found]
        terminal.plain_table(("ID", "RECEIVED", "STATE", "EVENT", "ABOUT", "RESULT"), rows)
    terminal.say(", ".join(f"{count} {name}" for name, count in counts.items()) + ".")
    if counts["parked"]:
        terminal.say("Next: mend what `--state parked` shows, then run this with --retry all")
    return 0
