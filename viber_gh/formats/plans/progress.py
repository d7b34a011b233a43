"""Reads and writes status.md. People and other tools write in it too, so their lines stay as they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

_OUR_LINE = re.compile(
    r"[\s*+•-]*(progress|done|completed|finished|skipped|set[- ]aside)[\s*]*[:=](.*)", re.IGNORECASE
)
_TASK_IDS = re.compile(r"\bT0*(\d{1,5})(?:\s*(?:-|–|\.\.)\s*T0*(\d{1,5}))?\b", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:none|and)\b|[\s,;.*`\[\]-]", re.IGNORECASE)
_BULLET_OF_IDS = re.compile(r"\s*[*+•-]\s+(?=T\d)(.*)", re.IGNORECASE)
_BOXED = re.compile(r"(\s*+(?:[*+•-]|\d{1,5}[.)])\s*+\[)([ x])(\][\s*]*+T0*(\d{1,5})\b.*)", re.IGNORECASE)
_SAID_OF_ONE = re.compile(
    r"\W*+T\d{1,5}\b\W*+(?:is )?(?:done|completed?|finished|skipped)\W*+", re.IGNORECASE
)
_LISTS = {"completed": "done", "finished": "done", "set aside": "set-aside"}
_MOST_IDS = 100_000
_NEW_FILE_TAIL = ("unreviewed: none", "deferred: none", "closed: none")


class UnreadableProgress(ValueError):
    """A line that seems to record progress, and cannot be read."""

    def __init__(self, line: int, text: str) -> None:
        super().__init__(f"{line}: `{text}` is not a list of task ids.")


@dataclass(frozen=True)
class Progress:
    """The task ids that status.md lists, and its other lines."""

    done: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    other_lines: tuple[str, ...] = _NEW_FILE_TAIL
    set_aside: tuple[str, ...] = ()


def parse(text: str) -> Progress:
    lists: dict[str, dict[str, None]] = {"done": {}, "skipped": {}, "set-aside": {}}
    other_lines = []
    current, in_comment = "", False
    for number, line in enumerate(text.splitlines(), 1):
        if in_comment or line.lstrip().startswith("<!--"):
            other_lines.append(line)
            in_comment = "-->" not in line
            continue
        if ours := _OUR_LINE.fullmatch(line):
            current, value = _LISTS.get(ours[1].lower(), ours[1].lower()), ours[2]
        elif current in lists and (bullet := _BULLET_OF_IDS.fullmatch(line)):
            value = bullet[1]
        elif _SAID_OF_ONE.fullmatch(line):
            raise UnreadableProgress(number, line.strip())
        else:
            if (boxed := _BOXED.fullmatch(line)) and boxed[2] != " ":
                lists["done"][f"T{boxed[4]}"] = None
            if line.strip() and line.strip().lower() != "# status":
                other_lines.append(line)
                current = ""
            continue
        if current in lists:
            lists[current] |= dict.fromkeys(_task_ids(value, number))
    return Progress(
        tuple(lists["done"]), tuple(lists["skipped"]), tuple(other_lines), tuple(lists["set-aside"])
    )


def _task_ids(value: str, line: int) -> list[str]:
    if _FILLER.sub("", _TASK_IDS.sub("", value)):
        raise UnreadableProgress(line, value.strip())
    return list(islice(ids_in(value), _MOST_IDS))


def ids_in(text: str) -> Iterator[str]:
    for first, last in _TASK_IDS.findall(text):
        yield from (f"T{number}" for number in range(int(first), int(last or first) + 1))


def dump(progress: Progress, total: int) -> str:
    done = set(progress.done)
    lines = [
        "# status",
        "",
        f"progress: {len(progress.done)}/{total}",
        f"done: {' '.join(progress.done) or 'none'}",
        f"skipped: {' '.join(progress.skipped) or 'none'}",
        *([f"set-aside: {' '.join(progress.set_aside)}"] if progress.set_aside else []),
        *(_with_true_box(line, done) for line in progress.other_lines),
    ]
    return "\n".join(lines) + "\n"


def _with_true_box(line: str, done: set[str]) -> str:
    """Make a task's box match its state. One that stayed ticked would close a task that was reopened."""
    if boxed := _BOXED.fullmatch(line):
        return f"{boxed[1]}{'x' if f'T{boxed[4]}' in done else ' '}{boxed[3]}"
    return line
