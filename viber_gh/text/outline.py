"""Reads Markdown that people fill in, as sections, list items, labelled lines and table rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.text import markdown

ITEM = re.compile(
    r"(\s*+)(?:(?P<number>\d{1,3}[.)]|(?i:step) \d{1,3}[.:)])|[-*+•–])\s++(?:\[[ xX]\]\s++)?(?P<text>.*)"
)
_LABEL = re.compile(r"[*_]{0,2}([^\W\d][^:：*\"'`]{0,30}?)[*_]{0,2}\s?[:：](?!//)[*_]{0,2}\s*(.*)")
_BOLD = re.compile(r"\*\*([^*]{1,30})\*\*()")
_RULE = re.compile(r":?-+:?")


@dataclass(frozen=True)
class Line:
    """A line that is not blank, with its number in the file."""

    number: int
    text: str
    code: str | None = None
    """A whole fenced block, which stands as one line."""
    language: str = ""

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    def joined(self, wrapped: str) -> "Line":
        return Line(self.number, f"{self.text} {wrapped}".strip())


@dataclass(frozen=True)
class Item:
    """An item of a list, with the lines that are nested below it."""

    number: int
    last_line: int
    """Of its text, which may wrap."""
    label: int | None
    text: str
    is_ticked: bool
    below: tuple[Line, ...]


@dataclass(frozen=True)
class Section:
    """A heading and the lines up to the next one."""

    level: int
    title: str
    number: int
    lines: list[Line]

    @property
    def name(self) -> str:
        """The title without its case, number, emoji or colon."""
        return re.sub(r"^[\W\d]++|(?<=\w)\W++$", "", self.title.lower())


def sections(text: str) -> list[Section]:
    """Split a text at its headings. The first section is what comes before any heading."""
    text = re.sub(r"(?m)^(#++|[ \t]*+[-*+]|[ \t]*+\d++[.)])\xa0", r"\1 ", text)
    raw = text.split("\n")
    headings = {each.lines.start: each for each in markdown.headings(text)}
    fences = {each.lines.start: each for each in markdown.fences(text)}
    comments = (token for token in markdown.tokens(text) if token.content.lstrip().startswith("<!--"))
    hidden = {number for token in comments if token.map for number in range(*token.map)}
    found, number = [Section(0, "", 1, [])], 0
    while number < len(raw):
        if heading := headings.get(number):
            found.append(Section(heading.level, " ".join(heading.text.strip("*").split()), number + 1, []))
        elif fence := fences.get(number):
            found[-1].lines.append(Line(number + 1, "", fence.code.removesuffix("\n"), fence.language))
        elif number not in hidden and raw[number].strip():
            found[-1].lines.append(Line(number + 1, raw[number].rstrip().expandtabs(4)))
        block = heading or fences.get(number)
        number = block.lines.stop if block else number + 1
    return found


def section_lines(found: Sequence[Section], *titles: str) -> list[Line]:
    """Collect the lines of the sections with any of these lower-case titles, and of their subsections."""
    lines: list[Line] = []
    level = None
    for section in found:
        if level is None or section.level <= level:
            level = section.level if section.name in titles else None
        if level is not None:
            lines += section.lines
    return lines


def items(lines: Sequence[Line]) -> list[Item]:
    """Read the outermost list items. Where any is numbered, bullets without a box belong to the one above."""
    matches = {line.number: match for line in lines if (match := ITEM.fullmatch(line.text))}
    margin = min((len(match[1]) for match in matches.values()), default=0)
    outer = {number: match for number, match in matches.items() if len(match[1]) <= margin + 1}
    is_numbered = any(match["number"] for match in outer.values())
    starts = {
        number: match for number, match in outer.items() if match["number"] or _box(match) or not is_numbered
    }
    groups: list[list[Line]] = []
    for line in lines:
        if line.number in starts:
            groups.append([line])
        elif groups:
            groups[-1].append(line)
    return [_item(starts[first.number], first.number, rest) for first, *rest in groups]


def _box(item: re.Match[str]) -> str:
    return item.string[: item.start("text")].partition("[")[2][:1].lower()


def _item(match: re.Match[str], number: int, rest: Sequence[Line]) -> Item:
    wrapped = []
    for expected, line in enumerate(rest, number + 1):
        if line.number != expected or line.code is not None or ITEM.fullmatch(line.text):
            break
        wrapped.append(line.text.strip())
    return Item(
        number,
        number + len(wrapped),
        int(re.sub(r"\D", "", match["number"])) if match["number"] else None,
        " ".join([match["text"], *wrapped]),
        _box(match) == "x",
        tuple(rest[len(wrapped) :]),
    )


def labelled(text: str) -> tuple[str, str] | None:
    """Split a line such as `**Steps:** text` into its name in lower case and its text."""
    match = _LABEL.fullmatch(text.strip()) or _BOLD.fullmatch(text.strip())
    return (" ".join(match[1].lower().split()), match[2].strip()) if match else None


def cells(text: str) -> list[str] | None:
    """Split a table's row. The rule under the header has no cells, and a line that is no row gives None."""
    if not text.lstrip().startswith("|"):
        return None
    parts = [each.strip().replace("\\|", "|") for each in re.split(r"(?<!\\)\|", text.strip())[1:]]
    parts = parts[:-1] if len(parts) > 1 and not parts[-1] else parts
    return [] if all(_RULE.fullmatch(each) or not each for each in parts) else parts
