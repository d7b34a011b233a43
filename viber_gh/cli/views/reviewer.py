"""Shows `pr-feedback --as-reviewer` in a terminal: the threads, the changes, and what to do next."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from viber_gh.cli import terminal
from viber_gh.git.interdiff import FileChange
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.reviewer.resolving import open_threads
from viber_gh.jobs.pr_feedback.reviewer.rows import Fate, Row
from viber_gh.jobs.pr_feedback.reviewer.view_job import ReviewerOptions, ReviewerResult
from viber_gh.text import escape
from viber_gh.text.counts import counted

_DIM = "bright_black"
_INDENT = "    "
_ANSWER_WIDTH = 200
_EXCERPT_LINES = 4
_SHORT_DIFF = 60
_COMMIT_LINK = re.compile(r"\[`([0-9a-f]{7,40})`\]\([^()\s]{1,500}\)")
_STATUS_COLOURS = {WriteStatus.DONE: "green", WriteStatus.FAILED: "red"}
_LINE_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def show(ctx: Context, result: ReviewerResult, options: ReviewerOptions, *, with_diff: bool) -> None:
    """Print the result, and the command to run next."""
    pull = result.standing.pull
    where = [options.pull or str(pull.number), *(["--repo", ctx.repo] if ctx.repo else [])]
    command = shlex.join(["viber-gh", "pr-feedback", *where, "--as-reviewer"])
    if options.resolve:
        _show_resolved(ctx, result, command)
        return
    state = "" if pull.state == "OPEN" else f" ({pull.state.lower()})"
    terminal.say(f"{pull.name}{state}  {escape.one_line(pull.title)}", "bold")
    terminal.say()
    for row in result.shown:
        _show_row(row, at_length=options.pick is not None)
    terminal.say(_summary(result))
    if len(result.shown) < len(result.rows) and options.pick is None:
        terminal.say(f"To list the {len(result.rows) - len(result.shown)} that you have settled, add --all.")
    if pull.viewer_has_draft:
        terminal.say("You have a review that is not submitted. Its comments are not listed.", "yellow")
    terminal.say()
    _show_changes(result, command, with_diff=with_diff)
    _show_next_step(result, command)


def choose(offered: Sequence[Row]) -> list[Row]:
    """Ask which threads to resolve."""
    from viber_gh.cli import prompts  # Its prompt library is slow to load.

    choices = [
        (f"{row.number} {_state(row)}, {row.where.rpartition('/')[2]}: {row.title}", row.is_fixed)
        for row in offered
    ]
    return [offered[index] for index in prompts.choose("Which threads do you resolve?", choices)]


def preview(picked: Sequence[Row], planned: Sequence[WriteOutcome]) -> None:
    keys = {each.write.key for each in planned}
    terminal.say("To resolve:", "bold")
    for row in picked:
        if row.key in keys:
            _show_row(row, at_length=False)


def _state(row: Row) -> str:
    item = row.item
    if item.turn is Turn.NOBODY:
        state = f"settled, since {item.reason.removesuffix(' since')}"
    elif item.turn is Turn.REVIEWER:
        state = "answered"
    else:
        state = "still with the author" if item.answer else "not answered by the author"
    if item.is_resolved:
        state += f", resolved by {row.resolved_by.login}" if row.resolved_by else ", resolved"
    return f"{state}, {row.fate}" if row.fate and row.fate is not Fate.UNKNOWN else state


def _show_row(row: Row, *, at_length: bool) -> None:
    item = row.item
    terminal.say(f"{row.number}  {row.key}  {row.where}  {_state(row)}", "bold")
    if at_length:
        for message in item.entry.item.messages:
            terminal.say(f"{_INDENT}{message.comment.author.login}:")
            terminal.body(message.comment.body)
    else:
        terminal.say(f"{_INDENT}you: {row.title}")
    if item.answer and not (at_length and item.thread):
        _show_words(item.answer.author.login, row.answer_text)
    if (last := row.last_word) and not at_length:
        _show_words("you" if last.author == item.request.comment.author else last.author.login, last.body)
    if row.place and row.fate in (Fate.EDITED, Fate.DELETED):
        _show_lines("-", row.place.reviewed.marked_lines, at_length=at_length)
        _show_lines("+", row.place.current.marked_lines, at_length=at_length)
    if row.flag:
        terminal.say(f"{_INDENT}look: {row.flag}", "yellow")
    elif row.comparison and row.comparison.unknown:
        outdated = " GitHub marks the thread as outdated." if item.thread and item.thread.outdated else ""
        terminal.say(f"{_INDENT}Not compared, since {row.comparison.unknown}.{outdated}", _DIM)
    terminal.say()


def _show_words(name: str, text: str) -> None:
    """Print the start of a comment on one line, without what it quotes or the addresses of its commits."""
    lines = _COMMIT_LINK.sub(r"\1", text).split("\n")
    words = " ".join([line for line in lines if not line.startswith(">")] or lines)
    terminal.say(f"{_INDENT}{name}: {terminal.cut(escape.one_line(words), _ANSWER_WIDTH)}")


def _show_lines(sign: str, lines: Sequence[str], *, at_length: bool) -> None:
    shown = lines if at_length else lines[:_EXCERPT_LINES]
    for line in shown:
        terminal.say(f"{_INDENT}{sign} {line}", _LINE_COLOURS[sign])
    if len(shown) < len(lines):
        terminal.say(f"{_INDENT}{sign} … {counted(len(lines) - len(shown), 'more line')}", _DIM)


def _summary(result: ReviewerResult) -> str:
    if not result.rows:
        return "You have no threads here."
    turns = Counter(row.item.turn for row in result.rows if not row.item.is_resolved)
    counts = {
        "answered": turns[Turn.REVIEWER],
        "with the author": turns[Turn.AUTHOR],
        "settled": turns[Turn.NOBODY],
        "resolved": sum(row.item.is_resolved for row in result.rows),
    }
    summary = ", ".join(f"{count} {label}" for label, count in counts.items() if count)
    flagged = sum(bool(row.flag) for row in result.shown)
    return f"{summary}; {flagged} to look at." if flagged else f"{summary}."


def _show_changes(result: ReviewerResult, command: str, *, with_diff: bool) -> None:
    pull, last, changes = result.standing.pull, result.standing.last_review, result.changes
    if last is None:
        terminal.say("You have not reviewed this yet. The whole change:", "bold")
    elif not result.standing.was_pushed_to:
        terminal.say(f"Nothing has been pushed since your review of {last.at:%Y-%m-%d}.")
        return
    else:
        heads = f"{(last.commit or 'unknown')[:7]} → {pull.head_sha[:7]}"
        terminal.say(f"Since your review of {last.at:%Y-%m-%d} ({heads}):", "bold")
        if last.is_inferred:
            terminal.say(
                "GitHub does not say which commit you reviewed. This starts at the one that the next "
                "force push replaced, so it misses any push between the two.",
                "yellow",
            )
    if changes.unknown:
        terminal.say(f"The changes are not known, since {changes.unknown}.", "yellow")
        terminal.say(f"The whole pull request is at {pull.url}/files")
        return
    for commit in (each for each in result.commits if each.status != "same"):
        terminal.say(f"  {commit.status} commit {commit.sha}  {escape.one_line(commit.subject)}")
    if changes.has_new_base:
        terminal.say(f"  What came from {escape.one_line(pull.base_branch)} is left out.")
    if not changes.files:
        terminal.say("  The author has changed no file.")
    is_short = sum(len(each.patch) for each in changes.files) <= _SHORT_DIFF
    for change in changes.files:
        _show_file(change, with_patch=with_diff or is_short)
    if not (with_diff or is_short):
        terminal.say(f"To read the changes: {command} --diff")


def _show_file(change: FileChange, *, with_patch: bool) -> None:
    name = change.path if change.status != "renamed" else f"{change.old_path} → {change.path}"
    size = "binary" if change.is_binary else f"+{change.added} -{change.removed}"
    terminal.say(f"  {change.status} {escape.one_line(name)}  {size}", "bold" if with_patch else None)
    if change.has_conflict:
        note = "The base changed the same lines, so this compares the old patch with the new."
        terminal.say(_INDENT + note, "yellow")
    for line in change.patch if with_patch else ():
        terminal.say((_INDENT + line).rstrip(), _LINE_COLOURS.get(line[:1]))


def _show_next_step(result: ReviewerResult, command: str) -> None:
    pull = result.standing.pull
    ready = [row for row in open_threads(result.rows) if row.item.turn is not Turn.AUTHOR and not row.flag]
    allowed = [row for row in ready if row.item.thread and row.item.thread.can_resolve]
    terminal.say()
    if ready and not allowed:
        terminal.say(
            f"GitHub would not let you resolve threads here: that takes write access to {pull.repo}."
        )
    if allowed:
        # An answer alone is no reason to put a thread into a command that is ready to paste.
        picked = ",".join(str(row.number) for row in allowed if row.is_fixed) or "NUMBERS"
        terminal.say(f"Next: resolve those that you accept: {command} --resolve --pick {picked}")
    elif result.standing.was_pushed_to or result.standing.answered or not result.standing.last_review:
        terminal.say(f"Next: review it at {pull.url}/files")
    else:
        terminal.say("Next: to see what else waits for you, run: viber-gh inbox")


def _show_resolved(ctx: Context, result: ReviewerResult, command: str) -> None:
    rows = {row.key: row for row in result.shown}
    if not result.outcomes:
        terminal.say("No open thread was picked, so nothing was resolved.")
    elif ctx.dry_run:
        preview(result.shown, result.outcomes)
        terminal.say("This was a dry run, so nothing was sent. Next: run it again without --dry-run.")
        return
    for each in result.outcomes:
        detail = escape.one_line(" ".join(filter(None, [each.url, each.note])))
        line = f"{each.status}: resolve {each.write.key} ({rows[each.write.key].where}): {detail}"
        terminal.say(line, _STATUS_COLOURS.get(each.status), err=each.status is WriteStatus.FAILED)
    terminal.say(f"Next: to see what is still open, run: {command}")
