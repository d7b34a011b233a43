"""`viber-gh spec`: its flags and help."""

from pathlib import Path
from typing import Any

import click

from viber_gh.cli.options import run_in_session, shared_options

_run = click.argument("name", metavar="[RUN]", required=False)


@click.group(
    "spec",
    short_help="Start, list, check and archive specs.",
    epilog="""\b
Examples:
  viber-gh spec new 12             a spec, a plan and QA scenarios from issue 12
  viber-gh spec list shop/cart.py  the specs that touched a file
  viber-gh spec archive            move the finished run to docs/specs""",
)
def spec() -> None:
    """Work with runs: folders in docs/_specs that hold a change's spec and plan until it is archived.

    RUN is a run's folder, or part of its name. Without one, it is this branch's run, or the only one.
    """


@spec.command(
    "new",
    epilog='\b\nExamples:\n  viber-gh spec new 12 --attach sketch.png\n  viber-gh spec new -t "Round once"',
)
@click.argument("reference", metavar="[ISSUE]", required=False)
@click.option("-t", "--title", metavar="TEXT", help="The title. With no issue, no token is needed.")
@click.option(
    "--attach",
    multiple=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Copy a file into the run.",
)
@click.option("--branch/--no-branch", default=None, help="Make a branch for it or not, whatever config says.")
@click.option("--work", metavar="NAME", help="The kind of branch, from `branching.work`.")
@shared_options
def new(**options: Any) -> None:
    """Start a run, filled from an issue's answers and its triage. Nothing is written to GitHub."""
    run_in_session("spec_new_run", "new", options)


@spec.command("list", epilog="\b\nExamples:\n  viber-gh spec list --open\n  viber-gh spec list shop/ --json")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--open/--archived", "only_open", default=None, help="Only these.")
@shared_options
def list_runs(**options: Any) -> None:
    """List the runs with their progress, or those that touched a file or a folder."""
    run_in_session("spec_list_run", "list_runs", options)


@spec.command("check", epilog="\b\nExample:\n  viber-gh spec check --require-archived --base origin/main")
@click.argument("names", metavar="[RUN]...", nargs=-1)
@click.option("--require-archived", is_flag=True, help="Fail if a finished run is not archived.")
@click.option("--base", metavar="REV", help="Only the runs that were changed since this.")
@shared_options
def check(**options: Any) -> None:
    """Lint the open runs. It exits with 1 if one has an error."""
    run_in_session("spec_run", "check", options)


@spec.command(
    "archive", epilog="\b\nExamples:\n  viber-gh spec archive\n  viber-gh spec archive round --dry-run"
)
@_run
@click.option(
    "--force", is_flag=True, help="Archive an unfinished run, with its open tasks as not delivered."
)
@click.option("--offline", is_flag=True, help="Do not ask GitHub for pull requests and reviews.")
@shared_options
def archive(**options: Any) -> None:
    """Move a finished run to the archive with its trail, repair links, and commit just that."""
    run_in_session("spec_archive_run", "archive", options)


@spec.command("index", epilog="\b\nExample:\n  viber-gh spec index")
@shared_options
def index(**options: Any) -> None:
    """Rebuild the archive's README.md, as after a merge conflict in it."""
    run_in_session("spec_run", "rebuild_index", options)


@spec.command(
    "issues", epilog="\b\nExamples:\n  viber-gh spec issues\n  viber-gh spec issues round --parent 12 -y"
)
@_run
@click.option("--parent", metavar="ISSUE", help="The parent, if it is not the run's issue.")
@shared_options
def issues(**options: Any) -> None:
    """Open one sub-issue for each part of a run's roadmap, once."""
    run_in_session("spec_issues_run", "issues", options)


COMMAND = spec
