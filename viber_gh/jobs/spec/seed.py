"""What an issue gives a new run. It is a stranger's text, so all of it is made inert here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.forms import parse, titles
from viber_gh.formats.forms.body import NO_RESPONSE
from viber_gh.formats.forms.model import Template
from viber_gh.github.model import Issue
from viber_gh.jobs.triage.report import IssueKind, Report
from viber_gh.text import escape, markdown, outline, slash

# The first that a label matches says what its answer is for.
_ROLES = {
    "criteria": r"acceptance|criteria|definition of done|done when|requirements",
    "steps": r"reproduc|\brepro\b|steps",
    "problem": r"happened|actual|current|problem|motivation|\bwhy\b|use case|describe the bug",
    "goal": r"expect|solution|propos|desired|goal|would like|want|should",
    "other": r"alternative|additional|anything else|context",
    "description": r"descri|summary|what|feature|bug",
}
_LONGEST_CRITERION = 400
_MOST_ITEMS = 30


@dataclass(frozen=True)
class Seed:
    title: str
    issue_url: str = ""
    is_fix: bool = False
    goal: str = ""
    problem: str = ""
    criteria: Sequence[str] = ()
    steps: Sequence[str] = ()
    other_answers: Sequence[tuple[str, str]] = ()
    triage: Report | None = None


def from_issue(issue: Issue, forms: Sequence[Template], report: Report, title: str | None) -> Seed:
    readings = parse.recognise(forms, issue.body, issue.title, issue.labels)
    answers = _form_answers(readings[0]) if readings else _sections(issue.body)
    by_role: dict[str, str] = {}
    others = []
    for label, answer in answers:
        role = next(
            (role for role, words in _ROLES.items() if re.search(words, label, re.IGNORECASE)), "other"
        )
        role = "problem" if role == "description" or not label else role
        is_used = role != "other" and role not in by_role
        by_role.setdefault(role, answer)
        # Lists are cut down to their items, so the spec keeps those answers whole too.
        if not is_used or role in ("steps", "criteria"):
            others.append((escape.line(label) or "More", escape.prose(answer)))
    goal = by_role.get("goal", "")
    own_title = titles.without_prefix(readings[0].template, issue.title) if readings else issue.title
    return Seed(
        title=escape.one_line(title or own_title or issue.title),
        issue_url=issue.url,
        is_fix=report.kind is IssueKind.BUG,
        goal=escape.prose(goal),
        problem=escape.prose(by_role.get("problem", "")),
        criteria=_listed(by_role.get("criteria", "")) or _listed(goal),
        steps=_listed(by_role.get("steps", "")),
        other_answers=others,
        triage=report,
    )


def _form_answers(reading: parse.Parsed) -> list[tuple[str, str]]:
    found = []
    for field in reading.template.fields:
        answer = reading.answers[field.key]
        if isinstance(answer, list):
            answer = "\n".join(f"- {each}" for each in answer if each not in field.required_options)
        if answer and not field.is_boilerplate(answer):
            found.append(
                (field.name, markdown.fenced(answer) if field.render else markdown.without_comments(answer))
            )
    return [*found, *([("More", reading.other)] if reading.other.strip() else [])]


def _sections(body: str) -> list[tuple[str, str]]:
    """Markdown templates head their parts with a heading or a bold line."""
    body = markdown.without_comments(slash.without_command_lines(body))
    body = markdown.edit_prose(
        body, lambda prose: re.sub(r"(?m)^\*\*([^*\n]{1,80})\*\*:?[ \t]*$", r"### \1", prose)
    )
    headings = markdown.headings(body)
    parts = zip(["", *(each.text for each in headings)], markdown.parted(body, headings), strict=True)
    return [(label, text) for label, text in parts if text.strip() not in ("", NO_RESPONSE)]


def _listed(answer: str) -> list[str]:
    """Its items, or itself if it is one short paragraph."""
    lines = [line for section in outline.sections(answer) for line in section.lines]
    texts = [item.text for item in outline.items(lines)]
    if not texts and "\n\n" not in answer.strip() and all(line.code is None for line in lines):
        texts = [answer] if len(answer) <= _LONGEST_CRITERION else []
    return list(filter(None, map(escape.line, texts[:_MOST_ITEMS])))
