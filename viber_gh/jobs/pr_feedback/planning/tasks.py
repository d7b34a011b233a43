"""Decides the plan's tasks and progress, so that a rerun keeps what the last run and the user left."""

from collections import defaultdict
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from viber_gh.errors import BadInput
from viber_gh.formats.plans.progress import Progress
from viber_gh.jobs.ci import job as ci
from viber_gh.jobs.pr_feedback.drafting import rounds
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry
from viber_gh.jobs.pr_feedback.judging.classify import ItemClass
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.planning.checks import FailedChecks, occurrence_of
from viber_gh.jobs.pr_feedback.planning.same_fault import is_same_fault
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.jobs.pr_feedback.workspace import TaskRecord, WorkspaceState, by_task

ANSWERED = "it has been answered"
RESOLVED = "its thread is resolved"
SETTLED = "nothing more is asked"
DISMISSED = "it was dismissed"
NOT_PICKED = "it was not picked"
DELETED = "it is no longer listed"
NOT_RED = "its check has not failed on the last push"
NOT_THE_AUTHORS = "the failure is not this change's"
UNREAD = "the checks could not be read"
_COUNTS_AS_DONE = {ANSWERED, RESOLVED, SETTLED, NOT_RED}
# A new item is compared with this many tasks of its file, the newest ones.
_MOST_COMPARED = 200


@dataclass(frozen=True)
class PlanUpdate:
    """The state and the progress to store, and the tasks that a follow-up has reopened."""

    state: WorkspaceState
    progress: Progress
    reopened: tuple[str, ...]


def replan(review: PullFeedback, picked: Sequence[FeedbackEntry], checks: FailedChecks) -> PlanUpdate:
    """Give each picked item and check a task. Ids are never reused: a task that is not owed stays, closed."""
    planner = _Planner(review, picked)
    for task_id, records in by_task(review.state.tasks).items():
        if records[0].is_check:
            planner.carry_over_check(records[0], checks)
        else:
            planner.carry_over(task_id, records)
    planner.add_new()
    planner.add_new_checks(checks)
    state = _state_after(review, picked, planner.records)
    state.last_seen.update((each.key, occurrence_of(each)) for each in checks.picked)
    return PlanUpdate(state, planner.progress(), tuple(planner.reopened))


def close_answered(review: PullFeedback, answered: Set[str]) -> None:
    """Mark as done the tasks whose items are all answered now, so that `plan next` passes over them."""
    tasks = by_task(review.state.tasks)
    waiting = {entry.key for entry in review.entries if entry.is_owed} - answered
    ids = [
        task_id
        for task_id, records in tasks.items()
        if answered & (keys := {each.key for each in records}) and not waiting & keys
    ]
    if not ids:
        return
    # The next listing reports progress that cannot be read. The replies are sent by now.
    with suppress(BadInput):
        old = review.workspace.progress()
        done = tuple(dict.fromkeys([*old.done, *(each for each in ids if each not in old.skipped)]))
        review.workspace.save_progress(replace(old, done=done), len(tasks))


def _state_after(
    review: PullFeedback, picked: Sequence[FeedbackEntry], records: list[TaskRecord]
) -> WorkspaceState:
    entries, old = review.entries, review.state
    comments = (comment for entry in entries for comment in entry.item.unmarked)
    return WorkspaceState(
        review.pull.url,
        records,
        last_seen=old.last_seen | {entry.key: entry.item.comments[-1].id for entry in entries},
        listed=[entry.key for entry in entries],
        seen_edits=[markers.digest(each) for each in comments if each.edited_at],
        picked=[entry.key for entry in picked if not entry.is_owed],
        dismissed=old.dismissed,
    )


