"""`viber-gh plan next`, `done` and `run`: opens the desk, asks for what needs a yes, and reports."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress

import click

from viber_gh.cli import terminal
from viber_gh.cli.plan_run import plan_path
from viber_gh.cli.session import Session
from viber_gh.cli.views import plan_work as view
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats import choosing
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import State, read_standing
from viber_gh.formats.plans.tasks import UNWRITTEN
from viber_gh.formats.sources import Folder
from viber_gh.git.branch import default_branch
from viber_gh.jobs.plan.active_step import ActiveStep, ActiveStepStore
from viber_gh.jobs.plan.agent import Agent
from viber_gh.jobs.plan.backup import Backup
from viber_gh.jobs.plan.brief import brief
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.driver import Driver
from viber_gh.jobs.plan.message import CommitOptions
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.plan.trust import CommandTrust
from viber_gh.text import escape


def _desk(session: Session, name: str | None, notify: Callable[[str], None] = terminal.note) -> StepRunner:
    root = session.clone.root
    if not session.dry_run:
        # The agent of a run that was killed may have deleted the plan itself.
        with ActiveStepStore(root).locked():
            Backup(root, notify).recover()
    path = (not name and _plan_at_work(session)) or plan_path(session, name)
    is_run = path.startswith(f"{session.conventions.runs}/")
    return StepRunner(root, path, is_run=is_run, seconds=session.config.plans.verify_timeout, notify=notify)


def _plan_at_work(session: Session) -> str | None:
    """The one with a step in hand, else the branch's own or the only one that has an open task."""
    if (record := ActiveStepStore(session.root).load()) and (session.root / record.plan).exists():
        return record.plan
    source, unfinished = Folder(session.root, limit=SIZE_LIMIT), []
    for path in homes.every_plan(session.root, session.conventions):
        with suppress(BadInput):
            if (plan := read_plan(source, path)) and read_standing(source, plan).having(State.OPEN):
                unfinished.append(path)
    own = f"{choosing.branch_run(session.root, session.conventions, session.branch)}/plan.md"
    return own if own in unfinished else choosing.one_of(unfinished, None, "plan", "") if unfinished else None


def _require_trusted(
    session: Session, runner: StepRunner, commands: Sequence[str], *, is_told_to: bool
) -> None:
    trust = CommandTrust(runner, commands)
    if not trust.commands:
        return
    who = "The plan or the config has commands that are not committed, and that you have not approved"
    if trust.strangers:
        strangers = ", ".join(trust.strangers)
        who = f"The plan or the config has changes by {strangers} that were neither merged nor made here"
    if not (is_told_to or session.yes or session.may_prompt):
        shown = "; ".join(f"`{each}`" for each in trust.commands)
        raise BadInput(f"{who}. These need a yes: {shown}", "Read them, and add --trust.")
    terminal.warn(f"{who}. These commands would run:")
    for command in trust.commands:
        terminal.note("  $ " + command.replace("\n", "\n    "))
    if not (is_told_to or session.yes or click.confirm("Run them?", err=True)):
        raise ViberError("Nothing was run.")
    trust.approve()


def _open_commands(runner: StepRunner) -> list[str]:
    steps = (PlanStep(runner.progress.plan, task) for task in runner.progress.having(State.OPEN))
    return [each.text for step in steps for each in step.commands]


def _asks_yes(session: Session, step: PlanStep) -> bool:
    return session.yes or (
        session.may_prompt and click.confirm(f"Do you approve {escape.one_line(step.task.name)}?", err=True)
    )


def _warn_on_default_branch(session: Session) -> None:
    checkout = session.clone
    if checkout.branch and any(
        checkout.branch == default_branch(checkout.root, remote.name) for remote in checkout.remotes
    ):
        terminal.warn(
            f"Each step is a commit, and you are on {checkout.branch}. "
            "For a pull request, first run: git switch -c NAME"
        )


def _warn_if_terms_changed(step: PlanStep, record: ActiveStep) -> bool:
    if was_changed := record.terms not in (None, step.terms):
        terminal.warn(
            f"The files or the check of {step.task.id} were changed in the plan after it began, "
            "so finishing it needs a yes."
        )
    return was_changed


