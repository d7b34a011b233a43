"""Reads which threads a reviewer picks, and makes the writes that resolve them."""

import re
from collections.abc import Callable, Sequence

from viber_gh.errors import BadInput, ViberError
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.replies import ResolveThread
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reviewer.rows import Row
from viber_gh.jobs.pr_feedback.reviewer.standing import ReviewerStanding
from viber_gh.text.counts import first_of

_RANGE = re.compile(r"(\d{1,9})(?:(?:-|–|\.\.)(\d{1,9}))?")
_GROUPS: dict[str, Callable[[Row], bool]] = {
    "fixed": lambda row: row.is_fixed,
    "answered": lambda row: row.item.turn is Turn.REVIEWER and not row.flag,
    "all": lambda _: True,
}
_NAMED_THREADS = 5


def open_threads(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.item.thread and not row.item.is_resolved]


def pick(standing: ReviewerStanding, rows: Sequence[Row], choice: str) -> list[Row]:
    """Read the value of `--pick`. A group takes only threads that are open."""
    keys: set[str] = set()
    for word in re.sub("[,;]", " ", re.sub(r"(?<=\d) ?([-–]) ?(?=\d)", r"\1", choice)).split() or [""]:
        span = _RANGE.fullmatch(word)
        if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(rows):
            keys.update(row.key for row in rows[int(span[1]) - 1 : int(span[2] or span[1])])
        elif is_in_group := _GROUPS.get(word.lower()):
            keys.update(row.key for row in open_threads(rows) if is_in_group(row))
        elif (key := standing.keys.named_by(word)) and any(row.key == key for row in rows):
            keys.add(key)
        else:
            hint = f"numbers from 1 to {len(rows)}, keys, or " if rows else ""
            raise BadInput(
                f"--pick: `{word}` is not one of your threads in {standing.pull.name}.",
                f"Give {hint}one of: {', '.join(_GROUPS)}.",
            )
    return [row for row in rows if row.key in keys]


def resolutions(standing: ReviewerStanding, picked: Sequence[Row]) -> list[Write]:
    """Make a write for each picked thread that is open. Raise if GitHub would refuse any of them."""
    pull = standing.pull
    threads = {row.key: row.item.thread for row in open_threads(picked) if row.item.thread}
    if refused := [key for key, thread in threads.items() if not thread.can_resolve]:
        raise ViberError(
            f"GitHub would not let {pull.viewer.login} resolve {first_of(refused, _NAMED_THREADS)}, "
            "so nothing was resolved.",
            f"That takes write access to {pull.repo}. Or ask {pull.author.login} to resolve it.",
        )
    return [
        ResolveThread(subject=pull, key=key, thread=thread, marker=markers.reply_marker(key), settled=True)
        for key, thread in threads.items()
    ]
