"""What events do with forms: parse a new issue, and lint the forms that a pull request changes."""

from viber_gh.events.context import Context
from viber_gh.formats.forms import catalog, parse
from viber_gh.formats.sources import OnGitHub
from viber_gh.text import escape


def parse_answers(context: Context) -> None:
    source, issue = OnGitHub(context.client, context.event.repo), context.issue
    found = catalog.issue_templates(source, source.owners_defaults)
    if not (readings := parse.recognise(found.templates, issue.body, issue.title, issue.labels)):
        return
    reading = readings[0]
    missing = [field.key for field in reading.missing]
    context.result.facts |= {
        "template": reading.template.file,
        "answers": reading.answers,
        "missing": missing,
    }
    lacks = (
        f"It lacks {', '.join(map(escape.code, missing))}." if missing else "It has every required answer."
    )
    context.result.reports["answers"] = (
        f"The issue uses the form {escape.code(reading.template.file)}. {lacks}"
    )


def lint_changed(context: Context) -> None:
    """The files are read as data, at the head, and nothing in them is obeyed."""
    client, event = context.client, context.event
    if not (paths := list(filter(catalog.is_linted, context.changes.paths))):
        return
    found = catalog.of_files(OnGitHub(client, event.repo, context.pull.head_sha), paths)
    context.result.findings += found.findings
    rejected = {each.path for each in found.findings if each.level == "error"}
    context.result.reports["lint"] = (
        f"Changed templates: {len(found.paths)} checked, {len(rejected)} with errors."
    )
