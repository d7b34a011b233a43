"""Decides which of an issue's labels are people's judgement, and so can be learned from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from viber_gh.github.model import OtherIssue
from viber_gh.jobs.triage import kinds
from viber_gh.jobs.triage.report import IssueKind

LIMIT = 2_000
_AT_OPENING = timedelta(seconds=10)
# `triage --backlog --post` labels old issues a second or a few apart. Nobody reads issues at that pace.
_SHORTEST_GAP, _LONGEST_GAP = timedelta(seconds=1), timedelta(seconds=6)
_BULK_RUN = 5
_OLD = timedelta(hours=1)


@dataclass(frozen=True)
class Example:
    """An issue that people have closed or labelled."""

    issue: OtherIssue
    settled_at: datetime
    """When someone first did so. From then on, a label that it lacks counts as not wanted."""
    labels: Mapping[str, datetime]
    """Those that people gave it, and when."""
    automatic: Set[str]
    """Those that triage or another program gave it, even if they were removed since."""
    preset: Set[str]
    """Those that it was opened with, which nobody needs to predict."""

    def kind_at(self, time: datetime) -> IssueKind | None:
        """Return the kind that its labels or its type named just before a time."""
        names = [name for name, at in self.labels.items() if at < time]
        named = kinds.labelled_kind(names) or kinds.labelled_kind([self.issue.issue_type])
        return named[0] if named else None


class _Labelling(NamedTuple):
    at: datetime
    number: int
    label: str


def examples_in(issues: Sequence[OtherIssue], our_labels: Set[tuple[int, str]]) -> list[Example]:
    """Return the latest issues that people have closed or labelled, oldest first."""
    scripted = _given_in_bulk(issues) | our_labels
    in_order = sorted(issues, key=lambda issue: (issue.created_at, issue.number))
    return [example for issue in in_order if (example := _example(issue, scripted))][-LIMIT:]


def _example(issue: OtherIssue, scripted: Set[tuple[int, str]]) -> Example | None:
    events = {event.name: event for event in issue.label_events}
    automatic = {name for name, event in events.items() if event.actor.is_bot}
    automatic |= {name for name in (*issue.labels, *events) if (issue.number, name) in scripted}
    preset = {
        name
        for name, event in events.items()
        if event.actor.login == issue.author and event.at - issue.created_at < _AT_OPENING
    }
    # A file of issues does not say when a label was given.
    labels = {
        name: events[name].at if name in events else issue.created_at
        for name in issue.labels
        if name not in automatic
    }
    decisions = [at for name, at in labels.items() if name not in preset]
    if not issue.is_open:
        decisions.append(issue.closed_at or issue.created_at)
    return Example(issue, min(decisions), labels, automatic, preset) if decisions else None


def _given_in_bulk(issues: Sequence[OtherIssue]) -> set[tuple[int, str]]:
    """Find the labels that one account put on old issues at a script's pace."""
    by_actor: dict[str, list[_Labelling]] = defaultdict(list)
    for issue in issues:
        for event in issue.label_events:
            if event.at - issue.created_at > _OLD:
                by_actor[event.actor.login].append(_Labelling(event.at, issue.number, event.name))

    found = set()
    for given in by_actor.values():
        runs: list[list[_Labelling]] = []
        for each in sorted(given):
            if not runs or each.at - runs[-1][-1].at > _LONGEST_GAP:
                runs.append([])
            runs[-1].append(each)
        for run in runs:
            count = len({each.number for each in run})
            # A person who labels many issues at once in GitHub's list does it within a second or two.
            if count >= _BULK_RUN and run[-1].at - run[0].at >= (count - 1) * _SHORTEST_GAP:
                found |= {(each.number, each.label) for each in run}
    return found
