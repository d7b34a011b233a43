"""`viber-gh setup`: its flags, its help, and the call of its job."""

import sys

import click

from viber_gh.cli.options import SharedFlags, debug_option, json_option, pass_flags, shared_flag


@click.command(
    "setup",
    short_help="Write or upgrade the workflow and the config.",
    epilog="""\b
Examples:
  viber-gh setup                               set up or upgrade, also after a change to the config
  viber-gh setup --jobs triage,feedback        run only these jobs from now on
  viber-gh setup --forms --pr-template         add starter issue forms and a pull request template
  viber-gh setup --skills --hook               teach coding agents the commands, and guard their edits""",
)
@click.option(
    "--jobs",
    multiple=True,
    metavar="NAME,...",
    help="The jobs to run: any of triage, feedback, checks, archive, verify and e2e.",
)
@click.option(
    "--uses",
    metavar="OWNER/NAME@REF",
    help="Where the action is on GitHub, or ./PATH. By default, it is what you installed.",
)
@click.option("--no-preview", is_flag=True, help="Do not try triage and the feedback list first.")
@click.option("--forms", is_flag=True, help="Add issue forms for bugs and feature requests.")
@click.option("--pr-template", "pull_template", is_flag=True, help="Add a pull request template.")
@click.option("--e2e", is_flag=True, help="Add the workflow that runs the QA scenarios' tests.")
@click.option("--verify", is_flag=True, help="Add the workflow that runs `verify` on each pull request.")
@click.option(
    "--mcp",
    multiple=True,
    type=click.Choice(["claude", "codex", "opencode"], case_sensitive=False),
    help="Tell this client of `viber-gh mcp`.",
)
@click.option("--skills", is_flag=True, help="Add the skills for coding agents.")
@click.option(
    "--hook",
    multiple=True,
    is_flag=False,
    flag_value="all",
    type=click.Choice(["all", "claude", "codex", "copilot", "cursor"], case_sensitive=False),
    help="Have this agent, or by default all, call `viber-gh hook` before each edit.",
)
@click.option(
    "--force", is_flag=True, help="Replace a workflow or skill that was edited, after showing the diff."
)
@shared_flag("-y", "--yes", help="Do not ask. A new set-up gets the usual jobs, and an edited file is kept.")
@shared_flag("--dry-run", help="Show what would be written, and write nothing.")
@json_option
@debug_option
@pass_flags
def setup(
    flags: SharedFlags,
    jobs: tuple[str, ...],
    uses: str | None,
    no_preview: bool,
    forms: bool,
    pull_template: bool,
    e2e: bool,
    verify: bool,
    mcp: tuple[str, ...],
    skills: bool,
    hook: tuple[str, ...],
    force: bool,
) -> None:
    """Put viber-gh into this repository. It needs no token, and commits nothing."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import setup as view
    from viber_gh.cli.views import setup_preview
    from viber_gh.jobs.setup import job, output

    with flags.context() as ctx:
        has_preview = not no_preview and not flags.as_json
        options = job.SetupOptions(
            uses=uses,
            jobs=jobs,
            forms=forms,
            pull_template=pull_template,
            e2e=e2e,
            verify=verify,
            mcp=mcp,
            skills=skills,
            hook=hook,
            force=force,
            ask_jobs=view.ask_jobs,
            show_preview=lambda new: setup_preview.show(ctx, new if has_preview else set()),
            show_diff=lambda diff: view.show_diff(diff, err=flags.as_json),
        )
        result = job.run(ctx, options)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(result, dry_run=ctx.dry_run)
    sys.exit(result.exit_code)


COMMAND = setup