class _Planner:
    def __init__(self, review: PullFeedback, picked: Sequence[FeedbackEntry]) -> None:
        self._review = review
        self._picked = {entry.key: entry for entry in picked}
        self._before = review.workspace.progress()
        self._done, self._skipped = dict.fromkeys(self._before.done), dict.fromkeys(self._before.skipped)
        self._reasons = (
            {entry.key: _why_left_out(entry) for entry in review.entries}
            | {item.key: ANSWERED for item in review.items.answered}
            | {item.key: RESOLVED for item in review.items.resolved}
        )
        self.records: list[TaskRecord] = []
        self.reopened: list[str] = []
        in_use = [*review.workspace.ids_in_use(), *(each.id for each in review.state.tasks)]
        self._numbers = count(max((int(each[1:]) for each in in_use), default=0) + 1)

    def progress(self) -> Progress:
        # The user's order is the order of completion.
        in_order = dict.fromkeys([*(each for each in self._before.done if each in self._done), *self._done])
        return replace(self._before, done=tuple(in_order), skipped=tuple(self._skipped))

    def _is_closed(self, task_id: str) -> bool:
        return task_id in self._done or task_id in self._skipped

    def _open(self, task_id: str) -> None:
        self._done.pop(task_id, None)
        self._skipped.pop(task_id, None)

    def carry_over(self, task_id: str, records: Sequence[TaskRecord]) -> None:
        """Keep an earlier run's task, and open or close it by what has happened to its items."""
        chosen = [self._picked[each.key] for each in records if each.key in self._picked]
        followed_up = list(filter(self._has_follow_up, chosen))
        if followed_up and (self._is_closed(task_id) or any(each.item.replies for each in followed_up)):
            self.reopened.append(task_id)
        # What we closed, we open again. What the user closed stays closed until a reviewer asks for more.
        is_back = any(each.closed_as and each.key in self._picked for each in records)
        if followed_up or is_back or all(each.closed_as for each in records):
            self._open(task_id)

        reasons = {
            each.key: self._reasons.get(each.key, DELETED) for each in records if each.key not in self._picked
        }
        if not chosen and _COUNTS_AS_DONE.issuperset(reasons.values()):
            self._skipped.pop(task_id, None)
            self._done[task_id] = None
        elif not chosen and self._is_closed(task_id):
            reasons = {}
        elif not chosen:
            self._skipped[task_id] = None
        for record in records:
            title = self._picked[record.key].headline if record.key in self._picked else record.title
            self.records.append(replace(record, title=title, closed_as=reasons.get(record.key)))

    def _has_follow_up(self, entry: FeedbackEntry) -> bool:
        author = self._review.pull.author
        new = rounds.unlisted(entry.item, self._review.state)
        return entry.item_class is not ItemClass.NO_ACTION and any(
            not each.comment.author.same_as(author) for each in new
        )

    def add_new(self) -> None:
        """Give the newly picked items tasks. Those that flag the same fault share one."""
        known = {each.key: each.id for each in self.records}
        sharable: dict[str, list[tuple[str, FeedbackEntry]]] = defaultdict(list)
        for entry in sorted(self._picked.values(), key=lambda entry: entry.key not in known):
            of_file = sharable[entry.place.path] if entry.place and self._is_untouched(entry) else []
            task_id = known.get(entry.key)
            if task_id is None:
                twins = (each for each, first in of_file[-_MOST_COMPARED:] if is_same_fault(first, entry))
                if shared := next(twins, None):
                    self.records.append(TaskRecord(shared, entry.key, entry.headline))
                    continue
                task_id = self._add(entry.key, entry.headline)
            if not self._is_closed(task_id):
                of_file.append((task_id, entry))

    def _add(self, key: str, title: str) -> str:
        task_id = f"T{next(self._numbers)}"
        self.records.append(TaskRecord(task_id, key, title))
        # An id that was marked before it had a task says nothing about this one.
        self._open(task_id)
        return task_id

    def add_new_checks(self, checks: FailedChecks) -> None:
        known = {each.key for each in self.records}
        for failure in (each for each in checks.picked if each.key not in known):
            self._add(failure.key, ci.title_of(failure))

    def carry_over_check(self, record: TaskRecord, checks: FailedChecks) -> None:
        """Keep a check's task. It opens again if the check has failed anew, or no fix awaits a push."""
        task_id, reason = record.id, None
        failure = next((each for each in checks.failures if each.key == record.key), None)
        if failure and failure in checks.picked:
            is_new = self._review.state.last_seen.get(record.key) != occurrence_of(failure)
            is_unfixed = task_id in self._done and not checks.may_have_local_fix
            if (is_new or is_unfixed) and self._is_closed(task_id) and not record.closed_as:
                self.reopened.append(task_id)
            if is_new or is_unfixed or record.closed_as:
                self._open(task_id)
        elif failure:
            reason = NOT_PICKED if failure.may_be_the_authors else NOT_THE_AUTHORS
        else:
            reason = NOT_RED if checks.were_read else UNREAD
        if reason in _COUNTS_AS_DONE:
            self._skipped.pop(task_id, None)
            self._done[task_id] = None
        elif reason and not self._is_closed(task_id):
            self._skipped[task_id] = None
        self.records.append(replace(record, closed_as=reason))

    def _is_untouched(self, entry: FeedbackEntry) -> bool:
        """Tell whether an item has no reply yet. One that is written was meant for one reviewer."""
        draft = self._review.drafts.by_key[entry.key]
        return not (entry.item.replies or draft.ready or draft.problem)


def _why_left_out(entry: FeedbackEntry) -> str:
    if entry.dismissed_by:
        return DISMISSED
    return {Turn.AUTHOR: NOT_PICKED, Turn.REVIEWER: ANSWERED, Turn.NOBODY: SETTLED}[entry.turn]
