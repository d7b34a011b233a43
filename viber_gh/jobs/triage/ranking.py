"""Ranks source files for an issue: every signal, weighed by numbers that benchmarks/triage_fit.py fitted."""

import json
import math
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.snapshot import CommitTree, LogEntry
from viber_gh.jobs.triage import changes, passages, pointers, signals, surroundings
from viber_gh.jobs.triage import index as indexing
from viber_gh.jobs.triage.cache import Cache
from viber_gh.jobs.triage.clues import Clues
from viber_gh.jobs.triage.index import CodeIndex
from viber_gh.jobs.triage.passages import Reading
from viber_gh.jobs.triage.signals import Signals
from viber_gh.jobs.triage.words import RULES

_SHORTLIST = 20
_LEADERS = 5
HISTORY = changes.COMMITS
# These grow with the length of the issue, so each is measured against the best file's.
_RELATIVE = (
    *("title", "prose", "code", "opening", "title_share", "title_in_names", "name_in_title", "name_in_body"),
    *("folder_in_title", "folder_in_body", "passages", "passage_title", "passage_body", "passage_name"),
    *("passage_spelled", "like_a_commit", "like_commits", "changes"),
    *("distinction", "commit_share"),
)
# Only for choosing which files are worth reading.
_ROUGH_WEIGHTS = {
    "title": 2, "prose": 2, "code": 1, "title_share": 0.7, "name_in_title": 0.5, "name_in_body": 0.3,
    "folder_in_title": 0.3, "folder_in_body": 1, "in_trace": 0.7, "innermost_frame": 1, "path_named": 1.5,
    "rare_file_named": 1.5, "module_named": 0.5, "defines_member": 0.5, "defines_title_name": 1,
    "defines_repeated": 1.5, "like_a_commit": 1, "like_commits": 0.5, "changes": 0.8,
    "opening": 0.7, "joined": 0.3, "rare_name_in_title": 2, "rarest_in_title": 1,
}  # fmt: skip

Features = dict[str, float]


@dataclass(frozen=True)
class Search:
    """All that was learned of the code for one issue."""

    index: CodeIndex
    log: Sequence[LogEntry]
    signals: Signals
    readings: Mapping[str, Reading]
    features: Mapping[str, Features]
    """Of the shortlisted files."""


@dataclass(frozen=True)
class RankingModel:
    """The fitted weight of each signal, and the thresholds of confidence."""

    weights: Mapping[str, float]
    high: float
    low: float
    """Confidence is high from the first share of belief in the top three files, and low below the second."""

    @classmethod
    def load(cls) -> "RankingModel":
        # The benchmark points this at weights that were fitted without the repository under test.
        path = Path(os.environ.get("VIBER_GH_TRIAGE_WEIGHTS") or RULES / "weights.json")
        return cls(**json.loads(path.read_bytes()))

    def beliefs(self, features: Mapping[str, Features]) -> dict[str, float]:
        """Give each file its share of belief, best first. The shares sum to 1."""
        scores = {
            path: math.fsum(self.weights.get(name, 0) * value for name, value in each.items())
            for path, each in features.items()
        }
        top = max(scores.values(), default=0)
        total = math.fsum(math.exp(score - top) for score in scores.values())
        return {
            path: math.exp(scores[path] - top) / total
            for path in sorted(scores, key=lambda path: (-scores[path], path))
        }


def search(tree: CommitTree, clues: Clues, *, may_write: bool) -> Search:
    """Score every source file from the index, then read the best of them and score those in detail."""
    with closing(Cache(may_write=may_write)) as cache:
        wait_for_log = changes.start_reading(tree, cache)
        index = indexing.build(tree, clues.terms, cache)
        found = signals.gather(clues, index)
        log = wait_for_log()
    pointers.add(found, clues, index, tree)
    changes.add_scores(found, clues, log, index.sources)

    rough: dict[str, float] = defaultdict(float)
    for signal, weight in _ROUGH_WEIGHTS.items():
        for path, value in _scaled(signal, found.scores[signal]).items():
            rough[path] += weight * value
    by_promise = sorted(index.sources, key=lambda path: (-rough[path], path))
    named = [path for path in by_promise[_SHORTLIST:] if path in found.named]
    shortlist = by_promise[:_SHORTLIST] + named[: pointers.MOST]

    readings = passages.read(found, clues, tree.read(shortlist)) | pointers.read_side_files(
        tree, found, index
    )
    surroundings.add_nature(found, index, shortlist)
    leaders = {path: 1 / (1 + place) for place, path in enumerate(shortlist[:_LEADERS])}
    surroundings.add_neighbours(found, index, leaders, shortlist)
    features: dict[str, Features] = {path: {} for path in shortlist}
    for signal, scores in found.scores.items():
        for path, value in _scaled(signal, {path: scores[path] for path in shortlist}).items():
            features[path][signal] = value
    return Search(index, log, found, readings, features)


def _scaled(signal: str, scores: Mapping[str, float]) -> Mapping[str, float]:
    if signal in ("changes", "like_commits", "joined") or signal.startswith("defines_"):
        scores = {path: math.log1p(value) for path, value in scores.items()}
    best = max(scores.values(), default=0) if signal in _RELATIVE else 1
    return {path: value / (best or 1) for path, value in scores.items()}
