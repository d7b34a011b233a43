"""What must stop a filled form from being sent, and what its author should know first."""

from viber_gh.formats.forms.answers import FormAnswers
from viber_gh.formats.forms.parse import parse
from viber_gh.github.model import BODY_LIMIT, TITLE_LIMIT
from viber_gh.text.redact import redact


def mistakes(form: FormAnswers, title: str, body: str) -> list[str]:
    found = [*form.mistakes, *form.demands()]
    if len(title.splitlines()) > 1:
        found.append("The title must be one line.")
    for name, text, limit in (("title", title, TITLE_LIMIT), ("body", body, BODY_LIMIT)):
        if len(text) > limit:
            found.append(f"The {name} has {len(text):,} characters, and GitHub allows {limit:,}.")
    return found


def warnings(form: FormAnswers, title: str, body: str) -> list[str]:
    template, answers = form.template, form.answers
    found = [
        f"`{field.key}` holds only the template's own text."
        for field in template.fields
        if (field.required or template.kind == "markdown") and field.is_boilerplate(answers[field.key])
    ]
    if template.kind == "form" and len(body) <= BODY_LIMIT:
        read_back = parse(template, body).answers
        if changed := [f"`{key}`" for key, answer in answers.items() if read_back[key] != answer]:
            found.append(
                f"A program that parses this will misread {' and '.join(changed)}: "
                "an answer looks like the form's own text. Putting it in a code fence avoids that."
            )
    return found + secrets(title, body)


def secrets(title: str, body: str) -> list[str]:
    has_one = redact(title) != title or redact(body) != body
    return ["Something that looks like a secret was replaced with [redacted]."] if has_one else []
