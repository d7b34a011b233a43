"""`viber-gh pr-feedback`: what a person sees."""

import os
import shlex
from collections import Counter
from collections.abc import Sequence

from viber_gh import files, inert
from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.counts import counted
from viber_gh.feedback.classify import Class
from viber_gh.feedback.collect import Collected
from viber_gh.feedback.entries import Entry, owed
from viber_gh.feedback.place import Fate
from viber_gh.feedback.respond import Response
from viber_gh.feedback.review import Review
from viber_gh.feedback.suggestions import Suggested, Verdict
from viber_gh.github.writer import Outcome, Status
from viber_gh.github.writes import OpenIssue, Write

_DIM = "bright_black"
_CLASS_COLOURS = {Class.PROBLEM: "red", Class.QUESTION: "yellow", Class.NO_ACTION: _DIM}
_STATUS_COLOURS = {Status.DONE: "green", Status.FAILED: "red"}
_FATE_NOTES = {
    Fate.EDITED: "edited",
    Fate.GONE: "line gone",
    Fate.FILE_GONE: "file gone",
    Fate.REMOVED: "removed line",
}
_PLACE_WIDTH = 44
_NAMED_UNANSWERED = 10


def _command(session: Session, reference: str | None, *flags: str) -> str:
    repo = ["--repo", session.repo] if session.repo else []
    return shlex.join(["viber-gh", "pr-feedback", *filter(None, [reference]), *repo, *flags])


def _short_place(entry: Entry) -> str:
    note = _FATE_NOTES.get(entry.place.fate) if entry.place else None
    place = f"{entry.where} ({note})" if note else entry.where
    return place if len(place) <= _PLACE_WIDTH else "…" + place[1 - _PLACE_WIDTH :]


def choice(entry: Entry) -> str:
    name = _short_place(entry).rpartition("/")[2]
    return f"{entry.number} {entry.item_class}, {name}, {entry.item.opening.author.login}: {entry.headline}"


def collected(result: Collected, session: Session, reference: str | None, *, with_suggestions: bool) -> None:
    review, pull = result.review, result.review.pull
    state = "" if pull.state == "OPEN" else f" ({pull.state.lower()})"
    terminal.say(f"{pull.name}{state}  {inert.one_line(pull.title)}", "bold")
    if review.entries:
        terminal.say()
        _listing(result)
        terminal.say()
    terminal.say(_summary(review))
    if result.planned.reopened:
        terminal.say(f"Reopened by a follow-up: {', '.join(result.planned.reopened)}.", "yellow")
    if with_suggestions:
        _suggestions(result.suggestions, session.dry_run)
    if result.plan is None:
        terminal.say("This was a dry run, so no file was written.")
    elif result.picked:
        terminal.say(f"Plan with {counted(len(result.picked), 'task')}: {files.relative(result.plan)}")
        if not with_suggestions and any(
            each.suggestion and each.place and each.place.fate is Fate.SAME for each in result.picked
        ):
            terminal.say(
                f"To apply reviewers' suggestions: {_command(session, reference, '--apply-suggestions')}"
            )
        terminal.say(
            f"Next: viber-gh plan run (or plan next), git push, and {_command(session, reference, '--reply')}"
        )
    elif owed(review.entries):
        terminal.say(f"Nothing was picked. Next: {_command(session, reference, '--pick', 'all')}")
    elif pull.state == "MERGED":
        terminal.say(
            f"Next: if its spec is not archived yet, pull {inert.one_line(pull.base_branch)} "
            "and run: viber-gh spec archive"
        )
    else:
        terminal.say(f"Next: after the next review, run: {_command(session, reference)}")


