"""What events and commands do on an issue."""

from collections.abc import Sequence

from viber_gh.events.context import Context
from viber_gh.jobs.triage import posting, ranking
from viber_gh.jobs.triage.job import Adviser
from viber_gh.jobs.triage.on_github import triage_issue


def triage_if_configured(context: Context) -> None:
    if context.config.triage.on_open:
        _triage(context, was_asked=False)


def triage(context: Context, words: Sequence[str]) -> None:
    _triage(context, was_asked=True)


def _triage(context: Context, *, was_asked: bool) -> None:
    settings, config, issue = context.settings, context.config, context.issue
    adviser = Adviser.of(config.models, settings.model_timeout, context.result.warn)
    code = context.code(ranking.HISTORY)
    report = triage_issue(context.client, issue, code, adviser, may_write=not settings.dry_run)
    context.result.reports["triage"] = posting.comment(report, context.root)
    context.result.facts |= {
        "kind": report.kind,
        "size": report.size,
        "confidence": report.confidence,
        "files": [file.path for file in report.shown],
    }
    labels = config.triage.labels
    context.send(posting.writes_for(report, issue, context.trust, labels, context.root, was_asked=was_asked))
