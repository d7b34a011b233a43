"""`viber-gh plan`: its flags, its help, and the calls of its jobs."""

import os
import sys
from functools import partial
from pathlib import Path

import click

from viber_gh.cli.options import SharedFlags, agent_option, pass_flags, shared_options
from viber_gh.errors import BadInput, ViberError

_plan = click.argument("name", metavar="[PLAN]", required=False)
_task = click.option("--task", metavar="ID", help="Another of the tasks that are ready.")
_trust = click.option(
    "--trust", is_flag=True, help="Approve a plan or commands that are new, changed or another person's."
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
  viber-gh plan approve           read a drafted plan, and say yes to it
  viber-gh plan next              the next step, with all that it needs
  viber-gh plan done              check it, record it and commit it
  viber-gh plan run               let your agent do all the steps
  viber-gh plan open round-cart   edit the plan whose name has these words""",
)
def plan() -> None:
    """Work with plans: viber's tasks, VIPER's typed steps, or plain numbered steps.

    A plan lists tasks. A step is one task as `next`, `done` and `run` carry it out.

    PLAN is a file, a folder, or part of a plan's name. Plans are looked for in docs/_specs, .opencode/plans,
    .ai_plans and pr-feedback's folder, and where spec-kit, OpenSpec, Kiro and Complex Plan keep theirs.
    """


@plan.command("lint", epilog="\b\nExamples:\n  viber-gh plan lint\n  viber-gh plan lint notes/plan.md --json")
@click.argument("names", metavar="[PLAN]...", nargs=-1)
@shared_options
@pass_flags
def lint(flags: SharedFlags, names: tuple[str, ...]) -> None:
    """Check plans by the rules of their layout. It exits with 1 if one has an error."""
    from viber_gh.cli.views import findings as view
    from viber_gh.jobs.plan import read_job

    with flags.context() as ctx:
        result = read_job.lint_plans(ctx, names)
        view.show(result, as_json=flags.as_json)
    sys.exit(result.exit_code)


@plan.command("list", epilog="\b\nExample:\n  viber-gh plan list --json")
@shared_options
@pass_flags
def list_plans(flags: SharedFlags) -> None:
    """List the plans, with their progress."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import plan as view
    from viber_gh.jobs.plan import output, read_job

    with flags.context() as ctx:
        plans = read_job.list_plans(ctx)
        if flags.as_json:
            terminal.print_json(output.list_json(plans))
        else:
            view.show_list(plans)


@plan.command(
    "show",
    epilog="""\b
Examples:
  viber-gh plan show
  viber-gh plan show round-cart --json
  viber-gh plan show --handoff""",
)
@_plan
@click.option(
    "--handoff", is_flag=True, help="Say what is done, decided, next and open, for a fresh conversation."
)
@shared_options
@pass_flags
def show(flags: SharedFlags, name: str | None, handoff: bool) -> None:
    """Show a plan's progress, and the order in which its tasks can be done."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import plan as view
    from viber_gh.jobs.plan import output, read_job

    with flags.context() as ctx:
        result, summary = read_job.show_plan(ctx, name), None
        if handoff:
            from viber_gh.jobs.plan import handoff_job

            summary = handoff_job.run(ctx, result.progress)
        if flags.as_json:
            terminal.print_json(
                output.show_json(result) | ({"handoff": summary.to_json()} if summary else {})
            )
        elif summary:
            terminal.say(summary.text)
        else:
            view.show_plan(result)


@plan.command("open", epilog='\b\nExample:\n  EDITOR="code --wait" viber-gh plan open')
@_plan
@shared_options
@pass_flags
def open_plan(flags: SharedFlags, name: str | None) -> None:
    """Open a plan in GH_EDITOR, VISUAL or EDITOR, and lint it afterwards."""
    from viber_gh.cli.views import findings
    from viber_gh.cli.views import plan as view
    from viber_gh.jobs.plan import read_job

    with flags.context() as ctx:
        result = read_job.open_plan(ctx, name, partial(_edit, ctx.root))
        if result.lint:
            findings.show(result.lint, as_json=flags.as_json)
        else:
            view.show_files("would open", [result.path], as_json=flags.as_json)


def _edit(root: Path, path: str) -> None:
    from viber_gh.cli import terminal

    editor = os.environ.get("GH_EDITOR") or os.environ.get("VISUAL") or os.environ.get("EDITOR") or None
    if not editor and not terminal.is_interactive():
        raise BadInput("There is no terminal to open an editor in.", f"Set EDITOR, or open {path} yourself.")
    try:
        click.edit(filename=str(root / path), editor=editor)
    except click.ClickException as failure:
        remedy = "Set EDITOR to your editor, such as `code --wait`."
        raise ViberError(f"{failure.message}.", remedy) from failure


@plan.command("delete", epilog="\b\nExample:\n  viber-gh plan delete round-cart")
@_plan
@shared_options
@pass_flags
def delete(flags: SharedFlags, name: str | None) -> None:
    """Delete a plan and its progress, after asking."""
    from viber_gh.cli.views import plan as view
    from viber_gh.jobs.plan import delete_job

    with flags.context() as ctx:
        paths = delete_job.run(ctx, name)
        view.show_files("would delete" if ctx.dry_run else "deleted", paths, as_json=flags.as_json)


@plan.command("approve", epilog="\b\nExamples:\n  viber-gh plan approve\n  viber-gh plan approve --dry-run")
@_plan
@shared_options
@pass_flags
def approve(flags: SharedFlags, name: str | None) -> None:
    """Read a plan with its spec and its commands, and approve that text. A later edit needs a new yes."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import plan_work as view
    from viber_gh.jobs.plan import approve_job

    with flags.context() as ctx:
        result = approve_job.run(ctx, name)
        if flags.as_json:
            terminal.print_json(result.to_json())
        else:
            view.show_approval(result)


@plan.command("next", epilog="\b\nExamples:\n  viber-gh plan next\n  viber-gh plan next --task T3 --json")
@_plan
@_task
@click.option("--again", is_flag=True, help="Begin the step afresh, from the files as they are now.")
@shared_options
@pass_flags
def next_step(flags: SharedFlags, name: str | None, task: str | None, again: bool) -> None:
    """Begin the next step that is ready, and print all that it needs."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import plan_work as view
    from viber_gh.jobs.plan import next_job, output

    with flags.context() as ctx:
        result = next_job.run(ctx, next_job.NextOptions(name, task, again))
        if flags.as_json:
            terminal.print_json(output.next_json(result))
        else:
            view.show_next(ctx, result)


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
@click.option("--approve", is_flag=True, help="A person has said yes to this Propose or Review step.")
@_trust
@shared_options
@pass_flags
def done(
    flags: SharedFlags,
    name: str | None,
    task: str | None,
    message: str,
    fixup: bool,
    allow_empty: bool,
    approve: bool,
    trust: bool,
) -> None:
    """Check the step, record it and commit it. It exits with 1 if the step does not pass."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import plan_work as view
    from viber_gh.jobs.plan import done_job, output

    with flags.context() as ctx:
        result = done_job.run(
            ctx, done_job.DoneOptions(name, task, message, fixup, allow_empty, approve, trust)
        )
        if flags.as_json:
            terminal.print_json(output.done_json(result))
        elif isinstance(result, done_job.DoneResult):
            view.show_done(ctx, result)
        else:
            view.show_preview(result)


@plan.command(
    "run",
    epilog="""\b
Examples:
  viber-gh plan run --agent claude
  viber-gh plan run --retry
  viber-gh plan run --agent claude --reviewer codex""",
)
@_plan
@agent_option("The coding agent")
@click.option("--retry", is_flag=True, help="Also try the tasks that were set aside.")
@click.option("--review", is_flag=True, help="Have a second agent judge each task, and then the branch.")
@click.option("--reviewer", metavar="NAME|COMMAND", help="Review with this agent, and not the same one.")
@_fixup
@_trust
@shared_options
@pass_flags
def run(
    flags: SharedFlags,
    name: str | None,
    agent: str | None,
    retry: bool,
    review: bool,
    reviewer: str | None,
    fixup: bool,
    trust: bool,
) -> None:
    """Have your coding agent do each step, checked as `plan done` checks it. It never pushes."""
    from viber_gh.cli import terminal
    from viber_gh.cli.views import plan_work as view
    from viber_gh.jobs.plan import output, run_job

    with flags.context() as ctx:
        result = run_job.run(
            ctx,
            run_job.RunPlanOptions(view.LiveDisplay(), name, agent, retry, fixup, trust, review, reviewer),
        )
        if flags.as_json:
            terminal.print_json(output.run_json(result))
        elif isinstance(result, run_job.RunPlanResult):
            view.show_run(ctx, result)
        else:
            view.show_preview(result)
    sys.exit(result.exit_code)


COMMAND = plan
