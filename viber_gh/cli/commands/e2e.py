"""`viber-gh e2e`: its flags and help."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from viber_gh.cli.options import Command, run_in_session, shared_options, with_options


@click.group(
    "e2e",
    short_help="Turn QA scenarios into Playwright tests, and run them.",
    epilog="""\b
Examples:
  viber-gh e2e generate e2e/cart.md --base-url http://localhost:8000
  viber-gh e2e run       in parallel, with a JUnit file and an HTML report
  viber-gh e2e check     fail if a scenario has changed and its test has not""",
)
def e2e() -> None:
    """Turn QA scenarios into Playwright tests, once, against the live app.

    It reads qa.e2e.md, qa.md, Markdown test plans and Gherkin. With no file named, it takes the current
    run's scenarios, else those in e2e/.
    """


def _project_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        click.argument("paths", metavar="[SCENARIO_FILE]...", nargs=-1, type=click.Path(path_type=Path)),
        click.option("--all", "every", is_flag=True, help="Take those in e2e/, and every run's qa.e2e.md."),
        click.option("--base-url", default="", metavar="URL", help="Where the app is."),
        click.option(
            "--out",
            type=click.Path(path_type=Path),
            metavar="DIR",
            help="The tests' folder, if not e2e/tests.",
        ),
        click.option(
            "--lang",
            "language",
            type=click.Choice(["python", "ts"], case_sensitive=False),
            help="For pytest, or for @playwright/test.",
        ),
    ]
    return with_options(command, options)


_workers = click.option(
    "--workers", type=click.IntRange(1, 64), metavar="N", help="How many tests run at once."
)


@e2e.command(
    epilog="\b\nExamples:\n  viber-gh e2e generate\n"
    "  viber-gh e2e generate cart.feature --lang ts --out tests/e2e"
)
@_project_options
@click.option(
    "--force", is_flag=True, help="Also walk the scenarios whose test is up to date, as after a redesign."
)
@click.option("--accept-edits", is_flag=True, help="Say that the edited tests fit their changed scenarios.")
@click.option("--no-confirm", is_flag=True, help="Do not run the tests afterwards.")
@click.option("--no-model", is_flag=True, help="Do not ask the configured model.")
@_workers
@shared_options
def generate(**options: Any) -> None:
    """Walk each new or changed scenario in Chromium, write its test, and run it.

    A test that you edited is never overwritten. --dry-run walks the scenarios and writes no file.
    """
    run_in_session("e2e_run", "generate", options)


@e2e.command(epilog="\b\nExamples:\n  viber-gh e2e run\n  viber-gh e2e run --all --report reports")
@_project_options
@click.option(
    "--report",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where the reports go, if not in .temp/viber/e2e.",
)
@_workers
@shared_options
def run(**options: Any) -> None:
    """Run the tests. It exits with 1 unless all that can be automated has passed."""
    run_in_session("e2e_run", "run", options)


@e2e.command(epilog="\b\nExample:\n  viber-gh e2e check --all")
@_project_options
@shared_options
def check(**options: Any) -> None:
    """Fail if a scenario is new or changed and its test is stale. It needs no browser and no app."""
    run_in_session("e2e_run", "check", options)


COMMAND = e2e
