"""Decides which commands of a plan or the config may run without a question."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from viber_gh.config import loading
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.plans import verification
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.results import Unreadable
from viber_gh.formats.runners import is_narrowing
from viber_gh.formats.sources import Committed, text_of
from viber_gh.git import origin
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import git_folder
from viber_gh.jobs.user import User
from viber_gh.system import files


def require_trusted(
    user: User,
    root: Path,
    commands: Sequence[str],
    *,
    flag: str,
    plan: str | None = None,
    is_approved: bool = False,
) -> list[str]:
    """Ask for a yes to each command that is not merged, and that the user has not approved or committed.

    `flag` is the one that gives the yes in advance. Return the commands that needed one.
    """
    known = {*_approved(root), _digest(verification.NO_STRAY_MARKERS)}
    if not (unapproved := [each for each in dict.fromkeys(commands) if _digest(each) not in known]):
        return []
    committed, strangers = _committed_commands(root, plan)
    # A failed check's task narrows a command of the config to the failing tests.
    untrusted = [
        each
        for each in unapproved
        if not any(each == whole or is_narrowing(each, whole) for whole in committed)
    ]
    if not untrusted:
        return []

    why = "The plan or the config has commands that are not committed, and that you have not approved"
    if strangers:
        authors = ", ".join(sorted(strangers))
        why = f"The plan or the config has changes by {authors} that were neither merged nor made here"
    is_approved = is_approved or user.said_yes
    if not (is_approved or user.may_prompt):
        shown = "; ".join(f"`{each}`" for each in untrusted)
        raise BadInput(f"{why}. These need a yes: {shown}", f"Read them, and add {flag}.")
    user.warn(f"{why}. These commands would run:")
    for command in untrusted:
        user.note("  $ " + command.replace("\n", "\n    "))
    if not (is_approved or user.ask("Run them?")):
        raise ViberError("Nothing was run.")
    remember(root, untrusted)
    return untrusted


def remember(root: Path, commands: Sequence[str]) -> None:
    """Note that the user has approved these commands, in this clone."""
    digests = dict.fromkeys([*_approved(root), *map(_digest, commands)])
    files.write_text(_approvals_file(root), "\n".join(digests) + "\n")


def _approvals_file(root: Path) -> Path:
    return git_folder(root) / "viber-gh" / "approved"


def _approved(root: Path) -> list[str]:
    return (files.read_text(_approvals_file(root), limit=10_000_000) or "").split()


def _committed_commands(root: Path, plan: str | None) -> tuple[set[str], set[str]]:
    """Return the commands that are merged or that the user committed, and who else has unmerged changes."""
    checkout = Checkout(root)
    merged = origin.default_branch_head(checkout)
    commands: set[str] = set()
    strangers: set[str] = set()
    # pr-feedback copies a command from the config into its plan, so either file can be the source.
    for path in filter(None, [plan, *(each.as_posix() for each in files.CONFIG_PATHS)]):
        if not (root / path).exists():
            continue
        authors = origin.strangers_to(checkout, path, merged)
        strangers.update(authors)
        trusted_commits = {merged} if authors else {merged, checkout.head}
        read = _commands_in_plan if path == plan else _commands_in_config
        for commit in filter(None, trusted_commits):
            with suppress(BadInput, Unreadable):
                commands.update(read(Committed(CommitTree(root, commit), limit=SIZE_LIMIT), path))
    return commands, strangers


def _commands_in_plan(source: Committed, path: str) -> Iterator[str]:
    if plan := read_plan(source, path):
        yield from (each.text for task in plan.tasks for each in task.checks)


def _commands_in_config(source: Committed, path: str) -> Iterator[str]:
    if text := text_of(source, path):
        settings = loading.parse(text, path)
        yield from (
            settings.plans.agent.strip(),
            settings.plans.reviewer.strip(),
            settings.plans.test,
            settings.feedback.verify,
        )
        yield from (each.strip() for each in settings.ci.commands.values())
        if verify := " ".join(settings.feedback.verify.split()):
            yield from (each.text for each in verification.read(verify))


def _digest(command: str) -> str:
    return hashlib.sha256(command.encode(errors="replace")).hexdigest()
