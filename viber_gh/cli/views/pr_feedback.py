"""`viber-gh pr-feedback`: what a person sees."""

import os
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes.base import OpenIssue, Write
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry, owed
from viber_gh.jobs.pr_feedback.judging.classify import ItemClass
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.locating.place import LineStatus
from viber_gh.jobs.pr_feedback.planning.collect import Collected
from viber_gh.jobs.pr_feedback.planning.suggestions import SuggestionOutcome, SuggestionStatus
from viber_gh.jobs.pr_feedback.posting.replies import ReplyPlan
from viber_gh.jobs.pr_feedback.review import PullFeedback
from viber_gh.system import files
from viber_gh.text import escape
from viber_gh.text.counts import counted

_DIM = "bright_black"
_CLASS_COLOURS = {ItemClass.PROBLEM: "red", ItemClass.QUESTION: "yellow", ItemClass.NO_ACTION: _DIM}
_STATUS_COLOURS = {WriteStatus.DONE: "green", WriteStatus.FAILED: "red"}
_FATE_NOTES = {
    LineStatus.EDITED: "edited",
    LineStatus.GONE: "line gone",
    LineStatus.FILE_GONE: "file gone",
    LineStatus.REMOVED: "removed line",
}
_PLACE_WIDTH = 48
_NAMED_UNANSWERED = 5


def _command(session: Session, reference: str | None, *flags: str) -> str:
    repo = ["--repo", session.repo] if session.repo else []
    return shlex.join(["viber-gh", "pr-feedback", *filter(None, [reference]), *repo, *flags])


def _short_place(entry: FeedbackEntry) -> str:
    note = _FATE_NOTES.get(entry.place.fate) if entry.place else None
    if entry.is_probably_fixed:
        note = "probably fixed"
    place = f"{entry.where} ({note})" if note else entry.where
    return place if len(place) <= _PLACE_WIDTH else "…" + place[1 - _PLACE_WIDTH :]


def _weight(entry: FeedbackEntry) -> str:
    return "blocking" if entry.is_blocking else "optional"


def choice(entry: FeedbackEntry) -> str:
    name = _short_place(entry).rpartition("/")[2]
    kind = f"{_weight(entry)} {entry.item_class}" if entry.is_owed else entry.reason
    return f"{entry.number} {kind}, {name}, {entry.item.opening.author.login}: {entry.headline}"


def collected(
    result: Collected, session: Session, reference: str | None, *, list_all: bool, with_suggestions: bool
) -> None:
    review, pull = result.review, result.review.pull
    state = "" if pull.state == "OPEN" else f" ({pull.state.lower()})"
    terminal.say(f"{pull.name}{state}  {escape.one_line(pull.title)}", "bold")
    picked = {entry.key for entry in result.picked}
    tasks = {task.key: task.id for task in result.planned.state.tasks if task.key in picked}
    drafts = review.drafts.by_key
    others = [
        each
        for each in review.entries
        if not each.is_owed and (list_all or each.key in picked or drafts[each.key].ready)
    ]
    terminal.say()
    if to_do := owed(review.entries):
        _listing(to_do, result, tasks)
    if others:
        _listing(others, result, tasks)
    terminal.say(_summary(review))
    if len(to_do) + len(others) < len(review.entries):
        terminal.say(f"To list what is not your turn: {_command(session, reference, '--all')}")
    if result.planned.reopened:
        terminal.say(f"Reopened by a follow-up: {', '.join(result.planned.reopened)}.", "yellow")
    if with_suggestions:
        _suggestions(result.suggestions, session.dry_run)
    if result.plan is None:
        terminal.say("This was a dry run, so no file was written.")
    elif result.picked:
        terminal.say(f"Plan with {counted(len(set(tasks.values())), 'task')}: {files.relative(result.plan)}")
        if not with_suggestions and any(
            each.suggestion and each.place and each.place.fate is LineStatus.SAME for each in result.picked
        ):
            terminal.say(
                f"To apply reviewers' suggestions: {_command(session, reference, '--apply-suggestions')}"
            )
        terminal.say(
            f"Next: viber-gh plan run (or plan next), git push, and {_command(session, reference, '--reply')}"
        )
    elif owed(review.entries):
        terminal.say(f"Nothing was picked. Next: {_command(session, reference, '--pick', 'owed')}")
    elif pull.state == "MERGED":
        terminal.say(
            f"Next: if its spec is not archived yet, pull {escape.one_line(pull.base_branch)} "
            "and run: viber-gh spec archive"
        )
    else:
        terminal.say(f"Next: after the next review, run: {_command(session, reference)}")


