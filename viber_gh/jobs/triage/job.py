"""Checks an issue against the code, and drafts the comment that says what was found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import Issue, Subject
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage import assess, clues, duplicates, ranking
from viber_gh.jobs.triage.analysis import Adviser, analyse
from viber_gh.jobs.triage.issue_text import TEXT_LIMIT, IssueText
from viber_gh.jobs.triage.past_issues import other_issues
from viber_gh.jobs.triage.report import Duplicate, IssueKind, Report

if TYPE_CHECKING:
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
    from viber_gh.jobs.triage.posting import writes_for  # It imports githubkit, which a text does not need.

    code = ctx.code(options.revision, history=ranking.HISTORY)
    labels = ctx.config.triage.labels
    issue = ctx.read_issue(reference, commit=code.commit, for_labels=options.post and bool(labels))
    if not issue.knows_commit and not options.post:
        ctx.user.warn(f"{issue.repo} on GitHub does not have {code.commit[:7]}, so this report has no links.")
    report = triage_issue(ctx, issue, code, use_model=options.use_model)
    if not options.post:
        return TriageResult(report, issue)
    writes = writes_for(
        report, issue, ctx.trust(issue), labels, ctx.root, even_if_empty=options.post_if_empty
    )
    return TriageResult(report, issue, writes)


def triage_issue(ctx: Context, issue: Issue, code: CommitTree, *, use_model: bool) -> Report:
    """Check an issue that has been read against the code and the repository's other issues."""
    url = issue.repository_url if issue.knows_commit else None
    adviser = _adviser(ctx) if use_model else None
    others, home = other_issues(ctx.client, issue), (ctx.client, issue.repo)
    return analyse(IssueText.of(issue), code, url, others, adviser, may_write=not ctx.dry_run, home=home)


def likely_duplicates(ctx: Context, subject: Subject, body: str, labels: Sequence[str]) -> list[Duplicate]:
    """Find the issues that a new one would repeat, before it is opened."""
    title, body = clues.plain(subject.title), clues.plain(body)
    kind, *_ = assess.kind_of(title, body, labels, clues.read(title, body))
    draft = IssueText(title, body, author=subject.author.login).as_opened()
    index = duplicates.IssueIndex(other_issues(ctx.client, subject) or ())
    return index.duplicates(draft, is_bug=kind is IssueKind.BUG)


def _adviser(ctx: Context) -> Adviser | None:
    model = ctx.config.models.any if ctx.has_config else None
    return Adviser(model, ctx.model_timeout, ctx.user.warn) if model else None
