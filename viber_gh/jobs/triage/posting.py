"""Decides what --post writes: one comment, and the labels that passed the test and are allowed."""

from collections.abc import Sequence

from viber_gh.errors import ViberError
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import Comment, Issue
from viber_gh.github.reads.security import private_channel
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writer import WriteOutcome, WriteStatus
from viber_gh.github.writes import sticky
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.comments import EditComment, LabelUnlessRemoved
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage import comment, vulnerabilities
from viber_gh.jobs.triage.past_issues import PastIssues
from viber_gh.jobs.triage.report import Report, Screening
from viber_gh.templating.render import render_comment

PURPOSE = "triage"
_ALL_LABELS = "all"


def comment_for(ctx: Context, report: Report, issue: Issue, tree: CommitTree) -> str:
    """Write the comment. One on a possible vulnerability holds nothing of the analysis."""
    if not issue.knows_commit:
        raise ViberError(
            f"{issue.repo} does not have {report.commit[:7]}, so the comment's links would not work.",
            "Push it, or name a pushed commit, as in --at origin/HEAD.",
        )
    if report.screening is not Screening.VULNERABILITY:
        return comment.render(report, tree, ctx.root)
    channel = private_channel(ctx.client, issue)
    return render_comment(
        "vulnerability.md", ctx.root, form_url=channel.form_url, policy_url=channel.policy_url
    )


def writes_for(ctx: Context, report: Report, issue: Issue, text: str, *, was_asked: bool) -> list[Write]:
    """Post the comment if it is worth it or someone asked, update one that is there, and add the labels."""
    if report.screening is Screening.VULNERABILITY:
        # An insider knows where to report one, and so does whoever has labelled it.
        is_worth_it = not (report.is_by_insider or vulnerabilities.is_labelled(issue.labels))
    else:
        is_worth_it = not report.screening and comment.has_news(report)
    trust = ctx.trust(issue)
    writes = sticky.upsert(
        issue, issue.comments, PURPOSE, text, create=is_worth_it or was_asked, shared=trust
    )
    for write in writes:
        if isinstance(write, EditComment):
            _require_may_edit(write.comment, issue, trust)

    offered = [name for name in report.labels if name in issue.repository_labels]
    wanted = [name for name in offered if name not in issue.removed_labels]
    if labels := allowed(ctx, wanted, report.screening):
        writes.append(LabelUnlessRemoved(subject=issue, key=PURPOSE, names=labels))
    return writes


def allowed(ctx: Context, labels: Sequence[str], screening: Screening | None) -> tuple[str, ...]:
    """Keep the labels that the config allows. A label on a possible vulnerability would draw eyes to it."""
    if screening is Screening.VULNERABILITY:
        return ()
    names = {name.lower() for name in ctx.config.triage.labels}
    return tuple(label for label in labels if _ALL_LABELS in names or label.lower() in names)


def remember_labels(ctx: Context, outcomes: Sequence[WriteOutcome]) -> None:
    """Note the labels that were added with a person's token, so that triage never learns from them."""
    added = [each.write for each in outcomes if each.status is WriteStatus.DONE]
    writes = [each for each in added if isinstance(each, LabelUnlessRemoved)]
    if writes:
        pairs = {(write.subject.number, name) for write in writes for name in write.names}
        with PastIssues(ctx, ctx.client, writes[0].repo) as past:
            past.our_labels.update(pairs)


def _require_may_edit(posted: Comment, issue: Issue, trust: MarkerTrust) -> None:
    viewer = issue.viewer
    if not (viewer.is_bot or posted.author.same_as(viewer) or trust.has_write_access(viewer)):
        raise ViberError(
            f"Updating the triage comment of {posted.author.login} needs write access: {posted.url}",
            "Ask a maintainer to run this, or comment `/viber triage` if the Action is set up.",
        )
