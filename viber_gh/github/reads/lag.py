"""Copes with GitHub's list of issues, which can lack a new one for several seconds."""

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import Repo
from viber_gh.github.reads.repos import IssueRecord

PAUSES = (1, 2, 4, 8)
"""The waits between looks for something that is late, in write intervals: 15 s in all by default."""
_LISTED = 30
_MOST_UNLISTED = 100
# A discussion or a deleted issue also takes a number.
_LONGEST_GAP = 3


def newest_issues(client: Client, repo: Repo) -> list[IssueRecord]:
    """Return the newest issues and pull requests. Those that the list lacks so far are read by number."""
    listed = client.rest.issues.list_for_repo(repo.owner, repo.name, state="all", per_page=_LISTED).json()
    issues = list(map(IssueRecord.of, listed))
    last_listed = last_found = max((each.id for each in issues), default=0)
    for number in range(last_listed + 1, last_listed + _MOST_UNLISTED + 1):
        if number > last_found + _LONGEST_GAP:
            break
        try:
            issue = IssueRecord.of(client.rest.issues.get(repo.owner, repo.name, number).json())
        except NotFound:
            continue
        last_found = number
        # One that was transferred answers from its new home, where it has another number.
        if issue.id == number:
            issues.append(issue)
    return issues
