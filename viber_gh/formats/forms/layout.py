"""Reads a Markdown template as sections, each of which can take an answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from viber_gh.formats.forms import wording
from viber_gh.formats.forms.model import Field, Template
from viber_gh.text import markdown

_BOLD_LINE = re.compile(r"\*\*(?![\[(<])([^*]{1,100})\*\*:?\s*")
_LABEL_LINE = re.compile(r"[*_]?(\w[^*_:\0]{1,60})(?::[*_]?|[*_]:|\?[*_]?)\s*")
_BELOW_ALL_HEADINGS = 7
_BUILT_IN = "## Summary\n\n## Changes\n\n## Testing"
_TICKED = re.compile(r"^([ \t>]*+(?:[-*+]|\d+[.)]) +\[)[xX](?=\])", re.MULTILINE)
_BOX = re.compile(r"\s*+(?:[-*+]|\d+[.)]) +\[ \]")


@dataclass(frozen=True)
class TemplateSection:
    """A heading of a Markdown template, with the text under it."""

    heading: str
    """As it is written. Empty for what comes before the first."""
    name: str
    text: str
    has_subsections: bool = False
    is_optional: bool = False
    """It is left out when there is nothing to say under it."""
    hint: str = ""
    """Its text with its comments."""

    @property
    def role(self) -> str | None:
        """What the section asks for, such as `summary`. One that opens with boxes is for the author alone."""
        role = wording.role_of(self.name) if self.name else None
        return "personal" if role not in ("summary", "issues") and _BOX.match(self.text) else role


def sections(template: str) -> list[TemplateSection]:
    """Split a template into sections, without its comments and with no box ticked."""
    own = markdown.without_comments(template)
    text = markdown.edit_prose(own, lambda prose: _TICKED.sub(r"\1 ", prose)) if own.strip() else _BUILT_IN
    lines = text.split("\n")
    found = sorted([*markdown.headings(text), *_labels(text)], key=lambda each: each.lines.start)
    top, *bodies = (each.rstrip() for each in markdown.parted(text, found))
    levels = [*(each.level for each in found), 0]
    headings = ["\n".join(lines[each.lines.start : each.lines.stop]).rstrip() for each in found]
    top_hint, *hints = _hints(template, headings)
    return [TemplateSection("", "", top, hint=top_hint)] + [
        TemplateSection(
            heading,
            each.text.strip(" :*"),
            body,
            has_subsections=next_level > each.level,
            is_optional=not own.strip(),
            hint=hint,
        )
        for each, heading, body, hint, next_level in zip(
            found, headings, bodies, hints, levels[1:], strict=True
        )
    ]


def _hints(template: str, headings: Sequence[str]) -> list[str]:
    """Collect what the template says above its first heading and under each, comments included."""
    hints: list[list[str]] = [[]]
    for line in template.split("\n"):
        awaited = headings[len(hints) - 1].partition("\n")[0] if len(hints) <= len(headings) else None
        if awaited and line.startswith(awaited):
            hints.append([line.removeprefix(awaited)])
        else:
            hints[-1].append(line)
    return ["\n".join(each) for each in hints] + [""] * (len(headings) + 1 - len(hints))


def home_of_summary(found: Sequence[TemplateSection], roles: Sequence[str | None]) -> int:
    """Find the index of the section that takes the summary. 0 is above the first heading."""
    for role in ("summary", "changes"):
        if role in roles:
            return roles.index(role)
    for place, section in enumerate(found[1:], 1):
        may_ask = section.role is None and not wording.is_aside(section.name)
        asks = may_ask and wording.asks_for_description(section.hint)
        if (asks or wording.asks_for_description(section.name)) and not _BOX.match(section.text):
            return place
    # In any language, the first open question of a template is what the change does.
    questions = (
        place
        for place, section in enumerate(found[1:], 1)
        if section.role not in ("personal", "issues")
        and not section.has_subsections
        and not _BOX.search(section.text)
    )
    first = next(questions, 0)
    if first and _is_open_question(found[first]) and not wording.asks_for_description(found[0].hint):
        return first
    return roles.index("motivation") if "motivation" in roles else 0


def _is_open_question(section: TemplateSection) -> bool:
    is_empty = all(wording.is_placeholder(line) for line in section.text.split("\n") if line.strip())
    return is_empty and section.role is None and not wording.is_aside(f"{section.name} {section.hint}")


def _labels(text: str) -> Iterator[markdown.Heading]:
    """Find the lines that serve as headings, such as `**Why**` and `Description:`."""
    lines = text.split("\n")
    for token in markdown.tokens(text):
        if token.level != 0 or token.type != "paragraph_open" or not token.map:
            continue
        for number in range(*token.map):
            if label := _BOLD_LINE.fullmatch(lines[number]) or _known_label(lines[number]):
                yield markdown.Heading(_BELOW_ALL_HEADINGS, label[1], range(number, number + 1))


def _known_label(line: str) -> re.Match[str] | None:
    label = _LABEL_LINE.fullmatch(line)
    if label and wording.role_of(label[1]) not in (None, "personal") and len(label[1].split()) < 7:
        return label
    return None


def fields_of(found: Sequence[TemplateSection]) -> tuple[Field, ...]:
    fields: dict[str, Field] = {}
    for section in found:
        name = section.name or "top"
        key = name if name not in fields else f"{name} ({len(fields)})"
        fields[key] = Field(key, "textarea", section.name, description=section.text)
    return tuple(fields.values())


def with_a_field_for_each_heading(template: Template) -> Template:
    if template.kind == "form":
        return template
    return replace(template, fields=fields_of(sections(template.fields[0].prefilled)))
