"""What `viber-gh forms list` and `forms parse` print."""

from viber_gh.cli import terminal
from viber_gh.formats.forms.model import Template
from viber_gh.formats.forms.parse import Parsed
from viber_gh.jobs.forms.job import FormsListResult
from viber_gh.text import escape
from viber_gh.text.counts import counted


def show_tables(result: FormsListResult) -> None:
    issues, pulls = result.issues, result.pulls
    if issues.templates:
        terminal.say(f"Issue templates in {issues.source}", "bold")
        terminal.table(
            [[(each.file, "cyan"), (_kind(each), None), (each.name, None)] for each in issues.templates]
        )
    else:
        terminal.say(f"Issue templates in {issues.source}: none", "bold")
    if not issues.chooser.allows_blank:
        terminal.say("Blank issues are turned off.")
    for link in issues.chooser.links:
        terminal.say(escape.one_line(f"Link: {link.name} {link.url}"))
    if pulls.templates:
        terminal.say("\nPull request templates", "bold")
        terminal.table(
            [[(each.path, "cyan"), (_kind(each), None), (each.description, None)] for each in pulls.templates]
        )


def _kind(template: Template) -> str:
    return f"form, {counted(len(template.fields), 'field')}" if template.kind == "form" else "Markdown"


def show_fields(template: Template) -> None:
    terminal.say(escape.one_line(f"{template.name} ({template.path})"), "bold")
    for field in template.fields:
        notes = [field.type]
        if field.multiple:
            notes.append("several")
        if field.required:
            notes.append("required")
        label = "" if field.label == field.key else f": {field.label}"
        terminal.say(escape.one_line(f"{field.key} ({', '.join(notes)}){label}"))
        for number, option in enumerate(field.options, 1):
            mark = f"{number}." if field.type == "checkboxes" else "-"
            required = " (required)" if option in field.required_options else ""
            terminal.say(f"  {mark} {escape.one_line(option)}{required}")


def show_parsed(parsed: Parsed) -> None:
    terminal.say(escape.one_line(f"{parsed.template.name} ({parsed.template.file})"), "bold")
    shown = list(parsed.answers.items())
    if parsed.other:
        shown.append(("Outside the fields", parsed.other))
    for key, answer in shown:
        terminal.say(f"{escape.one_line(key)}:{'' if answer else ' (empty)'}", "cyan")
        terminal.quoted(answer if isinstance(answer, str) else "\n".join(f"- {each}" for each in answer))
    if parsed.missing:
        terminal.say(escape.one_line(f"Missing: {', '.join(each.key for each in parsed.missing)}"), "yellow")
