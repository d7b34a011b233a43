"""`viber-gh pr-feedback`: its flags, its help, and the call of its job."""

import sys
from functools import partial

import click

from viber_gh.cli.options import SharedFlags, pass_flags, shared_options


@click.command(
    "pr-feedback",
    short_help="Turn review threads into plan tasks, and post the replies.",
    epilog="""\b
Examples:
  viber-gh pr-feedback                      list what you owe on this branch, and write the plan
  viber-gh pr-feedback --all                also list what waits for others or asks nothing
  viber-gh pr-feedback 12 --pick 1,3-5      plan only these items of pull request 12
  viber-gh pr-feedback --apply-suggestions  put reviewers' suggestions into the working tree
  git commit -m "Round once" --trailer "Addresses: 5512" && git push
  viber-gh pr-feedback --reply              answer each item that has a commit or a reply file
  viber-gh pr-feedback --pick 5512 --reply -m "It is needed for the tax."
  viber-gh pr-feedback --dismiss 5512       drop an item, without posting, until someone adds to it
  viber-gh pr-feedback --defer 5512         open an issue for an item, and reply with its link""",
)
@click.argument("reference", metavar="[PR]", required=False)
@click.option(
    "--pick",
    metavar="ITEMS",
    multiple=True,
    help="Numbers from the list (1,3-5), keys, task ids, or: "
    "owed, blocking, problems, questions, checks, all, none.",
)
@click.option("--all", "list_all", is_flag=True, help="List every open item, with the reason for its turn.")
@click.option("--apply-suggestions", is_flag=True, help="Apply suggestion blocks to the working tree.")
@click.option("--reply", is_flag=True, help="Post the replies that are ready, each once.")
@click.option("-m", "--message", metavar="TEXT", help="The reply to the picked or deferred items.")
@click.option("--resolve", is_flag=True, help="Resolve the threads that are answered.")
@click.option("--defer", metavar="KEY", multiple=True, help="Turn an item into a linked issue. Repeatable.")
@click.option("--dismiss", metavar="KEY", multiple=True, help="Drop an item without posting. Repeatable.")
@shared_options
@pass_flags
def pr_feedback(
    flags: SharedFlags,
    reference: str | None,
    pick: tuple[str, ...],
    list_all: bool,
    apply_suggestions: bool,
    reply: bool,
    message: str | None,
    resolve: bool,
    defer: tuple[str, ...],
    dismiss: tuple[str, ...],
) -> None:
    """List what a pull request's reviewers still wait for, write it as a plan, and answer each of them once.

    Failed checks that may be the author's go into the same plan.

    PR is a number or a URL. Without it, the current branch's pull request is used.
    """
    from viber_gh.cli import terminal
    from viber_gh.cli.views import pr_feedback as view
    from viber_gh.jobs.pr_feedback import job, output

    options = job.FeedbackOptions(
        pull=reference,
        pick=",".join(pick) if pick else None,
        list_all=list_all,
        dismiss=dismiss,
        apply_suggestions=apply_suggestions,
        reply=reply,
        resolve=resolve,
        defer=defer,
        message=message,
        choose=view.choose,
        preview=None if flags.as_json else view.preview,
        on_outcome=partial(view.show_outcome, to_stderr=flags.as_json),
    )
    with flags.context() as ctx:
        result = job.run(ctx, options)
        for line in output.held_back_lines(result):
            terminal.say(line, "red", err=True)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(ctx, result, options)
    sys.exit(result.exit_code)


COMMAND = pr_feedback
