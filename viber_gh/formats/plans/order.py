"""The order in which a plan's tasks can be done."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from viber_gh.formats.plans.tasks import Plan, Task

_CYCLES_REPORTED = 20


class Order:
    """The dependencies among a plan's tasks.

    One that closes a cycle is left out, so that the rest can still be checked and shown.
    """

    def __init__(self, plan: Plan) -> None:
        self.tasks = {task.id: task for task in reversed(plan.tasks)}
        self.needs = {
            task.id: [each for each in dict.fromkeys(task.depends_on + task.follows) if each in self.tasks]
            for task in reversed(self.tasks.values())
        }
        if plan.has_steps:
            self.needs |= {later.id: [earlier.id] for earlier, later in pairwise(plan.tasks)}
        self.cycles: list[list[str]] = []
        """In each, a task waits for the next, and the last is the first again."""
        self._bits = {name: 1 << place for place, name in enumerate(self.needs)}
        self._ancestors: dict[str, int] = {}  # Sets of `_bits`, since a plan may have thousands of tasks.
        self.rounds: dict[str, int] = {}
        """Tasks of one round can be done side by side."""
        for name in self._sorted():
            self._ancestors[name], self.rounds[name] = 0, self.tasks[name].wave or 1
            for each in self.needs[name]:
                self._ancestors[name] |= self._ancestors[each] | self._bits[each]
                self.rounds[name] = max(self.rounds[name], self.rounds[each] + 1)

    def _sorted(self) -> list[str]:
        while len(self.cycles) < _CYCLES_REPORTED:
            try:
                return list(TopologicalSorter(self.needs).static_order())
            except CycleError as error:
                self.cycles.append(cycle := error.args[1][::-1])
                self.needs[cycle[0]].remove(cycle[1])
        self.needs = {name: [] for name in self.needs}
        return list(self.needs)

    def follows(self, later: Task, earlier: Task) -> bool:
        by_wave = later.wave is not None and earlier.wave is not None and later.wave > earlier.wave
        return by_wave or bool(self._ancestors[later.id] & self._bits[earlier.id])

    def arranged(self, tasks: Sequence[Task]) -> list[Task]:
        return sorted(tasks, key=lambda task: self.rounds[task.id])

    def ready(self, closed: Sequence[str]) -> Iterator[Task]:
        """Yield the open tasks that wait for no other."""
        done = set(closed)
        waiting = [self.tasks[name] for name in self.needs if name not in done]
        first_wave = min((task.wave for task in waiting if task.wave is not None), default=None)
        for task in waiting:
            if done.issuperset(self.needs[task.id]) and task.wave in (None, first_wave):
                yield task
