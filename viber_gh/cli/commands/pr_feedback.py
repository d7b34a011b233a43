"""`viber-gh pr-feedback`: its flags, its help, and the call of its job."""

import sys
from functools import partial

import click

from viber_gh.cli.options import SharedFlags, pass_flags, shared_options
from viber_gh.errors import BadInput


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
  viber-gh pr-feedback --defer 5512         open an issue for an item, and reply with its link

\b
As a reviewer:
  viber-gh pr-feedback 12 --as-reviewer          your threads, their answers, and what changed
  viber-gh pr-feedback 12 --as-reviewer --diff   with every line that changed since your review
  viber-gh pr-feedback 12 --as-reviewer --resolve --pick 1,3""",
)
@click.argument("reference", metavar="[PR]", required=False)
@click.option(
    "--pick",
    metavar="ITEMS",
    multiple=True,
    help="Numbers from the list (1,3-5), keys, task ids, or: "
    "owed, blocking, problems, questions, checks, all, none. "
    "With --as-reviewer: numbers, keys, fixed, answered, all.",
)
@click.option("--all", "list_all", is_flag=True, help="List every open item, with the reason for its turn.")
@click.option("--apply-suggestions", is_flag=True, help="Apply suggestion blocks to the working tree.")
@click.option("--reply", is_flag=True, help="Post the replies that are ready, each once.")
@click.option("-m", "--message", metavar="TEXT", help="The reply to the picked or deferred items.")
@click.option(
    "--resolve", is_flag=True, help="Resolve the answered threads, or as a reviewer the picked ones."
)
@click.option("--defer", metavar="KEY", multiple=True, help="Turn an item into a linked issue. Repeatable.")
@click.option("--dismiss", metavar="KEY", multiple=True, help="Drop an item without posting. Repeatable.")
@click.option("--as-reviewer", is_flag=True, help="Show your threads, and what changed since your review.")
@click.option(
    "--diff", "with_diff", is_flag=True, help="With --as-reviewer: print the changes, however long."
)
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
    as_reviewer: bool,
    with_diff: bool,
) -> None:
    """List what a pull request's reviewers still wait for, write it as a plan, and answer each of them once.

    Failed checks that may be the author's go into the same plan.

    With --as-reviewer it shows the other side: your threads in someone else's pull request, each with its
    answer and what happened to its lines. That writes no plan, and the branch need not be checked out.

    PR is a number or a URL. Without it, the current branch's pull request is used.
    """
    if as_reviewer:
        for_authors = {
            "--apply-suggestions": apply_suggestions,
            "--reply": reply,
            "--message": message is not None,
            "--defer": defer,
            "--dismiss": dismiss,
        }
        misplaced = [flag for flag, is_given in for_authors.items() if is_given]
        _as_reviewer(
            flags, reference, pick, misplaced, list_all=list_all, resolve=resolve, with_diff=with_diff
        )
        return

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
        if with_diff:
            raise BadInput("--diff shows what changed since your review.", "Add --as-reviewer.")
        result = job.run(ctx, options)
        for line in output.held_back_lines(result):
            terminal.say(line, "red", err=True)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(ctx, result, options)
    sys.exit(result.exit_code)


def _as_reviewer(
    flags: SharedFlags,
    reference: str | None,
    pick: tuple[str, ...],
    misplaced: list[str],
    *,
    list_all: bool,
    resolve: bool,
    with_diff: bool,
) -> None:
    from viber_gh.cli import terminal
    from viber_gh.cli.views import reviewer as view
    from viber_gh.jobs.pr_feedback.reviewer import output, view_job

    options = view_job.ReviewerOptions(
        pull=reference,
        pick=",".join(pick) if pick else None,
        list_all=list_all,
        resolve=resolve,
        choose=view.choose,
        preview=view.preview,
    )
    with flags.context() as ctx:
        if misplaced:
            raise BadInput(
                f"{misplaced[0]} is for the author, and cannot be combined with --as-reviewer.",
                "Leave one of them out.",
            )
        result = view_job.run(ctx, options)
        if flags.as_json:
            terminal.print_json(output.to_json(result))
        else:
            view.show(ctx, result, options, with_diff=with_diff)
    sys.exit(result.exit_code)


COMMAND = pr_feedback
