"""What `viber-gh plan next`, `done` and `run` print."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from viber_gh.cli import terminal
from viber_gh.cli.views import verify
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import State
from viber_gh.formats.plans.tasks import Plan
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import fixup, lookup
from viber_gh.jobs.plan.approve_job import ApproveResult
from viber_gh.jobs.plan.checks import listed
from viber_gh.jobs.plan.done_job import DoneResult
from viber_gh.jobs.plan.driver import StepOutcome
from viber_gh.jobs.plan.next_job import NextResult
from viber_gh.jobs.plan.reviewer import BRANCH
from viber_gh.jobs.plan.run_job import RunPlanResult
from viber_gh.jobs.plan.step import StepPreview
from viber_gh.jobs.verify.job import TRAILER
from viber_gh.text import escape
from viber_gh.text.counts import counted

_COLOURS = {"done": "green", "failed": "yellow", "set aside": "red", "halted": "red"}
_INDENT = " " * 11
_LAST_LINES = 15


class LiveDisplay:
    """Shows a run. In a terminal one live line says what is being done, and results scroll above it."""

    def __init__(self) -> None:
        columns = (SpinnerColumn("line"), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
        self._is_terminal = sys.stderr.isatty()
        self._progress = Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._line = self._progress.add_task("")

    def live(self) -> AbstractContextManager[object]:
        return self._progress if self._is_terminal else nullcontext()

    @contextmanager
    def paused(self) -> Iterator[None]:
        if self._is_terminal:
            self._progress.stop()
        yield
        if self._is_terminal:
            self._progress.start()

    def doing(self, text: str) -> None:
        if self._is_terminal:
            self._progress.reset(self._line, description=escape.one_line(text))
        else:
            terminal.note(_INDENT + escape.one_line(text))

    def outcome(self, outcome: StepOutcome) -> None:
        heading = f"{outcome.status:<11}{escape.one_line(outcome.step.task.name)}{_sha(outcome.commit)}"
        details = [outcome.reason, outcome.note]
        if outcome.patch:
            details.append(f"Its diff is in {outcome.patch}.")
        with self.paused():
            terminal.say(heading, _COLOURS.get(outcome.status), err=True)
            for detail in filter(None, details):
                terminal.note(_INDENT + escape.one_line(detail))
            _show_end_of(outcome.output)


def _sha(commit: str | None) -> str:
    return f" ({commit[:7]})" if commit else ""


def _show_end_of(output: str) -> None:
    terminal.quoted("\n".join(output.split("\n")[-_LAST_LINES:]), err=True)


def _squash_commands(ctx: Context, plan: Plan) -> str:
    """Return the commands that fold the plan's fixups in, if there are any."""
    if not (base := fixup.base_to_squash_on(ctx.root, plan)):
        return ""
    # Moving to a newer base could bring conflicts that have nothing to do with the fixups.
    keep = " --keep-base" if base.has_moved_on else ""
    return f"git rebase -i --autosquash {shlex.quote(base.name)}{keep}, git push --force-with-lease"


def _afterwards(ctx: Context, plan: Plan, *, is_verified: bool = False) -> str:
    """Return what to run once the work on the plan is over."""
    squash = _squash_commands(ctx, plan)
    if plan.tasks and all(task.fixes_a_check for task in plan.tasks):
        return f"{squash or 'git push'}, then viber-gh ci --watch"
    if any(task.addresses for task in plan.tasks):
        command = f"viber-gh pr-feedback {plan.header.get('pull-request', '').rpartition('/')[2]}".rstrip()
        if squash:
            return f"{squash}, then {command} --reply"
        is_pushed = not ctx.clone.commits_beyond(ctx.code().commit, [], or_any_remote=True)
        return f"{command}, to see what is still owed" if is_pushed else f"git push, then {command} --reply"
    if squash:
        return squash
    to_a_pull_request = "viber-gh pr-create" if is_verified else "viber-gh verify, then viber-gh pr-create"
    if not lookup.is_in_a_run(ctx, plan.path):
        return to_a_pull_request
    if (ctx.root / plan.path).with_name("qa.e2e.md").is_file():
        return f"viber-gh e2e generate, commit what it writes, then {to_a_pull_request}"
    return f"{to_a_pull_request}, or viber-gh spec archive {shlex.quote(homes.name_of(plan.path))}"


def show_approval(result: ApproveResult) -> None:
    path = shlex.quote(result.plan)
    if result.is_approved:
        terminal.say(f"Approved {result.plan}, as it reads now.", "green")
        terminal.say(f"Next: viber-gh plan run {path}, or viber-gh plan next {path} to do it yourself")
    else:
        terminal.say(f"This was a dry run, so nothing was approved. Next: viber-gh plan approve {path}")


