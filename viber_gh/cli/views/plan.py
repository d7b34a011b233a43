"""What `viber-gh plan` prints."""

import shlex
from collections.abc import Sequence

from viber_gh.cli import terminal
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.order import Order
from viber_gh.formats.plans.standing import PlanProgress, State
from viber_gh.formats.plans.tasks import Layout, Task
from viber_gh.text import escape
from viber_gh.text.counts import counted
from viber_gh.text.findings import Finding

_COLOURS = {"done": "green", "skipped": "yellow", "ready": "bold"}


def _facts(progress: PlanProgress) -> dict[str, object]:
    plan = progress.plan
    return {
        "plan": plan.path,
        "name": homes.name_of(plan.path),
        "title": plan.title,
        "layout": plan.layout,
        "done": len(progress.having(State.DONE)),
        "total": len(plan.tasks),
    }


def listed(standings: Sequence[PlanProgress], as_json: bool) -> None:
    every = list(map(_facts, standings))
    if as_json:
        terminal.print_json({"plans": every})
    elif not every:
        terminal.say("There is no plan here. Next: viber-gh spec new")
    else:
        rows = [
            (each["layout"], f"{each['done']}/{each['total']}", each["plan"], each["title"]) for each in every
        ]
        terminal.plain_table(("LAYOUT", "DONE", "PLAN", "TITLE"), rows)
        terminal.say("\nNext: viber-gh plan show PLAN")


def shown(progress: PlanProgress, findings: Sequence[Finding], as_json: bool, *, is_run: bool) -> None:
    plan, order = progress.plan, Order(progress.plan)
    ready = list(order.ready([task.id for task in progress.having(State.DONE, State.SKIPPED)]))
    ready_ids, errors = {task.id for task in ready}, sum(each.level == "error" for each in findings)

    def state(task: Task) -> str:
        recorded = progress.state_of(task)
        return recorded if recorded is not State.OPEN else "ready" if task.id in ready_ids else "waiting"

    tasks = order.arranged(plan.tasks)
    if as_json:
        described = [
            {
                "id": task.id,
                "title": task.title,
                "type": task.type,
                "state": state(task),
                "round": order.rounds[task.id],
                "depends_on": order.needs[task.id],
                "covers": list(task.covers),
                "files": list(task.files),
                "line": task.line,
            }
            for task in tasks
        ]
        terminal.print_json(_facts(progress) | {"errors": errors, "tasks": described})
        return

    terminal.say(escape.one_line(plan.title or homes.name_of(plan.path)), "bold")
    skipped = len(progress.having(State.SKIPPED))
    counts = (
        f"{len(progress.having(State.DONE))} of {len(tasks)} done{f', {skipped} skipped' * bool(skipped)}"
    )
    terminal.say(f"{plan.path} ({plan.layout}): {counts}\n")
    middle = {Layout.VIPER: "TYPE", Layout.PLAIN: "FILES"}.get(plan.layout, "AFTER")
    rows: list[list[terminal.Cell]] = [[(each, "bold") for each in ("ROUND", "ID", "STATE", middle, "TITLE")]]
    for task in tasks:
        detail = {"TYPE": task.type, "FILES": ", ".join(task.files), "AFTER": ", ".join(task.depends_on)}[
            middle
        ]
        cells = (
            str(order.rounds[task.id]),
            task.id,
            state(task),
            terminal.cut(detail or "-", 40),
            task.title,
        )
        rows.append([(text, _COLOURS.get(text) if place == 2 else None) for place, text in enumerate(cells)])
    terminal.table([row[plan.has_steps :] for row in rows])

    path = shlex.quote(plan.path)
    if errors:
        terminal.say(f"\nIt has {counted(errors, 'error')}. Next: viber-gh plan lint {path}")
    elif ready:
        terminal.say(f"\nNext: viber-gh plan next {path} (or plan run)")
    else:
        step = f"spec archive {shlex.quote(homes.name_of(plan.path))}" if is_run else "pr-create"
        terminal.say(f"\nNo task is open. Next: viber-gh {step}")


def acted(what: str, paths: Sequence[str], as_json: bool) -> None:
    if as_json:
        terminal.print_json({what.replace(" ", "_"): list(paths)})
    else:
        terminal.say(escape.one_line(f"{what.capitalize()} {', '.join(paths)}. Next: viber-gh plan list"))
