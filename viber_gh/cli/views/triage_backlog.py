"""Prints the report of `viber-gh triage --backlog`."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.cli.views.triage import describe_fix
from viber_gh.jobs.triage.backlog_job import BacklogEntry, BacklogResult
from viber_gh.jobs.triage.report import Screening
from viber_gh.text import escape
from viber_gh.text.counts import counted

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome

_ROWS = 30
_TITLE_WIDTH = 50


def show(result: BacklogResult, *, post: bool) -> None:
    """Print each group of issues, newest first. With `post`, end with every label that would be added."""
    entries = list(reversed(result.entries))
    where = f"{result.history.repo} has" if result.history.repo else "The file has"
    terminal.say(f"{where} {counted(len(entries), 'open issue', zero='no')}.", "bold")

    fixed = [(each, describe_fix(each.possible_fixes[0])) for each in entries if each.possible_fixes]
    _group(f"May be fixed already, as of {result.commit or '':.7}", fixed)
    _group("Possible duplicates", [(each, _original(each)) for each in entries if each.duplicates])
    waiting = [(each, f"since {each.waiting_since:%Y-%m-%d}") for each in entries if each.waiting_since]
    _group("Waiting for the reporter", waiting)
    screened = (Screening.VULNERABILITY, Screening.SPAM, Screening.EMPTY)
    _group("Worth a look", [(each, f"{each.screening}?") for each in entries if each.screening in screened])
    _group(
        "Labels to add",
        [(each, ", ".join(each.classified.labels)) for each in entries if each.classified.labels],
    )
    _group(
        "Unlabelled, with no label that is sure enough",
        [(each, "") for each in entries if not each.issue.labels and not each.classified.labels],
    )

    terminal.say()
    if entries and not result.commit:
        terminal.say("Fixes were not looked for, because this folder is not a clone of the code.")
    if post:
        _preview(result)
    else:
        _next_step(result, entries)


def _original(entry: BacklogEntry) -> str:
    duplicate = entry.duplicates[0]
    relation = "a regression of" if duplicate.is_regression else "of"
    return f"{relation} #{duplicate.issue.number} ({duplicate.issue.state}): {duplicate.issue.title}"


def _group(heading: str, rows: Sequence[tuple[BacklogEntry, str]]) -> None:
    if not rows:
        return
    terminal.say(f"\n{heading} ({len(rows):,})", "bold")
    terminal.table(
        [
            [
                (f"#{entry.issue.number}", "cyan"),
                (terminal.cut(escape.one_line(entry.issue.title), _TITLE_WIDTH), None),
                (detail, None),
            ]
            for entry, detail in rows[:_ROWS]
        ]
    )
    if len(rows) > _ROWS:
        terminal.say(f"and {len(rows) - _ROWS:,} older ones, which --json lists")


def _preview(result: BacklogResult) -> None:
    for write in result.writes:
        names = ", ".join(write.names)
        terminal.say(escape.one_line(f"To add: {names} to #{write.subject.number}, {write.subject.title}"))


def _next_step(result: BacklogResult, entries: Sequence[BacklogEntry]) -> None:
    if result.history.repo and any(each.classified.labels for each in entries):
        terminal.say("Next, preview the labels and add them: viber-gh triage --backlog --post")
    elif first := next((each for each in entries if each.is_actionable), None):
        terminal.say(f"Next, look at one of them: viber-gh triage {first.issue.number}")
    else:
        terminal.say("Next, see what triage can learn here: viber-gh triage --evaluate")


def show_posted(outcomes: "Sequence[WriteOutcome]", *, dry_run: bool) -> None:
    if not outcomes:
        terminal.say(
            "There is no label to add. `viber-gh triage --evaluate` shows which labels pass the test."
        )
        return
    if dry_run:
        terminal.say("This was a dry run, so nothing was sent.")
        return
    for each in outcomes:
        if each.error:
            terminal.say(
                escape.one_line(f"failed: #{each.write.subject.number}: {each.note}"), "red", err=True
            )
    statuses = Counter(each.status for each in outcomes)
    terminal.say(", ".join(f"{status}: {counted(count, 'issue')}" for status, count in statuses.items()))
