"""Decides the plan's tasks and progress, so that a rerun keeps what the last run and the user left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from viber_gh.feedback.classify import Class
from viber_gh.feedback.entries import Entry
from viber_gh.feedback.items import Feedback
from viber_gh.feedback.workspace import State, TaskRecord
from viber_gh.plans.progress import Progress

ANSWERED = "it has been answered"
RESOLVED = "its thread is resolved"
SETTLED = "nothing more is asked"
NOT_PICKED = "it was not picked"
DELETED = "it is no longer listed"
_COUNTS_AS_DONE = {ANSWERED, RESOLVED, SETTLED}


@dataclass(frozen=True)
class Planned:
    state: State
    progress: Progress
    reopened: tuple[str, ...]


def replan(
    feedback: Feedback,
    entries: Sequence[Entry],
    picked: Sequence[Entry],
    state: State,
    progress: Progress,
    ids_in_use: Sequence[str],
) -> Planned:
    """Ids are never reused or left out: a task that is no longer owed stays, closed."""
    listed = {entry.key: entry for entry in entries}
    chosen = {entry.key for entry in picked}
    reasons = (
        {key: SETTLED if entry.item_class is Class.NO_ACTION else NOT_PICKED for key, entry in listed.items()}
        | {item.key: ANSWERED for item in feedback.answered}
        | {item.key: RESOLVED for item in feedback.resolved}
    )
    done, skipped = dict.fromkeys(progress.done), dict.fromkeys(progress.skipped)
    tasks, reopened = [], []
    for task in state.tasks:
        entry = listed.get(task.key)
        follow_up = entry is not None and _has_follow_up(entry, state.last_seen.get(task.key), feedback)
        if (
            follow_up
            and task.key in chosen
            and (task.id in done or task.id in skipped or (entry and entry.item.replies))
        ):
            reopened.append(task.id)
        # What we closed, we open again. What the user closed stays closed until a reviewer asks for more.
        if follow_up or task.closed_as:
            done.pop(task.id, None)
            skipped.pop(task.id, None)
        reason = None if task.key in chosen else reasons.get(task.key, DELETED)
        if reason in _COUNTS_AS_DONE:
            skipped.pop(task.id, None)
            done[task.id] = None
        elif reason and task.id not in done and task.id not in skipped:
            skipped[task.id] = None
        elif reason:
            reason = None
        tasks.append(
            replace(
                task, title=entry.headline if entry and task.key in chosen else task.title, closed_as=reason
            )
        )

    known = {task.key for task in tasks}
    new = [entry for entry in picked if entry.key not in known]
    first = max((int(each[1:]) for each in [*ids_in_use, *(task.id for task in tasks)]), default=0) + 1
    for number, entry in enumerate(new, first):
        tasks.append(TaskRecord(f"T{number}", entry.key, entry.headline))
        # An id that was marked before it had a task says nothing about this one.
        done.pop(f"T{number}", None)
        skipped.pop(f"T{number}", None)
    last_seen = state.last_seen | {key: entry.item.comments[-1].id for key, entry in listed.items()}
    # The user's order is the order of completion.
    in_order = (
        *(each for each in progress.done if each in done),
        *(each for each in done if each not in progress.done),
    )
    return Planned(
        State(feedback.pull.url, tasks, last_seen, list(listed)),
        replace(progress, done=in_order, skipped=tuple(skipped)),
        tuple(reopened),
    )


def _has_follow_up(entry: Entry, last_seen: int | None, feedback: Feedback) -> bool:
    ids = [comment.id for comment in entry.item.comments]
    new = entry.item.comments[ids.index(last_seen) + 1 :] if last_seen in ids else ()
    in_round = {message.comment.id for message in entry.item.round}
    return entry.item_class is not Class.NO_ACTION and any(
        comment.id in in_round and not comment.author.same_as(feedback.pull.author) for comment in new
    )
