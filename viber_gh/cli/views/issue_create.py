"""What `viber-gh issue-create` prints."""

from viber_gh.cli import terminal
from viber_gh.jobs.issue_create.compose import NewIssue
from viber_gh.jobs.issue_create.job import IssueCreateResult


def preview(issue: NewIssue, parent: str) -> None:
    facts = {
        "Labels": ", ".join(issue.labels),
        "Assignees": ", ".join(issue.assignees),
        "Type": issue.type,
        "Projects": ", ".join(issue.projects),
        "Parent": parent,
    }
    terminal.preview(issue.title, facts, issue.body)


def show(result: IssueCreateResult) -> None:
    """Print the issue's URL, or in a dry run the whole issue."""
    if not result.created:
        preview(result.issue, result.parent)
    elif result.created.record:
        terminal.say(result.created.record.url)
