"""Finds the checkboxes of a tasks.md, and ticks one without changing any other byte."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass

from viber_gh.formats.plans.tasks import Layout
from viber_gh.system import encoding
from viber_gh.text import markdown

_BOX = re.compile(
    r"\ufeff?(?P<indent>\s*+)(?P<lead>#{2,6}(?:\s++[-*])?|[-*+•–]|\d{1,9}[.)])\s*+"
    r"\[(?P<mark>\s*+[^\]\s]?\ufe0f?\s*+)\](?P<star>\\?\*(?!\*))?(?P<text>.*)"
)
_HEADING = re.compile(r" {0,3}(#{1,6})\s++(.*)")
_RULE = re.compile(r"\s*+(?:---|\*\*\*|___)[-*_\s]*+")
_LINE_END = re.compile(r"(\r\n|\r|\n)")
_TICKS = ("x", "X", "✓", "✔", "✅")


@dataclass(frozen=True)
class Box:
    """A line with a checkbox."""

    line: int
    indent: int
    mark: str
    is_ticked: bool
    is_starred: bool
    text: str
    """What follows the box on its line."""
    headings: tuple[str, ...]
    """Those that it stands under, outermost first and without the file's title."""
    is_heading: bool


def readable(content: bytes) -> str:
    """Decode a file of any encoding for reading. Each line keeps its number."""
    text = encoding.well_formed(encoding.decode(content, encoding.codec_of(content)))
    return _LINE_END.sub("\n", encoding.without_mark(text))


def find(text: str, layout: Layout) -> Iterator[Box]:
    hidden, headings = _hidden_lines(text), dict[int, str]()
    for number, line in enumerate(text.split("\n"), 1):
        match = _BOX.fullmatch(line)
        # OpenSpec counts the boxes in code blocks too, and its archive waits for them.
        if match and _is_a_box(match, layout) and (number not in hidden or layout is Layout.OPENSPEC):
            mark = match["mark"].strip().rstrip("\ufe0f")
            yield Box(
                line=number,
                indent=len(match["indent"].expandtabs(4)),
                mark=mark,
                is_ticked=mark in (_TICKS[:2] if layout is Layout.OPENSPEC else _TICKS),
                is_starred=bool(match["star"]),
                text=match["text"].strip(),
                headings=tuple(title for level, title in headings.items() if level > 1),
                is_heading=match["lead"].startswith("#"),
            )
        elif number not in hidden and (heading := _HEADING.fullmatch(line)):
            level = len(heading[1])
            headings = {each: title for each, title in headings.items() if each < level}
            headings[level] = heading[2].strip("#* \t")


def _is_a_box(match: re.Match[str], layout: Layout) -> bool:
    mark = match["mark"].strip()
    is_link = match["text"].startswith(("(", "[")) and not match["mark"].isspace() and mark not in _TICKS
    if layout is Layout.OPENSPEC:
        return not is_link and not match["lead"].startswith("#")
    # spec-kit's template ends with a note that starts `- [P]`.
    return not is_link and (mark in _TICKS or not mark.isalnum())


def _hidden_lines(text: str) -> set[int]:
    """Number the lines in code blocks and comments. One that is never closed hides nothing."""
    hidden = {index + 1 for fence in markdown.fences(text) if fence.closed for index in fence.lines}
    start = None
    for number, line in enumerate(text.split("\n"), 1):
        if start is None and number not in hidden and line.lstrip().startswith("<!--"):
            start = number
        if start and "-->" in line:
            hidden.update(range(start, number + 1))
            start = None
    return hidden


def own_lines(box: Box, below: list[str]) -> list[str]:
    """Return those of the lines below a box that belong to it."""
    is_in_code, is_after_a_gap = False, False
    for count, line in enumerate(below):
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        is_outdented = line.strip() and is_after_a_gap and indent <= box.indent and not box.is_heading
        if not is_in_code and (is_outdented or _HEADING.fullmatch(line) or _RULE.fullmatch(line)):
            return below[:count]
        is_in_code ^= line.lstrip().startswith(("```", "~~~"))
        is_after_a_gap = not line.strip()
    return below


def ticked(content: bytes, line: int, layout: Layout) -> bytes:
    """Tick the box on that line, with the letter that the file mostly uses."""
    marks = [box.mark for box in find(readable(content), layout)]
    capitals, small = marks.count("X"), marks.count("x")
    letter = "X" if capitals > small or (capitals == small and layout is Layout.SPEC_KIT) else "x"
    return _with_marks(content, {line}, letter)


def differ_only_in_boxes(old: bytes, new: bytes, lines: Container[int]) -> bool:
    """Tell whether two versions are the same, apart from the marks on those lines and how lines end."""
    before, after = (readable(_with_marks(each, lines, " ")).rstrip("\n") for each in (old, new))
    return before == after


def _with_marks(content: bytes, lines: Container[int], mark: str) -> bytes:
    codec = encoding.codec_of(content)
    parts = _LINE_END.split(encoding.decode(content, codec))
    for number, line in enumerate(parts[::2], 1):
        if number in lines and (box := _BOX.fullmatch(line)):
            parts[2 * number - 2] = line[: box.start("mark")] + mark + line[box.end("mark") :]
    return encoding.encode("".join(parts), codec)
