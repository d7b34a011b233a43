"""Shows the inbox in a terminal."""

import shutil
import sys
from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from viber_gh.cli import terminal
from viber_gh.jobs.inbox.job import InboxResult
from viber_gh.jobs.inbox.rows import InboxRow
from viber_gh.text import escape
from viber_gh.text.counts import counted

_TITLE_WIDTH = 48


def show(result: InboxResult, *, list_all: bool) -> None:
    waiting = [row for row in result.rows if row.waits]
    sections = {
        "Yours": [row for row in waiting if row.is_own],
        "To review": [row for row in waiting if not row.is_own],
        "Waiting for others": [row for row in result.rows if not row.waits],
    }
    for heading, rows in sections.items():
        if rows:
            terminal.say(heading, "bold")
            _show_rows([_cells(row, names_repo=len(result.repos) != 1) for row in rows])
            terminal.say()
    place = " and ".join(map(str, result.repos)) or "all repositories"
    count = counted(len(waiting), "pull request", zero="No")
    terminal.say(f"{count} {'waits' if len(waiting) == 1 else 'wait'} for {result.viewer.login} in {place}.")
    if result.quiet and not list_all:
        terminal.say(f"To list the {result.quiet} waiting for others, add --all.")
    if result.repos and not waiting:
        terminal.say("Next: to look everywhere, run: viber-gh inbox --all-repos")
    for gap in result.gaps:
        terminal.warn(gap)


def _cells(row: InboxRow, *, names_repo: bool) -> list[str]:
    pull = row.listed.pull
    title = "".join(
        [
            "" if row.is_own else f"{pull.author.login}: ",
            "(draft) " if row.listed.is_draft else "",
            pull.title,
        ]
    )
    name = pull.name if names_repo else f"#{pull.number}"
    return [name, terminal.cut(escape.one_line(title), _TITLE_WIDTH), escape.one_line(row.why), row.command]


def _show_rows(rows: Sequence[Sequence[str]]) -> None:
    """Print a line for each row, or three in a narrow terminal. A command is never cut."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    fits = not sys.stdout.isatty() or sum(width + 2 for width in widths) <= shutil.get_terminal_size().columns
    for row in rows:
        if fits:
            terminal.say("  ".join(map(set_cell_size, row, widths)).rstrip())
        else:
            name, title, why, command = row
            terminal.say(f"{name}  {title}\n    {why}")
            terminal.say(f"    {command}", "cyan")
