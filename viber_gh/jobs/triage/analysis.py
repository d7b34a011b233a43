"""Checks an issue's text against the code at one commit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from viber_gh.errors import ViberError
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import OtherIssue, Repo
from viber_gh.jobs.triage import assess, clues, duplicates, evidence, form_answers, listing, ranking, related
from viber_gh.jobs.triage.issue_text import IssueText
from viber_gh.jobs.triage.report import IssueKind, Report

if TYPE_CHECKING:
    from viber_gh.config.schema import ModelConfig
    from viber_gh.github.client import Client


@dataclass(frozen=True)
class Adviser:
    """Adds a model's opinion to a report. If the model fails, the report goes without it."""

    model: "ModelConfig"
    timeout: float
    warn: Callable[[str], None]

    def advise(self, report: Report, text: IssueText, tree: CommitTree) -> Report:
        from viber_gh.jobs.triage.advice import with_advice

        try:
            return with_advice(report, text.amended, tree, self.model, self.timeout)
        except ViberError as failure:
            self.warn(f"This report is without a model's opinion. {failure}")
            return report


def analyse(
    text: IssueText,
    tree: CommitTree,
    repository_url: str | None,
    others: Sequence[OtherIssue] | None,
    adviser: Adviser | None,
    *,
    may_write: bool,
    home: "tuple[Client, Repo] | None" = None,
) -> Report:
    """Rank the files, judge the kind and size, and find duplicates. `home` adds the owner's default forms."""
    filled = form_answers.read(text.title, text.body, text.labels, tree, home)
    as_opened = text.as_opened()
    text = replace(text, body=filled.text) if filled else text
    text = replace(
        text, title=clues.plain(text.title), body=clues.plain(text.body), comments=clues.plain(text.comments)
    )
    found = clues.read(text.title, text.amended)
    search = ranking.search(tree, found, may_write=may_write)
    ranked, confidence = listing.rank(search, found)
    shown = related.with_relations(listing.worth_showing(ranked, confidence), tree, search)
    kind, kind_reason, kind_is_sure = assess.kind_of(text.title, text.body, text.labels, found)
    if filled and filled.kind and not any(map(assess.kind_named_by, text.labels)):
        kind, kind_reason, kind_is_sure = filled.kind, filled.kind_reason, True
    size, size_reason = assess.size_of(text.title, text.body, kind, ranked)
    alike = duplicates.IssueIndex(others or ()).duplicates(as_opened, is_bug=kind is IssueKind.BUG)
    # A form that requires anything knows better than we do what this project needs.
    missing = (
        filled.missing if filled and filled.has_demands else assess.missing_from(text.amended, kind, found)
    )
    detailed = {file.path: file for file in shown}
    report = Report(
        title=text.title,
        commit=tree.commit,
        repository_url=repository_url,
        kind=kind,
        kind_reason=kind_reason,
        kind_is_sure=kind_is_sure,
        size=size,
        size_reason=size_reason,
        confidence=confidence,
        ranking=tuple(detailed.get(file.path, file) for file in ranked),
        shown=tuple(shown),
        duplicates=None if others is None else tuple(alike),
        specs=related.past_specs(tree, shown),
        missing=tuple(missing),
        newly_read=search.index.newly_read,
        left_out=evidence.named_but_left_out(search, found),
    )
    return adviser.advise(report, text, tree) if adviser and ranked else report