def _listing(result: Collected) -> None:
    picked = {entry.key for entry in result.picked}
    tasks = {task.key: task.id for task in result.planned.state.tasks if task.key in picked}
    done = set(result.planned.progress.done)
    headings = ("#", "KEY", "CLASS", "TURN", "TASK", "WHERE", "COMMENT")
    rows: list[list[terminal.Cell]] = [[(heading, _DIM) for heading in headings]]
    for entry in result.review.entries:
        task = tasks.get(entry.key, "-")
        is_ready = result.review.drafts.by_key[entry.key].ready
        progress = " reply ready" if is_ready else " done" * (task in done)
        rows.append(
            [
                (str(entry.number), None),
                (entry.key, _DIM),
                (entry.item_class, _CLASS_COLOURS[entry.item_class]),
                (entry.turn, None),
                (task + progress, "green" if progress else None),
                (_short_place(entry), "cyan"),
                (f"{entry.item.opening.author.login}: {entry.headline}", None),
            ]
        )
    terminal.table(rows)


def _summary(review: Review) -> str:
    counts = Counter(entry.item_class for entry in review.entries)
    parts = [counted(counts[each], each) for each in (Class.PROBLEM, Class.QUESTION) if counts[each]]
    summary = " and ".join(parts) + " to answer" if parts else "Nothing to answer"
    others = {
        "needing no action": counts[Class.NO_ACTION],
        "already answered": len(review.feedback.answered),
        "resolved": len(review.feedback.resolved),
        "skipped as the author's own or a bot's notice": review.feedback.passed_over,
    }
    return "; ".join([summary, *(f"{count} {label}" for label, count in others.items() if count)]) + "."


def _suggestions(results: Sequence[Suggested], dry_run: bool) -> None:
    for each in results:
        verdict = "would apply" if dry_run and each.verdict is Verdict.APPLIED else each.verdict
        reason = f": {each.reason}" if each.reason else ""
        colour = "red" if each.verdict is Verdict.REFUSED else "green"
        terminal.say(f"{verdict}: suggestion {each.entry.key} at {each.entry.where}{reason}", colour)
    applied = [each.entry.key for each in results if each.verdict is Verdict.APPLIED]
    if applied and not dry_run:
        terminal.say(
            f"Check them with `git diff`, and commit with: --trailer 'Addresses: {', '.join(applied)}'"
        )
    elif not results:
        terminal.say("No picked item has a suggestion.")


def _subject(write: Write, review: Review) -> str:
    entry = review.entry(write.key)
    about = f" ({entry.item.opening.author.login}, {entry.where})" if entry else ""
    action = {"reply": "reply to", "resolve": "resolve"}.get(write.action, f"{write.action} for")
    return f"{action} {write.key}{about}"


def previewed(outcomes: Sequence[Outcome], review: Review) -> None:
    for each in outcomes:
        terminal.say(f"To send: {_subject(each.write, review)}", "bold")
        title = f"Title: {each.write.title}\n\n" if isinstance(each.write, OpenIssue) else ""
        terminal.body(title + each.write.body)
    terminal.say()


def outcome(result: Outcome, review: Review, *, to_stderr: bool) -> None:
    detail = inert.one_line(" ".join(filter(None, [result.url, result.note])))
    line = f"{result.status}: {_subject(result.write, review)}: {detail}"
    terminal.say(line, _STATUS_COLOURS.get(result.status), err=to_stderr or result.status is Status.FAILED)


def responded(
    review: Review, response: Response, outcomes: Sequence[Outcome], session: Session, reference: str | None
) -> None:
    drafts = review.drafts.by_key
    waiting = [entry for entry in owed(response.unanswered) if not drafts[entry.key].problem]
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

    if counts[Status.FAILED] or any(drafts[entry.key].problem for entry in response.unanswered):
        terminal.say("Next: mend what failed and run this again. Nothing is sent twice.")
    elif waiting:
        folder = files.relative(review.workspace.folder / "replies")
        terminal.say(
            f"Next: push a commit with the trailer `Addresses: KEY` or write {folder}{os.sep}KEY.md, "
            f"then run: {_command(session, reference, '--reply')}"
        )
    else:
        terminal.say(f"Next: to see what is still open, run: {_command(session, reference)}")
