"""Finds and runs the slash commands in a fork's reviews, which their own runs had no token to carry out.

Nothing is taken from those runs. Our reaction to a comment is the record that its commands were taken up.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from viber_gh.events import commands
from viber_gh.github.model import Comment, PullRequest
from viber_gh.github.payload import CommentLocation, EventComment, FinishedRun
from viber_gh.github.reads.comment_trail import CommentTrail, find_trail
from viber_gh.jobs.event_context import EventContext
from viber_gh.text import slash

# An older command may be from before there was a relay, and nobody expects it to run any more.
_LONGEST_WAIT = timedelta(days=1)
_TIME_TO_START_A_RUN = timedelta(minutes=1)
_MOST_COMMENTS = 100


def obey_all(ctx: EventContext, run: FinishedRun) -> None:
    """Run the waiting commands, oldest first, each with the role of the person who wrote it."""
    recent = [
        (comment, thread_key)
        for comment, thread_key in _review_comments(ctx.pull)
        if comment.written_at >= run.created_at - _LONGEST_WAIT
        and not comment.author.is_bot
        and slash.commands(comment.body)
    ]
    recent.sort(key=lambda each: (each[0].written_at, each[0].id))
    if len(recent) > _MOST_COMMENTS:
        ctx.user.warn(f"Only the last {_MOST_COMMENTS} of {len(recent)} comments with commands were read.")
    for comment, thread_key in recent[-_MOST_COMMENTS:]:
        if trail := find_trail(ctx.client, ctx.pull, comment.id, in_thread=bool(thread_key)):
            _obey(ctx, run, comment, thread_key, trail)


def _review_comments(pull: PullRequest) -> Iterator[tuple[Comment, str | None]]:
    """Yield each review's text, and each comment in a thread with that thread's key."""
    yield from ((review.comment, None) for review in pull.reviews)
    for thread in pull.threads:
        yield from ((comment, str(thread.comments[0].id)) for comment in thread.comments)


def _obey(
    ctx: EventContext, run: FinishedRun, comment: Comment, thread_key: str | None, trail: CommentTrail
) -> None:
    edit = trail.edit
    # A refused command gets another try once its comment is edited.
    is_waiting = "eyes" not in trail.own_reactions and bool(edit or "confused" not in trail.own_reactions)
    if is_waiting and (not edit or edit.editor.same_as(comment.author)):
        sender, before, claim = comment.author, "", trail.node_id
    elif edit and edit.body_before is not None and _was_started_by_edit(run, trail):
        sender, before, claim = edit.editor, edit.body_before, None
    else:
        return
    spot = CommentLocation.THREAD if thread_key else CommentLocation.REVIEW
    said = EventComment(comment.id, spot, comment.author, trail.body, before, thread_key, comment.written_at)
    relayed = ctx.event
    ctx.event = replace(relayed, sender=sender, said=said)
    try:
        if given := commands.added_by(sender, said):
            commands.obey(ctx, said, given, claim=claim)
    finally:
        ctx.event = relayed


def _was_started_by_edit(run: FinishedRun, trail: CommentTrail) -> bool:
    """Tell whether the run is the last edit's own. A reaction cannot record which edits were seen."""
    if not (trail.edit and run.is_for_review and trail.edit.editor.same_as(run.actor)):
        return False
    return timedelta() <= run.created_at - trail.edit.at <= _TIME_TO_START_A_RUN
