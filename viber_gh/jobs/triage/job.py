"""Checks an issue against the code, and drafts the comment that says what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import Issue, Subject
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage import clues, history, ranking
from viber_gh.jobs.triage.analysis import Adviser, analyse
from viber_gh.jobs.triage.classifier import Classifier
from viber_gh.jobs.triage.issue_text import TEXT_LIMIT, IssueText
from viber_gh.jobs.triage.report import Duplicate, IssueKind, Report

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome
    from viber_gh.github.writes.base import Write

__all__ = [
    "TEXT_LIMIT",
    "Duplicate",
    "IssueKind",
    "Report",
    "TriageOptions",
    "TriageResult",
    "likely_duplicates",
    "run",
    "triage_issue",
]


@dataclass(frozen=True)
class TriageOptions:
    """What to triage: an issue, by its number or URL, or a text."""

    issue: str | None = None
    read_text: Callable[[], str] | None = None
    """Gives a text in place of an issue. It may wait for a paste, so it is called after the checks."""
    revision: str | None = None
    post: bool = False
    post_if_empty: bool = False
    """Comment even when nothing was found, because someone asked and waits for an answer."""
    use_model: bool = True


@dataclass(frozen=True)
class TriageResult:
    """The report, and the writes that would post it."""

    report: Report
    issue: Issue | None = None
    writes: "Sequence[Write]" = ()
    comment: str = ""
    """With `post`, the comment's text, whether or not it is worth posting."""


def run(ctx: Context, options: TriageOptions) -> TriageResult:
    """Find the code that an issue or a text is about. With `post`, draft the comment and the labels."""
    if options.issue is not None and not options.read_text:
        return _of_issue(ctx, options.issue, options)
    if options.issue is not None or not options.read_text:
        raise BadInput(
            "Give either an issue or --text.",
            "For example: viber-gh triage 12, or viber-gh triage --text FILE",
        )
    if options.post:
        raise BadInput("--post needs an issue to post on.", "Give its number instead of --text.")
    code = ctx.code(options.revision)
    text = IssueText.pasted(options.read_text())
    home = ctx.optional_target()
    url = f"{home.host.url}/{home.repo}" if home else None
    adviser = _adviser(ctx) if options.use_model else None
    return TriageResult(analyse(text, code, url, None, adviser, may_write=not ctx.dry_run))


def _of_issue(ctx: Context, reference: str, options: TriageOptions) -> TriageResult:
    from viber_gh.jobs.triage import posting  # It imports githubkit, which a text does not need.

    code = ctx.code(options.revision, history=ranking.HISTORY)
    may_label = options.post and bool(ctx.config.triage.labels)
    issue = ctx.read_issue(reference, commit=code.commit, for_labels=may_label)
    if not issue.knows_commit and not options.post:
        ctx.user.warn(f"{issue.repo} on GitHub does not have {code.commit[:7]}, so this report has no links.")
    report = triage_issue(ctx, issue, code, use_model=options.use_model)
    if not options.post:
        return TriageResult(report, issue)
    text = posting.comment_for(ctx, report, issue, code)
    writes = posting.writes_for(ctx, report, issue, text, was_asked=options.post_if_empty)
    return TriageResult(report, issue, writes, text)


def send(
    ctx: Context, result: TriageResult, preview: "Callable[[Sequence[WriteOutcome]], None] | None" = None
) -> "list[WriteOutcome]":
    """Apply a result's writes for a person, and note which labels were ours."""
    if not result.writes:
        return []
    from viber_gh.jobs.triage import posting

    outcomes = ctx.apply(result.writes, preview=preview)
    posting.remember_labels(ctx, outcomes)
    return outcomes


def triage_issue(ctx: Context, issue: Issue, code: CommitTree, *, use_model: bool) -> Report:
    """Check an issue that has been read against the code and the repository's other issues."""
    url = issue.repository_url if issue.knows_commit else None
    adviser = _adviser(ctx) if use_model else None
    past = history.around(ctx, issue)
    record = next((each for each in past.issues if each.number == issue.number), None) if past else None
    text, home = IssueText.of(issue, record), (ctx.client, issue.repo)
    return analyse(text, code, url, past, adviser, may_write=not ctx.dry_run, home=home)


def likely_duplicates(ctx: Context, subject: Subject, body: str, labels: Sequence[str]) -> list[Duplicate]:
    """Find the issues that a new one would repeat, before it is opened."""
    from viber_gh.jobs.triage.duplicates import IssueIndex

    draft = IssueText(clues.plain(subject.title), clues.plain(body)).as_opened()
    draft = replace(draft, author=subject.author.login, labels=tuple(labels))
    [classified] = Classifier().classify([draft])
    past = history.around(ctx, subject)
    return IssueIndex(past.issues if past else ()).duplicates(draft, is_bug=classified.kind is IssueKind.BUG)


def _adviser(ctx: Context) -> Adviser | None:
    model = ctx.config.models.any if ctx.has_config else None
    return Adviser(model, ctx.model_timeout, ctx.user.warn) if model else None
