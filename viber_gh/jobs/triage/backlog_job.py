"""Goes through all open issues, and finds what a maintainer can act on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput
from viber_gh.github.model import Author, OtherIssue, Subject
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage import already_fixed, history, kinds, ranking, screening
from viber_gh.jobs.triage.classifier import Classifier
from viber_gh.jobs.triage.duplicates import IssueIndex
from viber_gh.jobs.triage.history import IssueHistory
from viber_gh.jobs.triage.report import Classification, Duplicate, IssueKind, PossibleFix, Screening
from viber_gh.jobs.triage.roles import roles_by_path
from viber_gh.jobs.triage.wording import name_pattern
from viber_gh.system import cancellation
from viber_gh.text.counts import counted

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome
    from viber_gh.github.writes.comments import LabelUnlessRemoved

_AT_ONCE = 100
_QUOTED = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|^>[^\n]*|https?://\S+", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class BacklogOptions:
    """Where the issues come from, and whether to label them."""

    issues_file: str | None = None
    revision: str | None = None
    post: bool = False


@dataclass(frozen=True)
class BacklogEntry:
    """What was found about one open issue."""

    issue: OtherIssue
    classified: Classification
    duplicates: Sequence[Duplicate]
    screening: Screening | None
    possible_fixes: Sequence[PossibleFix]
    waiting_since: datetime | None
    """When the reporter was asked something that they have not answered."""

    @property
    def is_actionable(self) -> bool:
        return bool(self.possible_fixes or self.duplicates or self.classified.labels or self.waiting_since)


@dataclass(frozen=True)
class BacklogResult:
    """The open issues, oldest first, and the writes that would label them."""

    history: IssueHistory
    entries: Sequence[BacklogEntry]
    commit: str | None
    """The commit whose history was searched for fixes, if any was."""
    writes: "Sequence[LabelUnlessRemoved]"


def run(ctx: Context, options: BacklogOptions) -> BacklogResult:
    """Classify each open issue, and look for its duplicates and its fix. With `post`, draft its labels."""
    if options.post:
        _check_may_post(ctx, options)
    past = history.whole(ctx, options.issues_file, with_all_open=True)
    issues = sorted((issue for issue in past.issues if issue.is_open), key=lambda issue: issue.number)
    tree = history.code_for(ctx, past, options.revision)
    fixes = {}
    if tree:
        wait_for_log = tree.start_log(ranking.HISTORY)
        fixes = already_fixed.find(issues, tree, past.repo, wait_for_log(), roles_by_path(tree))

    index, entries = IssueIndex(past.issues), []
    for issue, classified in _classified(ctx, past, issues):
        duplicates = index.duplicates(issue, is_bug=classified.kind is IssueKind.BUG)
        screened = screening.screen(issue, classified, duplicates)
        # Every part of a tracking list refers to it.
        fixed = () if screened is Screening.TRACKING else fixes.get(issue.number, ())
        entries.append(BacklogEntry(issue, classified, duplicates, screened, fixed, _waiting_since(issue)))
    writes = _label_writes(ctx, past, entries) if options.post else []
    return BacklogResult(past, entries, tree.commit if tree else None, writes)


def add_labels(ctx: Context, result: BacklogResult) -> "list[WriteOutcome]":
    """Ask once for all the writes, and send them."""
    if not result.writes:
        return []
    from viber_gh.jobs.triage import posting

    if not ctx.dry_run:
        issues, login = counted(len(result.writes), "issue"), result.history.viewer.rest_login
        ctx.user.confirm(f"Add these labels to {issues} of {result.history.repo} as {login}?")
    outcomes = []
    try:
        for write in ctx.user.progress(result.writes, "Labelling"):
            outcomes += ctx.apply([write], is_approved=True)
    finally:
        posting.remember_labels(ctx, outcomes)
    return outcomes


def _check_may_post(ctx: Context, options: BacklogOptions) -> None:
    if options.issues_file is not None:
        raise BadInput(
            "--post needs the issues as they are now, and a file may be old.", "Leave out --issues."
        )
    if not ctx.config.triage.labels:
        raise BadInput(
            "The config allows triage no labels, so --post has nothing to add.",
            "Set `triage.labels` in .github/viber-gh.yml to a list of labels, or to `all`.",
        )


def _classified(
    ctx: Context, past: IssueHistory, issues: Sequence[OtherIssue]
) -> Iterator[tuple[OtherIssue, Classification]]:
    classifier = Classifier(past)
    for start in ctx.user.progress(range(0, len(issues), _AT_ONCE), "Triaging"):
        cancellation.check()
        batch = issues[start : start + _AT_ONCE]
        yield from zip(batch, classifier.classify(batch), strict=True)


def _waiting_since(issue: OtherIssue) -> datetime | None:
    """Tell since when an issue waits for its reporter, by a label that says so or an insider's question."""
    last = issue.last_comment
    is_others_word = last is not None and last.author != issue.author
    labels = [name for name in issue.labels if name_pattern("waiting").fullmatch(kinds.bare_label(name))]
    if labels:
        given = max(
            (event.at for event in issue.label_events if event.name in labels), default=issue.created_at
        )
        return given if not last or is_others_word or last.at < given else None
    if not (last and is_others_word and last.is_by_insider):
        return None
    said = _QUOTED.sub("", last.body)
    mentioned = {login.lower() for login in re.findall(r"(?<!\w)@([\w-]+)", said)}
    # Among insiders, a question is a turn in a discussion, unless it is put to the author.
    is_for_reporter = issue.author.lower() in mentioned or not (mentioned or issue.is_by_insider)
    return last.at if is_for_reporter and "?" in said else None


def _label_writes(
    ctx: Context, past: IssueHistory, entries: Sequence[BacklogEntry]
) -> "list[LabelUnlessRemoved]":
    # These import githubkit, which a file does not need.
    from viber_gh.github.reads.repos import read_labels
    from viber_gh.github.writes.comments import LabelUnlessRemoved
    from viber_gh.jobs.triage import posting

    assert past.repo
    # GitHub would make a label anew that was renamed or deleted since it was learned.
    offered = set(read_labels(ctx.client, past.repo))
    writes = []
    for entry in entries:
        issue, wanted = entry.issue, [name for name in entry.classified.labels if name in offered]
        if labels := posting.allowed(ctx, wanted, entry.screening):
            subject = Subject(
                past.repo, issue.number, issue.url, issue.title, Author(issue.author), past.viewer
            )
            writes.append(LabelUnlessRemoved(subject=subject, key=posting.PURPOSE, names=labels))
    return writes
