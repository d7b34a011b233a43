"""Triage of an issue on GitHub, beside the repository's other issues."""

from collections.abc import Sequence

from viber_gh.errors import ViberError
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.client import Client
from viber_gh.github.model import Issue, OtherIssue, Subject
from viber_gh.github.reads.issues import recent_issues, search_issues
from viber_gh.jobs.triage import assess, clues, duplicates
from viber_gh.jobs.triage.job import Adviser, IssueText, triage
from viber_gh.jobs.triage.report import Duplicate, Kind, Report


def triage_issue(
    client: Client, issue: Issue, snapshot: CommitTree, adviser: Adviser | None, *, may_write: bool
) -> Report:
    url = issue.repository_url if issue.knows_commit else None
    others, text = other_issues(client, issue), IssueText.of(issue)
    return triage(text, snapshot, url, others, adviser, may_write=may_write, home=(client, issue.repo))


def likely_duplicates(client: Client, subject: Subject, body: str, labels: Sequence[str]) -> list[Duplicate]:
    """For an issue that is yet to be opened."""
    title, body = clues.plain(subject.title), clues.plain(body)
    kind, *_ = assess.kind_of(title, body, labels, clues.read(title, body))
    return duplicates.find(title, body, 0, other_issues(client, subject) or (), is_bug=kind is Kind.BUG)


def other_issues(client: Client, issue: Subject) -> list[OtherIssue] | None:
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
