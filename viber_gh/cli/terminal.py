"""Prints to the terminal. All output passes through here, and other people's text is escaped on the way."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import click
from rich.cells import cell_len, set_cell_size

from viber_gh.system import encoding, files
from viber_gh.text import escape
from viber_gh.text.redact import redact_json

Cell = tuple[str, str | None]
"""Text, and its colour."""

_NARROWEST_LAST_COLUMN = 24


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def read_pasted(name: str, prompt: str, *, limit: int) -> str:
    """Read the file that a flag names, or standard input for `-`. A pasted log may hold any bytes."""
    if name == "-" and sys.stdin.isatty():
        note(prompt)
    return encoding.lossy(files.read_named(name, limit=limit))


def read_text(name: str, limit: int) -> str:
    """Read the UTF-8 file that a flag names, or standard input for `-`."""
    return encoding.strict(files.read_named(name, limit=limit), "Standard input" if name == "-" else name)


def _styled(text: str, colour: str | None) -> str:
    if colour is None or os.environ.get("NO_COLOR"):
        return text
    return click.style(text, bold=True) if colour == "bold" else click.style(text, fg=colour)


def _echo(text: str, *, err: bool) -> None:
    charset = (sys.stderr if err else sys.stdout).encoding
    click.echo(text.encode(charset, errors="replace").decode(charset), err=err)


def say(text: str = "", colour: str | None = None, *, err: bool = False) -> None:
    _echo(_styled(escape.for_terminal(text), colour), err=err)


def to_runner(command: str, *, err: bool) -> None:
    """Print a workflow command of our own, whose message is escaped already."""
    _echo(command, err=err)


def note(text: str) -> None:
    say(text, err=True)


def warn(text: str) -> None:
    say(escape.one_line(text), "yellow", err=True)


def print_json(document: Mapping[str, object]) -> None:
    # A workflow's log obeys "##[" anywhere in a line; the escape means the same to a JSON reader.
    click.echo(json.dumps(redact_json(document), indent=2).replace("##[", "#\\u0023["))


def body(text: str) -> None:
    """Print a comment as it will read, without its hidden lines."""
    quoted(re.sub(r"^<!-- /?viber.*\n*", "", text, flags=re.MULTILINE).strip("\n"))


def quoted(text: str, *, err: bool = False) -> None:
    if text:
        say("\n".join(f"  | {line}".rstrip() for line in text.split("\n")), err=err)


def preview(title: str, facts: Mapping[str, str], text: str) -> None:
    """Print an issue or a pull request before it is made."""
    say(f"\n{escape.one_line(title)}", "bold")
    for name, value in facts.items():
        if value:
            say(escape.one_line(f"{name}: {value}"))
    quoted(text)


def table(rows: Sequence[Sequence[Cell]]) -> None:
    """Print aligned columns. In a terminal the last is cut to fit, and with no room one or two go below."""
    cells = [[(_in_a_cell(text), colour) for text, colour in row] for row in rows]
    widths = [max(cell_len(text) for text, _ in column) for column in zip(*cells, strict=True)]
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    room = columns - sum(width + 2 for width in widths[:-1])
    indent, below = widths[0] + 2, 1 if room >= -2 else 2
    lines = []
    for row in cells:
        padded = [
            _styled(set_cell_size(text, width), colour)
            for (text, colour), width in zip(row, widths, strict=True)
        ]
        if room >= _NARROWEST_LAST_COLUMN:
            lines.append("  ".join([*padded[:-1], _styled(cut(row[-1][0], room), row[-1][1])]))
        else:
            lines.append("  ".join(padded[:-below]).rstrip())
            lines += (
                " " * indent + _styled(cut(text, columns - indent), colour) for text, colour in row[-below:]
            )
    _echo("\n".join(lines), err=False)


@lru_cache(maxsize=256)  # Most columns repeat a few words.
def _in_a_cell(text: str) -> str:
    return escape.for_terminal(escape.one_line(text))


def plain_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table([[(each, "bold") for each in headings], *([(str(each), None) for each in row] for row in rows)])


def cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
