"""Ends a step, as done or as set aside: makes its commit and records its progress."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from viber_gh.errors import ViberError
from viber_gh.formats.plans import progress as status_file
from viber_gh.formats.plans.standing import HELD
from viber_gh.formats.sources import text_of
from viber_gh.git import working
from viber_gh.git.command import GitFailed
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index
from viber_gh.jobs.plan import recovery
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.message import CommitMessage, CommitOptions, CommitWording, compose
from viber_gh.jobs.plan.runner import PassedStep, StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.system import cancellation
from viber_gh.text import escape


@dataclass(frozen=True)
class FinishedStep:
    """A step's commit, if it got one, and what the user should know about it."""

    commit: str | None
    note: str


def finish(
    runner: StepRunner, step: PlanStep, record: ActiveStep, passed: PassedStep, options: CommitOptions
) -> FinishedStep:
    """Commit a step that has passed, and mark it as done."""
    tree = working.overlaid(runner.root, runner.head, passed.tree, passed.paths)
    wording = compose(runner.root, step, tree, passed.reply, options)
    if step.plan.is_checklist:
        return _finish_with_a_tick(runner, step, record, passed, wording)
    closing = _with_state(runner, step.task.id, is_done=True) | dict(passed.closing)
    note = wording.note
    if step.reply_file and wording.for_the_reply_file:
        reply = f"{runner.written_reply(step)}\n\n{wording.for_the_reply_file}\n"
        closing[step.reply_file] = reply.lstrip("\n")
        note = f"{note} Your words were added to the reply in {step.reply_file}.".lstrip()
    message = wording.message if step.may_write or runner.commits_progress() else None
    check = partial(_check_hooks_work, runner, step, record, passed)
    return FinishedStep(_close(runner, record, passed, closing, message, check), note)


def _finish_with_a_tick(
    runner: StepRunner, step: PlanStep, record: ActiveStep, passed: PassedStep, wording: CommitWording
) -> FinishedStep:
    """Tick the box in the working tree, and then commit, so that the user's file passes git's filters.

    While the step is active its tick does not count, so a kill in between loses nothing.
    """
    note = wording.note
    if not (note or passed.paths or step.task.parts):
        note = "It changed no file, and nothing checked that it was done."
    runner.store.save(record)
    with runner.ticks.ticking(step):
        passed = replace(passed, tree=runner.tree())
        check = partial(_check_hooks_work, runner, step, record, passed)
        is_worth_a_commit = passed.paths or runner.commits_progress()
        message = wording.message if is_worth_a_commit else None
        return FinishedStep(_close(runner, record, passed, dict(passed.closing), message, check), note)


def set_aside(runner: StepRunner, record: ActiveStep) -> None:
    """Record that the step's tries are used up, and why."""
    closing, message = _with_ruling(runner, record), None
    if not runner.progress.plan.is_checklist:
        closing = _with_state(runner, record.task, is_done=False) | closing
    if _commits_notes(runner):
        message = CommitMessage(f"chore(viber): set {record.task} aside")
    no_work = PassedStep(runner.tree(), (), "")
    _close(runner, record, no_work, closing, message, partial(_refuse_hooks_work, runner))


def apart_from_tasks(
    runner: StepRunner, name: str, paths: Sequence[str], closing: dict[str, str], subject: str, body: str = ""
) -> None:
    """Commit checked work that belongs to no task, and write the `closing` files."""
    tree = runner.tree()
    message = CommitMessage(subject, body) if paths or _commits_notes(runner) else None
    record = ActiveStep(runner.path, name, runner.head, tree)

    def check_hooks_work(changed: Sequence[str]) -> None:
        _refuse_hooks_work(runner, [path for path in changed if path not in paths])

    try:
        _close(runner, record, PassedStep(tree, paths, ""), closing, message, check_hooks_work)
    except ViberError:
        runner.store.clear()
        raise


def _commits_notes(runner: StepRunner) -> bool:
    """Tell whether the files that we keep for the plan belong in commits. A checklist's never do."""
    return not runner.progress.plan.is_checklist and runner.commits_progress()


def _close(
    runner: StepRunner,
    record: ActiveStep,
    passed: PassedStep,
    closing: dict[str, str],
    message: CommitMessage | None,
    check_hooks_work: Callable[[Sequence[str]], None],
) -> str | None:
    """Make the commit, if there is a message, and then write the `closing` files.

    If a hook changes the commit, it stands only once `check_hooks_work` has accepted those paths.
    """
    cancellation.check()
    pending = replace(record, closing=closing, commit_parent=runner.head)
    if message:
        pending = _commit(runner, record, pending, passed, message)
        try:
            cancellation.check()  # It may have come while a hook ran.
            if unchecked := working.changed(runner.root, pending.commit_tree, "HEAD"):
                check_hooks_work(unchecked)
        except (ViberError, cancellation.Cancelled):
            working.uncommit(runner.root, pending.commit_parent)
            runner.store.save(record)
            raise
    else:
        runner.store.save(pending)
    recovery.complete(runner.store, pending)
    runner.forget_progress()
    return runner.head if message else None


