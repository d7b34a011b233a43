"""Reads a task's `- Name: value` lines, and notices those that only look like them."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from viber_gh.formats.plans.verification import ARROW, looks_like_a_command
from viber_gh.text.outline import ITEM, Line, Section, labelled

NAMES = {
    "delivers": "delivers",
    "verification": "verification",
    "verify": "verification",
    "dod": "done_when",
    "covers": "covers",
    "files": "files",
    "file": "files",
    "depends-on": "depends_on",
    "depends": "depends_on",
    "dependencies": "depends_on",
    "blocked-by": "depends_on",
    "addresses": "addresses",
    "uses": "uses",
    "tdd": "tdd",
    "repro": "repro",
    "bugfix": "bugfix",
    "model": "model",
    "expected": "expected",
}
"""Each spelling, and the field that it names."""
CORE = {"delivers", "verification", "verify", "dod", "covers", "files"}
_CHECKED = {"verification", "files", "depends_on", "tdd", "repro"}
_OTHER_WORDS = {
    "verification": ("check", "checks", "test-command", "validation", "validate"),
    "depends_on": ("after", "needs", "requires", "deps", "prerequisites"),
    "files": ("paths", "touches", "files-changed", "changed-files"),
    "repro": ("reproducer",),
}
_WITHOUT_COLON = re.compile(r"\**([A-Za-z][\w-]{2,15})\**\s+\S.*")
_NOTHING = re.compile(
    r"\W*+(?:(?:none|nothing|n/a)(?: new| needed)?(?:\s*+[(–—-](?!>)[^`]*+)?)?\W*+", re.IGNORECASE
)
_ALIKE = 0.82


@dataclass(frozen=True)
class UnreadField:
    """A line that looks like a field, and is not read."""

    line: int
    written: str
    meant: str
    is_repeat: bool = False

    @property
    def drops_a_check(self) -> bool:
        return self.meant in _CHECKED


@dataclass
class Fields:
    """The fields of one task, as they are written."""

    lines: dict[str, list[Line]] = field(default_factory=dict)
    """By field, its value and then the bullets and fences below it."""
    spellings: set[str] = field(default_factory=set)
    unread: list[UnreadField] = field(default_factory=list)

    def parts(self, name: str) -> list[str]:
        return [line.text for line in self.lines.get(name, ()) if not _NOTHING.fullmatch(line.text)]

    def text(self, name: str) -> str:
        return " ".join(self.parts(name))


def read(section: Section) -> Fields:
    """Read a section's fields. The first of each name counts, since notes may quote anything."""
    fields = Fields()
    current: list[Line] = []
    margin, previous = None, 0
    for line in section.lines:
        item = ITEM.fullmatch(line.text)
        text = item["text"] if item else line.text.strip()
        label = labelled(text)
        name = _spelling(label[0]) if label else ""
        margin = line.indent if margin is None and label else margin
        is_at_margin = line.indent <= (margin or 0) + 1
        takes_bullets = bool(current) and (not current[0].text or current is fields.lines.get("verification"))
        follows = line.number == previous + 1
        is_new_field = name in NAMES and NAMES[name] not in fields.lines
        # An editor may have indented it. Below `DoD:` a bullet can start with any word.
        is_misplaced = is_new_field and follows and bool(current and current[0].text)
        if label and (is_misplaced or (is_at_margin and (name in NAMES or not (item and _is_open(current))))):
            current = [Line(line.number, label[1])]
            fields.spellings.add(name)
            if is_new_field:
                fields.lines[NAMES[name]] = current
            elif name in NAMES and (item or follows):
                fields.unread.append(UnreadField(line.number, label[0], NAMES[name], is_repeat=True))
        elif not current or not (follows or (takes_bullets and _may_come_later(line, current))):
            current = []
        elif item or line.code:
            current.append(Line(line.number, line.code or text, line.code))
        else:
            current.append(current.pop().joined(text))
        previous = line.number + (line.code.count("\n") + 2 if line.code else 0)
    fields.unread += _look_alikes(section, fields)
    return fields


def _spelling(label: str) -> str:
    return re.sub(r"[ _]", "-", label)


def _is_open(current: list[Line]) -> bool:
    """Tell whether a field's value is all in the bullets below it."""
    return bool(current) and not current[0].text


def _may_come_later(line: Line, current: list[Line]) -> bool:
    """Tell whether a field goes on after an empty line: with its own bullets, or the value that it lacks."""
    if _is_open(current):
        return bool(ITEM.fullmatch(line.text)) or not current[1:]
    return bool(ITEM.fullmatch(line.text)) and line.indent > 1


def _look_alikes(section: Section, fields: Fields) -> Iterator[UnreadField]:
    for line in section.lines:
        item = ITEM.fullmatch(line.text)
        text = item["text"] if item else line.text.strip()
        if label := labelled(text):
            written, meant = label[0], _meant_by(_spelling(label[0]))
            is_unknown = item and not line.indent and _spelling(written) not in NAMES
            if is_unknown and _starts_with_a_command(label[1]) and not _is_below_open_field(line, fields):
                yield UnreadField(
                    line.number, written, "verification", is_repeat="verification" in fields.lines
                )
                continue
        elif item and not line.indent and (bare := _WITHOUT_COLON.fullmatch(text)):
            written, meant = bare[1], NAMES.get(bare[1].lower())
            if _is_below_open_field(line, fields):
                continue
        else:
            continue
        if meant and meant not in fields.lines:
            yield UnreadField(line.number, written, meant)


def _starts_with_a_command(value: str) -> bool:
    return looks_like_a_command(value.lstrip("`")) and (value.startswith("`") or bool(ARROW.search(value)))


def _is_below_open_field(line: Line, fields: Fields) -> bool:
    below = (each for lines in fields.lines.values() if _is_open(lines) for each in lines)
    return any(each.number == line.number for each in below)


def _meant_by(spelling: str) -> str | None:
    if near := difflib.get_close_matches(spelling, NAMES, n=1, cutoff=_ALIKE):
        return NAMES[near[0]]
    return next((name for name, words in _OTHER_WORDS.items() if spelling in words), None)
