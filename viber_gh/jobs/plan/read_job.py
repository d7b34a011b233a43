"""`plan lint`, `plan list`, `plan show` and `plan open`, which themselves only read."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats import choosing
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.lint import lint, missing_files
from viber_gh.formats.plans.order import Order
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import Task
from viber_gh.formats.runs import spec_rules, users
from viber_gh.formats.sources import Folder
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import lookup
from viber_gh.jobs.plan.approved_text import is_a_draft
from viber_gh.system import cancellation, files
from viber_gh.text.findings import Finding, LintResult


@dataclass(frozen=True)
class TaskRow:
    """A task, and its place in the order of work."""

    task: Task
    state: str
    """`done`, `skipped`, `ready` or `waiting`. A checklist's task may also be `optional` or `begun`."""
    round: int
    waits_for: Sequence[str]


@dataclass(frozen=True)
class ShowPlanResult:
    """A plan's progress, with its tasks in the order of work. A checklist's stay as they are written."""

    progress: PlanProgress
    rows: Sequence[TaskRow]
    error_count: int
    is_run: bool


@dataclass(frozen=True)
class OpenPlanResult:
    """The plan and what lint found in it, which is None in a dry run."""

    path: str
    lint: LintResult | None


def lint_plans(ctx: Context, names: Sequence[str]) -> LintResult:
    """Check the named plans, or all of them, by the rules of their layout."""
    paths = [lookup.plan_path(ctx, name) for name in names] or homes.every_plan(ctx.root, ctx.conventions)
    findings: list[Finding] = []
    for path in paths:
        cancellation.check()
        try:
            progress = lookup.progress_at(ctx.root, path)
            findings += [*lint(progress.plan), *missing_files(progress, ctx.root)]
            if not path.startswith("../"):
                findings += spec_rules.unwritten(Folder(ctx.root, limit=SIZE_LIMIT), progress.plan)
                findings += users.unplanned(progress, ctx.root)
        except BadInput as error:
            if names:
                raise
            findings.append(Finding.of(error, path))
    return LintResult(findings, len(paths), "plan", f"viber-gh {_after_lint(ctx, names, paths)}")


def _after_lint(ctx: Context, names: Sequence[str], paths: Sequence[str]) -> str:
    if len(paths) == 1 and ctx.checkout and is_a_draft(ctx.root, paths[0]):
        return f"plan approve {shlex.quote(names[0])}" if names else "plan approve"
    if names:
        return f"plan show {shlex.quote(names[0])}"
    if not paths:
        return "spec new"
    if len(choosing.likeliest(ctx.root, ctx.conventions, ctx.branch, paths)) == 1:
        return "plan show"
    return "plan list"


def list_plans(ctx: Context) -> list[PlanProgress]:
    """Read every plan, and warn of those that cannot be read."""
    plans = []
    for path in homes.every_plan(ctx.root, ctx.conventions):
        try:
            plans.append(lookup.progress_at(ctx.root, path))
        except BadInput as error:
            ctx.user.warn(str(error))
    return plans


def show_plan(ctx: Context, name: str | None) -> ShowPlanResult:
    """Work out the state of each of a plan's tasks, and their order."""
    progress = lookup.progress_at(ctx.root, lookup.plan_path(ctx, name))
    plan, order = progress.plan, Order(progress.plan)
    ready = {task.id for task in order.ready(progress.closed_ids)}
    rows = []
    for task in plan.tasks if plan.is_checklist else order.arranged(plan.tasks):
        state: str = progress.state_of(task)
        if state is State.OPEN:
            state = "begun" if task.is_begun else "ready" if task.id in ready else "waiting"
        elif state is State.SKIPPED and task.is_optional:
            state = "optional"
        rows.append(TaskRow(task, state, order.rounds[task.id], order.needs[task.id]))
    error_count = sum(each.level == "error" for each in lint(plan))
    return ShowPlanResult(progress, rows, error_count, lookup.is_in_a_run(ctx, plan.path))


def open_plan(ctx: Context, name: str | None, edit: Callable[[str], None]) -> OpenPlanResult:
    """Have the user edit a plan, and lint it. `edit` gets its path, and returns when the editor closes."""
    path = lookup.plan_path(ctx, name)
    if ctx.dry_run:
        return OpenPlanResult(path, None)
    edit(path)
    return OpenPlanResult(path, lint_plans(ctx, [files.relative(ctx.root / path, ctx.folder)]))
