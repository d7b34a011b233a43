"""`viber-gh ci`: its flags, its help, and the call of its job."""

import sys
from typing import TYPE_CHECKING

import click

from viber_gh.cli.options import SharedFlags, pass_flags, shared_options

if TYPE_CHECKING:
    from viber_gh.jobs.ci.job import CiOptions
    from viber_gh.jobs.context import Context


@click.command(
    "ci",
    short_help="Say why the checks are red, and whose failure it is.",
    epilog="""\b
Examples:
  viber-gh ci                   this branch's failed checks, each with the lines that matter
  viber-gh ci --watch           after a push: wait, and report the first failure as it comes
  viber-gh ci 12 --rerun        start the jobs again that are flaky or lost their runner
  viber-gh ci --log build.log   read a saved log from any CI, with no token

\b
It exits with 0 if the checks pass, 1 if one failed or there is none, and 8 while some are pending.
With --log it exits with 0.""",
)
@click.argument("reference", metavar="[PR]", required=False)
@click.option("--log", metavar="FILE|-", help="Read a saved or pasted log, and not GitHub.")
@click.option("--passing", metavar="FILE|-", help="With --log, a passing run's log. Its lines are noise.")
@click.option("--watch", is_flag=True, help="Wait until a check fails or all have ended.")
@click.option(
    "-i",
    "--interval",
    type=click.FloatRange(0.01, 3600),
    default=10,
    metavar="SECONDS",
    show_default=True,
    help="The time between looks, with --watch.",
)
@click.option(
    "--rerun", is_flag=True, help="Start flaky and infrastructure failures again, once for a commit."
)
@shared_options
@pass_flags
def ci(
    flags: SharedFlags,
    reference: str | None,
    log: str | None,
    passing: str | None,
    watch: bool,
    interval: float,
    rerun: bool,
) -> None:
    """Explain each failed check: the lines that matter, whose failure it is, and how to reproduce it.

    PR is a number or a URL. Without it, the current branch's pull request is used, or else the branch.
    """
    from viber_gh.errors import BadInput

    with flags.context() as ctx:
        if log is not None:
            if reference or watch or rerun:
                raise BadInput(
                    "--log cannot be combined with a pull request, --watch or --rerun.", "Leave one out."
                )
            _explain_log(ctx, log, passing, as_json=flags.as_json)
            return
        if passing is not None:
            raise BadInput("--passing needs --log.", "On GitHub, a passing run is found without it.")
        from viber_gh.jobs.ci.job import CiOptions

        options = CiOptions(pull=reference, watch=watch, interval=interval, rerun=rerun)
        exit_code = _explain_checks(ctx, options, as_json=flags.as_json)
    sys.exit(exit_code)


def _explain_log(ctx: "Context", log: str, passing: str | None, *, as_json: bool) -> None:
    from viber_gh.cli import terminal
    from viber_gh.cli.views import ci as view
    from viber_gh.jobs.ci import log_job, output

    if "-" in (log, passing) and sys.stdin.isatty():
        terminal.note("Paste the log, and end it with Ctrl-D.")
    failures = log_job.run(ctx, log_job.LogOptions(log, passing))
    if as_json:
        terminal.print_json(output.log_to_json(failures))
    else:
        view.show_log(failures)


def _explain_checks(ctx: "Context", options: "CiOptions", *, as_json: bool) -> int:
    from viber_gh.cli import terminal
    from viber_gh.cli.views import ci as view
    from viber_gh.jobs.ci import job, report

    result = job.run(ctx, options)
    if not as_json:
        view.show_checks(ctx, result)
    rerun = job.rerun(ctx, result) if options.rerun else None
    if as_json:
        terminal.print_json(report.to_json(result, rerun))
    else:
        view.show_next_step(ctx, result, rerun, options)
    return rerun.exit_code if rerun else result.exit_code


COMMAND = ci
