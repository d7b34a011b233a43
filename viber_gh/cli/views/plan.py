"""What `viber-gh plan list`, `show`, `open` and `delete` print."""

import shlex
from collections.abc import Sequence
from itertools import groupby

from viber_gh.cli import terminal
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import Layout, Task
from viber_gh.jobs.plan import output
from viber_gh.jobs.plan.read_job import ShowPlanResult
from viber_gh.text import escape
from viber_gh.text.counts import counted

_COLOURS = {"done": "green", "skipped": "yellow", "ready": "bold", "begun": "bold"}
_LONGEST_TITLE = 80


def show_list(plans: Sequence[PlanProgress]) -> None:
    if not plans:
        terminal.say("There is no plan here. Next: viber-gh spec new")
        return
    rows = []
    for progress in plans:
        plan, done = progress.plan, len(progress.having(State.DONE))
        rows.append((plan.layout, f"{done}/{len(plan.tasks)}", plan.path, plan.title))
    terminal.plain_table(("LAYOUT", "DONE", "PLAN", "TITLE"), rows)
    terminal.say("\nNext: viber-gh plan show PLAN")


def show_plan(result: ShowPlanResult) -> None:
    plan = result.progress.plan
    name, path = homes.name_of(plan.path), shlex.quote(plan.path)
    counts = f"{len(result.progress.having(State.DONE))} of {len(plan.tasks)} done"
    if skipped := result.progress.having(State.SKIPPED):
        counts += f", {len(skipped)} {'optional' if plan.is_checklist else 'skipped'}"
    terminal.say(escape.one_line(plan.title or name), "bold")
    terminal.say(f"{plan.path} ({plan.layout}): {counts}\n")
    if plan.is_checklist:
        _show_checklist(result)
    else:
        _show_tasks(result)
    if result.error_count:
        terminal.say(f"\nIt has {counted(result.error_count, 'error')}. Next: viber-gh plan lint {path}")
    elif any(row.state in ("ready", "begun") for row in result.rows):
        terminal.say(f"\nNext: viber-gh plan next {path} (or plan run)")
    else:
        step = f"spec archive {shlex.quote(name)}" if result.is_run else "verify, then viber-gh pr-create"
        terminal.say(f"\nNo task is open. Next: viber-gh {step}")


def _show_tasks(result: ShowPlanResult) -> None:
    plan = result.progress.plan
    heading = {Layout.VIPER: "TYPE", Layout.PLAIN: "FILES"}.get(plan.layout, "AFTER")
    table: list[list[terminal.Cell]] = [
        [(each, "bold") for each in ("ROUND", "ID", "STATE", heading, "TITLE")]
    ]
    for row in result.rows:
        detail = terminal.cut(_detail(row.task, plan.layout) or "-", 40)
        state = (row.state, _COLOURS.get(row.state))
        table.append(
            [(str(row.round), None), (row.task.id, None), state, (detail, None), (row.task.title, None)]
        )
    if plan.has_steps:
        table = [cells[1:] for cells in table]  # Each step is a round of its own.
    terminal.table(table)


def _show_checklist(result: ShowPlanResult) -> None:
    """Print a table for each phase or group."""
    for number, (group, rows) in enumerate(groupby(result.rows, lambda row: row.task.groups[:1])):
        if number:
            terminal.say()
        if group:
            terminal.say(escape.one_line(group[0]), "bold")
        table: list[list[terminal.Cell]] = [[(each, "bold") for each in ("ID", "STATE", "AFTER", "TITLE")]]
        for row in rows:
            name, after = "  " * len(row.task.parents) + row.task.id, ", ".join(row.waits_for) or "-"
            title = terminal.cut(row.task.title, _LONGEST_TITLE)
            state = (row.state, _COLOURS.get(row.state))
            table.append([(name, None), state, (terminal.cut(after, 24), None), (title, None)])
        terminal.table(table)


def _detail(task: Task, layout: Layout) -> str | None:
    if layout is Layout.VIPER:
        return task.type
    return ", ".join(task.files if layout is Layout.PLAIN else task.depends_on)


def show_files(action: str, paths: Sequence[str], *, as_json: bool) -> None:
    if as_json:
        terminal.print_json(output.files_json(action, paths))
    else:
        terminal.say(escape.one_line(f"{action.capitalize()} {', '.join(paths)}. Next: viber-gh plan list"))
