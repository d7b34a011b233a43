"""Cuts the body of a bot's review into findings: passages that start with a place in the code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from viber_gh.jobs.pr_feedback.reading import boilerplate, phrases
from viber_gh.jobs.pr_feedback.reading.phrases import Tone
from viber_gh.text import markdown

_OPEN, _CLOSE = "\x01", "\x02"
_PATH = r"(?P<path>[\w@+./-]{1,300}(?:\.[A-Za-z]\w{0,11}|/[A-Za-z]\w{0,40}))"
_LINES = r"(?P<start>[1-9]\d{0,6})(?: ?[-–] ?L?(?P<end>[1-9]\d{0,6}))?"
_MARKUP_BEFORE = r"(?>[\s*_`\[#+•-]|\d{1,3}\. |</?(?:code|b|strong|li)>)*+"
_MARKUP_AFTER = r"(?::\d{1,4})?(?!\w)(?>[*_`]|</(?:code|b|strong)>|\]\([^\s()]*+\)|\))*+[\s:–—-]*+"
_PLACE = re.compile(rf"{_MARKUP_BEFORE}{_PATH}[*`]*+(?::|#L|,? \(?(?i:lines?) ){_LINES}{_MARKUP_AFTER}")
# In a section that is named for a file, the lines alone are a place.
_LINES_ALONE = re.compile(rf"(?:(?i:lines?(?: range hint)?):? )?`{_LINES}`:?\s*+")
_FILE_SUMMARY = re.compile(rf"{_PATH}(?:-\d+-\d+)?(?: \(\d+\))?")
_COUNTING_SUMMARY = re.compile(r"\(\d+\)$|^\W*\d+ ")
_PASSAGE_END = re.compile(r"#{1,6} |(?:-{3,}|\*{3,})\s*$")
_CALLOUT_QUOTE = re.compile(r"^(?:> ?)+", re.MULTILINE)


@dataclass(frozen=True)
class BotFinding:
    """One passage of a bot's review, about some lines of a file."""

    path: str
    lines: range
    """Counted from 1."""
    text: str
    headings: tuple[str, ...]
    """The summaries of the folded sections around it, which may say that it is only a nit."""


@dataclass(frozen=True)
class SplitBody:
    """A bot's review, as its findings and the text around them."""

    findings: list[BotFinding]
    rest: str


@dataclass
class _Passage:
    path: str
    lines: range
    headings: tuple[str, ...]
    text: list[str] = field(default_factory=list)


def split(body: str) -> SplitBody:
    """Cut the findings out of a body, leaving out those that only praise or that point to a thread."""
    passages: list[_Passage] = []
    rest: list[str] = []
    headings: list[str] = []
    current: _Passage | None = None
    title = ""
    for line, is_code in _lines_with_sections(body):
        if is_code:
            (current.text if current else rest).append(line)
            continue
        if line.startswith(_OPEN):
            headings.append(line[1:])
        elif line == _CLOSE:
            del headings[-1:]
        is_nested = current is not None and len(headings) > len(current.headings)
        if current and not is_nested and (len(headings) < len(current.headings) or _PASSAGE_END.match(line)):
            current = None
        if not is_nested and (started := _passage_at(line, headings, title)):
            current = started
            passages.append(started)
            if line.startswith(_OPEN):
                rest.append(_as_html(line))
        else:
            (current.text if current else rest).append(_as_html(line))
        if line.strip():
            title = _title_in(line)
    findings = [
        BotFinding(each.path, each.lines, "\n".join(each.text).strip(), each.headings) for each in passages
    ]
    return SplitBody(list(filter(_is_request, findings)), "\n".join(rest) if passages else body)


def _lines_with_sections(body: str) -> list[tuple[str, bool]]:
    """Return each line, and whether it is in a fence. Folded sections start and end on own lines."""
    body = body.replace(_OPEN, "").replace(_CLOSE, "")
    if re.search(r"^> ?<details", body, re.MULTILINE):
        body = _CALLOUT_QUOTE.sub("", body)

    def mark(tag: re.Match[str]) -> str:
        return f"\n{_CLOSE}\n" if tag[0].startswith("</") else f"\n{_OPEN}{boilerplate.summary_of(tag)}\n\n"

    def mark_sections(prose: str) -> str:
        prose = re.sub(r"</?blockquote>", "", markdown.COMMENT.sub("", prose))
        return boilerplate.SECTION_TAG.sub(mark, prose)

    marked = markdown.edit_prose(body, mark_sections)
    code = {number for fence in markdown.fences(marked) for number in fence.lines}
    return [(line, number in code) for number, line in enumerate(marked.split("\n"))]


def _as_html(line: str) -> str:
    if line.startswith(_OPEN):
        return f"<details><summary>{line[1:]}</summary>"
    return "</details>" if line == _CLOSE else line


def _title_in(line: str) -> str:
    """Return the summary of a section that holds one finding, and not a file's or a count of them."""
    summary = line[1:]
    is_title = line.startswith(_OPEN) and not (
        _COUNTING_SUMMARY.search(summary) or _FILE_SUMMARY.fullmatch(summary)
    )
    return summary if is_title and not boilerplate.is_boilerplate_section(summary) else ""


def _passage_at(line: str, headings: Sequence[str], title: str) -> _Passage | None:
    line = line.removeprefix(_OPEN)
    if place := _PLACE.match(line):
        path = place["path"].removeprefix("./")
    elif headings and (file := _FILE_SUMMARY.fullmatch(headings[-1])) and (place := _LINES_ALONE.match(line)):
        path = file["path"]
    else:
        return None
    start = int(place["start"])
    lines = range(start, max(int(place["end"] or start), start) + 1)
    text = line[place.end() :]
    if "#discussion_r" in line and "#discussion_r" not in text:
        text += " #discussion_r"  # The place itself was the link.
    return _Passage(path, lines, tuple(headings), [f"**{title}**", text] if title and not text else [text])


def _is_request(finding: BotFinding) -> bool:
    text = boilerplate.fold(finding.text, by_bot=True)
    if "#discussion_r" in finding.text or phrases.tone(text) in (Tone.EMPTY, Tone.FRIENDLY):
        return False
    # Among its notes on the review a bot mostly says what is good, so there a request has to show itself.
    if any(map(boilerplate.is_boilerplate_section, finding.headings)):
        is_graded = boilerplate.is_banner(text.partition("\n")[0])
        return is_graded or phrases.says("demand", text) or bool(markdown.fences(text))
    return True
