"""Decides what --post writes: one comment, and the labels that passed the test and are allowed."""

from collections.abc import Sequence

from viber_gh.errors import ViberError
from viber_gh.github.model import Comment, Issue, Subject
from viber_gh.github.reads.security import private_channel
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes import sticky
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.comments import EditComment, LabelUnlessRemoved
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage import comment, history
from viber_gh.jobs.triage.report import Report, Screening
from viber_gh.templating.render import render_comment

PURPOSE = "triage"
_ALL_LABELS = "all"


def comment_for(ctx: Context, report: Report, issue: Issue) -> str:
    """Write the comment. One on a possible vulnerability holds nothing of the analysis."""
    if not issue.knows_commit:
        raise ViberError(
            f"{issue.repo} does not have {report.commit[:7]}, so the comment's links would not work.",
            "Push it, or name a pushed commit, as in --at origin/HEAD.",
        )
    if report.screening is not Screening.VULNERABILITY:
        return comment.render(report, ctx.root)
    channel = private_channel(ctx.client, issue)
    return render_comment(
        "vulnerability.md", ctx.root, form_url=channel.form_url, policy_url=channel.policy_url
    )


def writes_for(ctx: Context, report: Report, issue: Issue, text: str, *, was_asked: bool) -> list[Write]:
    """Post the comment if it is worth it or someone asked, update one that is there, and add the labels."""
    if report.screening is Screening.VULNERABILITY:
        is_worth_it = not report.is_by_insider  # An insider knows where to report one.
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
    return [*writes, *label_writes(ctx, [(issue, allowed(ctx, wanted, report.screening))])]


def allowed(ctx: Context, labels: Sequence[str], screening: Screening | None) -> tuple[str, ...]:
    """Keep the labels that the config allows. A label on a possible vulnerability would draw eyes to it."""
    if screening is Screening.VULNERABILITY:
        return ()
    names = {name.lower() for name in ctx.config.triage.labels}
    return tuple(label for label in labels if _ALL_LABELS in names or label.lower() in names)


def label_writes(ctx: Context, wanted: Sequence[tuple[Subject, tuple[str, ...]]]) -> list[LabelUnlessRemoved]:
    """Make the writes that add labels to issues of one repository."""
    wanted = [(issue, names) for issue, names in wanted if names]
    if wanted and not wanted[0][0].viewer.is_bot:
        pairs = {(issue.number, name) for issue, names in wanted for name in names}
        history.remember_labels(ctx, wanted[0][0].repo, pairs)
    return [LabelUnlessRemoved(subject=issue, key=PURPOSE, names=names) for issue, names in wanted]


def _require_may_edit(posted: Comment, issue: Issue, trust: MarkerTrust) -> None:
    viewer = issue.viewer
    if not (viewer.is_bot or posted.author.same_as(viewer) or trust.has_write_access(viewer)):
        raise ViberError(
            f"Updating the triage comment of {posted.author.login} needs write access: {posted.url}",
            "Ask a maintainer to run this, or comment `/viber triage` if the Action is set up.",
        )
