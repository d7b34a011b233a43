"""Finds in git the commits of each of a run's tasks, and the pull requests that they came by."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum, auto

from viber_gh.formats.plans.standing import VIBER_1_STATE
from viber_gh.formats.plans.tasks import Task
from viber_gh.formats.runs.run import HISTORY_DEPTH, STAMP, Run
from viber_gh.git import history
from viber_gh.git.snapshot import CommitTree

_NAMED = re.compile(r"(?:\w+(?:\([^()]*\))?!?: +)?(?:\[?(T\d+)\b\]?[\s:.–—-]*)?(.*?)(?: \(#\d+\))?")
_PULL = re.compile(r"^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)$")
# A run's stamp has no time zone.
_ZONES = timedelta(hours=14)


class SubjectMatch(Enum):
    """What a commit's subject shares with a task."""

    BOTH = auto()
    TITLE = auto()
    ID = auto()


@dataclass(frozen=True)
class History:
    """What git knows of a run."""

    by_task: Mapping[str, Sequence[str]]
    """Oldest first."""
    paths: Mapping[str, Sequence[str]]
    """By commit."""
    milestones: Sequence[str]
    """The commits that brought the run's plan or progress to this branch, newest first."""
    pulls: Sequence[int]


def read_history(head: CommitTree, run: Run) -> History:
    tasks = run.standing.plan.tasks if run.standing else ()
    progress = [f"{run.folder}/{name}" for name in ("plan.md", "status.md", VIBER_1_STATE)]
    everything, of_run = history.log(head, HISTORY_DEPTH), history.log(head, HISTORY_DEPTH, run.folder)
    first = next(
        (place for place, each in enumerate(everything) if of_run and each.sha == of_run[-1].sha), -1
    )
    started = started_at(run).timestamp()
    # Every run has a T1, so older commits cannot be this one's.
    recent = [each for place, each in enumerate(everything) if place <= first or each.committed_at >= started]
    found = matches(tasks, ((each.sha, each.message) for each in reversed(recent) if each.parents < 2))
    paths = history.paths_changed(head, list({sha for each in found.values() for sha in each}))

    def commits_of(task: Task) -> list[str]:
        """Another run's task may have the same id, and any commit the same title."""
        return [sha for sha, kind in found[task.id].items() if kind is SubjectMatch.BOTH] or [
            sha
            for sha, kind in found[task.id].items()
            if (kind is SubjectMatch.TITLE and not task.files)
            or any(path in task.files or path.startswith(f"{run.folder}/") for path in paths[sha])
        ]

    by_task = {task.id: commits_of(task) for task in tasks}
    # The oldest commit of a shallow clone only seems to add the run.
    milestones = [
        each for each in history.log(head, HISTORY_DEPTH, *progress, first_parent=True) if each.parents
    ]
    of_tasks = {sha for each in by_task.values() for sha in each}
    subjects = (
        each.message.partition("\n")[0]
        for each in (*milestones, *(one for one in recent if one.sha in of_tasks))
    )
    pulls = {int(match[1] or match[2]) for subject in subjects if (match := _PULL.search(subject))}
    return History(by_task, paths, [each.sha for each in milestones], sorted(pulls))


def started_at(run: Run) -> datetime:
    """Return the earliest time that the run's stamp can mean."""
    started = datetime.now(UTC)
    with suppress(ValueError):
        started = min(started, datetime.strptime(run.key[:19], STAMP).replace(tzinfo=UTC))
    return max(started, datetime(1971, 1, 1, tzinfo=UTC)) - _ZONES


def matches(tasks: Sequence[Task], commits: Iterable[tuple[str, str]]) -> dict[str, dict[str, SubjectMatch]]:
    """Find, for each task, the commits that bear its id, its title or a review task's trailer."""
    by_title = defaultdict(list)
    for task in tasks:
        by_title[_folded(task.title)].append(task.id)
    by_trailer = {task.trailer: task.id for task in tasks if task.trailer}
    known = {task.id for task in tasks}
    found: dict[str, dict[str, SubjectMatch]] = defaultdict(dict)
    for sha, message in commits:
        subject, *body = message.split("\n")
        # A review task's subject describes the change, and has neither.
        for line in body:
            if addressed := by_trailer.get(line.strip().removesuffix(" (no change)")):
                found[addressed][sha] = SubjectMatch.BOTH
        # GitHub lists the squashed commits' subjects as bullets.
        for line in [subject, *(each[2:] for each in body if each.startswith("* "))]:
            name, title = named.groups() if (named := _NAMED.fullmatch(line.strip()[:300])) else (None, "")
            titled = by_title.get(_folded(title), [])
            if name in titled:
                found[name][sha] = SubjectMatch.BOTH
            elif name in known:
                found[name].setdefault(sha, SubjectMatch.ID)
            elif not name and len(titled) == 1:
                found[titled[0]].setdefault(sha, SubjectMatch.TITLE)
    return found


def _folded(title: str) -> str:
    return " ".join(title.replace("`", "").casefold().split()).rstrip(".")
