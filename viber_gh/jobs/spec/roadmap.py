"""Reads a roadmap: the parts of a change that is split over several runs, and the issue of each."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from viber_gh.errors import BadInput
from viber_gh.formats.plans import header
from viber_gh.formats.sources import Source, text_of
from viber_gh.system.encoding import decode, encode, line_ending, without_mark
from viber_gh.text import markdown, outline
from viber_gh.text.slugs import slug

_FILES = ("roadmap.md", "phases.md", "plan.md", "spec.md")
_STATE = re.compile(r"\((built|this plan|this phase)\)[\s*_.]*$", re.IGNORECASE)
_HEADING = re.compile(r"(?:(?:part|phase) ?|P)?\d+ ?[-–—:.)] *(.+)", re.IGNORECASE)
# GitHub allows an issue this many sub-issues.
_PART_LIMIT = 100


@dataclass(frozen=True)
class Part:
    """One item or heading of a roadmap."""

    key: str
    """Its name, which unlike its number survives a new part above it."""
    title: str
    is_built: bool
    issue: str
    notes: tuple[str, ...]
    line: int
    last_line: int
    """The line on which its title ends."""


@dataclass(frozen=True)
class Roadmap:
    """The parts, and the file that lists them."""

    path: str
    parts: list[Part]


def read_roadmap(source: Source, folder: str) -> Roadmap:
    for path in (f"{folder}/{name}" for name in _FILES):
        sections = outline.sections(header.split(text_of(source, path) or "")[1])
        if items := _items(sections, is_all_roadmap=path.endswith(_FILES[:2])):
            if len(items) > _PART_LIMIT:
                raise BadInput(
                    f"{path} has more than the {_PART_LIMIT} parts that GitHub allows.", "Join some."
                )
            seen: Counter[str] = Counter()
            return Roadmap(path, [_part(item, seen) for item in items])
    raise BadInput(
        f"{folder} has no roadmap.", "Number its parts under `## Roadmap`, in roadmap.md or the plan."
    )


def _items(sections: Sequence[outline.Section], *, is_all_roadmap: bool) -> list[outline.Item]:
    """Find the parts: headings, or else the roadmap's first list. Later lists hold risks and questions."""
    start = next((place for place, each in enumerate(sections) if each.name in ("roadmap", "phases")), None)
    if start is None and not is_all_roadmap:
        return []
    first, *later = sections[start or 0 :]
    own = [first, *(later if is_all_roadmap else takewhile(lambda each: each.level > first.level, later))]
    headed = [
        outline.Item(each.number, each.number, None, match[1], False, tuple(each.lines))
        for each in own
        if (match := _HEADING.fullmatch(each.title))
    ]
    return headed or next(filter(None, (outline.items(each.lines) for each in own)), [])


def _part(item: outline.Item, seen: Counter[str]) -> Part:
    state = _STATE.search(item.text)
    title = (item.text[: state.start()] if state else item.text).replace("**", "").strip()
    name = slug(title)
    seen[name] += 1
    issue, notes = "", []
    for line in item.below:
        text = bullet["text"] if (bullet := outline.ITEM.fullmatch(line.text)) else line.text.strip()
        if (label := outline.labelled(text)) and label[0] == "issue":
            address = re.search(r"https?://[^\s<>()]+|#?\d+\b", label[1].rpartition("](")[2])
            issue = issue or (address[0] if address else "")
        elif text:
            notes.append(text)
    return Part(
        key=name if seen[name] == 1 else f"{name}~{seen[name]}",
        title=title,
        is_built=item.is_ticked or bool(state and state[1].lower() == "built"),
        issue=issue,
        notes=tuple(notes),
        line=item.number,
        last_line=item.last_line,
    )


def with_issue(content: bytes, part: Part, url: str) -> bytes:
    """Add an `Issue:` line below a part. Every other byte stays."""
    text = decode(content)
    lines, ending = markdown.LINE.findall(text), line_ending(text)
    marker = re.match(r"\s*(?!#)\S+\s+", without_mark(lines[part.line - 1]))
    if not lines[part.last_line - 1].endswith(("\n", "\r")):
        lines[part.last_line - 1] += ending
    lines.insert(part.last_line, f"{' ' * len(marker[0] if marker else '')}- Issue: {url}{ending}")
    return encode("".join(lines))
