"""Prints the report of `viber-gh triage`."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.jobs.context import Context
from viber_gh.jobs.triage.job import TriageResult
from viber_gh.jobs.triage.output import labels_of, next_step
from viber_gh.jobs.triage.report import Claim, PossibleFix, Report, Screening
from viber_gh.text import escape
from viber_gh.text.counts import first_of

if TYPE_CHECKING:
    from viber_gh.github.writer import WriteOutcome

_DIM = "bright_black"
_NAMED_IMPORTERS = 3
_NAMED_LEFT_OUT = 10
_SCREENED = {
    Screening.EMPTY: "It has no text, so it gets no comment.",
    Screening.SPAM: "It looks like spam or a slip, so it gets no comment.",
    Screening.TRACKING: "It is a list of tasks, so it gets no comment.",
    Screening.SECURITY_TOPIC: "It touches on security, so it gets no comment.",
    Screening.VULNERABILITY: "It may be a vulnerability, so nothing of this report is posted.",
}


def show(ctx: Context, result: TriageResult, outcomes: "Sequence[WriteOutcome] | None", source: str) -> None:
    """Print the report, then what became of the writes if there was a `--post`, and the next step."""
    report, issue = result.report, result.issue
    step, command = next_step(report, issue, source)
    terminal.say(escape.one_line(f"{issue.name}  {report.title}" if issue else report.title), "bold")
    terminal.say(f"\nKind: {report.kind} ({report.kind_reason})\nSize: {report.size} ({report.size_reason})")
    if report.labels:
        terminal.say(escape.one_line(f"Labels: {', '.join(report.labels)}"))
    if issue and report.screening:
        terminal.say(_SCREENED[report.screening], "yellow")
    terminal.say()
    _affected(report)
    _findings(report)
    if issue and outcomes is not None:
        _posting(outcomes, ctx.dry_run)
    elif issue and report.screening in (None, Screening.VULNERABILITY):
        repo = ["--repo", ctx.repo] if ctx.repo else []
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
    lines = [f"May be fixed already: {describe_fix(fix)}" for fix in report.possible_fixes]
    lines += [
        f"Possible {'regression' if each.is_regression else 'duplicate'} of #{each.issue.number} "
        f"({each.issue.state}), {each.issue.title}: {each.reason}"
        for each in report.duplicates or ()
    ]
    if section := report.answering_section:
        lines.append(f"The documentation may answer it: {section.path}:{section.line}, {section.heading}")
    if other := report.related_issue:
        relation = "May have been answered in" if report.answering_issue else "Related:"
        lines.append(f"{relation} #{other.number} ({other.state}), {other.title}")
    if report.left_out:
        names = first_of(report.left_out, _NAMED_LEFT_OUT)
        lines.append(f"Named in the issue, but generated, vendored, binary or too large to search: {names}")
    lines += (f"Past spec: {path}" for path in report.specs)
    if report.missing:
        lines.append(f"Missing: {'; '.join(report.missing)}")
    if advice := report.advice:
        dropped = (
            f" Left out, because what they cite is not there: {advice.dropped}." if advice.dropped else ""
        )
        lines.append(f"The opinion of the model {advice.model}: {advice.feasibility}.{dropped}")
        for label, claims in (("approach", advice.approach), ("risk", advice.risks)):
            lines += (f"Model's {label}: {each.text}{_cited(each)}" for each in claims)
    if lines:
        terminal.say("\n".join(map(escape.one_line, lines)) + "\n")


def describe_fix(fix: PossibleFix) -> str:
    change = f"pull request #{fix.pull}" if fix.pull else f"commit {fix.commit[:7]}"
    when = f"{fix.date}, in {fix.release}" if fix.release else fix.date
    return f"{change} ({when}) " + (
        f"removed {escape.code(fix.removed, 60)}" if fix.removed else "refers to it"
    )


def _cited(claim: Claim) -> str:
    return f" ({claim.path}{f':{claim.line}' if claim.line else ''})" if claim.path else ""


def preview(outcomes: "Sequence[WriteOutcome]") -> None:
    for each in outcomes:
        terminal.say(escape.one_line(f"To send: {each.write.action} {', '.join(labels_of(each))}"), "bold")
        terminal.body(each.write.body)


def _posting(outcomes: "Sequence[WriteOutcome]", dry_run: bool) -> None:
    if not outcomes:
        terminal.say("Nothing to post: the comment is up to date, or there is nothing to say.")
    elif dry_run:
        preview(outcomes)
        terminal.say("This was a dry run, so nothing was sent.")
    else:
        for each in outcomes:
            what = " ".join([each.write.action, *labels_of(each)])
            line = escape.one_line(f"{each.status}: {what}: {each.url or ''} {each.note}")
            terminal.say(line, "red" if each.error else "green", err=bool(each.error))