def dismissed(result: Collected, keys: Sequence[str], session: Session, reference: str | None) -> None:
    for entry in filter(None, map(result.review.entry, keys)):
        verb = "would dismiss" if session.dry_run else "dismissed"
        terminal.say(
            f"{verb}: {entry.key} ({entry.item.opening.author.login}, {entry.where}) {entry.headline}"
        )
    terminal.say(_summary(result.review))
    if not session.dry_run:
        terminal.say(
            "That holds on this machine only, until someone adds to it. "
            f"To take it back: {_command(session, reference, '--pick', ','.join(['owed', *keys]))}"
        )


def _listing(entries: Sequence[FeedbackEntry], result: Collected, tasks: Mapping[str, str]) -> None:
    """The entries are either all owed, or all not."""
    are_owed, done = entries[0].is_owed, set(result.planned.progress.done)
    headings = ("#", "KEY", "CLASS", "NEED" if are_owed else "NOT YOUR TURN", "TASK", "WHERE", "COMMENT")
    rows: list[list[terminal.Cell]] = [[(heading, _DIM) for heading in headings]]
    for entry in entries:
        task: terminal.Cell = (tasks.get(entry.key, "-"), None)
        if result.review.drafts.by_key[entry.key].ready:
            task = (f"{task[0]} reply ready", "green")
        elif task[0] in done:
            task = (f"{task[0]} done", "green")
        rows.append(
            [
                (str(entry.number), None),
                (entry.key, _DIM),
                (entry.item_class, _CLASS_COLOURS[entry.item_class]),
                (_weight(entry) if are_owed else entry.reason, None),
                task,
                (_short_place(entry), "cyan"),
                (f"{entry.request.comment.author.login}: {entry.headline}", None),
            ]
        )
    terminal.table(rows)
    terminal.say()


def _summary(review: PullFeedback) -> str:
    to_do = owed(review.entries)
    classes = Counter(entry.item_class for entry in to_do)
    parts = [
        counted(classes[each], each) for each in (ItemClass.PROBLEM, ItemClass.QUESTION) if classes[each]
    ]
    summary = " and ".join(parts) + " to answer" if parts else "Nothing to answer"
    of_those = {
        "optional": sum(not entry.is_blocking for entry in to_do),
        "probably fixed": sum(entry.is_probably_fixed for entry in to_do),
    }
    if any(of_those.values()):
        summary += f" ({', '.join(_counts(of_those))})"
    rest = Counter(_why_not_owed(entry) for entry in review.entries if not entry.is_owed)
    closed = {
        "already answered": len(review.feedback.answered),
        "resolved": len(review.feedback.resolved),
        "skipped as the author's own or a bot's notice": review.feedback.passed_over,
    }
    return "; ".join([summary, *_counts(rest), *_counts(closed)]) + "."


def _counts(counts: Mapping[str, int]) -> list[str]:
    return [f"{count} {label}" for label, count in counts.items() if count]


def _why_not_owed(entry: FeedbackEntry) -> str:
    if entry.dismissed_by:
        return "dismissed"
    if entry.turn is Turn.REVIEWER:
        return "waiting for a reviewer"
    return "needing no action" if entry.item_class is ItemClass.NO_ACTION else "approved since"


