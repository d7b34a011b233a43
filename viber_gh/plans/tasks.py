"""A plan's tasks, with the fields of viber's format."""

from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True, kw_only=True)
class Task:
    id: str
    title: str
    delivers: str
    verification: str
    done_when: tuple[str, ...]
    covers: tuple[str, ...]
    files: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    addresses: str | None = None
    """The key of the review item that the task answers."""
    notes: str = ""
    """Markdown below the fields."""


def in_file_order(tasks: Iterable[Task]) -> list[Task]:
    """Make each task wait for the last one that changes the same file, so that no two edit it at once."""
    last_to_change: dict[str, str] = {}
    ordered = []
    for task in tasks:
        earlier = (last_to_change[path] for path in task.files if path in last_to_change)
        ordered.append(replace(task, depends_on=tuple(dict.fromkeys([*task.depends_on, *earlier]))))
        last_to_change |= dict.fromkeys(task.files, task.id)
    return ordered
