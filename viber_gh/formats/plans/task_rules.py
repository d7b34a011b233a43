"""The rules for tasks: ids, coverage, dependencies and shared files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from viber_gh.formats.plans.order import Order
from viber_gh.formats.plans.tasks import UNWRITTEN, Layout, Plan, Task
from viber_gh.text.findings import Finding

_NOT_A_FILE = re.compile(r"^(?:[/~]|\w:/)|(?:^|/)\.\.(?:/|$)|[*?]|/$")
_SHOWN_OF_CYCLE = 10
Fault = tuple[int, str, str]
"""The line, what is wrong and how to fix it."""


def check(plan: Plan) -> Iterator[Finding]:
    order = Order(plan)
    faults = (*_ids(plan), *_references(plan), *_dependencies(plan, order), *_files(plan, order))
    yield from (Finding(plan.path, line, "error", message, remedy) for line, message, remedy in faults)
    yield from _criteria(plan)
    yield from (Finding(plan.path, line, "warning", message, remedy) for line, message, remedy in _gaps(plan))


def _label(plan: Plan, name: str) -> str:
    """Spell a field's name as the plan's layout does."""
    is_new = plan.layout is Layout.VIBER_1
    return {
        "depends_on": "Blocked-by" if is_new else "Depends-on",
        "verification": "Verify" if is_new else "Verification",
        "done_when": "DoD",
    }.get(name, name.capitalize())


def _ids(plan: Plan) -> Iterator[Fault]:
    seen: dict[str, Task] = {}
    free = max(int(task.id[1:]) for task in plan.tasks) + 1
    due = 1
    for task in plan.tasks:
        if task.id in seen:
            message = f"{task.id} is also the task at line {seen[task.id].line}."
            yield task.line, message, f"Call this one T{free}."
            free += 1
        elif int(task.id[1:]) not in (due, len(seen) + 1):
            yield task.line, f"{task.id} comes where T{due} is due.", "Number the tasks from T1, in order."
        seen.setdefault(task.id, task)
        due = int(task.id[1:]) + 1


def _references(plan: Plan) -> Iterator[Fault]:
    criteria, contracts = {each.id for each in plan.criteria}, set(plan.contracts)
    known = f"The criteria run from {plan.criteria[0].id} to {plan.criteria[-1].id}." if criteria else ""
    for task in plan.tasks:
        for name in (each for each in task.covers if each not in criteria):
            remedy = known or "List the criteria under `## Acceptance criteria`, here or in spec.md."
            yield task.line_of("covers"), f"{task.id} covers {name}, which is no criterion.", remedy
        for name in (each for each in task.uses if each not in contracts):
            remedy = f"Add `### {name} - Name` under `## Contracts`, or remove it."
            yield task.line_of("uses"), f"{task.id} uses {name}, which is no contract.", remedy


def _criteria(plan: Plan) -> Iterator[Finding]:
    covered, seen = {name for task in plan.tasks for name in task.covers}, set()
    for each in plan.criteria:
        if each.id in seen:
            yield Finding(
                each.path, each.line, "error", f"{each.id} is used twice.", "Give it an id of its own."
            )
        elif each.id not in covered:
            remedy = f"Add {each.id} to the Covers of the task that meets it."
            yield Finding(each.path, each.line, "error", f"No task covers {each.id}.", remedy)
        seen.add(each.id)


def _dependencies(plan: Plan, order: Order) -> Iterator[Fault]:
    label = _label(plan, "depends_on")
    for task in plan.tasks:
        line = task.line_of("depends_on")
        if unknown := [name for name in task.depends_on if name not in order.tasks]:
            named = ", ".join(unknown[:_SHOWN_OF_CYCLE])
            yield (
                line,
                f"{task.id} depends on {named}, which the plan does not have.",
                f"Correct its {label}.",
            )
        for other in (order.tasks[name] for name in task.depends_on if name in order.tasks):
            if task.wave and other.wave and other.wave >= task.wave and other is not task:
                message = f"{task.id} is in wave {task.wave}, but waits for {other.id} of wave {other.wave}."
                yield line, message, f"Under `## Order`, move it to a wave after {other.wave}."
    for first, *rest in order.cycles:
        path = " → ".join([first, *rest] if len(rest) <= _SHOWN_OF_CYCLE else [first, rest[0], "…", first])
        remedy = f"Remove {rest[0]} from the {label} of {first}, or break the cycle elsewhere."
        yield order.tasks[first].line_of("depends_on"), f"The dependencies form a cycle: {path}.", remedy


def _files(plan: Plan, order: Order) -> Iterator[Fault]:
    changers: dict[str, list[Task]] = defaultdict(list)
    for task in order.arranged([each for each in plan.tasks if order.tasks[each.id] is each]):
        for path in task.files:
            changers[path].append(task)
            if _NOT_A_FILE.search(path):
                message = f"`{path}` is not the exact path of a file in the repository."
                yield task.line_of("files"), message, "Name each file, from the repository's root."
    if order.cycles:
        return
    for path, tasks in changers.items():
        for earlier, later in pairwise(tasks):
            if not order.follows(later, earlier):
                # The one that is written first may be under way already.
                first, second = sorted((earlier, later), key=lambda task: task.line)
                message = f"{first.id} and {second.id} both change `{path}`, and neither waits for the other."
                remedy = f"Add {first.id} to the {_label(plan, 'depends_on')} of {second.id}."
                yield second.line_of("files"), message, remedy


def _gaps(plan: Plan) -> Iterator[Fault]:
    for task in plan.tasks:
        written = {
            "delivers": task.delivers,
            "verification": task.verification,
            "done_when": "".join(task.done_when),
        }
        for name, text in written.items():
            if not text or text.startswith(UNWRITTEN):
                yet = " yet" if text else ""
                yield task.line_of(name), f"{task.id} has no {_label(plan, name)}{yet}.", "Write it."
