"""Decides what needs a person's yes or a warning: untrusted commands, changed checks, the default branch."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress

from viber_gh.config import loading
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.plans import verification
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.results import Unreadable
from viber_gh.formats.runners import is_narrowing
from viber_gh.formats.sources import Committed, text_of
from viber_gh.git import origin
from viber_gh.git.branch import default_branch
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.user import User
from viber_gh.system import files


def approves(user: User, step: PlanStep) -> bool:
    return user.said_yes or user.ask(f"Do you approve {step.task.name}?")


def warn_on_default_branch(ctx: Context) -> None:
    defaults = (default_branch(ctx.root, remote.name) for remote in ctx.clone.remotes)
    if (branch := ctx.branch) and branch in defaults:
        ctx.user.warn(
            f"Each step is a commit, and you are on {branch}. "
            "For a pull request, first run: git switch -c NAME"
        )


def warn_if_terms_changed(user: User, step: PlanStep, record: ActiveStep) -> bool:
    """Warn if the step's files or checks were edited after it began, and return whether they were."""
    if was_changed := record.terms not in (None, step.terms):
        user.warn(
            f"The files or the check of {step.task.id} were changed in the plan after it began, "
            "so finishing it needs a yes."
        )
    return was_changed


def require_trusted(user: User, runner: StepRunner, commands: Sequence[str], *, is_approved: bool) -> None:
    """Ask for a yes to each command that is not merged, and that the user has not approved or committed."""
    file = runner.store.folder / "approved"
    approved = (files.read_text(file, limit=10_000_000) or "").split()
    known = {*approved, _digest(verification.NO_STRAY_MARKERS)}
    if not (unapproved := [each for each in dict.fromkeys(commands) if _digest(each) not in known]):
        return
    committed, strangers = _committed_commands(runner)
    # A failed check's task narrows a command of the config to the failing tests.
    untrusted = [
        each
        for each in unapproved
        if not any(each == whole or is_narrowing(each, whole) for whole in committed)
    ]
    if not untrusted:
        return

    why = "The plan or the config has commands that are not committed, and that you have not approved"
    if strangers:
        authors = ", ".join(sorted(strangers))
        why = f"The plan or the config has changes by {authors} that were neither merged nor made here"
    is_approved = is_approved or user.said_yes
    if not (is_approved or user.may_prompt):
        shown = "; ".join(f"`{each}`" for each in untrusted)
        raise BadInput(f"{why}. These need a yes: {shown}", "Read them, and add --trust.")
    user.warn(f"{why}. These commands would run:")
    for command in untrusted:
        user.note("  $ " + command.replace("\n", "\n    "))
    if not (is_approved or user.ask("Run them?")):
        raise ViberError("Nothing was run.")
    files.write_text(file, "\n".join([*approved, *map(_digest, untrusted)]) + "\n")


def _committed_commands(runner: StepRunner) -> tuple[set[str], set[str]]:
    """Return the commands that are merged or that the user committed, and who else has unmerged changes."""
    checkout = Checkout(runner.root)
    merged = origin.default_branch_head(checkout)
    commands: set[str] = set()
    strangers: set[str] = set()
    # pr-feedback copies a command from the config into its plan, so either file can be the source.
    for path in (runner.path, *(each.as_posix() for each in files.CONFIG_PATHS)):
        if not (runner.root / path).exists():
            continue
        authors = origin.strangers_to(checkout, path, merged)
        strangers.update(authors)
        trusted_commits = {merged} if authors else {merged, runner.head}
        read = _commands_in_plan if path == runner.path else _commands_in_config
        for commit in filter(None, trusted_commits):
            with suppress(BadInput, Unreadable):
                commands.update(read(Committed(CommitTree(runner.root, commit), limit=SIZE_LIMIT), path))
    return commands, strangers


def _commands_in_plan(source: Committed, path: str) -> Iterator[str]:
    if plan := read_plan(source, path):
        yield from (each.text for task in plan.tasks for each in task.checks)


def _commands_in_config(source: Committed, path: str) -> Iterator[str]:
    if text := text_of(source, path):
        settings = loading.parse(text, path)
        yield from (settings.plans.agent.strip(), settings.plans.test, settings.feedback.verify)
        yield from (each.strip() for each in settings.ci.commands.values())
        if verify := " ".join(settings.feedback.verify.split()):
            yield from (each.text for each in verification.read(verify))


def _digest(command: str) -> str:
    return hashlib.sha256(command.encode(errors="replace")).hexdigest()
