"""Prints the results of `viber-gh fix`."""

import shlex

from viber_gh.cli import terminal
from viber_gh.cli.views import plan_work
from viber_gh.jobs.context import Context
from viber_gh.jobs.fix.job import AskResult, FixResult
from viber_gh.text import escape


def show(ctx: Context, result: FixResult) -> None:
    started = result.started
    branch = f", on the branch {started.branch.name}" if started.branch else ""
    if result.work:
        terminal.say(f"\nThe run is {started.folder}{branch}.")
        plan_work.show_run(ctx, result.work)
    elif result.was_finished:
        terminal.say(f"No task of {started.folder} is open.")
        terminal.say("Next: viber-gh verify, then viber-gh pr-create")
    elif ctx.dry_run:
        terminal.say(f"Would {'start' if started.is_new else 'go on with'} {started.folder}{branch}.")
        terminal.say("This was a dry run, so nothing was written or run.")
    else:
        terminal.say(f"{'Started' if started.is_new else 'Going on with'} {started.folder}{branch}.")
        terminal.say("Next: viber-gh plan next, which says what the step needs. Then: viber-gh plan done")


def show_question(ctx: Context, result: AskResult, issue: str) -> None:
    for each in result.outcomes:
        if ctx.dry_run:
            terminal.body(each.write.body)
        parts = [each.status, f"the question in {result.draft}", each.note or each.url]
        line = ": ".join(filter(None, parts))
        terminal.say(escape.one_line(line), "red" if each.error else None, err=bool(each.error))
    if ctx.dry_run or result.exit_code:
        terminal.say(f"Next: viber-gh fix {shlex.quote(issue)} --ask")
    else:
        terminal.say(f"Next: once the reporter has answered, run: viber-gh fix {shlex.quote(issue)}")
