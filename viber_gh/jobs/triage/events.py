"""Triages an issue when it is opened, and on `/viber triage`."""

from collections.abc import Sequence

from viber_gh.jobs.event_context import EventContext
from viber_gh.jobs.triage import job, posting
from viber_gh.jobs.triggers import OnCommand, OnEvent, Trigger


def on_open(ctx: EventContext) -> None:
    if ctx.config.triage.on_open:
        _post(ctx, was_asked=False)


def on_command(ctx: EventContext, words: Sequence[str]) -> None:
    _post(ctx, was_asked=True)


def _post(ctx: EventContext, *, was_asked: bool) -> None:
    result = job.run(ctx, job.TriageOptions(str(ctx.event.number), post=True, post_if_empty=was_asked))
    report, outputs = result.report, ctx.result.outputs
    ctx.result.reports["triage"] = posting.comment(report, ctx.root)
    outputs.kind, outputs.size, outputs.confidence = report.kind, report.size, report.confidence
    outputs.files = [file.path for file in report.shown]
    ctx.apply(result.writes)


TRIGGERS: list[Trigger] = [
    OnEvent("triage", ["issues.opened"], on_open, for_bots=False),
    OnCommand(
        "triage",
        "On an issue: check it against the code",
        on_command,
        least_role=lambda roles: roles.triage,
        on="an issue",
        for_author=True,
    ),
]