def _suggestions(results: Sequence[SuggestionOutcome], dry_run: bool) -> None:
    for each in results:
        verdict = "would apply" if dry_run and each.verdict is SuggestionStatus.APPLIED else each.verdict
        reason = f": {each.reason}" if each.reason else ""
        colour = "red" if each.verdict is SuggestionStatus.REFUSED else "green"
        terminal.say(f"{verdict}: suggestion {each.entry.key} at {each.entry.where}{reason}", colour)
    applied = [each.entry.key for each in results if each.verdict is SuggestionStatus.APPLIED]
    if applied and not dry_run:
        terminal.say(
            f"Check them with `git diff`, and commit with: --trailer 'Addresses: {', '.join(applied)}'"
        )
    elif not results:
        terminal.say("No picked item has a suggestion.")


def _subject(write: Write, review: PullFeedback) -> str:
    entry = review.entry(write.key)
    about = f" ({entry.item.opening.author.login}, {entry.where})" if entry else ""
    action = {"reply": "reply to", "resolve": "resolve"}.get(write.action, f"{write.action} for")
    return f"{action} {write.key}{about}"


def previewed(outcomes: Sequence[WriteOutcome], review: PullFeedback) -> None:
    for each in outcomes:
        terminal.say(f"To send: {_subject(each.write, review)}", "bold")
        title = f"Title: {each.write.title}\n\n" if isinstance(each.write, OpenIssue) else ""
        terminal.body(title + each.write.body)
    terminal.say()


def outcome(result: WriteOutcome, review: PullFeedback, *, to_stderr: bool) -> None:
    detail = escape.one_line(" ".join(filter(None, [result.url, result.note])))
    line = f"{result.status}: {_subject(result.write, review)}: {detail}"
    terminal.say(
        line, _STATUS_COLOURS.get(result.status), err=to_stderr or result.status is WriteStatus.FAILED
    )


def responded(
    review: PullFeedback,
    response: ReplyPlan,
    outcomes: Sequence[WriteOutcome],
    session: Session,
    reference: str | None,
) -> None:
    drafts = review.drafts.by_key
    waiting = [entry for entry in owed(response.unanswered) if not drafts[entry.key].problem]
    waiting.sort(key=lambda entry: not drafts[entry.key].note)
    for entry in waiting[:_NAMED_UNANSWERED]:
        note = f": {drafts[entry.key].note}" if drafts[entry.key].note else ""
        terminal.say(f"no reply yet: {entry.key} ({entry.item.opening.author.login}, {entry.where}){note}")
    if len(waiting) > _NAMED_UNANSWERED:
        terminal.say(f"no reply yet: {len(waiting) - _NAMED_UNANSWERED} more")

    counts = Counter(each.status for each in outcomes)
    if not outcomes:
        answered = len(review.feedback.answered)
        terminal.say(
            "Nothing to send" + (f"; {counted(answered, 'item')} already answered." if answered else ".")
        )
    elif session.dry_run:
        terminal.say("This was a dry run, so nothing was sent. Next: run it again without --dry-run.")
        return
    else:
        terminal.say(", ".join(f"{count} {status}" for status, count in counts.items()).capitalize() + ".")

    if counts[WriteStatus.FAILED] or any(drafts[entry.key].problem for entry in response.unanswered):
        terminal.say("Next: mend what failed and run this again. Nothing is sent twice.")
    elif waiting:
        folder = files.relative(review.workspace.folder / "replies")
        terminal.say(
            f"Next: push a commit with the trailer `Addresses: KEY` or write {folder}{os.sep}KEY.md, "
            f"then run: {_command(session, reference, '--reply')}\n"
            f"Or answer in one line: {_command(session, reference, '--pick', 'KEY', '--reply', '-m', 'TEXT')}"
        )
    else:
        terminal.say(f"Next: to see what is still open, run: {_command(session, reference)}")
