"""`viber-gh triage`: the report for a person, and as JSON. Programs rely on the JSON's keys: change none."""

import re
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.github.model import Issue
from viber_gh.jobs.triage.report import AffectedFile, Claim, Kind, Report
from viber_gh.text import escape
from viber_gh.text.counts import first_of

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome

_DIM = "bright_black"
_NAMED_IMPORTERS = 3
_NAMED_LEFT_OUT = 10
_SLUG_WORDS = 6


def next_step(report: Report, issue: Issue | None, source: str) -> tuple[str, str]:
    """What to do, and the command that does it."""
    if issue and not issue.is_open:
        return "see why it was closed", shlex.join(["gh", "issue", "view", issue.url, "--comments"])
    if report.duplicates and issue:
        other = report.duplicates[0].issue
        return f"compare it with #{other.number}", shlex.join(["gh", "issue", "view", other.url])
    if report.shown and report.kind is Kind.QUESTION:
        return "read the code", shlex.join(["git", "show", f"{report.commit[:12]}:{report.shown[0].path}"])
    if report.shown and issue:
        return "start on it", shlex.join(["viber-gh", "spec", "new", issue.url, "--branch"])
    if report.shown:
        slug = re.findall(r"[a-z0-9]+", escape.printable(report.title).lower())[:_SLUG_WORDS]
        branch = f"{'fix' if report.kind is Kind.BUG else 'feature'}/{'-'.join(slug) or 'issue'}"
        return "start on it", shlex.join(["git", "switch", "-c", branch])
    if issue:
        return "ask the reporter for an error message, a stack trace or a name from the code", shlex.join(
            ["gh", "issue", "comment", issue.url]
        )
    return "add an error message, a stack trace or a name from the code, then run", shlex.join(
        ["viber-gh", "triage", "--text", source]
    )


def show(
    report: Report,
    issue: Issue | None,
    outcomes: "Sequence[WriteOutcome] | None",
    session: Session,
    source: str,
) -> None:
    step, command = next_step(report, issue, source)
    if session.as_json:
        terminal.print_json(_document(report, issue, outcomes or []) | {"next_step": command})
        return
    terminal.say(escape.one_line(f"{issue.name}  {report.title}" if issue else report.title), "bold")
    terminal.say(
        f"\nKind: {report.kind} ({report.kind_reason})\nSize: {report.size} ({report.size_reason})\n"
    )
    _affected(report)
    _findings(report)
    if issue and outcomes is not None:
        _posting(outcomes, session.dry_run)
    elif issue:
        repo = ["--repo", session.repo] if session.repo else []
        terminal.say(
            "To post this: "
            + shlex.join(["viber-gh", "triage", source, *repo, "--at", report.commit[:12], "--post"])
        )
    terminal.say(f"Next, {step}: {command}")


def _affected(report: Report) -> None:
    if not report.shown:
        terminal.say(
            f"The issue could not be placed in the code at {report.commit[:7]}: the evidence is too weak.\n"
        )
        return
    order = ", in the model's order" if report.advice else ""
    terminal.say(f"Affected code at {report.commit[:7]} ({report.confidence} confidence{order})", "bold")
    for number, file in enumerate(report.shown, 1):
        place = f"{file.path}:{file.line}" if file.line else file.path
        terminal.say(
            escape.one_line(f"{number}. {place} {f'in {file.symbol}' if file.symbol else ''}"), "cyan"
        )
        facts = [
            *(("why", each.text) for each in file.evidence),
            ("tests", ", ".join(file.tests)),
            ("used by", first_of(file.imported_by, _NAMED_IMPORTERS)),
            ("owners", ", ".join(file.owners)),
            *(
                ("changed", f"{each.date} {each.sha[:7]} {each.subject[:80]}")
                for each in file.commits[: 2 if number == 1 else 1]
            ),
            ("link", report.link(file.path, file.line) or ""),
        ]
        for label, text in facts:
            if text:
                terminal.say(f"   {label:<8}{escape.one_line(text)}", None if label == "why" else _DIM)
    terminal.say()


def _findings(report: Report) -> None:
    lines = [
        f"Possible {'regression' if each.is_regression else 'duplicate'} of #{each.issue.number} "
        f"({each.issue.state}), {each.issue.title}: {each.reason}"
        for each in report.duplicates or ()
    ]
    if report.left_out:
        names = first_of(report.left_out, _NAMED_LEFT_OUT)
        lines.append(f"Named in the issue, but generated, vendored, binary or too large to search: {names}")
    lines += (f"Past spec: {path}" for path in report.specs)
    lines += [f"Missing: {'; '.join(report.missing)}"] if report.missing else []
    if advice := report.advice:
        dropped = (
            f" Left out, because what they cite is not there: {advice.dropped}." if advice.dropped else ""
        )
        lines.append(f"The opinion of the model {advice.model}: {advice.feasibility}.{dropped}")
        for label, claims in (("approach", advice.approach), ("risk", advice.risks)):
            lines += (f"Model's {label}: {each.text}{_cited(each)}" for each in claims)
    if lines:
        terminal.say("\n".join(map(escape.one_line, lines)) + "\n")


def _cited(claim: Claim) -> str:
    return f" ({claim.path}{f':{claim.line}' if claim.line else ''})" if claim.path else ""


def _labels_of(outcome: "WriteOutcome") -> list[str]:
    return list(getattr(outcome.write, "names", ()))


def previewed(outcomes: "Sequence[WriteOutcome]") -> None:
    for each in outcomes:
        terminal.say(escape.one_line(f"To send: {each.write.action} {', '.join(_labels_of(each))}"), "bold")
        terminal.body(each.write.body)


def _posting(outcomes: "Sequence[WriteOutcome]", dry_run: bool) -> None:
    if not outcomes:
        terminal.say("Nothing to post: the comment is up to date, or there is nothing to say.")
    elif dry_run:
        previewed(outcomes)
        terminal.say("This was a dry run, so nothing was sent.")
    for each in [] if dry_run else outcomes:
        what = " ".join([each.write.action, *_labels_of(each)])
        line = escape.one_line(f"{each.status}: {what}: {each.url or ''} {each.note}")
        terminal.say(line, "red" if each.error else "green", err=bool(each.error))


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


def _document(report: Report, issue: Issue | None, outcomes: "Sequence[WriteOutcome]") -> dict[str, object]:
    advice = report.advice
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
        "duplicates": [
            {
                "number": each.issue.number,
                "url": each.issue.url,
                "title": each.issue.title,
                "state": each.issue.state,
                "reason": each.reason,
                "regression": each.is_regression,
            }
            for each in report.duplicates or ()
        ],
        "specs": list(report.specs),
        "missing": list(report.missing),
        "model": advice
        and {
            "name": advice.model,
            "feasibility": advice.feasibility,
            "order": list(advice.order),
            "approach": [vars(each) for each in advice.approach],
            "risks": [vars(each) for each in advice.risks],
            "dropped": advice.dropped,
        },
        "files_indexed": report.newly_read,
        "writes": [each.as_json() | {"labels": _labels_of(each)} for each in outcomes],
    }
