"""What `viber-gh plan next`, `done` and `run` print."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from viber_gh.cli import terminal
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import State
from viber_gh.git.checkout import Checkout
from viber_gh.jobs.plan import fixup, progress_files
from viber_gh.jobs.plan.agent import ROLES, Agent
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.driver import StepOutcome
from viber_gh.jobs.plan.runner import FinishedStep, StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.text import escape

_COLOURS = {"done": "green", "failed": "yellow", "set aside": "red", "halted": "red"}
_LAST_LINES = 15


class Display:
    """In a terminal, one live line says what is being done and for how long. Results scroll above it."""

    def __init__(self) -> None:
        columns = (SpinnerColumn("line"), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
        self._is_live = sys.stderr.isatty()
        self._progress = Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._line = self._progress.add_task("")

    def __enter__(self) -> Self:
        if self._is_live:
            self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_live:
            self._progress.stop()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.__exit__()
        yield
        self.__enter__()

    def doing(self, text: str) -> None:
        if self._is_live:
            self._progress.reset(self._line, description=escape.one_line(text))
        else:
            terminal.note(f"{'':11}{escape.one_line(text)}")

    def outcome(self, outcome: StepOutcome) -> None:
        with self.paused():
            commit = f" ({outcome.commit[:7]})" if outcome.commit else ""
            terminal.say(
                f"{outcome.status:<11}{escape.one_line(outcome.step.task.name)}{commit}",
                _COLOURS.get(outcome.status),
                err=True,
            )
            for detail in filter(
                None, [outcome.reason, outcome.note, outcome.patch and f"Its diff is in {outcome.patch}."]
            ):
                terminal.note(f"{'':11}{escape.one_line(detail)}")
            _end_of(outcome.output)


def _end_of(output: str) -> None:
    terminal.quoted("\n".join(output.split("\n")[-_LAST_LINES:]), err=True)


def _facts(step: PlanStep) -> dict[str, object]:
    return {
        "id": step.task.id,
        "title": step.task.title,
        "type": step.type,
        "files": list(step.task.files),
        "commands": [each.text for each in step.commands],
        "needs_red_check": step.task.needs_red_check,
        "needs_a_yes": step.needs_a_yes,
        "addresses": step.task.addresses,
        "reply_file": step.reply_file,
    }


def _squashing(runner: StepRunner) -> str:
    """The commands that fold the plan's fixups in, if there are any."""
    if not (base := fixup.base_to_squash_on(runner.root, runner.progress.plan)):
        return ""
    # Moving to a newer base could bring conflicts that have nothing to do with the fixups.
    keep = " --keep-base" if base.has_moved_on else ""
    return f"git rebase -i --autosquash {shlex.quote(base.name)}{keep}, git push --force-with-lease"


def _afterwards(runner: StepRunner) -> str:
    plan, squashing = runner.progress.plan, _squashing(runner)
    if any(task.addresses for task in plan.tasks):
        command = f"viber-gh pr-feedback {plan.header.get('pull-options', '').rpartition('/')[2]}".rstrip()
        if squashing:
            return f"{squashing}, then {command} --reply"
        is_pushed = not Checkout(runner.root).commits_beyond(runner.head, [], or_any_remote=True)
        return f"{command}, to see what is still owed" if is_pushed else f"git push, then {command} --reply"
    if squashing:
        return squashing
    if runner.is_run and (runner.root / plan.path).with_name("qa.e2e.md").is_file():
        return "viber-gh e2e generate, commit what it writes, then viber-gh pr-create"
    return "viber-gh pr-create" + (
        f", or viber-gh spec archive {shlex.quote(homes.name_of(plan.path))}" if runner.is_run else ""
    )


def begun(runner: StepRunner, step: PlanStep | None, brief: str, as_json: bool) -> None:
    if as_json:
        terminal.print_json({"plan": runner.path, "step": _facts(step) if step else None, "brief": brief})
    else:
        terminal.say(
            f"{brief}\n\nNext: do it, then run: viber-gh plan done"
            if step
            else f"No task is open. Next: {_afterwards(runner)}"
        )


