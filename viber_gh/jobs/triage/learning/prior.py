"""Guesses an issue's kind with no history, by the weights that benchmarks/triage_prior.py fitted."""

import json
import math
import os
from functools import cache
from pathlib import Path

from viber_gh.jobs.triage import kinds
from viber_gh.jobs.triage.learning.features import Features
from viber_gh.jobs.triage.report import Classification, IssueKind
from viber_gh.jobs.triage.words import RULES
from viber_gh.text import escape

KINDS = tuple(IssueKind)
"""The order of a list of scores."""
SURE_LEAD = 0.35
"""A kind is sure when its score leads by this much."""
_TAG_BONUS = 0.8
_TRACE_BONUS = 0.15
# The public data has as many questions as bugs, and a real tracker has far more bugs.
_BUG_BONUS = 0.1


@cache
def _weights() -> dict[str, dict[str, list[float]]]:
    # The benchmark points this at weights that were fitted without the repository under test.
    path = Path(os.environ.get("VIBER_GH_TRIAGE_PRIOR") or RULES / "prior.json")
    weights: dict[str, dict[str, list[float]]] = json.loads(path.read_bytes())
    return weights


def scores(title: str, features: Features) -> list[float]:
    """Score each of `KINDS`. The public data has no issues of the kind `other`, so only a tag gives that."""
    found = dict.fromkeys(KINDS, 0.0) | {IssueKind.OTHER: -1 / 3}
    for group, weights in _weights().items():
        known = [weights[name] for name in sorted(features[group] & weights.keys())]
        for kind, column in zip(KINDS, zip(*known, strict=True), strict=False):
            found[kind] += sum(column) / math.sqrt(len(features[group]))
    if "trace" in features["shape"]:
        found[IssueKind.BUG] += _TRACE_BONUS
    if tagged := kinds.tagged_kind(title):
        found[tagged[0]] += _TAG_BONUS
    return list(found.values())


def classify(title: str, features: Features) -> Classification:
    """Give the kind of an issue in a repository that has no history to learn from."""
    if tagged := kinds.tagged_kind(title):
        return Classification(tagged[0], f"its title starts with {escape.code(tagged[1])}", is_sure=True)
    has_trace = "trace" in features["shape"]
    if not has_trace and features["own"].isdisjoint(_weights()["own"]):
        return Classification(IssueKind.OTHER, "none of its words tells the kind", is_sure=False)
    kind, is_sure = guess(scores(title, features))
    if kind is IssueKind.BUG and has_trace:
        return Classification(kind, "it quotes a failing line, and reads like other projects' bugs", is_sure)
    return Classification(kind, f"it reads like other projects' {kind}s", is_sure)


def guess(scored: list[float]) -> tuple[IssueKind, bool]:
    """Pick a kind by the prior's scores alone, and tell whether it is sure."""
    bug, *others = scored
    return leading_kind([bug + _BUG_BONUS, *others])


def leading_kind(scored: list[float]) -> tuple[IssueKind, bool]:
    """Return the kind with the highest score, and whether its lead makes it sure."""
    best, second = sorted(scored, reverse=True)[:2]
    return KINDS[scored.index(best)], best - second >= SURE_LEAD
