"""Parses an issue's body back into answers, and works out which form it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.forms import sections
from viber_gh.formats.forms.body import NO_CHOICE, NO_RESPONSE
from viber_gh.formats.forms.choices import Choices
from viber_gh.formats.forms.model import BODY, Answer, Field, Template, folded, trimmed
from viber_gh.formats.forms.titles import prefix_of
from viber_gh.text import markdown

_TELLING_HEADINGS = 3


@dataclass(frozen=True)
class Parsed:
    """The answers that a body gives to one template."""

    template: Template
    answers: dict[str, Answer]
    other: str = ""
    """Text that belongs to no field."""
    headings: int = 0
    """How many of the form's headings the body has."""

    @property
    def missing(self) -> list[Field]:
        return [field for field in self.template.fields if not field.is_satisfied_by(self.answers[field.key])]

    @property
    def untouched(self) -> list[Field]:
        return [field for field in self.template.fields if field.is_boilerplate(self.answers[field.key])]


def parse(template: Template, body: str) -> Parsed:
    body = markdown.normalise(body)
    if template.kind == "markdown":
        return Parsed(template, {BODY: trimmed(body)})
    lines = body.split("\n")
    starts = sections.starts(lines, template.fields)
    ends = [*(start.line for start in starts), len(lines)]
    answers = {field.key: field.empty for field in template.fields}
    other = ["\n".join(lines[: ends[0]])]
    for start, end in zip(starts, ends[1:], strict=True):
        field = template.fields[start.field]
        first = start.line + 1 if field.label else start.line
        answers[field.key], rest = _answer(field, trimmed("\n".join(lines[first:end])))
        other.append(rest)
    return Parsed(template, answers, "\n\n".join(filter(None, map(trimmed, other))), len(starts))


def recognise(
    templates: Sequence[Template], body: str, title: str = "", labels: Sequence[str] = ()
) -> list[Parsed]:
    """Parse a body by the forms that fit it best. Several mean that nothing tells them apart."""

    def fit(parsed: Parsed) -> tuple[int, int, bool, int]:
        form = parsed.template
        strange_choices = sum(
            each not in field.options
            for field in form.fields
            if field.options and (answer := parsed.answers[field.key])
            for each in ([answer] if isinstance(answer, str) else answer)
        )
        prefix = folded(prefix_of(form))
        return (
            3 * parsed.headings - len(form.fields),
            -strange_choices,
            bool(prefix) and folded(title).startswith(prefix),
            len({*map(folded, labels)} & {*map(folded, form.labels)}),
        )

    headings = {sections.heading_of(line) for line in markdown.normalise(body).split("\n")}
    forms = [each for each in templates if each.kind == "form"]
    readings = [
        parse(form, body) for form in forms if headings & {folded(each.label) for each in form.fields}
    ]
    # Many an issue has a heading such as "Description" without coming from a form.
    fits = [
        (fit(each), each)
        for each in readings
        if each.headings >= min(len(each.template.fields) // 2 + 1, _TELLING_HEADINGS)
    ]
    best = max((score for score, _ in fits), default=None)
    return [each for score, each in fits if score == best]


def _answer(field: Field, text: str) -> tuple[Answer, str]:
    """Split a field's text into its answer and whatever follows that."""
    first, _, below = text.partition("\n")
    was_empty = first.strip() == NO_RESPONSE
    text = trimmed(below) if was_empty else text
    if field.type == "checkboxes":
        return _ticked(field, text)
    if field.render and (code := _unfenced(text)):
        return code
    if field.type == "textarea" and not was_empty:
        return text, ""
    # A heading here is a field that the form no longer has.
    lines = text.split("\n")
    end = next((n for n in sections.outside_fences(lines) if sections.heading_of(lines[n])), len(lines))
    if len(lines) == 1 and not was_empty:
        end = 1
    text, rest = "\n".join(lines[:end]).rstrip(), "\n".join(lines[end:])
    if field.type != "dropdown":
        return text if field.type == "textarea" else text.strip(), rest
    choices = Choices(field.options)
    chosen, _, remark = text.strip().partition("\n")
    chosen, remark = (text.strip(), "") if choices.match(text) else (chosen.strip(), remark)
    if chosen == NO_CHOICE and not choices.match(chosen):
        chosen = ""
    answer = choices.in_order(choices.split(chosen)) if field.multiple else choices.match(chosen) or chosen
    return answer, f"{remark}\n\n{rest}"


def _unfenced(text: str) -> tuple[str, str] | None:
    lines = text.split("\n")
    if not (opening := sections.FENCE.fullmatch(lines[0])):
        return None
    closings = [n for n, line in enumerate(lines) if n and not sections.fence_after(line, opening[1])]
    if not closings:
        return None
    # The web form may have wrapped the reporter's own fence in one of the same length.
    next_line = next((line for line in lines[closings[0] + 1 :] if line.strip()), "")
    end = closings[0] if sections.heading_of(next_line) else closings[-1]
    return trimmed("\n".join(lines[1:end])), "\n".join(lines[end + 1 :])


def _ticked(field: Field, text: str) -> tuple[Answer, str]:
    choices, lines = Choices(field.options), text.split("\n")
    tallest = max((option.count("\n") + 1 for option in field.options), default=1)
    ticked, rest = [], []
    number = 0
    while number < len(lines) and not sections.heading_of(lines[number]):
        height = 1
        if box := sections.BOX.fullmatch(lines[number]):
            texts = ("\n".join([box[2], *lines[number + 1 : number + n]]) for n in range(1, tallest + 1))
            matches = ((n, found) for n, each in enumerate(texts, 1) if (found := choices.match(each)))
            height, option = next(matches, (1, box[2].strip()))
            if box[1].strip():
                ticked.append(option)
        else:
            rest.append(lines[number])
        number += height
    return choices.in_order(ticked), "\n".join([*rest, *lines[number:]])
