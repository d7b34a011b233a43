"""Makes the issue that a filled form stands for. Nothing here talks to GitHub."""

from dataclasses import dataclass

from viber_gh.config import conventions
from viber_gh.errors import BadInput
from viber_gh.formats.forms import body, checks, titles
from viber_gh.formats.forms.answers import FormAnswers
from viber_gh.formats.forms.model import PROJECT
from viber_gh.github.reads.labels import unique
from viber_gh.github.target import parse_reference
from viber_gh.text.redact import redact

_MOST_ASSIGNEES = 10


@dataclass(frozen=True)
class Extras:
    """What the user adds to the template's own settings."""

    labels: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    projects: tuple[str, ...] = ()
    type: str = ""
    parent: str = ""

    def over(self, earlier: "Extras") -> "Extras":
        """Fill what is empty here from an earlier run's values."""
        return Extras(
            *(new or old for new, old in zip(vars(self).values(), vars(earlier).values(), strict=True))
        )


@dataclass(frozen=True)
class NewIssue:
    """An issue that is ready to send, unless it has mistakes."""

    title: str
    body: str
    labels: tuple[str, ...]
    assignees: tuple[str, ...]
    projects: tuple[str, ...]
    type: str
    mistakes: tuple[str, ...]
    warnings: tuple[str, ...]


def compose(form: FormAnswers, summary: str, extras: Extras, title_pattern: str) -> NewIssue:
    template = form.template
    kind = extras.type or template.type
    prefix = titles.prefix_of(template)
    bare = titles.without_prefix(template, summary)
    values = {
        "template-title": prefix,
        "type": kind,
        "summary": bare if "{template-title}" in title_pattern else summary.strip(),
    }
    title, text = conventions.fill(title_pattern, values), body.render(template, form.answers)
    assignees = unique(
        *(name if name == "@me" else name.lstrip("@") for name in (*template.assignees, *extras.assignees))
    )
    projects = unique(*template.projects, *extras.projects)

    mistakes = [] if bare else ["The title is missing. Give it with --title."]
    mistakes += checks.mistakes(form, title, text)
    mistakes += (
        f"--project: write `{each}` as OWNER/NUMBER."
        for each in extras.projects
        if not PROJECT.fullmatch(each)
    )
    try:
        parse_reference(extras.parent or "1", "issues")
    except BadInput as error:
        mistakes.append(f"--parent: {error}")
    if len(assignees) > _MOST_ASSIGNEES:
        mistakes.append(f"--assignee: GitHub allows {_MOST_ASSIGNEES} at most.")
    warnings = checks.warnings(form, title, text)
    warnings += (
        f"The project `{each}` is left out: it is not OWNER/NUMBER."
        for each in template.projects
        if not PROJECT.fullmatch(each)
    )
    return NewIssue(
        title=redact(title),
        body=redact(text),
        labels=unique(*template.labels, *extras.labels),
        assignees=assignees,
        projects=tuple(filter(PROJECT.fullmatch, projects)),
        type=kind,
        mistakes=tuple(mistakes),
        warnings=tuple(warnings),
    )
