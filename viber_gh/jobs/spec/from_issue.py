"""Reads what an issue gives a new run. It is a stranger's text, so all of it is escaped here."""

import re
from collections.abc import Sequence
from dataclasses import replace

from viber_gh.formats.forms import catalog, parse, titles
from viber_gh.formats.forms.body import NO_RESPONSE
from viber_gh.formats.forms.model import Template
from viber_gh.formats.sources import Folder, OnGitHub
from viber_gh.github.model import Issue
from viber_gh.github.reads.repos import read_record
from viber_gh.jobs.context import Context
from viber_gh.jobs.spec.seed import Seed
from viber_gh.jobs.triage.job import IssueKind, Report, triage_issue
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
_WRAPPED_FROM = 65
_OPENS_A_CASE = re.compile(r"\W*(?:given|when)\b", re.IGNORECASE)
_GOES_ON = re.compile(r"\W*(?:when|then|and|but)\b", re.IGNORECASE)


def seed_of(ctx: Context, issue: Issue, title: str | None = None) -> Seed:
    """Triage the issue, and sort its answers into the parts of a spec."""
    conventions, code = ctx.conventions, ctx.code()
    report = triage_issue(ctx, issue, code, use_model=False)
    places = (Folder(ctx.root), OnGitHub(ctx.client, issue.repo).owners_defaults)
    forms = catalog.issue_templates(*places).templates if "### " in issue.body else []
    seed = _seed(issue, forms, report, title)
    if conventions.work_by_issue_type and (record := read_record(ctx.client, issue.repo, issue.number)):
        seed = replace(seed, issue_type=record.type)
    if not issue.is_open:
        ctx.user.warn(f"{issue.name} is closed.")
    return seed


def _seed(issue: Issue, forms: Sequence[Template], report: Report, title: str | None) -> Seed:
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
        criteria=_listed(by_role.get("criteria", "")) or _listed(goal, or_paragraphs=False),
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
    if reading.other.strip():
        found.append(("More", reading.other))
    return found


def _sections(body: str) -> list[tuple[str, str]]:
    """Split a body that came from no form into its parts, each under a heading or a bold line."""
    body = markdown.without_comments(slash.without_command_lines(body))
    body = markdown.edit_prose(
        body, lambda prose: re.sub(r"(?m)^\*\*([^*\n]{1,80})\*\*:?[ \t]*$", r"### \1", prose)
    )
    headings = markdown.headings(body)
    parts = zip(["", *(each.text for each in headings)], markdown.parted(body, headings), strict=True)
    return [(label, text) for label, text in parts if text.strip() not in ("", NO_RESPONSE)]


def _listed(answer: str, *, or_paragraphs: bool = True) -> list[str]:
    """Return an answer's list items or, if it has none, its short lines of prose."""
    lines = [line for section in outline.sections(answer) for line in section.lines]
    texts = [item.text for item in outline.items(lines)]
    is_plain = all(line.code is None for line in lines) and (or_paragraphs or "\n\n" not in answer.strip())
    if not texts and is_plain:
        texts = _statements([line.text.strip() for line in lines])
        texts = texts if all(len(each) <= _LONGEST_CRITERION for each in texts) else []
    return list(filter(None, map(escape.line, texts[:_MOST_ITEMS])))


def _statements(lines: Sequence[str]) -> list[str]:
    """Take each line for a statement, unless it goes on with the one before, or only leads up to the next."""
    statements: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        is_wrapped = len(before) >= _WRAPPED_FROM and before[-1] not in ".!?" and line[:1].islower()
        is_a_clause = _OPENS_A_CASE.match(statements[-1] if statements else "") and _GOES_ON.match(line)
        is_a_new_case = line.lower().startswith("when ") and before.lower().startswith(("then ", "when "))
        if statements and (is_wrapped or before.endswith(",") or (is_a_clause and not is_a_new_case)):
            statements[-1] += f" {line}"
        elif not line.endswith(":"):
            statements.append(line)
    return statements
