"""`viber-gh verify`: its flags, its help, and the call of its job."""

import sys

import click

from viber_gh.cli.options import SharedFlags, pass_flags, shared_options
from viber_gh.errors import BadInput


@click.command(
    "verify",
    short_help="Show whether a branch's tests prove its change.",
    epilog="""\b
Examples:
  viber-gh verify                        this branch, against the default branch
  viber-gh verify origin/fix-rounding    another branch, without checking it out
  viber-gh verify --base HEAD~1 --test "pytest tests/unit"
  viber-gh verify --accept test_legacy_total "legacy_total is removed"

\b
It exits with 1 on a new failure or a weakened test.
It runs the branch's code as you, so read a stranger's branch first.""",
)
@click.argument("revision", metavar="[BRANCH]", required=False)
@click.option(
    "--base", metavar="REV", help="The branch or commit to compare with, if not the default branch."
)
@click.option("--test", metavar="COMMAND", help="What runs the tests, if not the config's or the usual one.")
@click.option("--uncommitted", is_flag=True, help="Include the changes in the working tree.")
@click.option(
    "--accept",
    nargs=2,
    multiple=True,
    metavar="TEST REASON",
    help="Accept that a test is deleted or weakened.",
)
@shared_options
@pass_flags
def verify(
    flags: SharedFlags,
    revision: str | None,
    base: str | None,
    test: str | None,
    uncommitted: bool,
    accept: tuple[tuple[str, str], ...],
) -> None:
    """Run the tests with and without a branch's change, in a temporary copy.

    It reports which tests fail without the change and pass with it, which were deleted, skipped or loosened,
    and which failures are new. It needs no model and no token, and leaves the working tree alone.

    BRANCH is a branch or a commit in this clone. Without it, the current branch is used.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import verify as view
    from viber_gh.jobs.verify import job

    with flags.context() as ctx:
        if not all(reason.strip() for _, reason in accept):
            raise BadInput(
                "--accept needs a reason.", 'Write it like: --accept test_total "total is removed"'
            )
        accepted = [job.Acceptance(*each) for each in accept]
        result = job.run(ctx, job.VerifyOptions(revision, base, test, uncommitted, accepted))
        if flags.as_json:
            terminal.print_json(result.to_json())
        elif isinstance(result, job.Report):
            view.show(result)
            terminal.say(f"Next: {view.next_step(result, is_checked_out=revision is None)}")
        else:
            view.show_preview(result)
    sys.exit(result.exit_code)


COMMAND = verify
