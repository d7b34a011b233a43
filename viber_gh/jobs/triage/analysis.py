"""Checks an issue's text against the code at one commit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from viber_gh.errors import ViberError
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import OtherIssue, Repo
from viber_gh.jobs.triage import (
    already_fixed,
    clues,
    doc_sections,
    evidence,
    form_answers,
    kinds,
    listing,
    missing,
    neighbours,
    past_fixes,
    ranking,
    related,
    screening,
    sizes,
)
from viber_gh.jobs.triage.classifier import Classifier
from viber_gh.jobs.triage.form_answers import FilledForm
from viber_gh.jobs.triage.history import IssueHistory
from viber_gh.jobs.triage.issue_text import IssueText
from viber_gh.jobs.triage.neighbours import Neighbour
from viber_gh.jobs.triage.ranking import Search
from viber_gh.jobs.triage.report import (
    AffectedFile,
    Classification,
    Duplicate,
    EvidenceKind,
    IssueKind,
    PossibleFix,
    Report,
    Screening,
)
from viber_gh.system.encoding import lossy

if TYPE_CHECKING:
    from viber_gh.config.schema import ModelConfig
    from viber_gh.github.client import Client

_LIKELY_FILES = 5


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
    history: IssueHistory | None,
    adviser: Adviser | None,
    *,
    may_write: bool,
    home: "tuple[Client, Repo] | None" = None,
) -> Report:
    """Find out all that triage can about one issue. `home` adds the owner's default forms."""
    issue = text.as_opened()
    filled = form_answers.read(text.title, text.body, issue.labels, tree, home)
    body = filled.text if filled else text.body
    text = replace(
        text, title=clues.plain(text.title), body=clues.plain(body), comments=clues.plain(text.comments)
    )
    found = clues.read(text.title, text.amended)
    search = ranking.search(tree, found, may_write=may_write)
    roles = search.index.roles

    classified = _classify(issue, history, filled)
    kind = classified.kind
    duplicates, similar = _compare(issue, history, kind) if history else ([], [])
    fixes = past_fixes.among(similar, tree, roles)

    ranked, confidence = past_fixes.with_votes(*listing.rank(search, found), fixes)
    shown = related.with_relations(listing.worth_showing(ranked, confidence), tree, search)
    detailed = {file.path: file for file in shown}
    known_size = sizes.by_past_fixes(fixes)
    size, size_reason = known_size or sizes.by_wording(text.title, text.body, kind, ranked)
    lacking, should_ask = missing.in_issue(text, classified, found, filled)
    report = Report(
        title=text.title,
        commit=tree.commit,
        repository_url=repository_url,
        kind=kind,
        kind_reason=classified.reason,
        labels=classified.labels,
        screening=_screen(text, classified, duplicates, ranked, search),
        is_by_insider=issue.is_by_insider,
        is_question=kind is IssueKind.QUESTION or text.title.endswith(("?", "？")),
        related_issue=None
        if duplicates
        else neighbours.most_related(similar, f"{text.title} {text.amended}"),
        size=size,
        size_reason=size_reason,
        size_has_evidence=known_size is not None,
        confidence=confidence,
        ranking=tuple(detailed.get(file.path, file) for file in ranked),
        shown=tuple(shown),
        duplicates=tuple(duplicates) if history else None,
        specs=related.past_specs(tree, shown),
        missing=tuple(lacking),
        should_ask=should_ask,
        newly_read=search.index.newly_read,
        left_out=evidence.named_but_left_out(search, found),
    )

    if issue.is_open and report.screening not in (Screening.SPAM, Screening.TRACKING):
        fixed = _possible_fixes(issue, tree, search, ranked, home[1] if home else None)
        report = replace(report, possible_fixes=fixed)
    if report.is_question and not report.screening:
        report = replace(report, answering_section=doc_sections.section_for(text.title, tree, roles))
    return adviser.advise(report, text, tree) if adviser and ranked else report


def _compare(
    issue: OtherIssue, history: IssueHistory, kind: IssueKind
) -> tuple[list[Duplicate], list[Neighbour]]:
    """Find the issue's duplicates, and the earlier issues that are similar to it."""
    # A pasted text has no history, and should not wait for this import.
    from viber_gh.jobs.triage.duplicates import IssueIndex

    index = IssueIndex(history.issues)
    return index.duplicates(issue, is_bug=kind is IssueKind.BUG), neighbours.of(issue, index, history.issues)


def _possible_fixes(
    issue: OtherIssue, tree: CommitTree, search: Search, ranked: Sequence[AffectedFile], repo: Repo | None
) -> tuple[PossibleFix, ...]:
    """Look for a fix. A pasted text is answered in a blink, so it gets only a short look."""
    likely = ranked[:_LIKELY_FILES]
    is_error_still_there = any(
        each.kind is EvidenceKind.ERROR_TEXT for file in likely for each in file.evidence
    )
    if not repo and is_error_still_there:
        return ()
    only_in = None if repo else [file.path for file in likely]
    found = already_fixed.find([issue], tree, repo, search.log, search.index.roles, only_in=only_in)
    return found.get(issue.number, ())


def _classify(issue: OtherIssue, history: IssueHistory | None, filled: FilledForm | None) -> Classification:
    [found] = Classifier(history, without=issue.number).classify([issue])
    if not (filled and filled.kind) or kinds.labelled_kind([*issue.labels, issue.issue_type]):
        return found
    labels = tuple(name for name in found.labels if kinds.kind_named_by(name) in (None, filled.kind))
    return Classification(filled.kind, filled.kind_reason, is_sure=True, labels=labels)


def _screen(
    text: IssueText,
    classified: Classification,
    duplicates: Sequence[Duplicate],
    ranked: Sequence[AffectedFile],
    search: Search,
) -> Screening | None:
    screened = screening.screen(text.as_opened(), classified, duplicates, text.comments)
    readings = (search.readings[file.path] for file in ranked[:_LIKELY_FILES] if file.path in search.readings)
    if not screened and any(screening.is_copy_of(text.amended, lossy(each.content)) for each in readings):
        return Screening.SPAM
    return screened