def show_next(ctx: Context, result: NextResult) -> None:
    if result.step:
        terminal.say(f"{result.brief}\n\nNext: do it, then run: viber-gh plan done")
    else:
        terminal.say(f"No task is open. Next: {_afterwards(ctx, result.progress.plan)}")


def show_done(ctx: Context, result: DoneResult) -> None:
    if step := result.step:
        heading = f"Done: {escape.one_line(step.task.name)}{_sha(result.commit)}."
        if step.may_write and not step.commands and not step.is_question:
            heading += " It names no command, so none was run."
        terminal.say(heading, "green")
        for detail in filter(None, [listed(result.paths), result.note]):
            terminal.say(f"  {escape.one_line(detail)}")
    plan, left = result.progress.plan, result.progress.open_ids
    if not left:
        terminal.say(f"No task is open. Next: {_afterwards(ctx, plan)}")
        return
    terminal.say(f"{len(left)} open. Next: viber-gh plan next {shlex.quote(plan.path)}")
    if _squash_commands(ctx, plan):
        terminal.say(f"Or stop here: {_afterwards(ctx, plan)}")


def show_preview(preview: StepPreview) -> None:
    if preview.agent_command:
        _show_commands("The agent", [preview.agent_command])
    for step in preview.steps:
        _show_commands(step.task.name, [_with_demand(each) for each in step.commands] or ["(no command)"])
    if preview.tests:
        _show_commands("At the end", [each.text for each in preview.tests])
    terminal.say("This was a dry run, so nothing was run.")


def _show_commands(title: str, commands: Sequence[str]) -> None:
    terminal.say(escape.one_line(title))
    terminal.quoted("\n".join(commands))


def _with_demand(command: Command) -> str:
    is_plain = not command.exit_code and command.prints is None
    return command.text if is_plain else f"{command.text}  # must {command.demand}"


def _show_reviews(result: RunPlanResult) -> None:
    for review in result.reviews:
        subject = "the branch" if review.subject == BRANCH else review.subject
        after = f" after {counted(review.rounds, 'revision')}" if review.rounds else ""
        left = counted(len(review.findings), "finding", zero="no")
        terminal.say(f"Review of {subject}{after}: {left}", "red" if review.is_blocked else None)
        for each in review.findings:
            terminal.say(f"  {'Blocking' if each.is_blocking else 'Minor'} {escape.one_line(str(each))}")
    if any(each.findings for each in result.reviews):
        terminal.say(f"They are recorded in {result.progress.rulings_file}.")
    if result.not_reviewed:
        terminal.warn(f"The branch was not reviewed. {result.not_reviewed.cause}")
        _show_end_of(result.not_reviewed.output)


def show_run(ctx: Context, result: RunPlanResult) -> None:
    _show_reviews(result)
    ending = result.ending
    if ending.report:
        verify.show(ending.report)
    elif ending.weakened:
        verify.show_weakened(ending.weakened)
    if ending.failure:
        terminal.warn(ending.failure.cause)
        _show_end_of(ending.failure.output)
    progress = result.progress
    counts = f"{len(progress.having(State.DONE))} of {len(progress.plan.tasks)} done"
    if result.set_aside:
        counts += f"; set aside: {', '.join(result.set_aside)} (see {progress.rulings_file})"
    if others := len(progress.open_ids) - len(result.set_aside):
        counts += f"; {others} more open"
    hint = " (plans.test)" if ending.tests == "not configured" else ""
    terminal.say(f"\n{counts}. The project's tests: {ending.tests}{hint}. Nothing was pushed.")
    if result.question:
        terminal.say("The bug was not reproduced, so no fix was tried.")
    terminal.say(f"Next: {_after_run(ctx, result)}")


def _after_run(ctx: Context, result: RunPlanResult) -> str:
    path = shlex.quote(result.progress.plan.path)
    again = f"viber-gh plan run {path}{' --review' if result.is_reviewed else ''}"
    if result.question and result.stopped != "halted":
        issue = result.progress.plan.header.get("issue", "ISSUE").rpartition("/")[2]
        return f"read {result.question}, and ask the reporter with: viber-gh fix {issue} --ask"
    if result.stopped:
        return {
            "paused": f"switch models if you want to, then run: {again}",
            "waiting": f"viber-gh plan done --approve, then {again}",
            "halted": f"mend that, commit any change of yours, then run: {again}",
        }[result.stopped]
    if result.set_aside:
        return f"viber-gh plan next {path} to do it yourself, or {again} --retry"
    if result.ending.weakened and result.ending.tests != "failed":
        return f"put those tests back, or commit a line `{TRAILER}`. Then run: {again}"
    if result.ending.has_failed:
        return f"mend the tests, commit, and run: {again}"
    if result.not_reviewed:
        return again
    onwards = _afterwards(ctx, result.progress.plan, is_verified=result.ending.report is not None)
    if any(each.is_blocked for each in result.reviews):
        return f"weigh the blocking findings yourself, then: {onwards}"
    return onwards
