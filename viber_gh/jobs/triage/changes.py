"""Reads the latest commits, and scores files by how often and why they were changed."""

import marshal
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from viber_gh.git.snapshot import CommitTree, LogEntry
from viber_gh.jobs.triage.cache import Cache
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.signals import Signals, rarity, terms_of_path

COMMITS = 1000
_SWEEPING_COMMIT = 20
"""A commit that changes more files says nothing about any one of them."""


def start_reading(tree: CommitTree, cache: Cache) -> Callable[[], list[LogEntry]]:
    """Start reading the log, and return a function that waits for it."""
    key = f"log of {tree.commit}"
    if stored := cache.load([key]).get(key):
        return lambda: [LogEntry(*entry) for entry in marshal.loads(stored)]
    wait_for_log = tree.start_log(COMMITS)

    def wait_and_store() -> list[LogEntry]:
        log = wait_for_log()
        # A shorter log may be of a shallow clone, which can grow.
        if len(log) == COMMITS:
            cache.store({key: marshal.dumps([(e.sha, e.date, e.subject, e.paths) for e in log])})
        return log

    return wait_and_store


def add_scores(found: Signals, clues: Clues, log: Sequence[LogEntry], sources: Mapping[str, object]) -> None:
    """Score files that change often, and files whose commits were described in the issue's words."""
    commits = [
        entry
        for entry in log
        if len(entry.paths) <= _SWEEPING_COMMIT and not sources.keys().isdisjoint(entry.paths)
    ]
    weights = dict.fromkeys(clues.prose_terms, 0.4) | dict.fromkeys(clues.title_terms, 1.0)
    shared = [weights.keys() & terms_of_path([entry.subject]) for entry in commits]
    holders = Counter(term for terms in shared for term in terms)
    worth = {term: weights[term] * rarity(count, len(commits)) for term, count in holders.items()}
    for age, (entry, terms) in enumerate(zip(commits, shared, strict=True)):
        likeness = math.fsum(map(worth.__getitem__, terms))
        share = math.fsum([worth[term] / (holders[term] + 2) for term in terms])
        paths = [path for path in entry.paths if path in sources]
        for path in paths:
            # How many of the commits that use the words went to this file.
            found.scores["commit_share"][path] += share / len(paths)
            found.scores["changes"][path] += 1
            found.raise_to("changed_lately", path, 1 / math.log(3 + age))
            found.raise_to("like_a_commit", path, likeness)
            found.scores["like_commits"][path] += likeness**2 / math.sqrt(len(entry.paths))
