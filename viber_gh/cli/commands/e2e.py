"""`viber-gh e2e`: its flags, its help, and the calls of its jobs."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from viber_gh.cli.options import (
    Command,
    SharedFlags,
    debug_option,
    idle_yes_option,
    json_option,
    pass_flags,
    shared_options,
    with_options,
)

if TYPE_CHECKING:
    from viber_gh.jobs.context import Context
    from viber_gh.jobs.e2e.bindings.question import Resolver
    from viber_gh.jobs.e2e.project import Language

_ANSWER_LIMIT = 1_000_000


@click.group(
    "e2e",
    short_help="Turn QA scenarios into Playwright tests, and run them.",
    epilog="""\b
Examples:
  viber-gh e2e list cases.xlsx
  viber-gh e2e generate e2e/cart.md --base-url http://localhost:8000
  viber-gh e2e bind      bind the sentences that no rule understands, yourself or with your agent
  viber-gh e2e run       in parallel, with a JUnit file and an HTML report
  viber-gh e2e check     fail if a scenario has changed and its test has not""",
)
def e2e() -> None:
    """Turn QA scenarios into Playwright tests, once, against the live app.

    It reads Markdown, Gherkin, and test cases in CSV, XLSX, XML, HTML and YAML. With no file named, it
    takes the current run's scenarios, else those in e2e/.
    """


_paths = click.argument("paths", metavar="[SCENARIO_FILE]...", nargs=-1, type=click.Path(path_type=Path))
_every = click.option("--all", "every", is_flag=True, help="Take those in e2e/, and every run's qa.e2e.md.")


def _project_options(command: Command) -> Command:
    options: list[Callable[[Command], Command]] = [
        _paths,
        _every,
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


@e2e.command("list", epilog="\b\nExamples:\n  viber-gh e2e list\n  viber-gh e2e list export.csv --json")
@_paths
@_every
@shared_options
@pass_flags
def list_scenarios(flags: SharedFlags, paths: tuple[Path, ...], every: bool) -> None:
    """Show the scenarios that are read, and what is passed over. It needs no browser and no app."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import e2e as view
    from viber_gh.jobs.e2e import list_job, output
    from viber_gh.jobs.e2e.selection import ScenarioSelection

    selection = ScenarioSelection(paths, every)
    with flags.context() as ctx:
        result = list_job.run(ctx, selection)
        if flags.as_json:
            terminal.print_json(output.listing_to_json(result))
        else:
            view.show_listed(result, selection)
    sys.exit(result.exit_code)


_repair = click.option(
    "--repair", is_flag=True, help="After a redesign, bind the broken actions again, and show the diff."
)


def _refuse_an_agents_name(paths: tuple[Path, ...]) -> None:
    """Catch `--agent claude`, which other commands take. Here the name would be read as a scenario file."""
    from viber_gh.errors import BadInput
    from viber_gh.jobs.agent import PRESETS

    for path in paths:
        if str(path) in PRESETS and not path.exists():
            raise BadInput(
                "Here --agent takes no name.",
                f"Set `plans.agent: {path}` in the config, and leave the name out.",
            )


@e2e.command(
    epilog="\b\nExamples:\n  viber-gh e2e generate\n  viber-gh e2e generate --agent\n"
    "  viber-gh e2e generate cart.feature --lang ts --out tests/e2e"
)
@_project_options
@click.option(
    "--force", is_flag=True, help="Also walk the scenarios whose test is up to date, as after a redesign."
)
@click.option("--accept-edits", is_flag=True, help="Say that the edited tests fit their changed scenarios.")
@click.option("--agent", is_flag=True, help="Hand the sentences that no rule understands to plans.agent.")
@_repair
@click.option("--no-confirm", is_flag=True, help="Do not run the tests afterwards.")
@click.option("--no-model", is_flag=True, help="Do not ask the configured model.")
@_workers
@shared_options
@pass_flags
def generate(
    flags: SharedFlags,
    paths: tuple[Path, ...],
    every: bool,
    base_url: str,
    out: Path | None,
    language: "Language | None",
    force: bool,
    accept_edits: bool,
    agent: bool,
    repair: bool,
    no_confirm: bool,
    no_model: bool,
    workers: int | None,
) -> None:
    """Walk each new or changed scenario in Chromium, write its test, and run it.

    A test that you edited is never overwritten. --dry-run walks the scenarios and writes no file.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import e2e as view
    from viber_gh.jobs.e2e import generate_job, output
    from viber_gh.jobs.e2e.selection import ScenarioSelection

    selection = ScenarioSelection(paths, every, base_url, out, language)
    with flags.context() as ctx:
        if agent:
            _refuse_an_agents_name(paths)
        options = generate_job.GenerateOptions(
            selection,
            force,
            accept_edits,
            run_tests=not no_confirm,
            use_model=not no_model,
            workers=workers,
            repair=repair,
            use_agent=agent,
            resolver=_person(ctx) if repair and not agent else None,
        )
        result = generate_job.run(ctx, options)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show_generated(result, dry_run=ctx.dry_run)
        output.note_outdated(ctx.user, result.outdated, selection)
    sys.exit(result.exit_code)


def _person(ctx: "Context") -> "Resolver | None":
    """Return the terminal's picker if the user may be asked. Its library is slow to import."""
    if not ctx.user.may_prompt:
        return None
    from viber_gh.cli.picker import Picker

    return Picker()


