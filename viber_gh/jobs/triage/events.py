"""Triages an issue when it is opened, when its reporter adds to it, and on `/viber triage`.

It also refreshes the copy of the issues, for the Action's scheduled run.
"""

from collections.abc import Sequence
from contextlib import suppress

from viber_gh.github.model import Issue
from viber_gh.github.payload import Event
from viber_gh.github.writes import sticky
from viber_gh.github.writes.comments import shared_comments
from viber_gh.jobs.context import Context
from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.triage import history, job, posting
from viber_gh.jobs.triage.issue_text import IssueText
from viber_gh.jobs.triage.past_issues import CLOSED_LIMIT
from viber_gh.jobs.triage.report import Screening
from viber_gh.jobs.triggers import OnCommand, OnEvent, Trigger
from viber_gh.text import slash
from viber_gh.text.counts import counted

_ROUNDS = 3


def on_open(ctx: EventContext) -> None:
    if ctx.config.triage.on_open:
        _post(ctx, was_asked=False)


def on_addition(ctx: EventContext) -> None:
    """Bring the comment up to date. An issue that had none may deserve one after an edit."""
    issue, marker = ctx.issue, sticky.marker(posting.PURPOSE)
    has_comment = bool(shared_comments(issue.comments, issue.viewer, marker, ctx.trust(issue)))
    is_unanswered = all(each.author.is_bot or each.author.same_as(issue.author) for each in issue.comments)
    # People edit a bot's issue to tick its boxes, as on Renovate's dashboard.
    may_start = is_unanswered and not issue.author.is_bot and ctx.config.triage.on_open
    if issue.is_open and (has_comment or may_start):
        with suppress(sticky.EditedByHand):
            _post(ctx, was_asked=False)


def _is_addition(event: Event) -> bool:
    """Tell whether anyone has edited an issue, or its reporter has written a comment with no command."""
    if event.is_pull:
        return False
    if not event.said:
        return True
    body = event.said.body
    return event.is_by_reporter and not body.startswith("<!-- viber") and not slash.commands(body)


def on_command(ctx: EventContext, words: Sequence[str]) -> None:
    _post(ctx, was_asked=True)


def _post(ctx: EventContext, *, was_asked: bool) -> None:
    """Triage the issue, and again if its text changed meanwhile. The run for that change may have ended."""
    for _ in range(_ROUNDS):
        triaged = _words_of(ctx.issue)
        _post_once(ctx, was_asked=was_asked)
        # `ctx.issue` is read again only if the comment was written.
        if _words_of(ctx.issue) == triaged:
            return


def _words_of(issue: Issue) -> tuple[str, str]:
    text = IssueText.of(issue, None)
    return text.title, text.amended


def _post_once(ctx: EventContext, *, was_asked: bool) -> None:
    result = job.run(ctx, job.TriageOptions(str(ctx.event.number), post=True, post_if_empty=was_asked))
    report, outputs = result.report, ctx.result.outputs
    ctx.result.reports["triage"] = result.comment
    outputs.kind, outputs.size, outputs.confidence = report.kind, report.size, report.confidence
    # A workflow's log is as public as the issue.
    is_secret = report.screening is Screening.VULNERABILITY
    outputs.files = [] if is_secret else [file.path for file in report.shown]
    ctx.apply(result.writes)


def refresh_history(ctx: Context) -> str:
    """Bring the copy of the issues up to date, and say what it holds."""
    past = history.whole(ctx, None, with_all_open=False)
    still_open = sum(issue.is_open for issue in past.issues)
    closed = min(len(past.issues) - still_open, CLOSED_LIMIT)
    held = f"{counted(still_open, 'open issue')} and {counted(closed, 'closed issue')}"
    done = "Read the issues, and kept no copy" if ctx.dry_run else "Refreshed triage's copy of the issues"
    rest = " Older ones are left for the next run." if past.has_more_to_read else ""
    return f"{done}: {held}.{rest}"


_ADDITIONS = ("issues.edited", "issue_comment.created", "issue_comment.edited")
TRIGGERS: list[Trigger] = [
    OnEvent("triage", ["issues.opened"], on_open, for_bots=False),
    OnEvent("triage", _ADDITIONS, on_addition, when=_is_addition, for_bots=False),
    OnCommand(
        "triage",
        "On an issue: check it against the code",
        on_command,
        least_role=lambda roles: roles.triage,
        on="an issue",
        for_author=True,
    ),
]
