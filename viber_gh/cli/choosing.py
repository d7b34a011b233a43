"""Finds the plan or the run that the user means."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from viber_gh.cli.session import Session
from viber_gh.errors import BadInput
from viber_gh.formats.plans import homes
from viber_gh.formats.runs.of_branch import run_naming

_NAMED = 8


def branch_run(session: Session) -> str | None:
    branch = session.checkout.branch if session.checkout else None
    return run_naming(session.root, session.conventions, branch) if branch else None


def one_of(paths: Sequence[str], typed: str | None, noun: str, if_none: str) -> str:
    """By its whole name, else its slug, else any part of its name."""
    names = {path: homes.name_of(path).lower() for path in paths}
    word = (typed or "").lower().removesuffix(".md")
    fitting = (
        [path for path, name in names.items() if name == word]
        or [path for path, name in names.items() if word and name.partition("_")[2] == word]
        or [path for path, name in names.items() if word in name]
    )
    if len(fitting) > 1:
        listed = ", ".join(fitting[-_NAMED:]) + ", …" * (len(fitting) > _NAMED)
        raise BadInput(
            f"{len(fitting)} {noun}s {f'fit `{typed}`' if typed else 'are here'}: {listed}", "Name one."
        )
    if not fitting:
        raise BadInput(f"There is no {noun} {f'`{typed}`' if typed else 'here'}.", if_none)
    return fitting[0]


def plan_path(session: Session, typed: str | None) -> str:
    """From the repository's root."""
    if typed and (given := Path(typed)).exists():
        if (given / "plan.md" if given.is_dir() else given).is_file():
            return posixpath.normpath(session.from_root(typed) + "/plan.md" * given.is_dir())
        raise BadInput(f"{typed} holds no plan.md.", "Give the plan's file.")
    if not typed and (folder := branch_run(session)):
        return f"{folder}/plan.md"
    remedy = "`viber-gh plan list` shows them, and `viber-gh spec new` starts one."
    return one_of(homes.every_plan(session.root, session.conventions), typed, "plan", remedy)
