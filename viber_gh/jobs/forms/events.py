"""Parses a new issue's answers, and lints the forms that a pull request changes."""

from viber_gh.formats.forms import catalog, parse
from viber_gh.formats.sources import OnGitHub
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.forms import job
from viber_gh.jobs.forms.finder import issue_templates_on_github
from viber_gh.jobs.triggers import PUSHES, REVIEWS, OnEvent, Trigger
from viber_gh.text import escape


def parse_answers(ctx: EventContext) -> None:
    """Set the Action's outputs to the issue's answers. An issue that fits no form is no error here."""
    issue, found = ctx.issue, issue_templates_on_github(ctx.client, ctx.event.repo)
    if not (readings := parse.recognise(found.templates, issue.body, issue.title, issue.labels)):
        return
    reading = readings[0]
    missing = [field.key for field in reading.missing]
    outputs = ctx.result.outputs
    outputs.template, outputs.answers, outputs.missing = reading.template.file, reading.answers, missing
    lacks = (
        f"It lacks {', '.join(map(escape.code, missing))}." if missing else "It has every required answer."
    )
    ctx.result.reports["answers"] = f"The issue uses the form {escape.code(reading.template.file)}. {lacks}"


def lint_changed(ctx: EventContext) -> None:
    """Lint the templates at the pull request's head. They are read as data, and nothing in them is obeyed."""
    if not (paths := list(filter(catalog.is_linted, ctx.changes.paths))):
        return
    result = job.lint(
        ctx, job.FormsLintOptions(paths, OnGitHub(ctx.client, ctx.event.repo, ctx.pull.head_sha))
    )
    ctx.result.findings += result.findings
    rejected = {each.path for each in result.findings if each.level == "error"}
    ctx.result.reports["lint"] = f"Changed templates: {result.checked} checked, {len(rejected)} with errors."


_ISSUES = [f"issues.{action}" for action in ("opened", "edited", "reopened", "labeled")]
TRIGGERS: list[Trigger] = [
    OnEvent("answers", _ISSUES, parse_answers, when=lambda event: event.has_headings, only_in_workflows=True),
    OnEvent("lint", PUSHES, lint_changed, is_refresh=True),
    # A review's run reports under the same name as a push's, so it must not pass where that one failed.
    OnEvent("lint", REVIEWS, lint_changed, is_refresh=True, only_in_workflows=True),
]
