"""What `viber-gh issue-create` prints."""

from collections.abc import Iterable
from pathlib import Path

from viber_gh.cli import terminal
from viber_gh.formats.forms.model import ContactLink, Template
from viber_gh.github.writer import WriteStatus
from viber_gh.jobs.issue_create.compose import NewIssue
from viber_gh.jobs.issue_create.create import CreatedIssue, PreparedIssue


def offer(entry: Template | ContactLink) -> str:
    about = entry.description if isinstance(entry, Template) else f"{entry.about} (a link)"
    return f"{entry.name}: {about}" if about else entry.name


def _preview(issue: NewIssue, parent: str) -> None:
    facts = {
        "Labels": ", ".join(issue.labels),
        "Assignees": ", ".join(issue.assignees),
        "Type": issue.type,
        "Projects": ", ".join(issue.projects),
        "Parent": parent,
    }
    terminal.preview(issue.title, facts, issue.body)


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        terminal.warn(warning)


def _document(issue: NewIssue, template: Template) -> dict[str, object]:
    return {
        "template": template.file,
        "title": issue.title,
        "body": issue.body,
        "labels": list(issue.labels),
        "assignees": list(issue.assignees),
        "type": issue.type or None,
        "projects": list(issue.projects),
        "url": None,
        "number": None,
        "created": False,
        "warnings": list(issue.warnings),
        "dropped": [],
        "duplicates": None,
        "draft": None,
    }


def dry_run(issue: NewIssue, template: Template, parent: str, as_json: bool) -> None:
    if as_json:
        terminal.print_json(_document(issue, template) | {"parent": parent or None})
    else:
        _preview(issue, parent)
    _warn(issue.warnings)
    terminal.note(
        "Nothing was sent, and GitHub was not asked about labels or duplicates. Next, drop --dry-run."
    )


def prepared(ready: PreparedIssue, *, in_full: bool) -> None:
    if in_full:
        _preview(ready.issue, f"#{ready.parent[1].id} {ready.parent[1].title}" if ready.parent else "")
    _warn([*ready.issue.warnings, *ready.skipped])
    for each in ready.duplicates:
        other = each.issue
        terminal.warn(f"It may repeat #{other.number} ({other.state}): {other.title} {other.url}")


def result(
    ready: PreparedIssue, created: CreatedIssue, template: Template, draft: Path | None, as_json: bool
) -> None:
    record, is_new = created.record, created.outcomes[0].status is WriteStatus.DONE
    if as_json:
        document = _document(ready.issue, template) | {
            "parent": ready.parent[1].url if ready.parent else None,
            "dropped": [*ready.skipped, *created.dropped],
            "duplicates": [
                {"number": each.issue.number, "title": each.issue.title, "url": each.issue.url}
                for each in ready.duplicates
            ],
            "draft": draft and str(draft),
        }
        if record:
            document |= {
                "url": record.url,
                "number": record.id,
                "created": is_new,
                "type": record.type or None,
            }
            document |= {"labels": list(record.labels), "assignees": list(record.assignees)}
        if created.failures:
            document["error"] = created.failures[0].note
        terminal.print_json(document)
    elif record:
        terminal.say(record.url)
    if record and not is_new:
        terminal.note(f"You have already opened this as #{record.id}, so no second issue was made.")
    if created.has_other_text:
        terminal.warn(
            f"It has the text of the earlier try, without your later changes. Those are in {draft}."
        )
    _warn(created.dropped)
    for each in created.failures:
        terminal.say(f"error: Could not {each.write.action}. {each.note}", "red", err=True)
    if record and not created.failures:
        terminal.note(f"Next, check it against the code: viber-gh triage {record.url}")
