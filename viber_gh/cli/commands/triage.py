"""`viber-gh triage`: its flags, its help, and the call of its job."""

import sys
from typing import TYPE_CHECKING

import click

from viber_gh.cli.options import SharedFlags, pass_flags, shared_options
from viber_gh.errors import BadInput, exit_code_of

if TYPE_CHECKING:
    from viber_gh.jobs.context import Context


@click.command(
    "triage",
    short_help="Check an issue against the code.",
    epilog="""\b
Examples:
  echo "KeyError in parse_header" | viber-gh triage --text -    no token or network needed
  viber-gh triage 12                  issue 12 and its comments, with possible duplicates
  viber-gh triage 12 --at v2.1.0      against the code of a release
  viber-gh triage 12 --post           keep one comment on the issue up to date
  viber-gh triage --evaluate          how often it would have been right on past issues
  viber-gh triage --backlog           what to do about all open issues; --post adds labels""",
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
@click.option("--backlog", is_flag=True, help="Go through all open issues.")
@click.option("--evaluate", is_flag=True, help="Replay the latest closed issues, and score the results.")
@click.option(
    "--issues",
    "issues_file",
    metavar="FILE|-",
    help="For those two: the output of `gh issue list --json`, in place of GitHub.",
)
@shared_options
@pass_flags
def triage(
    flags: SharedFlags,
    reference: str | None,
    text: str | None,
    revision: str | None,
    post: bool,
    no_model: bool,
    backlog: bool,
    evaluate: bool,
    issues_file: str | None,
) -> None:
    """Say what kind of issue it is, which code it points at and why, and what it lacks.

    ISSUE is a number or a URL. Run this in a clone of the code, which may be bare or shallow.
    """
    with flags.context() as ctx:
        if sum([backlog, evaluate, reference is not None or text is not None]) > 1:
            raise BadInput("Give only one of an issue, --text, --backlog and --evaluate.")
        if issues_file is not None and not (backlog or evaluate):
            raise BadInput("--issues needs --backlog or --evaluate.", "For one issue's text, use --text.")
        if evaluate and post:
            raise BadInput("--evaluate posts nothing.", "To add labels, use --backlog --post.")

        if backlog:
            exit_code = _backlog(ctx, issues_file, revision, post=post, as_json=flags.as_json)
        elif evaluate:
            exit_code = _evaluate(ctx, issues_file, revision, as_json=flags.as_json)
        else:
            exit_code = _one_issue(
                ctx, reference, text, revision, post=post, use_model=not no_model, as_json=flags.as_json
            )
    sys.exit(exit_code)


def _one_issue(
    ctx: "Context",
    reference: str | None,
    text: str | None,
    revision: str | None,
    *,
    post: bool,
    use_model: bool,
    as_json: bool,
) -> int:
    from viber_gh.cli import terminal
    from viber_gh.cli.views import triage as view
    from viber_gh.jobs.triage import job, output

    def read_text() -> str:
        prompt = "Paste the issue, title first, and end with Ctrl-D."
        return terminal.read_pasted(source, prompt, limit=4 * job.TEXT_LIMIT)

    source = text or reference or ""
    options = job.TriageOptions(
        reference, None if text is None else read_text, revision, post=post, use_model=use_model
    )
    result = job.run(ctx, options)
    outcomes = job.send(ctx, result, view.preview)
    if as_json:
        terminal.print_json(output.to_json(result, outcomes, source))
    else:
        view.show(ctx, result, outcomes if post else None, source)
    return exit_code_of(outcomes)


def _backlog(
    ctx: "Context", issues_file: str | None, revision: str | None, *, post: bool, as_json: bool
) -> int:
    from viber_gh.cli import terminal
    from viber_gh.cli.views import triage_backlog as view
    from viber_gh.jobs.triage import backlog_job, output

    result = backlog_job.run(ctx, backlog_job.BacklogOptions(issues_file, revision, post))
    if not as_json:
        view.show(result, post=post)
    outcomes = backlog_job.add_labels(ctx, result)
    if as_json:
        terminal.print_json(output.backlog_to_json(result, outcomes))
    elif post:
        view.show_posted(outcomes, dry_run=ctx.dry_run)
    return exit_code_of(outcomes)


def _evaluate(ctx: "Context", issues_file: str | None, revision: str | None, *, as_json: bool) -> int:
    from viber_gh.cli import terminal
    from viber_gh.cli.views import triage_evaluation as view
    from viber_gh.jobs.triage import evaluate_job, output

    result = evaluate_job.run(ctx, evaluate_job.EvaluateOptions(issues_file, revision))
    if as_json:
        terminal.print_json(output.evaluation_to_json(result))
    else:
        view.show(ctx, result, issues_file)
    return 0


COMMAND = triage
