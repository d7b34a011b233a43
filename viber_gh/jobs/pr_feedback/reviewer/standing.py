"""Decides what a pull request wants of the viewer, from the conversation alone. The inbox asks here too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from viber_gh.github.model import Comment, PullRequest, Thread
from viber_gh.github.reads.pull_history import ForcePush
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry, owed
from viber_gh.jobs.pr_feedback.judging.classify import read_dialogue
from viber_gh.jobs.pr_feedback.judging.timeline import Timeline
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.reading import markers, phrases, wording
from viber_gh.jobs.pr_feedback.reading.items import ItemMessage, read_items
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys
from viber_gh.jobs.pr_feedback.reading.list_record import ListRecord
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.jobs.pr_feedback.reviewer.last_review import Look, Looks, was_pushed_to
from viber_gh.jobs.pr_feedback.workspace import Workspace

_LONGEST_OPENING = 6
_CLAUSE_BREAK = re.compile(r"[,;:(—]| - ")
_LEAD_IN = re.compile(r"^\W*+(?>(?:i|we|i've|we've|have|now|and|so|just|also|ok|yes|both|all)\s++)*+")


@dataclass(frozen=True)
class OwnItem:
    """A thread or a remark in which the viewer asked for something."""

    entry: FeedbackEntry
    thread: Thread | None
    request: ItemMessage
    """The viewer's first comment in it."""
    turn: Turn
    reason: str
    answer: Comment | None
    """The author's last word on it."""
    says_done: bool
    """Whether the author has reported a change since the viewer last asked for one."""
    commit: str | None
    """The head that the viewer asked about, which a fix must differ from."""

    @property
    def key(self) -> str:
        return self.entry.key

    @property
    def is_resolved(self) -> bool:
        return self.thread is not None and self.thread.resolved


@dataclass(frozen=True)
class ReviewerStanding:
    """Where the viewer's review of someone else's pull request stands."""

    pull: PullRequest
    items: Sequence[OwnItem]
    """The threads in the order in which the viewer joined them, so that none moves. Then the remarks."""
    keys: ItemKeys
    last_review: Look | None
    was_pushed_to: bool

    @property
    def answered(self) -> list[OwnItem]:
        return [each for each in self.items if each.turn is Turn.REVIEWER and not each.is_resolved]


def owed_by_author(ctx: Context, pull: PullRequest) -> list[FeedbackEntry]:
    """Return the items that `pr-feedback` would list as the author's turn, without reading any code."""
    return owed(_feedback(ctx, pull).entries)


def reviewer_standing(ctx: Context, pull: PullRequest, force_pushes: Sequence[ForcePush]) -> ReviewerStanding:
    """Judge the viewer's items as the author's own list does, with the answered and the resolved ones."""
    reopened = replace(pull, threads=tuple(replace(each, resolved=False) for each in pull.threads))
    feedback = _feedback(ctx, reopened)
    items = [
        item
        for item in (*feedback.items.open, *feedback.items.answered)
        if any(each.author.same_as(pull.viewer) for each in item.unmarked)
    ]
    feedback = replace(feedback, items=replace(feedback.items, open=tuple(items)))
    timeline = Timeline(pull)
    looks = Looks(timeline, force_pushes)
    threads = {each.node_id: each for each in pull.threads}
    own = [
        _own_item(entry, threads[entry.item.thread.node_id] if entry.item.thread else None, timeline, looks)
        for entry in feedback.entries
        if _is_own(entry, timeline)
    ]
    own.sort(key=lambda each: (each.thread is None, _order(each.request.comment)))
    last = looks.last()
    is_pushed = last is not None and was_pushed_to(pull, last, force_pushes)
    return ReviewerStanding(pull, own, feedback.keys, last, is_pushed)


def _feedback(ctx: Context, pull: PullRequest) -> PullFeedback:
    config = ctx.config.feedback
    items = read_items(pull, ctx.trust(pull).marks, config.ignore)
    keys = ItemKeys(pull, [*items.open, *items.answered])
    workspace = Workspace(ctx.root, pull)
    record = ListRecord.of(pull)
    return PullFeedback(items, keys, ctx.folder, None, None, workspace, workspace.state(), record, config)


