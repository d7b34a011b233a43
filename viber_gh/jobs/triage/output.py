"""Triage's results as JSON, with the step to take next. Programs rely on the keys: change none."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from viber_gh.github.model import Issue
from viber_gh.jobs.triage.job import TriageResult
from viber_gh.jobs.triage.report import AffectedFile, Duplicate, IssueKind, Report, Screening
from viber_gh.text import escape

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome
    from viber_gh.jobs.triage.backlog_job import BacklogResult
    from viber_gh.jobs.triage.evaluate_job import Evaluation

_SLUG_WORDS = 6


def next_step(report: Report, issue: Issue | None, source: str) -> tuple[str, str]:
    """Return what to do next, and the command that does it. `source` is the text's file, if any."""
    if issue and not issue.is_open:
        return "see why it was closed", shlex.join(["gh", "issue", "view", issue.url, "--comments"])
    if issue and report.screening in (Screening.SPAM, Screening.TRACKING):
        return "read it", shlex.join(["gh", "issue", "view", issue.url])
    if report.possible_fixes:
        return "see whether it is fixed", shlex.join(["git", "show", report.possible_fixes[0].commit[:12]])
    if report.duplicates and issue:
        other = report.duplicates[0].issue
        return f"compare it with #{other.number}", shlex.join(["gh", "issue", "view", other.url])
    if section := report.answering_section:
        return "read the answer", shlex.join(["git", "show", f"{report.commit[:12]}:{section.path}"])
    if report.shown and report.kind is IssueKind.QUESTION:
        return "read the code", shlex.join(["git", "show", f"{report.commit[:12]}:{report.shown[0].path}"])
    if report.shown and issue:
        return "start on it", shlex.join(["viber-gh", "spec", "new", issue.url, "--branch"])
    if report.shown:
        slug = re.findall(r"[a-z0-9]+", escape.printable(report.title).lower())[:_SLUG_WORDS]
        branch = f"{'fix' if report.kind is IssueKind.BUG else 'feature'}/{'-'.join(slug) or 'issue'}"
        return "start on it", shlex.join(["git", "switch", "-c", branch])
    if issue:
        return "ask the reporter for an error message, a stack trace or a name from the code", shlex.join(
            ["gh", "issue", "comment", issue.url]
        )
    return "add an error message, a stack trace or a name from the code, then run", shlex.join(
        ["viber-gh", "triage", "--text", source]
    )


def labels_of(outcome: "WriteOutcome") -> list[str]:
    """Return the labels that a write adds."""
    from viber_gh.github.writes.comments import LabelUnlessRemoved

    return list(outcome.write.names) if isinstance(outcome.write, LabelUnlessRemoved) else []


def _file(file: AffectedFile, report: Report) -> dict[str, object]:
    return {
        "path": file.path,
        "line": file.line,
        "symbol": file.symbol,
        "url": report.link(file.path, file.line),
        "evidence": [each.text for each in file.evidence],
        "shown": any(each.path == file.path for each in report.shown),
        "tests": list(file.tests),
        "imported_by": list(file.imported_by),
        "owners": list(file.owners),
        "commits": [{"sha": each.sha, "date": each.date, "subject": each.subject} for each in file.commits],
    }


def _duplicate(duplicate: Duplicate) -> dict[str, object]:
    other = duplicate.issue
    return {
        "number": other.number,
        "url": other.url or None,
        "title": other.title,
        "state": other.state,
        "reason": duplicate.reason,
        "regression": duplicate.is_regression,
    }


def _answers(report: Report) -> dict[str, object]:
    section, issue = report.answering_section, report.answering_issue
    return {"section": asdict(section) if section else None, "issue": issue.number if issue else None}


def _write(outcome: "WriteOutcome") -> dict[str, object]:
    return outcome.as_json() | {"labels": labels_of(outcome)}


def backlog_to_json(result: "BacklogResult", outcomes: "Sequence[WriteOutcome]") -> dict[str, object]:
    return {
        "repository": str(result.history.repo) if result.history.repo else None,
        "commit": result.commit,
        "issues": [
            {
                "issue": entry.issue.number,
                "title": entry.issue.title,
                "url": entry.issue.url or None,
                "kind": entry.classified.kind,
                "labels": list(entry.classified.labels),
                "current_labels": list(entry.issue.labels),
                "screened_as": entry.screening,
                "duplicates": [_duplicate(each) for each in entry.duplicates],
                "possible_fixes": [asdict(each) for each in entry.possible_fixes],
                "waiting_since": entry.waiting_since.date().isoformat() if entry.waiting_since else None,
            }
            for entry in result.entries
        ],
        "writes": [_write(each) | {"issue": each.write.subject.number} for each in outcomes],
    }


def evaluation_to_json(result: "Evaluation") -> dict[str, object]:
    replay = result.replay
    return {
        "repository": str(result.history.repo) if result.history.repo else None,
        "issues_read": len(result.history.issues),
        "replayed": replay.issues if replay else 0,
        "kind": {"issues": replay.kinds_known, "right": replay.kinds_right} if replay else None,
        "labels": [asdict(each) | {"passed": each.passed} for each in replay.labels] if replay else [],
        "files": asdict(result.files) if result.files else None,
        "duplicates": asdict(result.duplicates) if result.duplicates else None,
    }


def to_json(result: TriageResult, outcomes: "Sequence[WriteOutcome]", source: str) -> dict[str, object]:
    report, issue, advice = result.report, result.issue, result.report.advice
    return {
        "issue": issue.number if issue else None,
        "title": report.title,
        "commit": report.commit,
        "kind": report.kind,
        "kind_reason": report.kind_reason,
        "size": report.size,
        "size_reason": report.size_reason,
        "confidence": report.confidence,
        "files": [_file(file, report) for file in report.ranking],
        "left_out": list(report.left_out),
        "duplicates_checked": report.duplicates is not None,
        "duplicates": [_duplicate(each) for each in report.duplicates or ()],
        "labels": list(report.labels),
        "screened_as": report.screening,
        "possible_fixes": [asdict(each) for each in report.possible_fixes],
        "answers": _answers(report),
        "related_issue": report.related_issue.number if report.related_issue else None,
        "specs": list(report.specs),
        "missing": list(report.missing),
        "model": None
        if advice is None
        else {
            "name": advice.model,
            "feasibility": advice.feasibility,
            "order": list(advice.order),
            "approach": [asdict(each) for each in advice.approach],
            "risks": [asdict(each) for each in advice.risks],
            "dropped": advice.dropped,
        },
        "files_indexed": report.newly_read,
        "writes": [_write(each) for each in outcomes],
        "next_step": next_step(report, issue, source)[1],
    }
