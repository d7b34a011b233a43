"""Fills a pull request's template. Boxes, and questions that only the author can answer, are left open."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from viber_gh.formats.forms import body as form_body
from viber_gh.formats.forms import layout, wording
from viber_gh.formats.forms.answers import FormAnswers
from viber_gh.formats.forms.choices import Choices
from viber_gh.formats.forms.layout import TemplateSection
from viber_gh.formats.forms.model import Template
from viber_gh.formats.forms.sections import BOX
from viber_gh.jobs.pr_create import links, stubs
from viber_gh.jobs.pr_create.summary import BranchSummary
from viber_gh.text import escape, markdown

_EXAMPLE = re.compile(rf"\b{links.KEYWORD}:? +{links.REFERENCE}", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"\{(type|summary|issue-number|entry)\}")


@dataclass(frozen=True)
class Body:
    """A pull request's body, and the headings under which it has no answer."""

    text: str
    unanswered: tuple[str, ...] = ()


def as_form(template: Template | None, summary: BranchSummary) -> tuple[Template, list[TemplateSection]]:
    """Prefill a template's fields from the branch. A Markdown template gets a field for each heading."""
    if template and template.kind == "form":
        return _prefilled(template, summary), []
    found = layout.sections(template.fields[0].prefilled if template else "")
    if len(summary.messages) == 1:
        found = [each for each in found if not (each.is_optional and each.role == "changes")]
    roles = [each.role for each in found]
    # A title such as "Pull request description" yields to a heading below it that asks the same.
    roles = [
        None if found[n].has_subsections and role in roles[n + 1 :] else role for n, role in enumerate(roles)
    ]
    roles[layout.home_of_summary(found, roles)] = "summary"
    parts = summary.parts(roles)
    fields = tuple(
        replace(field, prefilled=parts.pop(role or "", ""))
        for field, role in zip(layout.fields_of(found), roles, strict=True)
    )
    path = template.path if template else "the built-in template"
    return Template(path, "markdown", path, fields), found


def _prefilled(template: Template, summary: BranchSummary) -> Template:
    roles = [
        wording.role_of(each.name) if each.type in ("textarea", "input") and not each.render else None
        for each in template.fields
    ]
    if "summary" not in roles and "changes" in roles:
        roles[roles.index("changes")] = "summary"
    for place, field in enumerate(template.fields):
        is_open = field.type == "textarea" and not field.render and roles[place] is None
        if is_open and "summary" not in roles and wording.asks_for_description(field.description):
            roles[place] = "summary"
    parts = summary.parts(roles) | {"issues": "\n".join(summary.closing_lines())}
    fields = []
    for field, role in zip(template.fields, roles, strict=True):
        # A list of files does not answer a required "How did you test it?".
        is_left_to_the_user = field.required and role == "testing" and not summary.verified
        text = "" if is_left_to_the_user else parts.pop(role or "", "")
        if field.type == "input" and "\n" in text:
            text = text.replace("\n", ", ") if role == "issues" else ""
        fields.append(replace(field, prefilled=text) if text else field)
    return replace(template, fields=tuple(fields))


def body_of(form: FormAnswers, sections: Sequence[TemplateSection], summary: BranchSummary) -> Body:
    """Write the body from the answers and the template's own text, with the lines that link the issues."""
    if form.template.kind == "form":
        return Body(with_links(form_body.render(form.template, form.answers), summary))
    answers = [str(answer) for answer in form.answers.values()]
    closing = _unlinked_yet("\n\n".join(answers), summary)
    values = {name: escape.line(value) for name, value in summary.placeholders.items()}
    has_stub = any(map(_has_stub, sections))
    blocks, unanswered = [], []
    for section, answer in zip(sections, answers, strict=True):
        text = _own_text(section.text, values, closing, is_answered=bool(answer and section.heading))
        answer, text = _with_ticks(answer, text)
        if section.role == "issues" and closing and not has_stub:
            answer = "\n\n".join(filter(None, [answer, "\n".join(closing)]))
            text, closing = _own_text(section.text, values, [], is_answered=True), []
        if section.heading and not (answer or text or section.has_subsections):
            if section.is_optional:
                continue
            unanswered.append(section.name)
            answer = form_body.NO_RESPONSE
        blocks += [_own_text(section.heading, values, [], is_answered=False), answer, text]
    return Body(with_links("\n\n".join(filter(None, blocks)), summary), tuple(unanswered))


def _with_ticks(answer: str, text: str) -> tuple[str, str]:
    """Move the boxes that an answer ticks into the template's own text. Return both texts."""
    lines = text.split("\n")
    places = {box[2]: number for number, line in enumerate(lines) if (box := BOX.fullmatch(line))}
    choices, rest = Choices(list(places)), []
    for line in answer.split("\n"):
        if (box := BOX.fullmatch(line)) and (label := choices.match(box[2])):
            lines[places[label]] = lines[places[label]].replace("[ ]", "[x]" if box[1].strip() else "[ ]", 1)
        else:
            rest.append(line)
    return "\n".join(rest).strip("\n"), "\n".join(lines)


def _has_stub(section: TemplateSection) -> bool:
    prose = markdown.edit_prose(section.text, str, keep=lambda _: "`")
    return any(map(stubs.in_line, prose.split("\n")))


def _own_text(text: str, values: Mapping[str, str], closing: list[str], *, is_answered: bool) -> str:
    """Edit the template's own lines. The first stub such as `Fixes #` takes and empties `closing`."""

    def edit_line(line: str) -> str | None:
        stub = stubs.in_line(line)
        if stub and closing:
            bare = replace(stub, before=_without_examples(stub.before), after=_without_examples(stub.after))
            filled = bare.filled(closing)
            closing.clear()
            return filled
        if stub and stub.is_whole_line:
            return None
        if is_answered and not stub and "|" not in line and wording.is_placeholder(line):
            return None
        return _without_examples(line)

    def edit(prose: str) -> str:
        lines = (edit_line(line) for line in prose.split("\n"))
        prose = "\n".join(line for line in lines if line is not None)
        prose = _PLACEHOLDER.sub(lambda name: values[name[1]], prose)
        return re.sub(r"\n\s*\n", "\n\n", prose)

    return markdown.edit_prose(text, edit).strip("\n").rstrip()


def _without_examples(line: str) -> str:
    """Unlink an example such as "e.g. Fixes #123", which would really close that issue."""
    return _EXAMPLE.sub(lambda example: escape.unlinked(example[0]), line)


def _unlinked_yet(text: str, summary: BranchSummary) -> list[str]:
    """List the closing lines that the text still lacks."""
    mentioned = links.merged(links.in_text(text, summary.base.repo, ""))
    closes = {each.issue: each.closes or not summary.base.is_default for each in mentioned}
    lacking = [
        each for each in summary.links if each.issue not in closes or (each.closes and not closes[each.issue])
    ]
    return summary.closing_lines(lacking)


def with_links(text: str, summary: BranchSummary) -> str:
    return "\n\n".join(filter(None, [text, "\n".join(_unlinked_yet(text, summary))]))
