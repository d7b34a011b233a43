"""Sets each of the viewer's items beside what has happened to its code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from viber_gh.github.model import Anchor, Author, Comment
from viber_gh.jobs.pr_feedback.judging.turns import Turn
from viber_gh.jobs.pr_feedback.locating.current_code import CurrentCode
from viber_gh.jobs.pr_feedback.locating.locate import locate
from viber_gh.jobs.pr_feedback.locating.place import LineStatus, Place
from viber_gh.jobs.pr_feedback.reading import markers
from viber_gh.jobs.pr_feedback.reading.headline import headline
from viber_gh.jobs.pr_feedback.reviewer.standing import OwnItem, ReviewerStanding
from viber_gh.jobs.pr_feedback.reviewer.versions import Comparison, Versions
from viber_gh.text import escape
from viber_gh.text.counts import first_of

_NAMED_FILES = 3


class Fate(StrEnum):
    """What the author has done to a thread's code. The values are shown, and are in the JSON."""

    EDITED = "lines edited"
    DELETED = "lines deleted"
    FILE_DELETED = "file deleted"
    NEARBY = "changed next to the lines"
    ELSEWHERE = "file changed elsewhere"
    FILE_CHANGED = "file changed"
    BY_BASE = "lines changed only by the base"
    UNCHANGED = "file unchanged"
    LINES_SAME = "lines unchanged"
    UNKNOWN = "unknown"


_OF_STATUS = {
    LineStatus.EDITED: Fate.EDITED,
    LineStatus.GONE: Fate.DELETED,
    LineStatus.FILE_GONE: Fate.FILE_DELETED,
}


@dataclass(frozen=True)
class Row:
    """One of the viewer's threads or remarks, with its answer and its code."""

    number: int
    item: OwnItem
    place: Place | None
    fate: Fate | None
    comparison: Comparison | None
    """Since the viewer asked. Like `place` and `fate`, it is None for a remark."""
    resolved_by: Author | None

    @property
    def key(self) -> str:
        return self.item.key

    @property
    def where(self) -> str:
        if self.place is None:
            return self.item.entry.item.kind
        path = escape.one_line(self.place.path)
        return f"{path}:{self.place.line}" if self.place.line else path

    @property
    def title(self) -> str:
        return headline(self.item.request.text)

    @property
    def answer_text(self) -> str:
        """The author's answer without the hidden lines of a marked reply."""
        body = self.item.answer.body if self.item.answer else ""
        if not markers.replied_to(body):
            return body.strip()
        return "\n".join(line for line in body.split("\n") if not line.startswith("<!-- viber")).strip()

    @property
    def last_word(self) -> Comment | None:
        """The thread's last comment, unless that is the viewer's request or the author's answer."""
        last = self.item.entry.item.comments[-1]
        return None if last in (self.item.request.comment, self.item.answer) else last

    @property
    def file_changed(self) -> bool | None:
        """Whether the author has changed the thread's file. None if that is not known."""
        if not (self.item.thread and self.comparison) or self.comparison.unknown:
            return None
        return self.comparison.of(self.item.thread.anchor.path) is not None

    @property
    def flag(self) -> str | None:
        """The facts to look at, if the author reports a change and the file has none."""
        if not (self.item.says_done and self.comparison and self.file_changed is False):
            return None
        if not self.comparison.spans:
            return "The answer reports a change, but nothing has been pushed since you asked."
        fact = "The answer reports a change, but the author has not changed this file since you asked."
        others = [escape.one_line(each.path) for each in self.comparison.files]
        return (
            f"{fact} It may be in {first_of(others, _NAMED_FILES)}." if others else f"{fact} Nor any other."
        )

    @property
    def is_fixed(self) -> bool:
        """Whether the author has changed the very lines, and owes nothing more on them."""
        return self.item.turn is not Turn.AUTHOR and self.fate in _OF_STATUS.values()


def make_rows(standing: ReviewerStanding, versions: Versions, resolvers: Mapping[str, Author]) -> list[Row]:
    anchors = {each.key: each.thread.anchor for each in standing.items if each.thread}
    code = versions.code
    places = dict(zip(anchors, locate(list(anchors.values()), code, standing.pull.head_sha), strict=True))
    rows = []
    for number, item in enumerate(standing.items, 1):
        if not item.thread:
            rows.append(Row(number, item, None, None, None, None))
            continue
        place, comparison = places[item.key], versions.since(item.commit)
        fate = _fate(item.thread.anchor, item.commit, place, comparison, code)
        rows.append(Row(number, item, place, fate, comparison, resolvers.get(item.thread.node_id)))
    return rows


def _fate(
    anchor: Anchor, seen: str | None, place: Place, comparison: Comparison, code: CurrentCode | None
) -> Fate:
    of_lines = _OF_STATUS.get(place.status)
    if comparison.unknown:
        # The hunk that GitHub stored still shows what became of the lines, though not who did it.
        is_same = code is not None and place.status is LineStatus.SAME
        return of_lines or (Fate.LINES_SAME if is_same else Fate.UNKNOWN)
    change = comparison.of(anchor.path)
    if change is None:
        is_by_base = of_lines and comparison.has_new_base and seen == anchor.original_commit
        return Fate.BY_BASE if is_by_base else Fate.UNCHANGED
    if change.status == "deleted":
        return Fate.FILE_DELETED
    if of_lines:
        # Lines that the old version no longer has on the new base were changed by that base.
        was, now = place.reviewed.marked_lines, place.current.marked_lines
        could_be = comparison.has_new_base and not change.has_conflict and seen == anchor.original_commit
        is_by_base = could_be and not _holds(change.before, was) and _holds(change.before, now)
        return Fate.BY_BASE if is_by_base else of_lines
    if place.status is not LineStatus.SAME:
        return Fate.FILE_CHANGED
    around = place.current.lines
    is_nearby = around != place.reviewed.lines and (change.has_conflict or not _holds(change.before, around))
    return Fate.NEARBY if is_nearby else Fate.ELSEWHERE


def _holds(text: str, lines: Sequence[str]) -> bool:
    """Tell whether a text has these lines in a row."""
    whole = "\n" + text.removeprefix("\ufeff").replace("\r\n", "\n") + "\n"
    return "\n".join(["", *lines, ""]) in whole
