"""What `viber-gh forms` prints."""

from viber_gh.cli import terminal
from viber_gh.formats.forms.catalog import Catalog
from viber_gh.formats.forms.model import Field, Template
from viber_gh.formats.forms.parse import Parsed
from viber_gh.text import escape
from viber_gh.text.counts import counted


def _field(field: Field) -> dict[str, object]:
    return {
        "key": field.key,
        "type": field.type,
        "label": field.label,
        "required": field.required,
        "options": list(field.options),
        "required_options": list(field.required_options),
        "multiple": field.takes_list,
        "default": field.prefilled or None,
        "render": field.render or None,
        "description": field.description,
        "placeholder": field.placeholder,
        "introduction": field.introduction,
    }


def _template(template: Template) -> dict[str, object]:
    return {
        "file": template.file,
        "path": template.path,
        "name": template.name,
        "kind": template.kind,
        "description": template.description,
        "title": template.title,
        "labels": list(template.labels),
        "assignees": list(template.assignees),
        "projects": list(template.projects),
        "type": template.type or None,
        "fields": list(map(_field, template.fields)),
    }


def listing(issues: Catalog, pulls: Catalog, as_json: bool, *, with_fields: bool) -> None:
    errors = [each for each in (*issues.findings, *pulls.findings) if each.level == "error"]
    if as_json:
        terminal.print_json(
            {
                "source": issues.source,
                "templates": list(map(_template, issues.templates)),
                "pull_request_templates": list(map(_template, pulls.templates)),
                "blank_issues_enabled": issues.chooser.allows_blank,
                "contact_links": [vars(link) for link in issues.chooser.links],
                "errors": [each.to_json() for each in errors],
            }
        )
    elif with_fields:
        for template in (*issues.templates, *pulls.templates):
            _fields(template)
    else:
        _tables(issues, pulls)
    if rejected := dict.fromkeys(each.path for each in errors):
        terminal.warn(f"GitHub would reject {', '.join(rejected)}. For the reasons: viber-gh forms lint")


def _tables(issues: Catalog, pulls: Catalog) -> None:
    def kind(template: Template) -> str:
        return f"form, {counted(len(template.fields), 'field')}" if template.kind == "form" else "Markdown"

    terminal.say(f"Issue templates in {issues.source}" + (": none" * (not issues.templates)), "bold")
    if issues.templates:
        terminal.table(
            [[(each.file, "cyan"), (kind(each), None), (each.name, None)] for each in issues.templates]
        )
    if not issues.chooser.allows_blank:
        terminal.say("Blank issues are turned off.")
    for link in issues.chooser.links:
        terminal.say(escape.one_line(f"Link: {link.name} {link.url}"))
    if pulls.templates:
        terminal.say("\nPull request templates", "bold")
        terminal.table(
            [[(each.path, "cyan"), (kind(each), None), (each.description, None)] for each in pulls.templates]
        )


def _fields(template: Template) -> None:
    terminal.say(escape.one_line(f"{template.name} ({template.path})"), "bold")
    for field in template.fields:
        notes = [field.type, *["several"] * field.multiple, *["required"] * field.required]
        label = "" if field.label == field.key else f": {field.label}"
        terminal.say(escape.one_line(f"{field.key} ({', '.join(notes)}){label}"))
        for number, option in enumerate(field.options, 1):
            mark = f"{number}." if field.type == "checkboxes" else "-"
            terminal.say(
                f"  {mark} {escape.one_line(option)}{' (required)' * (option in field.required_options)}"
            )


def parsed(reading: Parsed, as_json: bool) -> None:
    if as_json:
        terminal.print_json(
            {
                "template": reading.template.file,
                "name": reading.template.name,
                "answers": reading.answers,
                "missing": [each.key for each in reading.missing],
                "untouched": [each.key for each in reading.untouched],
                "other": reading.other,
            }
        )
        return
    terminal.say(escape.one_line(f"{reading.template.name} ({reading.template.file})"), "bold")
    shown = [*reading.answers.items(), *([("Outside the fields", reading.other)] if reading.other else [])]
    for key, answer in shown:
        terminal.say(f"{escape.one_line(key)}:{'' if answer else ' (empty)'}", "cyan")
        terminal.quoted(answer if isinstance(answer, str) else "\n".join(f"- {each}" for each in answer))
    if reading.missing:
        terminal.say(escape.one_line(f"Missing: {', '.join(each.key for each in reading.missing)}"), "yellow")
