"""Reads a Markdown template as sections, each of which can take an answer."""

import re
from dataclasses import dataclass

from viber_gh import markdown
from viber_gh.pulls import wording

_BOLD_LINE = re.compile(r"\*\*(?![\[(<])([^*]{1,100})\*\*:?\s*")
_TICKED = re.compile(r"^([ \t>]*+(?:[-*+]|\d+[.)]) +\[)[xX](?=\])", re.MULTILINE)
_BOX = re.compile(r"\s*+(?:[-*+]|\d+[.)]) +\[ \]")


@dataclass(frozen=True)
class Section:
    heading: str
    """As it is written. Empty for what comes before the first."""
    name: str
    text: str
    has_subsections: bool = False
    is_optional: bool = False
    """It is left out when there is nothing to say under it."""

    @property
    def role(self) -> str | None:
        """One that opens with boxes is a question of its own."""
        role = wording.role_of(self.name) if self.name else None
        return "personal" if role not in ("summary", "issues") and _BOX.match(self.text) else role


def sections(template: str) -> list[Section]:
    """Without comments, which speak to the author, and with no box ticked."""
    text = markdown.edit_prose(markdown.without_comments(template), lambda prose: _TICKED.sub(r"\1 ", prose))
    lines = text.split("\n")
    found = markdown.headings(text) or [
        markdown.Heading(2, bold[1], range(token.map[0], token.map[0] + 1))
        for token in markdown.tokens(text)
        if token.level == 0 and token.type == "paragraph_open" and token.map
        if (bold := _BOLD_LINE.fullmatch(lines[token.map[0]]))
    ]
    starts = [*(each.lines.start for each in found), len(lines)]
    levels = [*(each.level for each in found), 0]

    def between(start: int, end: int) -> str:
        return "\n".join(lines[start:end]).strip("\n").rstrip()

    return [Section("", "", between(0, starts[0]))] + [
        Section(
            between(each.lines.start, each.lines.stop),
            each.text.strip(" :*"),
            between(each.lines.stop, end),
            has_subsections=next_level > each.level,
        )
        for each, end, next_level in zip(found, starts[1:], levels[1:], strict=True)
    ]
