"""Shows what triage and the feedback list would do in this repository, before `setup` turns them on."""

import os
from collections.abc import Callable, Set
from itertools import islice

from viber_gh.cli import terminal
from viber_gh.errors import ViberError
from viber_gh.formats.workflows.choice import Job
from viber_gh.github.host import find_token
from viber_gh.jobs.context import Context
from viber_gh.jobs.setup import preview
from viber_gh.text import markdown
from viber_gh.text.counts import counted

_NEWEST = 100
_PULLS_TRIED = 5
_LIST_LIMIT = 2_000


def show(ctx: Context, jobs: Set[Job]) -> None:
    """Print a preview of each of the jobs that has one. A failure is only a warning."""
    if jobs.isdisjoint([Job.TRIAGE, Job.FEEDBACK]):
        return
    try:
        find_token(ctx.target().host, os.environ)
        seconds = ctx.timeout
    except ViberError as error:
        ctx.user.note(f"There is no preview. {error}")
        return
    if Job.TRIAGE in jobs:
        _show(ctx, "Triage", _triage_score, 2 * seconds, "viber-gh triage --evaluate")
    if Job.FEEDBACK in jobs:
        _show(ctx, "The feedback list", _feedback_list, seconds, "viber-gh pr-feedback NUMBER")


def _show(ctx: Context, title: str, work: Callable[[Context], str], seconds: float, command: str) -> None:
    terminal.say(f"{title}, tried on this repository with nothing posted", "bold")
    try:
        terminal.say(preview.trial(ctx, work, seconds))
    except ViberError as error:
        ctx.user.warn(f"This preview was left out. {error.cause} To try it later: {command}")
    terminal.say()


def _triage_score(ctx: Context) -> str:
    from viber_gh.jobs.triage import evaluate_job

    result = evaluate_job.run(ctx, evaluate_job.EvaluateOptions())
    if all(issue.is_open for issue in result.history.issues):
        return "No issue is closed yet, so there is nothing to score it against."
    lines = [f"Read {counted(len(result.history.issues), 'issue')}, and replayed the latest closed ones."]
    replay, files, duplicates = result.replay, result.files, result.duplicates
    if replay and replay.kinds_known:
        lines.append(f"Kind: right for {replay.kinds_right} of {replay.kinds_known}.")
    if files and files.issues:
        lines.append(f"Files: the first three held a fixed one for {files.in_top_three} of {files.issues}.")
    else:
        lines.append("Files: not scored, because no issue was closed by a commit that this clone has.")
    if duplicates:
        named, marked = duplicates.shown, duplicates.marked
        lines.append(f"Duplicates: it named {named}, people marked {marked}, and {duplicates.right} agree.")
    return "\n".join([*lines, "For the whole report: viber-gh triage --evaluate"])


def _feedback_list(ctx: Context) -> str:
    """Draft the list for the newest open pull request that would get one."""
    from viber_gh.github.reads.repos import list_issues
    from viber_gh.jobs.pr_feedback.posting.task_list import TaskList
    from viber_gh.jobs.pr_feedback.review import read_review

    newest = islice(list_issues(ctx.client, ctx.target().repo), _NEWEST)
    numbers = [each.id for each in newest if each.is_pull and each.is_open][:_PULLS_TRIED]
    for number in numbers:
        pull = ctx.read_pull(str(number))
        tasks = TaskList.of(read_review(ctx, pull, ctx.config.feedback, ""))
        if tasks.is_worth_posting:
            return f"On {pull.name} it would say:\n{markdown.quote(tasks.text(_LIST_LIMIT))}"
    if numbers:
        return f"No reviewer has asked for anything on {', '.join(f'#{each}' for each in numbers)}."
    return "No recent pull request is open."
