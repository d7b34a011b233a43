"""The pieces that every Markdown format of scenario is made of."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from viber_gh import markdown

ITEM = re.compile(
    r"(\s*+)(?:(?P<number>\d{1,3}[.)]|(?i:step) \d{1,3}[.:)])|[-*+•–])\s++(?:\[[ xX]\]\s++)?(?P<text>.*)"
)
_LABEL = re.compile(r"[*_]{0,2}([^\W\d][^:：*\"'`]{0,30}?)[*_]{0,2}\s?[:：](?!//)[*_]{0,2}\s*(.*)")
_BOLD = re.compile(r"\*\*([^*]{1,30})\*\*()")
_RULE = re.compile(r":?-+:?")
_NUMBERED = re.compile(r"(?:^|\s)\d{1,2}[.)]\s+(?=\D)")
_ID = re.compile(
    r"(?:(?:test case|test|scenario|case)\s+)?"
    r"((?:[a-z]{1,6}[-_]){0,2}[a-z]{0,4}\d+(?:\.\d+)*)(?:[.:)]|\s+[-–—]|\s|$)\s*(.*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    code: str | None = None
    """A whole fenced block, which stands as one line."""


@dataclass(frozen=True)
class Section:
    level: int
    title: str
    number: int
    lines: list[Line]


def sections(text: str) -> list[Section]:
    """The first is what comes before any heading."""
    text = re.sub(r"(?m)^(#+|\s*[-*+]|\s*\d+[.)])\xa0", r"\1 ", text)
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
            found[-1].lines.append(Line(number + 1, "", fence.code.removesuffix("\n")))
        elif number not in hidden and raw[number].strip():
            found[-1].lines.append(Line(number + 1, raw[number].rstrip().expandtabs(4)))
        block = heading or fences.get(number)
        number = block.lines.stop if block else number + 1
    return found


def labelled(text: str) -> tuple[str, str] | None:
    """`**Steps:** text` as its name in lower case, and its text."""
    match = _LABEL.fullmatch(text.strip()) or _BOLD.fullmatch(text.strip())
    return (" ".join(match[1].lower().split()), match[2].strip()) if match else None


def cells(text: str) -> list[str] | None:
    """Empty for the rule under a table's header, and None for a line that is no row."""
    if not text.lstrip().startswith("|"):
        return None
    parts = [each.strip().replace("\\|", "|") for each in re.split(r"(?<!\\)\|", text.strip())[1:]]
    parts = parts[:-1] if len(parts) > 1 and not parts[-1] else parts
    return [] if all(_RULE.fullmatch(each) or not each for each in parts) else parts


def parts_of(cell: str) -> Iterator[str]:
    """A cell may hold several steps, numbered or on lines of their own."""
    for line in re.split(r"<br ?/?>", cell, flags=re.IGNORECASE):
        for part in _NUMBERED.split(line) if _NUMBERED.match(line) else [line]:
            item = ITEM.fullmatch(part)
            if text := (item["text"] if item else part).strip():
                yield html.unescape(text) if re.search(r"&(?:lt|gt|amp|quot);", text) else text


def id_and_title(heading: str) -> tuple[str, str]:
    match = _ID.fullmatch(heading)
    if not match or (not match[2] and match[1][0].isdigit()):
        return "", re.sub(r"(?i)^(?:test case|test|scenario):\s*", "", heading)
    return match[1].upper(), match[2] or heading
