"""`viber-gh setup`: its flags and help."""

import sys

import click


@click.command(
    "setup",
    short_help="Write or upgrade the workflow and the config.",
    epilog="""\b
Examples:
  viber-gh setup --uses acme/viber-gh@COMMIT   the first time
  viber-gh setup --forms --pr-template         add starter issue forms and a pull request template
  viber-gh setup                               upgrade, also after a change to the config""",
)
@click.option(
    "--uses", metavar="OWNER/NAME@REF", help="Where your copy of this action is on GitHub, or ./PATH."
)
@click.option("--forms", is_flag=True, help="Add issue forms for bugs and feature requests.")
@click.option("--pr-template", is_flag=True, help="Add a pull request template.")
@click.option("--e2e", is_flag=True, help="Add the workflow that runs the QA scenarios' tests.")
@click.option(
    "--mcp",
    multiple=True,
    type=click.Choice(["claude", "codex", "opencode"], case_sensitive=False),
    help="Tell this client of `viber-gh mcp`.",
)
@click.option("--force", is_flag=True, help="Replace a workflow that was edited, after showing the diff.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask. An edited workflow is then kept.")
@click.option("--dry-run", is_flag=True, help="Show what would be written, and write nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--debug", is_flag=True, help="Show the traceback of an error.")
def setup(
    uses: str | None,
    forms: bool,
    pr_template: bool,
    e2e: bool,
    mcp: tuple[str, ...],
    force: bool,
    **shared: bool,
) -> None:
    """Put viber-gh into this repository. It needs no token, and commits nothing."""
    from viber_gh.cli.session import Session
    from viber_gh.cli.setup_run import Options, run

    session = Session(repo=None, **shared)
    with session.reporting_errors():
        exit_code = run(session, Options(uses, forms, pr_template, e2e, mcp, force))
    sys.exit(exit_code)
