"""`viber-gh plan`: finds the plans, and lints, shows, opens or deletes them."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.cli.views import findings as findings_view
from viber_gh.cli.views import plan
from viber_gh.errors import BadInput, ViberError
from viber_gh.formats import choosing
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.lint import lint as lint_plan
from viber_gh.formats.plans.lint import missing_files
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.standing import VIBER_1_STATE, PlanProgress, read_standing, status_path
from viber_gh.formats.plans.tasks import Layout, Plan
from viber_gh.formats.sources import Folder
from viber_gh.jobs.spec.trees import Working
from viber_gh.system import files
from viber_gh.text.findings import Finding, LintResult


@dataclass(frozen=True)
class _Anywhere(Folder):
    """A plan that the user names may lie outside the repository. One that is in it may not lead out."""

    def read(self, path: str) -> bytes | None:
        if not path.startswith("../"):
            return super().read(path)
        file = self.root / path
        return Folder(file.parent, limit=self.limit).read(file.name)


def plan_path(session: Session, typed: str | None) -> str:
    given = choosing.plan_at(session.root, session.folder, typed)
    return given or choosing.plan_named(session.root, session.conventions, session.branch, typed)


def standing_of(session: Session, path: str) -> PlanProgress:
    source = _Anywhere(session.root, limit=SIZE_LIMIT)
    if not (plan := read_plan(source, path)):
        raise BadInput(f"There is no file {path}.", "`viber-gh plan list` shows the plans.")
    return read_standing(source, plan)


def lint(session: Session, names: Sequence[str]) -> int:
    paths = [plan_path(session, name) for name in names] or homes.every_plan(
        session.root, session.conventions
    )
    found: list[Finding] = []
    for path in paths:
        try:
            progress = standing_of(session, path)
            found += [*lint_plan(progress.plan), *missing_files(progress, session.root)]
        except BadInput as error:
            if names:
                raise
            found.append(Finding.of(error, path))
    step = f"viber-gh plan show {shlex.join(names[:1])}".rstrip() if paths else "viber-gh spec new"
    if (
        not names
        and len(paths) > 1
        and not choosing.branch_run(session.root, session.conventions, session.branch)
    ):
        step = "viber-gh plan list"
    result = LintResult(found, len(paths), "plan", step)
    findings_view.show(result, as_json=session.as_json)
    return result.exit_code


def list_plans(session: Session) -> int:
    standings = []
    for path in homes.every_plan(session.root, session.conventions):
        try:
            standings.append(standing_of(session, path))
        except BadInput as error:
            terminal.warn(str(error))
    plan.listed(standings, session.as_json)
    return 0


def show(session: Session, name: str | None) -> int:
    progress = standing_of(session, plan_path(session, name))
    is_run = progress.plan.path.startswith(f"{session.conventions.runs}/")
    plan.shown(progress, lint_plan(progress.plan), session.as_json, is_run=is_run)
    return 0


def open_plan(session: Session, name: str | None) -> int:
    path = plan_path(session, name)
    editor = next(filter(None, map(os.environ.get, ("GH_EDITOR", "VISUAL", "EDITOR"))), None)
    if session.dry_run:
        plan.acted("would open", [path], session.as_json)
        return 0
    if not editor and not terminal.is_interactive():
        raise BadInput("There is no terminal to open an editor in.", f"Set EDITOR, or open {path} yourself.")
    try:
        click.edit(filename=str(session.root / path), editor=editor)
    except click.ClickException as failure:
        raise ViberError(
            f"{failure.message}.", "Set EDITOR to your editor, such as `code --wait`."
        ) from failure
    lint(session, [files.relative(session.root / path)])
    return 0


def _is_a_plan(plan: Plan) -> bool:
    """Any how-to has numbered steps."""
    return bool(plan.tasks) and (plan.layout is not Layout.PLAIN or "plan" in plan.path.lower())


def delete(session: Session, name: str | None) -> int:
    root, path = session.root, plan_path(session, name)
    folder = files.inside(root, (root / path).parent)
    if folder.resolve() != (root.resolve() / path).parent:
        raise BadInput(f"{path} is reached through a symbolic link.", "Name the plan where it really is.")
    if not homes.is_plan(path, session.conventions) and not _is_a_plan(standing_of(session, path).plan):
        raise BadInput(
            f"{path} is not a plan, so it was not deleted.", "`viber-gh plan list` shows the plans."
        )
    tree, home = Working(root), path.rpartition("/")[0]
    beside = [status_path(path), *([f"{home}/{VIBER_1_STATE}"] if path.endswith("/plan.md") else [])]
    # A VIPER plan is its folder. A run's folder also holds its spec, which stays.
    is_vipers = home.rpartition("/")[0] == homes.VIPER_PLANS and path.endswith("/plan.md")
    own = (each for each in beside if files.is_inside(folder, (root / each).parent) and tree.mode_of(each))
    doomed = [each for each in tree.under(home) if tree.mode_of(each)] if is_vipers else [path, *own]
    if session.dry_run:
        plan.acted("would delete", doomed, session.as_json)
        return 0
    session.confirm(f"Delete {', '.join(doomed)}?", verb="delete")
    for each in doomed:
        (root / each).unlink()
    for emptied in sorted({(root / each).parent for each in doomed} - {root}, reverse=True):
        with suppress(OSError):
            Path.rmdir(emptied)
    plan.acted("deleted", doomed, session.as_json)
    return 0
