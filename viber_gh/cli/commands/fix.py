"""`viber-gh fix`: its flags, its help, and the call of its job."""

import sys

import click

from viber_gh.cli.options import SharedFlags, agent_option, pass_flags, shared_options
from viber_gh.errors import BadInput


@click.command(
    "fix",
    short_help="Fix a reported bug, starting with a test that fails.",
    epilog="""\b
Examples:
  viber-gh fix 12 --agent claude   have your coding agent reproduce the bug, and then fix it
  viber-gh fix 12 --by-hand        start the run, and do its steps with `plan next` and `plan done`
  viber-gh fix 12 --ask            post the drafted question, if the bug could not be reproduced""",
)
@click.argument("issue", metavar="ISSUE")
@agent_option("The coding agent")
@click.option("--by-hand", is_flag=True, help="Start no agent, even if the config names one.")
@click.option("--test", metavar="COMMAND", help="What runs the tests, if not the config's or the usual one.")
@click.option(
    "--branch/--no-branch", default=None, help="Make a branch or not. On the default branch it does."
)
@click.option("--ask", is_flag=True, help="Post the drafted question for the reporter.")
@shared_options
@pass_flags
def fix(
    flags: SharedFlags,
    issue: str,
    agent: str | None,
    by_hand: bool,
    test: str | None,
    branch: bool | None,
    ask: bool,
) -> None:
    """Start a run with two tasks. The first may only add a test that fails, and the second must make it pass.

    ISSUE is a number or a URL. Its text is shown first, because an agent will read it and has no sandbox.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import fix as view
    from viber_gh.cli.views.plan_work import LiveDisplay
    from viber_gh.jobs.fix import job, output

    with flags.context() as ctx:
        if agent is not None and by_hand:
            raise BadInput("--agent cannot be combined with --by-hand.", "Leave one out.")
        if ask and (agent is not None or by_hand or test or branch is not None):
            raise BadInput("--ask only posts the question.", "Leave the other flags out.")
        if agent == "" and not ctx.config.plans.agent:
            raise BadInput("No agent is configured.", "Name one, as in --agent claude, or set `plans.agent`.")
        if ask:
            asked = job.ask(ctx, issue)
            if flags.as_json:
                terminal.print_json(output.ask_json(asked))
            else:
                view.show_question(ctx, asked, issue)
            sys.exit(asked.exit_code)
        result = job.run(ctx, job.FixOptions(issue, LiveDisplay(), test, agent, by_hand, branch))
        if flags.as_json:
            terminal.print_json(output.fix_json(result))
        else:
            view.show(ctx, result)
    sys.exit(result.exit_code)


COMMAND = fix
