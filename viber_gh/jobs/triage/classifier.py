"""Gives issues their kind and labels: by what they state, then by the history, and else by the prior."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import kinds
from viber_gh.jobs.triage.history import IssueHistory
from viber_gh.jobs.triage.learning import prior
from viber_gh.jobs.triage.learning.examples import examples_in
from viber_gh.jobs.triage.learning.features import features_of
from viber_gh.jobs.triage.report import Classification
from viber_gh.text import escape

if TYPE_CHECKING:
    from viber_gh.jobs.triage.learning.learner import Learner

FEWEST_EXAMPLES = 10
_GROUP = re.compile(r"(\w+)(?: ?[:/]|-(?=\w)(?<=\b\w-))")


class Classifier:
    """What has been learned from a history. It never learns from the issue with the number `without`."""

    def __init__(self, history: IssueHistory | None = None, *, without: int = 0) -> None:
        self.learner: Learner | None = None
        if history is None:
            return
        examples = examples_in(
            [each for each in history.issues if each.number != without], history.our_labels
        )
        if sum(bool(each.labels or each.issue.issue_type) for each in examples) >= FEWEST_EXAMPLES:
            from viber_gh.jobs.triage.learning import learner  # It imports numpy and scipy.

            self.learner = learner.Learner(examples)

    def classify(self, issues: Sequence[OtherIssue]) -> list[Classification]:
        if self.learner:
            by_text = self.learner.classify([(issue.title, issue.body) for issue in issues])
        else:
            by_text = [prior.classify(issue.title, features_of(issue.title, issue.body)) for issue in issues]
        return [_with_decisions(found, issue) for found, issue in zip(by_text, issues, strict=True)]


def _with_decisions(found: Classification, issue: OtherIssue) -> Classification:
    """Yield to what people have decided: the labels that the issue has, and those that they removed."""
    ever_had = {*issue.labels, *(event.name for event in issue.label_events)}
    decided = {_group_of(name) for name in issue.labels}
    labels = tuple(name for name in found.labels if name not in ever_had and _group_of(name) not in decided)

    if labelled := kinds.labelled_kind(issue.labels):
        kind, reason = labelled[0], f"it is labelled {escape.code(labelled[1])}"
    elif typed := kinds.kind_named_by(issue.issue_type):
        kind, reason = typed, f"its type is {escape.code(issue.issue_type)}"
    else:
        return replace(found, labels=labels)
    labels = tuple(name for name in labels if kinds.kind_named_by(name) in (None, kind))
    # The label may be our own, which is no reason.
    if found.kind is kind and found.is_sure:
        return replace(found, labels=labels)
    return Classification(kind, reason, is_sure=True, labels=labels)


def _group_of(label: str) -> str:
    """Name the group of labels of which an issue has one, such as the kinds, `area:…` or `A-…`."""
    if kinds.kind_named_by(label):
        return "the kinds"
    prefix = _GROUP.match(label)
    return f"{prefix[1].lower()}:" if prefix else label
