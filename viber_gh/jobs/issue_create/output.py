"""The result of issue-create as JSON and as notes. Programs rely on the keys: change none."""

from viber_gh.jobs.context import Context
from viber_gh.jobs.issue_create.draft import tell_how_to_resume
from viber_gh.jobs.issue_create.job import IssueCreateResult


def to_json(result: IssueCreateResult) -> dict[str, object]:
    issue, created = result.issue, result.created
    record = created.record if created else None
    document: dict[str, object] = {
        "template": result.template.file,
        "title": issue.title,
        "body": issue.body,
        "labels": list((record or issue).labels),
        "assignees": list((record or issue).assignees),
        "type": (record or issue).type or None,
        "projects": list(issue.projects),
        "url": record.url if record else None,
        "number": record.id if record else None,
        "created": bool(created and created.is_new),
        "warnings": list(issue.warnings),
        "dropped": [],
        "duplicates": None,
        "draft": str(result.kept_draft) if result.kept_draft else None,
        "parent": result.parent or None,
    }
    if created:
        document["dropped"] = [*created.prepared.skipped, *created.dropped]
        document["duplicates"] = [
            {"number": each.issue.number, "title": each.issue.title, "url": each.issue.url}
            for each in created.prepared.duplicates
        ]
        if created.failures:
            document["error"] = created.failures[0].note
    return document


def add_notes(ctx: Context, result: IssueCreateResult) -> None:
    """Tell the user what did not go as asked, and the step to take next."""
    user, created = ctx.user, result.created
    if not created:
        for warning in result.issue.warnings:
            user.warn(warning)
        user.note(
            "Nothing was sent, and GitHub was not asked about labels or duplicates. Next, drop --dry-run."
        )
        return
    if created.record and not created.is_new:
        user.note(f"You have already opened this as #{created.record.id}, so no second issue was made.")
    if created.has_other_text:
        draft = result.kept_draft
        user.warn(f"It has the text of the earlier try, without your later changes. Those are in {draft}.")
    for warning in created.dropped:
        user.warn(warning)
    for each in created.failures:
        user.error(f"Could not {each.write.action}. {each.note}")
    if created.failures and result.kept_draft:
        tell_how_to_resume(ctx, result.kept_draft)
    elif created.record:
        user.note(f"Next, check it against the code: viber-gh triage {created.record.url}")
