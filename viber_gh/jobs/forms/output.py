"""The results of `forms list` and `forms parse` as JSON and notes. Programs rely on the keys: change none."""

import shlex

from viber_gh.formats.forms.model import Field, Template
from viber_gh.formats.forms.parse import Parsed
from viber_gh.jobs.context import Context
from viber_gh.jobs.forms.job import FormsListResult


def list_to_json(result: FormsListResult) -> dict[str, object]:
    issues = result.issues
    return {
        "source": issues.source,
        "templates": list(map(_template, issues.templates)),
        "pull_request_templates": list(map(_template, result.pulls.templates)),
        "blank_issues_enabled": issues.chooser.allows_blank,
        "contact_links": [vars(link) for link in issues.chooser.links],
        "errors": [each.to_json() for each in result.errors],
    }


def add_list_notes(ctx: Context, result: FormsListResult, *, is_one: bool) -> None:
    """Name the files that GitHub would reject, and the step to take next."""
    if rejected := dict.fromkeys(each.path for each in result.errors):
        ctx.user.warn(f"GitHub would reject {', '.join(rejected)}. For the reasons: viber-gh forms lint")
    if templates := result.issues.templates:
        command = "issue-create" if is_one else "forms list"
        where = f" -R {shlex.quote(ctx.repo)}" if ctx.repo else ""
        ctx.user.note(f"Next: viber-gh {command}{where} --template={shlex.quote(templates[0].file)}")


def parsed_to_json(parsed: Parsed) -> dict[str, object]:
    return {
        "template": parsed.template.file,
        "name": parsed.template.name,
        "answers": parsed.answers,
        "missing": [each.key for each in parsed.missing],
        "untouched": [each.key for each in parsed.untouched],
        "other": parsed.other,
    }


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
