"""`viber-gh plan`: its flags and help."""

from typing import Any

import click

from viber_gh.cli.options import run_in_session, shared_options

_RUN = "viber_gh.cli.plan_run"
_plan = click.argument("name", metavar="[PLAN]", required=False)


@click.group(
    "plan",
    short_help="Lint, show, open and delete plans.",
    epilog="""\b
Examples:
  viber-gh plan lint              check every plan
  viber-gh plan show              progress and order of this branch's plan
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
