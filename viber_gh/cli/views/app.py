"""Prints the results of `viber-gh app register` and `viber-gh app deliveries`."""

import shlex
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

from viber_gh.cli import terminal

if TYPE_CHECKING:
    from viber_gh.app.admin import DeliveriesResult
    from viber_gh.app.register import RegisterResult


def offer_page(url: str, *, open_browser: bool) -> None:
    terminal.note(f"Open this page to create the App: {url}")
    if open_browser and terminal.is_interactive():
        webbrowser.open(url)


def registered(result: "RegisterResult", data_dir: Path | None) -> None:
    terminal.say(f"Saved its credentials in {result.credentials}.\nInstall it: {result.install_url}")
    flag = f" --data-dir {shlex.quote(str(data_dir))}" if data_dir else ""
    terminal.say(f"Next: viber-gh app serve{flag}")


def changed(result: "DeliveriesResult") -> None:
    retried, discarded = len(result.retried), len(result.discarded)
    terminal.say(f"Queued {retried} again, and discarded {discarded}. Next: viber-gh app deliveries")


def deliveries(result: "DeliveriesResult") -> None:
    rows = [
        (each.id, each.received, each.state, each.event, each.subject, each.detail)
        for each in result.deliveries
    ]
    if rows:
        terminal.plain_table(("ID", "RECEIVED", "STATE", "EVENT", "ABOUT", "RESULT"), rows)
    terminal.say(", ".join(f"{count} {name}" for name, count in result.counts.items()) + ".")
    if result.counts["parked"]:
        terminal.say("Next: mend what `--state parked` shows, then run this with --retry all")
