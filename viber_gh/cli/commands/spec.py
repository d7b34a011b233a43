"""`viber-gh spec`: its flags, its help, and the calls of its jobs."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from viber_gh.cli.options import SharedFlags, agent_option, pass_flags, shared_options
from viber_gh.errors import BadInput

if TYPE_CHECKING:
    from viber_gh.jobs.context import Context
    from viber_gh.jobs.spec.new_job import NewOptions

_run = click.argument("name", metavar="[RUN]", required=False)


@click.group(
    "spec",
    short_help="Start, list, check and archive specs.",
    epilog="""\b
Examples:
  viber-gh spec new 12             a spec and a plan to fill in, from issue 12
  viber-gh spec new 12 --agent     have your coding agent fill them in
  viber-gh spec list shop/cart.py  the specs that touched a file
  viber-gh spec archive            move the finished run to docs/specs""",
)
def spec() -> None:
    """Work with runs: folders in docs/_specs that hold a change's spec and plan until it is archived.

    RUN is a run's folder, or part of its name. Without one, it is this branch's run, or the only one.
    """


@spec.command(
    "new",
    epilog="""\b
Examples:
  viber-gh spec new 12 --attach sketch.png
  viber-gh spec new -t "Round once"
  viber-gh spec new 12 --agent claude""",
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
@agent_option("Have a coding agent write the spec and the plan")
@click.option(
    "--draft", is_flag=True, help="For an agent that writes them itself: print how, and await approval."
)
@shared_options
@pass_flags
def new(
    flags: SharedFlags,
    reference: str | None,
    title: str | None,
    attach: tuple[Path, ...],
    branch: bool | None,
    work: str | None,
    agent: str | None,
    draft: bool,
) -> None:
    """Start a run, filled from an issue's answers and its triage. Nothing is written to GitHub.

    A run is a folder that holds a change's spec and plan. ISSUE is a number or a URL.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import spec as view
    from viber_gh.jobs.spec import new_job, output

    with flags.context() as ctx:
        # In `spec new --agent 12`, the flag has taken the issue for its value.
        if agent and not (reference or title) and re.fullmatch(r"#?\d+|https?://\S+", agent):
            reference, agent = agent, ""
        options = new_job.NewOptions(reference, title, attach, branch, work, view.ask_title)
        if draft or agent is not None:
            sys.exit(_draft(ctx, options, agent, for_the_caller=draft, as_json=flags.as_json))
        result = new_job.run(ctx, options)
        if flags.as_json:
            terminal.print_json(output.new_to_json(result))
        else:
            view.show_new(result, dry_run=ctx.dry_run)


def _draft(
    ctx: "Context", options: "NewOptions", agent: str | None, *, for_the_caller: bool, as_json: bool
) -> int:
    from viber_gh.cli import terminal
    from viber_gh.cli.views import spec_draft as view
    from viber_gh.jobs.spec import draft_job

    if for_the_caller and agent is not None:
        raise BadInput("--draft cannot be combined with --agent.", "Leave one out.")
    result = (
        draft_job.for_the_caller(ctx, options)
        if for_the_caller
        else draft_job.with_agent(ctx, options, agent)
    )
    if as_json:
        terminal.print_json(result.to_json())
    else:
        view.show(result, dry_run=ctx.dry_run)
    return result.exit_code


@spec.command("list", epilog="\b\nExamples:\n  viber-gh spec list --open\n  viber-gh spec list shop/ --json")
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--open/--archived", "only_open", default=None, help="Only these.")
@shared_options
@pass_flags
def list_runs(flags: SharedFlags, paths: tuple[str, ...], only_open: bool | None) -> None:
    """List the runs with their progress, or those that touched a file or a folder."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import spec as view
    from viber_gh.jobs.spec import list_job, output

    with flags.context() as ctx:
        result = list_job.run(ctx, list_job.SpecListOptions(paths, only_open))
        if flags.as_json:
            terminal.print_json(output.list_to_json(result))
        else:
            view.show_list(result)


@spec.command("check", epilog="\b\nExample:\n  viber-gh spec check --require-archived --base origin/main")
@click.argument("names", metavar="[RUN]...", nargs=-1)
@click.option("--require-archived", is_flag=True, help="Fail if a finished run is not archived.")
@click.option("--base", metavar="REV", help="Only the runs changed since this branch or commit.")
@shared_options
@pass_flags
def check(flags: SharedFlags, names: tuple[str, ...], require_archived: bool, base: str | None) -> None:
    """Lint the open runs. It exits with 1 if one has an error."""
    from viber_gh.cli.views import findings as view
    from viber_gh.jobs.spec import check_job

    with flags.context() as ctx:
        result = check_job.run(ctx, check_job.SpecCheckOptions(names, require_archived, base))
        view.show(result, as_json=flags.as_json)
    sys.exit(result.exit_code)


@spec.command(
    "archive", epilog="\b\nExamples:\n  viber-gh spec archive\n  viber-gh spec archive round --dry-run"
)
@_run
@click.option(
    "--force", is_flag=True, help="Archive an unfinished run, with its open tasks as not delivered."
)
@click.option("--offline", is_flag=True, help="Do not ask GitHub for pull requests and reviews.")
@shared_options
@pass_flags
def archive(flags: SharedFlags, name: str | None, force: bool, offline: bool) -> None:
    """Move a finished run to the archive with its trail, repair links, and commit just that."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import spec as view
    from viber_gh.jobs.spec import archive_job, output

    with flags.context() as ctx:
        result = archive_job.run(ctx, archive_job.ArchiveOptions(name, force, offline))
        if flags.as_json:
            terminal.print_json(output.archive_to_json(result))
        else:
            view.show_archive(result)


@spec.command("index", epilog="\b\nExample:\n  viber-gh spec index")
@shared_options
@pass_flags
def index(flags: SharedFlags) -> None:
    """Rebuild the archive's README.md, as after a merge conflict in it."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import spec as view
    from viber_gh.jobs.spec import index_job, output

    with flags.context() as ctx:
        result = index_job.run(ctx)
        if flags.as_json:
            terminal.print_json(output.index_to_json(result))
        else:
            view.show_index(result, dry_run=ctx.dry_run)


@spec.command(
    "issues", epilog="\b\nExamples:\n  viber-gh spec issues\n  viber-gh spec issues round --parent 12 -y"
)
@_run
@click.option("--parent", metavar="ISSUE", help="The parent, if it is not the run's issue.")
@shared_options
@pass_flags
def issues(flags: SharedFlags, name: str | None, parent: str | None) -> None:
    """Open one sub-issue for each part of a run's roadmap, once."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import spec as view
    from viber_gh.jobs.spec import issues_job, output

    wants_preview = not flags.as_json and (flags.dry_run or not flags.yes)
    options = issues_job.IssuesOptions(name, parent, view.preview_issues if wants_preview else None)
    with flags.context() as ctx:
        result = issues_job.run(ctx, options)
        if flags.as_json:
            terminal.print_json(output.issues_to_json(result))
        else:
            view.show_issues(result, dry_run=ctx.dry_run)
    sys.exit(result.exit_code)


COMMAND = spec
