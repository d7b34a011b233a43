"""`viber-gh plan`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import run_in_session, shared_options

_RUN = "plan_run"
_plan = click.argument("name", metavar="[PLAN]", required=False)
_WORK = "plan_work_run"
_task = click.option("--task", metavar="ID", help="Another of the tasks that are ready.")
_trust = click.option(
    "--trust", is_flag=True, help="Approve the commands that are uncommitted, or are another person's."
)
_fixup = click.option(
    "--fixup", is_flag=True, help="Commit as a fixup! for the branch's commit that introduced the lines."
)


@click.group(
    "plan",
    short_help="Check a plan, and work it off by hand or with an agent.",
    epilog="""\b
Examples:
  viber-gh plan lint              check every plan
  viber-gh plan show              progress and order of this branch's plan
  viber-gh plan next              the next step, with all that it needs
  viber-gh plan done              check it, record it and commit it
  viber-gh plan run               let your agent do all the steps
  viber-gh plan open round-cart   edit the plan whose name has these words""",
)
def plan() -> None:
    """Work with plans: viber's tasks, VIPER's typed steps, or plain numbered steps.

    PLAN is a file, a folder, or part of a plan's name. Plans are looked for in docs/_specs, .opencode/plans,
    .ai_plans and pr-feedback's folder.
    """


@plan.command("lint", epilog="\b\nExamples:\n  viber-gh plan lint\n  viber-gh plan lint notes/plan.md --json")
@click.argument("names", metavar="[PLAN]...", nargs=-1)
@shared_options
def lint(**options: Any) -> None:
    """Check plans by the rules of their layout. It exits with 1 if one has an error."""
    run_in_session(_RUN, "lint", options)


@plan.command("list", epilog="\b\nExample:\n  viber-gh plan list --json")
@shared_options
def list_plans(**options: Any) -> None:
    """List the plans, with their progress."""
    run_in_session(_RUN, "list_plans", options)


@plan.command("show", epilog="\b\nExamples:\n  viber-gh plan show\n  viber-gh plan show round-cart --json")
@_plan
@shared_options
def show(**options: Any) -> None:
    """Show a plan's progress, and the order in which its tasks can be done."""
    run_in_session(_RUN, "show", options)


@plan.command("open", epilog='\b\nExample:\n  EDITOR="code --wait" viber-gh plan open')
@_plan
@shared_options
def open_plan(**options: Any) -> None:
    """Open a plan in GH_EDITOR, VISUAL or EDITOR, and lint it afterwards."""
    run_in_session(_RUN, "open_plan", options)


@plan.command("delete", epilog="\b\nExample:\n  viber-gh plan delete round-cart")
@_plan
@shared_options
def delete(**options: Any) -> None:
    """Delete a plan and its progress, after asking."""
    run_in_session(_RUN, "delete", options)


@plan.command("next", epilog="\b\nExamples:\n  viber-gh plan next\n  viber-gh plan next --task T3 --json")
@_plan
@_task
@click.option("--again", is_flag=True, help="Begin the step afresh, from the files as they are now.")
@shared_options
def next_step(**options: Any) -> None:
    """Begin the next step that is ready, and print all that it needs."""
    run_in_session(_WORK, "next_step", options)


@plan.command(
    "done", epilog='\b\nExamples:\n  viber-gh plan done\n  viber-gh plan done -m "Sum first, then round."'
)
@_plan
@_task
@click.option(
    "-m",
    "--message",
    default="",
    metavar="TEXT",
    help="The body of the commit's message. For a review's task, its first line is the subject.",
)
@_fixup
@click.option("--allow-empty", is_flag=True, help="Accept a task that needed no change.")
@click.option("--approve", is_flag=True, help="A person has said yes to this Propose or Review.")
@_trust
@shared_options
def done(**options: Any) -> None:
    """Check the step, record it and commit it. It exits with 1 if the step does not pass."""
    run_in_session(_WORK, "done", options)


@plan.command("run", epilog="\b\nExamples:\n  viber-gh plan run --agent claude\n  viber-gh plan run --retry")
@_plan
@click.option(
    "--agent", metavar="NAME|COMMAND", help="claude, codex, opencode or a command, if not the config's."
)
@click.option("--retry", is_flag=True, help="Also try the tasks that were set aside.")
@_fixup
@_trust
@shared_options
def run(**options: Any) -> None:
    """Have your coding agent do each step, checked as `plan done` checks it. It never pushes."""
    run_in_session(_WORK, "run", options)


COMMAND = plan
