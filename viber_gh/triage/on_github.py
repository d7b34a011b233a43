"""Triage of an issue on GitHub, beside the repository's other issues."""

from viber_gh.errors import ViberError
from viber_gh.git.snapshot import Snapshot
from viber_gh.github.client import Client
from viber_gh.github.issues import recent_issues, search_issues
from viber_gh.github.model import Issue, OtherIssue
from viber_gh.triage import duplicates
from viber_gh.triage.job import Adviser, IssueText, triage
from viber_gh.triage.report import Report


def triage_issue(
    client: Client, issue: Issue, snapshot: Snapshot, adviser: Adviser | None, *, may_write: bool
) -> Report:
    url = issue.url.rpartition("/issues/")[0] if issue.knows_commit else None
    return triage(
        IssueText.of(issue), snapshot, url, _other_issues(client, issue), adviser, may_write=may_write
    )


def _other_issues(client: Client, issue: Issue) -> list[OtherIssue] | None:
    others: list[OtherIssue] | None = None
    try:
        others, has_older = recent_issues(client, issue.repo)
        if has_older:
            others += search_issues(client, issue, duplicates.search_words(issue.title, others))
    except ViberError as error:
        client.notify(
            f"{'Older issues' if others else 'Other issues'} were not checked for duplicates. {error.cause}"
        )
    return others and list({each.number: each for each in others if each.number != issue.number}.values())
