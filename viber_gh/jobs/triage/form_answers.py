"""Reads an issue that came from a form: what the reporter said, without what the form says."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from viber_gh.errors import ViberError
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import Repo
from viber_gh.jobs.triage import evidence, kinds
from viber_gh.jobs.triage.report import IssueKind
from viber_gh.text import markdown

if TYPE_CHECKING:
    from viber_gh.formats.forms.model import Answer, Field
    from viber_gh.formats.forms.parse import Parsed
    from viber_gh.github.client import Client


@dataclass(frozen=True)
class FilledForm:
    """What a filled form tells of an issue."""

    text: str
    has_demands: bool
    missing: Sequence[str]
    kind: IssueKind | None
    kind_reason: str


def read(
    title: str, body: str, labels: Sequence[str], tree: CommitTree, home: "tuple[Client, Repo] | None"
) -> FilledForm | None:
    if "### " not in body:
        return None
    # Most issues have no form, and should not wait for these imports.
    from viber_gh.formats import sources
    from viber_gh.formats.forms import catalog, parse

    defaults = [sources.OnGitHub(*home).owners_defaults] if home else []
    readings: list[Parsed] = []
    with suppress(ViberError):
        found = catalog.issue_templates(sources.Committed(tree), *defaults)
        readings = parse.recognise(found.templates, body, title, labels)
    if not readings:
        return None
    reading, form = readings[0], readings[0].template
    said = (_own_words(field, reading.answers[field.key]) for field in form.fields)
    named = {_kind_of(each) for each in readings}
    lacking = [*reading.missing, *(each for each in reading.untouched if each.required)]
    return FilledForm(
        text="\n\n".join(filter(None, [*said, reading.other])),
        has_demands=any(field.required for field in form.fields),
        missing=[_request(field) for field in form.fields if field in lacking],
        kind=named.pop() if len(named) == 1 else None,
        kind_reason=f"it uses the form {evidence.quoted(form.name)}",
    )


def _own_words(field: "Field", answer: "Answer") -> str:
    if isinstance(answer, list):
        # A box that everybody must tick says nothing about this issue, but a ticked component does.
        return "\n".join(f"- [x] {each}" for each in answer if each not in field.required_options)
    prefilled = {line.strip() for line in field.prefilled.split("\n") if field.type == "textarea"}
    # Fences and comment marks stay, since the lines between them may be the reporter's.
    kept = (
        line
        for line in answer.split("\n")
        if line.strip() not in prefilled
        or not line.strip()
        or any(map(line.__contains__, ("```", "<!--", "-->")))
    )
    text = "\n".join(kept)
    if field.type == "input" and text[:1].isdigit():
        return f"{field.label}: {text}"  # In this shape a version is known for one.
    return markdown.fenced(text, "") if field.render and text else text


def _kind_of(reading: "Parsed") -> IssueKind | None:
    form = reading.template
    return next(filter(None, map(kinds.kind_named_by, (form.type, *form.labels, form.name))), None)


def _request(field: "Field") -> str:
    what = "the required ticks under" if field.required_options else "an answer to"
    return f"{what} {evidence.quoted(field.name)}"