@e2e.command(
    epilog="""\b
Examples:
  viber-gh e2e bind cases.xlsx
  viber-gh e2e answer 'fill e3 "Milk"' 'press e3 Enter'
  viber-gh e2e bind --stop"""
)
@_project_options
@_repair
@click.option("--stop", is_flag=True, help="Stop the app and the browser that are being held.")
@shared_options
@pass_flags
def bind(
    flags: SharedFlags,
    paths: tuple[Path, ...],
    every: bool,
    base_url: str,
    out: Path | None,
    language: "Language | None",
    repair: bool,
    stop: bool,
) -> None:
    """Hold a scenario at its first sentence that no rule understands, and show it with the live page.

    In a terminal you pick from the page's elements. An agent replies with `e2e answer`.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import e2e as view
    from viber_gh.jobs.e2e import bind_job, generate_job
    from viber_gh.jobs.e2e.selection import ScenarioSelection

    selection = ScenarioSelection(paths, every, base_url, out, language)
    with flags.context() as ctx:
        if stop:
            was_held = bind_job.stop(ctx)
            if flags.as_json:
                terminal.print_json({"stopped": was_held})
            else:
                terminal.say("Stopped. What is bound is saved." if was_held else "No scenario was held.")
            return
        if person := _person(ctx):
            generated = generate_job.run(
                ctx, generate_job.GenerateOptions(selection, repair=repair, resolver=person)
            )
            view.show_generated(generated, dry_run=ctx.dry_run)
            sys.exit(generated.exit_code)
        result = bind_job.start(ctx, generate_job.GenerateOptions(selection, run_tests=False, repair=repair))
        view.show_binding(result, as_json=flags.as_json, is_first=True)
    sys.exit(result.exit_code)


@e2e.command(
    epilog="""\b
Examples:
  viber-gh e2e answer 'click e12' more
  viber-gh e2e answer 'lists e7 "Tea" "Milk"' 'shows e20 "2 items left"'
  viber-gh e2e answer 'failed "There is no such button"'"""
)
@click.argument("operations", metavar="[OPERATION]...", nargs=-1)
@json_option
@debug_option
@idle_yes_option
@pass_flags
def answer(flags: SharedFlags, operations: tuple[str, ...]) -> None:
    """Bind the sentence that `e2e bind` shows, and show the next.

    Each argument is one operation, and - reads them from standard input.
    With none, it shows the sentence again.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import e2e as view
    from viber_gh.jobs.e2e import bind_job

    with flags.context() as ctx:
        lines = [terminal.read_text("-", _ANSWER_LIMIT)] if operations == ("-",) else operations
        result = bind_job.answer(ctx, lines)
        view.show_binding(result, as_json=flags.as_json, is_first=False)
    sys.exit(result.exit_code)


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
@pass_flags
def run(
    flags: SharedFlags,
    paths: tuple[Path, ...],
    every: bool,
    base_url: str,
    out: Path | None,
    language: "Language | None",
    report: Path | None,
    workers: int | None,
) -> None:
    """Run the tests. It exits with 1 unless all that can be automated has passed."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import e2e as view
    from viber_gh.jobs.e2e import output, run_job
    from viber_gh.jobs.e2e.selection import ScenarioSelection

    selection = ScenarioSelection(paths, every, base_url, out, language)
    with flags.context() as ctx:
        result = run_job.run(ctx, run_job.RunTestsOptions(selection, report, workers))
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show_run(result)
        output.note_outdated(ctx.user, result.outdated, selection)
        view.tell_workflow(result)
    sys.exit(result.exit_code)


@e2e.command(epilog="\b\nExample:\n  viber-gh e2e check --all")
@_project_options
@shared_options
@pass_flags
def check(
    flags: SharedFlags,
    paths: tuple[Path, ...],
    every: bool,
    base_url: str,
    out: Path | None,
    language: "Language | None",
) -> None:
    """Fail if a scenario is new or changed and its test is stale. It needs no browser and no app."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import e2e as view
    from viber_gh.jobs.e2e import check_job, output
    from viber_gh.jobs.e2e.selection import ScenarioSelection

    selection = ScenarioSelection(paths, every, base_url, out, language)
    with flags.context() as ctx:
        result = check_job.run(ctx, selection)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show_checked(result, selection)
        output.note_outdated(ctx.user, result.outdated, selection)
    sys.exit(result.exit_code)


COMMAND = e2e