def _commit(
    runner: StepRunner, record: ActiveStep, pending: ActiveStep, passed: PassedStep, message: CommitMessage
) -> ActiveStep:
    """Commit from a private index, and return `pending` with the facts by which the commit is known."""
    root, paths, texts = runner.root, list(passed.paths), {}
    if runner.commits_progress():
        paths += filter(runner.is_own, working.changed(root, pending.commit_parent, passed.tree))
        texts = pending.closing if _commits_notes(runner) else {}
    with Index.for_a_commit(CommitTree(root, pending.commit_parent)) as index:
        index.take(CommitTree(root, passed.tree), paths)
        index.write({path: text.encode() for path, text in texts.items()}, {})
        tree = index.snapshot().commit
        pending = replace(
            pending, commit_subject=message.subject, commit_trailer=message.trailer, commit_tree=tree
        )
        runner.store.save(pending)
        try:
            index.commit(str(message))
        except GitFailed as failure:
            runner.store.save(record)
            remedy = "The step's work is kept. Mend what git or its hook says, and run this again."
            raise GitFailed(failure.cause, remedy) from failure
        # A formatter adds the working tree's progress again, which is still the old one.
        if texts.keys() & working.changed(root, tree, "HEAD"):
            index.take(CommitTree(root, tree), texts)
            index.amend()
    return pending


def _check_hooks_work(
    runner: StepRunner, step: PlanStep, record: ActiveStep, passed: PassedStep, paths: Sequence[str]
) -> None:
    """Hold what a hook has changed in the commit to the same terms as the rest of it."""
    yours = set(working.changed(runner.root, record.base, record.tree))
    added = [path for path in paths if path not in passed.paths and not runner.is_own(path)]
    if foreign := [path for path in added if path in yours or not step.may_change(path)]:
        raise Rejected(
            f"A git hook added {listed(foreign)} to the commit, which was taken back.",
            "If that belongs to the task, add it to its Files.",
        )
    runner.notify(f"a hook changed {listed(paths)}, so the checks run again")
    if step.task.role:
        runner.check(step, record)
    else:
        runner.run_checks(step.commands, runner.tree(), step)


def _refuse_hooks_work(runner: StepRunner, paths: Sequence[str]) -> None:
    if foreign := [path for path in paths if not runner.is_own(path)]:
        cause = f"A git hook added {listed(foreign)} to a commit of progress, which was taken back."
        raise ViberError(cause, "Mend the hook, and run this again.")


def _with_state(runner: StepRunner, task: str, *, is_done: bool) -> dict[str, str]:
    """Return the progress file's new text, by its path. A task that is set aside stays open."""
    progress = runner.progress
    path = progress.file
    text = text_of(runner.source, path)
    if progress.is_viber_1:
        state = json.loads(text or "{}")
        tasks = state.setdefault("tasks", {})
        tasks.setdefault(task if task in tasks else task[1:], {})["state"] = "done" if is_done else HELD
        return {path: json.dumps(state, indent=2, ensure_ascii=False) + "\n"}
    old = status_file.Progress() if text is None else status_file.parse(text)
    done, aside = ([each for each in ids if each != task] for ids in (old.done, old.set_aside))
    (done if is_done else aside).append(task)
    new = replace(old, done=tuple(done), set_aside=tuple(aside))
    return {path: status_file.dump(new, len(progress.plan.tasks))}


def _with_ruling(runner: StepRunner, record: ActiveStep) -> dict[str, str]:
    """Return the new text of rulings.md, by its path, with a line on why the task was set aside."""
    path, tries = runner.progress.rulings_file, len(record.failures)
    ruling = f"set aside after {tries} {'try' if tries == 1 else 'tries'}"
    if record.patch:
        ruling += f", with its diff in {record.patch}"
    why = escape.one_line(record.failures[-1]).replace("|", "¦")
    line = f"- {record.task}: {ruling} | why: {why} | cost if wrong: it and what waits for it stay undone\n"
    text = (text_of(runner.source, path) or "# Rulings\n\n").removesuffix("\n") + "\n"
    return {path: text if line in text else text + line}