def _is_own(entry: FeedbackEntry, timeline: Timeline) -> bool:
    """Tell whether the viewer opened the thread, or else asked for something in the item."""
    item, viewer = entry.item, timeline.pull.viewer
    if item.thread and item.opening.author.same_as(viewer):
        return True
    # It is read up to each of their comments, since they may have let the request go later.
    for index, comment in enumerate(item.unmarked):
        if comment.author.same_as(viewer):
            until_then = replace(item, comments=item.unmarked[: index + 1], replies=())
            if any(each.comment == comment for each in read_dialogue(until_then, timeline).asks):
                return True
    return False


def _own_item(entry: FeedbackEntry, thread: Thread | None, timeline: Timeline, looks: Looks) -> OwnItem:
    item, pull = entry.item, timeline.pull
    own = [each for each in item.messages if each.comment.author.same_as(pull.viewer)]
    answers = _answers(entry, own[0].comment, timeline)
    reports = [each for each in answers if _says_done(each)]
    # Whoever asks again after a "done" wants a change to the code that they saw then.
    request = own[0].comment
    for message in own[1:]:
        follows_a_report = any(_order(each) < _order(message.comment) for each in reports)
        if follows_a_report and phrases.tone(message.text) is phrases.Tone.REQUEST:
            request = message.comment
    answer = answers[-1] if answers else None
    turn, reason = _turn(entry, answer, timeline, looks)
    return OwnItem(
        entry=entry,
        thread=thread,
        request=own[0],
        turn=turn,
        reason=reason,
        answer=answer,
        says_done=any(_order(each) > _order(request) for each in reports),
        commit=looks.commit_seen(request, thread) if thread else None,
    )


def _order(comment: Comment) -> tuple[datetime, int]:
    return comment.created_at, comment.id


def _answers(entry: FeedbackEntry, request: Comment, timeline: Timeline) -> list[Comment]:
    """List what the author has said to a request, in person or through a marked reply."""
    item = entry.item
    if not item.thread:
        return list(item.replies) or list(filter(None, [timeline.answer_to(item)]))
    later = item.comments[item.comments.index(request) + 1 :]
    return [each for each in later if each in item.replies or each.author.same_as(timeline.pull.author)]


def _turn(entry: FeedbackEntry, answer: Comment | None, timeline: Timeline, looks: Looks) -> tuple[Turn, str]:
    """Take the entry's turn, less what only other reviewers have yet to read."""
    if not (answer and (entry.item.answered or entry.turn is Turn.REVIEWER)):
        return entry.turn, entry.reason
    viewer = timeline.pull.viewer
    if timeline.approval_after(answer, viewer):
        return Turn.NOBODY, f"{viewer.login} has approved since"
    if not entry.item.thread:
        # Nobody can resolve a remark, so coming back after its answer has to do.
        last = looks.last()
        times = [each.created_at for each in timeline.pull.conversation if each.author.same_as(viewer)]
        if any(time > answer.created_at for time in [*times, *([last.at] if last else [])]):
            return Turn.NOBODY, f"{viewer.login} has been back since"
    return Turn.REVIEWER, "the author answered last"


def _says_done(answer: Comment) -> bool:
    """Tell whether an answer reports a change: by the commits that it cites, or else by its words."""
    if markers.cited_commits([answer.body]):
        return True
    words = markers.written_words(answer.body)
    if markers.deferred_to(answer.body) or wording.promises(words):
        return False
    return any(_reports(each) for each in phrases.sentences(words) if not each.rstrip().endswith("?"))


def _reports(sentence: str) -> bool:
    """Tell a report such as "Thanks, renamed" from an explanation such as "It is removed by the caller"."""
    words_before = 0
    for clause in _CLAUSE_BREAK.split(sentence):
        # Far into a sentence, a participle with no subject mostly describes something.
        may_report = words_before <= _LONGEST_OPENING or clause.lstrip().startswith(
            ("i ", "i'", "we ", "we'")
        )
        if may_report and phrases.pattern("report").match(_LEAD_IN.sub("", clause)):
            return True
        words_before += len(clause.split())
    is_hedged = any(phrases.pattern(name).search(sentence) for name in ("objection", "contrast", "future"))
    return not is_hedged and "n't" not in sentence and bool(phrases.pattern("fix_report").search(sentence))
