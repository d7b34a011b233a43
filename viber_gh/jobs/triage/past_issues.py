"""Reads the repository's other issues, among which duplicates are looked for."""

from typing import TYPE_CHECKING

from viber_gh.errors import ViberError
from viber_gh.github.model import OtherIssue, Subject
from viber_gh.jobs.triage import duplicates

if TYPE_CHECKING:
    from viber_gh.github.client import Client


def other_issues(client: "Client", issue: Subject) -> list[OtherIssue] | None:
    """Read the recent issues, and search the older ones. None means that GitHub gave none of them."""
    from viber_gh.github.reads.issues import recent_issues, search_issues

    others: list[OtherIssue] | None = None
    try:
        others, has_older = recent_issues(client, issue.repo)
        if has_older:
            others += search_issues(client, issue, duplicates.search_words(issue.title, others))
    except ViberError as error:
        client.notify(
            f"{'Older issues' if others else 'Other issues'} were not checked for duplicates. {error.cause}"
        )
    if others is None:
        return None
    return list({each.number: each for each in others if each.number != issue.number}.values())
