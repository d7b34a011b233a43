"""Reads from GitHub a run's pull requests, and each review thread with its replies."""

from collections.abc import Iterable
from contextlib import suppress

from viber_gh.github.client import Client
from viber_gh.github.failures import Gone
from viber_gh.github.model import PullRequest, Repo
from viber_gh.github.reads.find_pull import pulls_of_commit
from viber_gh.github.reads.pulls import read_pull
from viber_gh.github.trust import MarkerTrust
from viber_gh.jobs.pr_feedback.job import read_items
from viber_gh.jobs.spec.archive.commits import History
from viber_gh.jobs.spec.archive.trail import ReviewedPull, ReviewExchange

_MOST_LOOK_UPS = 40


def read_reviews(
    client: Client, repo: Repo, history: History, known: Iterable[PullRequest]
) -> list[ReviewedPull]:
    """Find the pull requests that the run's commits name or came by, besides the `known` ones."""
    pulls = {pull.number: pull for pull in known}

    def add(number: int) -> None:
        # `(#12)` in a subject may be an issue.
        with suppress(Gone):
            pulls[number] = pulls.get(number) or read_pull(client, repo, number)

    for number in history.pulls[-_MOST_LOOK_UPS:]:
        add(number)
    looked_up = 0
    for sha in history.milestones:
        is_known = any(
            sha in (pull.merge_sha, *(each.sha for each in pull.commits)) for pull in pulls.values()
        )
        if not is_known and looked_up < _MOST_LOOK_UPS:
            looked_up += 1
            candidates = pulls_of_commit(client, repo, sha)
            found = [each for each in candidates if each.state != "CLOSED" and repo.same_as(each.repo)]
            # Every pull request that is stacked on one has its commits too, and is newer.
            if found:
                add(min(found, key=lambda each: (each.state != "MERGED", each.number)).number)
    return [
        ReviewedPull(pull, _exchanges(pull, MarkerTrust(client, pull))) for _, pull in sorted(pulls.items())
    ]


def _exchanges(pull: PullRequest, trust: MarkerTrust) -> list[ReviewExchange]:
    threads = [
        ReviewExchange(thread.comments[0], thread.comments[1:], thread.anchor.path, thread.resolved)
        for thread in pull.threads
    ]
    feedback = read_items(pull, trust.marks, ())
    remarks = (item for item in (*feedback.answered, *feedback.open) if item.replies and not item.thread)
    return threads + [ReviewExchange(item.opening, item.replies, None, False) for item in remarks]
