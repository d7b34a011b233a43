"""Writes answers as GitHub's web form does."""

import re

from viber_gh.formats.forms.model import BODY, Answer, Answers, Field, Template
from viber_gh.text import markdown

NO_RESPONSE = "_No response_"
NO_CHOICE = "None"
_FENCE_LINE = re.compile(r"^ {0,3}```", re.MULTILINE)


def render(template: Template, answers: Answers) -> str:
    if template.kind == "markdown":
        return str(answers.get(BODY, ""))
    return "\n\n".join(
        (f"### {field.label}\n\n" if field.label else "") + _value(field, answers.get(field.key, field.empty))
        for field in template.fields
    )


def _value(field: Field, answer: Answer) -> str:
    if field.type == "checkboxes":
        return "\n".join(f"- [{'x' if option in answer else ' '}] {option}" for option in field.options)
    text = answer if isinstance(answer, str) else ", ".join(answer)
    if field.type == "dropdown":
        return text or NO_CHOICE
    if field.render:
        # A fence in the answer would end a fence of three early.
        is_plain = not _FENCE_LINE.search(text)
        return f"```{field.render}\n{text}\n```" if is_plain else markdown.fenced(text, field.render)
    return text or NO_RESPONSE