def next_step(session: Session, name: str | None, task: str | None, again: bool) -> int:
    runner = _desk(session, name)
    with nullcontext() if session.dry_run else runner.alone():
        step = runner.choose(task)
        if step and not again and (record := runner.active_step(step)):
            _warn_if_terms_changed(step, record)
        elif step and not session.dry_run:
            _warn_on_default_branch(session)
            runner.begin(step)
        view.begun(runner, step, brief(runner, step, None, for_agent=False) if step else "", session.as_json)
    return 0


def done(
    session: Session,
    name: str | None,
    task: str | None,
    message: str,
    fixup: bool,
    allow_empty: bool,
    approve: bool,
    trust: bool,
) -> int:
    runner = _desk(session, name)
    with nullcontext() if session.dry_run else runner.alone():
        if not (step := runner.choose(task)):
            view.finished(runner, None, None, (), session.as_json)
            return 0
        if not task and (begun := runner.active_step()) and begun.task != step.task.id:
            raise BadInput(
                f"{begun.task} was begun, and is no longer open, so nothing was committed.",
                f"Begin {step.task.id} with: viber-gh plan next",
            )
        if fixup:
            runner.require_fit_for_fixups()
        if session.dry_run:
            view.would_run([step], None, [], session.as_json)
            return 0
        # The step's commit may hold the plan, after which all of its commands count as the user's.
        _require_trusted(session, runner, _open_commands(runner), is_told_to=trust)
        record = runner.active_step(step) or ActiveStep(runner.path, step.task.id, runner.head, runner.head)
        try:
            passed = runner.check(step, record, allow_empty=allow_empty)
        except Rejected as rejection:
            terminal.quoted(rejection.output, err=True)
            raise
        was_changed = _warn_if_terms_changed(step, record)
        if (step.needs_a_yes or was_changed) and not (approve or _asks_yes(session, step)):
            raise BadInput(f"{step.task.name} waits for a person's yes.", "Once you have it, add --approve.")
        finished = runner.finish(step, record, passed, CommitOptions(message, as_fixup=fixup))
        if left_out := runner.uncommitted():
            terminal.warn(f"These are not committed, though the check saw them: {listed(left_out)}")
            if step.is_review and finished.commit and not record.knows_the_start:
                terminal.note("If one is the task's work, `git add` it and run: git commit --amend --no-edit")
        view.finished(runner, step, finished, passed.paths, session.as_json)
    return 0


def run(session: Session, name: str | None, agent: str | None, retry: bool, fixup: bool, trust: bool) -> int:
    if os.environ.get("GITHUB_EVENT_NAME"):
        raise BadInput("`plan run` is never started by an event.", "Run it in a terminal.")
    config, display = session.config, view.Display()
    runner, worker = _desk(session, name, display.doing), Agent.of(config, agent)
    with nullcontext() if session.dry_run else runner.alone():
        plan = runner.progress.plan
        steps = [PlanStep(plan, task) for task in runner.progress.having(State.OPEN)]
        if unwritten := next(
            (each.task for each in steps if each.task.verification.startswith(UNWRITTEN)), None
        ):
            where = f"{plan.path}:{unwritten.line_of('verification')}"
            raise BadInput(
                f"{where}: {unwritten.id}'s Verification is not written yet.",
                "Give the command that checks it.",
            )
        if fixup:
            runner.require_fit_for_fixups()
        project_tests = config.plans.test or config.feedback.verify
        tests = [Command(project_tests)] if project_tests else []
        if session.dry_run:
            view.would_run(steps, worker, tests, session.as_json)
            return 0
        commands = [] if agent or worker.is_preset else [worker.command]
        commands += [*_open_commands(runner), *(each.text for each in tests)]
        _require_trusted(session, runner, commands, is_told_to=trust)
        _warn_on_default_branch(session)

        def approve(step: PlanStep, said: str) -> bool:
            with display.paused():
                terminal.quoted(said, err=True)
                return _asks_yes(session, step)

        driver = Driver(
            runner, worker, config.plans.tries, display.outcome, approve, as_fixup=fixup, tests=tests
        )
        with display:
            has_ended = driver.run(retry=retry)
            failure = driver.test() if has_ended else None
        return view.summary(runner, driver.outcomes, tests if has_ended else None, failure, session.as_json)
