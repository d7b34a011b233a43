"""Keeps what only the plan says, since the plan is not archived."""

import re
from collections.abc import Container

from viber_gh.formats.plans import header
from viber_gh.formats.runs.run import Run
from viber_gh.text import markdown

_STEPS = re.compile(r"(?i)(?:tasks|steps|step types)\W*|(?:step ?|T)\d.*")
_ROADMAP = re.compile(r"(?i)(?:roadmap|phases)\W*")
_DEFINITION = re.compile(r"^\[[^\]\n]++\]:.*(?:\n\n?    .*)*", re.MULTILINE)


def pages_from_plan(plan: str, run: Run, present: Container[str]) -> dict[str, str]:
    """Make a spec if the run has none, or else a roadmap if that has no file of its own."""
    text, spec, roadmap = header.split(plan)[1], f"{run.folder}/spec.md", f"{run.folder}/roadmap.md"
    if spec not in present:
        steps, rest = _parted(text, _STEPS)
        front = f"---\nissue: {run.issue}\n---\n\n" if run.issue else ""
        return {spec: front + _with_definitions(rest, steps)}
    parts, rest = _parted(text, _ROADMAP)
    return {roadmap: _with_definitions(parts, rest)} if parts and roadmap not in present else {}


def _parted(text: str, title: re.Pattern[str]) -> tuple[str, str]:
    """Split a text into the sections with such a title, and the others."""
    lines, headings = text.split("\n"), markdown.headings(text)
    chosen: set[int] = set()
    level = None
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        if level is None or heading.level <= level:
            level = heading.level if heading.level > 1 and title.fullmatch(heading.text) else None
        if level:
            chosen.update(range(heading.lines.start, following.lines.start if following else len(lines)))
    inside = "\n".join(line for number, line in enumerate(lines) if number in chosen)
    return inside, "\n".join(line for number, line in enumerate(lines) if number not in chosen)


def _with_definitions(kept: str, left: str) -> str:
    """Append the link and footnote definitions that the kept text uses from the text left behind."""
    labels = set(re.findall(r"\[[^\[\]\n]++\]", kept.lower()))
    used = (each for each in _DEFINITION.findall(left) if each[: each.index("]") + 1].lower() in labels)
    return "\n\n".join([kept.strip("\n"), *used]) + "\n"
