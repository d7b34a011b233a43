"""Works out what each task of a checklist waits for."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from viber_gh.formats.plans.order import Order
from viber_gh.formats.plans.tasks import Plan, Task
from viber_gh.text.findings import Finding


def ordered(plan: Plan) -> Plan:
    """Have each task follow the one above it, unless what the tasks say of each other rules that out."""
    order = Order(plan)
    flaws = (
        Finding(
            plan.path,
            order.tasks[first].line,
            "warning",
            f"{first} and {second} wait for each other, so {first} goes first.",
            "Correct what one of them depends on.",
        )
        for first, second, *_ in order.cycles
    )
    follows = dict(_predecessors(list(_in_sequence(plan.tasks, order.needs))))
    tasks = (
        replace(task, depends_on=tuple(order.needs[task.id]), follows=follows[task.id]) for task in plan.tasks
    )
    return replace(plan, tasks=tuple(tasks), flaws=(*plan.flaws, *flaws))


def _in_sequence(tasks: Sequence[Task], needs: Mapping[str, Sequence[str]]) -> Iterator[Task]:
    """Yield the tasks as they are written, holding each back until those that it needs have come."""
    places = {task.id: place for place, task in enumerate(tasks)}
    sorter, ready = TopologicalSorter(needs), list[int]()
    sorter.prepare()
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, places[name])
        yield (task := tasks[heapq.heappop(ready)])
        sorter.done(task.id)


def _predecessors(tasks: Sequence[Task]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Give each task the batch before its own. Parallel tasks under one heading share a batch."""
    earlier: tuple[str, ...] = ()
    batch: list[Task] = []
    for task in tasks:
        if task.is_optional:
            yield task.id, tuple(each.id for each in batch)
            continue
        if not (batch and task.is_parallel and batch[-1].is_parallel and task.groups == batch[-1].groups):
            earlier, batch = tuple(each.id for each in batch), []
        batch.append(task)
        yield task.id, () if task.is_begun else earlier
