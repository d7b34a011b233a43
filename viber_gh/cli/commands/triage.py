"""`viber-gh triage`: its flags, its help, and the call of its job."""

import sys

import click

from viber_gh.cli.options import SharedFlags, pass_flags, shared_options
from viber_gh.errors import exit_code_of


@click.command(
    "triage",
    short_help="Check an issue against the code.",
    epilog="""\b
Examples:
  echo "KeyError in parse_header" | viber-gh triage --text -    no token or network needed
  viber-gh triage 12                  issue 12 and its comments, with possible duplicates
  viber-gh triage 12 --at v2.1.0      against the code of a release
  viber-gh triage 12 --post           keep one comment on the issue up to date""",
)
@click.argument("reference", metavar="[ISSUE]", required=False)
@click.option(
    "--text",
    type=click.Path(allow_dash=True),
    metavar="FILE|-",
    help="Triage this text instead. Its first line is the title.",
)
@click.option("--at", "revision", metavar="REV", help="Read this commit and its ancestors, instead of HEAD.")
@click.option("--post", is_flag=True, help="Post or update the comment, and add the allowed labels.")
@click.option("--no-model", is_flag=True, help="Do not ask the configured model.")
@shared_options
@pass_flags
def triage(
    flags: SharedFlags,
    reference: str | None,
    text: str | None,
    revision: str | None,
    post: bool,
    no_model: bool,
) -> None:
    """Say what kind of issue it is, which code it points at and why, and what it lacks.

    ISSUE is a number or a URL. Run this in a clone of the code, which may be bare or shallow.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import triage as view
    from viber_gh.jobs.triage import job, output

    def read_text() -> str:
        prompt = "Paste the issue, title first, and end with Ctrl-D."
        return terminal.read_pasted(source, prompt, limit=4 * job.TEXT_LIMIT)

    source = text or reference or ""
    with flags.context() as ctx:
        options = job.TriageOptions(
            reference, None if text is None else read_text, revision, post=post, use_model=not no_model
        )
        result = job.run(ctx, options)
        outcomes = ctx.apply(result.writes, preview=view.preview)
        if flags.as_json:
            terminal.print_json(output.to_json(result, outcomes, source))
        else:
            view.show(ctx, result, outcomes if post else None, source)
    sys.exit(exit_code_of(outcomes))


COMMAND = triage