def finished(
    runner: StepRunner,
    step: PlanStep | None,
    result: FinishedStep | None,
    paths: Sequence[str],
    as_json: bool,
) -> None:
    commit, note = (result.commit, result.note) if result else (None, "")
    left = [task.id for task in runner.progress.having(State.OPEN)]
    if as_json:
        terminal.print_json(
            {
                "plan": runner.path,
                "step": _facts(step) if step else None,
                "commit": commit,
                "note": note or None,
                "paths": list(paths),
                "open": left,
            }
        )
        return
    if step:
        unchecked = " It names no command, so none was run." * (
            step.may_write and not step.commands and not step.is_question
        )
        terminal.say(
            f"Done: {escape.one_line(step.task.name)}{f' ({commit[:7]})' if commit else ''}.{unchecked}",
            "green",
        )
        if paths:
            terminal.say(f"  {escape.one_line(listed(paths))}")
        if note:
            terminal.say(f"  {escape.one_line(note)}")
    terminal.say(
        f"{len(left)} open. Next: viber-gh plan next {shlex.quote(runner.path)}"
        if left
        else f"No task is open. Next: {_afterwards(runner)}"
    )
    if left and _squashing(runner):
        terminal.say(f"Or stop here: {_afterwards(runner)}")


def _with_demand(command: Command) -> str:
    is_plain = not command.exit_code and command.prints is None
    return command.text if is_plain else f"{command.text}  # must {command.demand}"


def would_run(
    steps: Sequence[PlanStep], agent: Agent | None, tests: Sequence[Command], as_json: bool
) -> None:
    checks = [*(steps[0].commands if steps else ()), *tests]
    command = agent and agent.command_for(ROLES[0], "PROMPT_FILE", [each.text for each in checks])
    if as_json:
        terminal.print_json(
            {"agent": command, "steps": list(map(_facts, steps)), "tests": [each.text for each in tests]}
        )
        return
    for title, commands in (
        ("The agent", [command] if command else []),
        *((each.task.name, list(map(_with_demand, each.commands)) or ["(no command)"]) for each in steps),
        ("At the end", [each.text for each in tests]),
    ):
        if commands:
            terminal.say(escape.one_line(title))
            terminal.quoted("\n".join(commands))
    terminal.say("This was a dry run, so nothing was run.")


def summary(
    runner: StepRunner,
    outcomes: Sequence[StepOutcome],
    tests: Sequence[Command] | None,
    failure: Rejected | None,
    as_json: bool,
) -> int:
    """`tests` is None if the run stopped before them. Returns the exit code."""
    progress, path = runner.progress, shlex.quote(runner.path)
    left = [task.id for task in progress.having(State.OPEN)]
    aside = [name for name in left if name in progress.set_aside]
    stop = outcomes[-1].status if tests is None else None
    tested = (
        "not reached" if tests is None else "failed" if failure else "passed" if tests else "not configured"
    )
    exit_code = int(bool(failure or aside or stop == "halted"))
    if as_json:
        steps = [
            {
                "id": each.step.task.id,
                "status": each.status,
                "reason": each.reason or None,
                "commit": each.commit,
                "patch": each.patch,
                "note": each.note or None,
            }
            for each in outcomes
        ]
        terminal.print_json(
            {
                "plan": runner.path,
                "steps": steps,
                "open": left,
                "set_aside": aside,
                "stopped": stop,
                "tests": tested,
            }
        )
        return exit_code
    if failure:
        terminal.warn(failure.cause)
        _end_of(failure.output)
    counts = [f"{len(progress.having(State.DONE))} of {len(progress.plan.tasks)} done"]
    counts += [f"set aside: {', '.join(aside)} (see {progress_files.rulings_path(progress)})"] * bool(aside)
    counts += [f"{len(left) - len(aside)} more open"] * (len(left) > len(aside))
    hint = " (plans.test)" * (tests == [])
    terminal.say(f"\n{'; '.join(counts)}. The project's tests: {tested}{hint}. Nothing was pushed.")
    steps_after = {
        "paused": f"switch models if you want to, then run: viber-gh plan run {path}",
        "waiting": f"viber-gh plan done --approve, then viber-gh plan run {path}",
        "halted": f"mend that, commit any change, then run: viber-gh plan run {path}",
    }
    by_hand = f"viber-gh plan next {path} to do it yourself, or viber-gh plan run {path} --retry"
    otherwise = by_hand if aside else "mend the tests" if failure else _afterwards(runner)
    terminal.say(f"Next: {steps_after.get(stop or '', otherwise)}")
    return exit_code
