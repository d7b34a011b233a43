"""Writes the triage comment, and decides whether it has anything to tell."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from viber_gh.git.changes import LineOrigin
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.triage import lookups, words
from viber_gh.jobs.triage.report import AffectedFile, Claim, EvidenceKind, IssueKind, PossibleFix, Report
from viber_gh.templating.render import render_comment
from viber_gh.text import escape

_FILES = 3
_NAMES = 3
_USING_FILES = 5
_QUOTE_WIDTH = 100
_SUBJECT_WIDTH = 80


def files_to_name(report: Report) -> list[AffectedFile]:
    """Pick the files that something in the issue points at, if any of them is news."""
    pointed_at = [file for file in report.shown if _is_pointed_at(file, report)][:_FILES]
    return pointed_at if any(map(_is_news, pointed_at)) else []


def _is_pointed_at(file: AffectedFile, report: Report) -> bool:
    """Shared words prove too little, and so does a name or a file that the issue mentions only in passing."""
    kinds = {each.kind for each in file.evidence if each.is_direct}
    if kinds == {EvidenceKind.DEFINES}:
        is_in_title = (file.symbol or "").rpartition(".")[2] in words.names_in(report.title)
        return is_in_title or (file == report.ranking[0] and report.kind is IssueKind.BUG)
    if kinds == {EvidenceKind.NAMED}:
        return file == report.ranking[0]
    return bool(kinds)


def _is_news(file: AffectedFile) -> bool:
    """Tell whether a file's line says more than that the issue names it."""
    return any(each.is_direct and each.kind is not EvidenceKind.NAMED for each in file.evidence)


def has_news(report: Report) -> bool:
    answers = report.answering_section or report.related_issue
    return bool(
        report.possible_fixes or report.duplicates or answers or report.should_ask or files_to_name(report)
    )


def render(report: Report, tree: CommitTree, root: Path) -> str:
    """Write the comment, with the template in `root` if there is one."""
    files = files_to_name(report)
    looked_up = lookups.look_up(report.title, files, tree)

    def link(path: str, line: int | None = None, view: str = "blob") -> str:
        return f"[{escape.code(f'{path}:{line}' if line else path)}]({report.link(path, line, view=view)})"

    def commit_link(sha: str) -> str:
        return f"[`{sha[:7]}`]({report.repository_url}/commit/{sha})"

    def origin_facts(origin: LineOrigin) -> dict[str, object]:
        release = looked_up.releases.get(origin.sha)
        return {
            "commit": commit_link(origin.sha),
            "subject": escape.line(escape.one_line(origin.subject)[:_SUBJECT_WIDTH]),
            "date": origin.date,
            "release": escape.code(release) if release else None,
        }

    def places(lines: Mapping[str, Sequence[int]]) -> dict[str, object]:
        most_first = sorted(lines, key=lambda path: -len(lines[path]))
        shown = [f"{link(path, lines[path][0])} ({len(lines[path])})" for path in most_first[:_USING_FILES]]
        return {"links": shown, "more": len(lines) - len(shown)}

    def file_facts(file: AffectedFile) -> dict[str, object]:
        origin = looked_up.origins.get(file.path)
        is_defined_there = any(each.is_direct and each.kind is EvidenceKind.DEFINES for each in file.evidence)
        has_line = file.is_line_given or is_defined_there
        return {
            "link": link(file.path, file.line if has_line else None),
            "symbol": escape.code(file.symbol) if file.symbol and has_line else None,
            "last_change": origin_facts(origin) if origin else None,
            "evidence": [each.text for each in file.evidence if each.is_direct][:2],
            "tests": [link(path) for path in file.tests[:2]],
            "imported_by": [link(path) for path in file.imported_by[:_NAMES]],
            "more_importers": max(len(file.imported_by) - _NAMES, 0),
            "owners": [escape.code(owner.removeprefix("@")) for owner in file.owners[:10]],
            "commits": [
                f"{commit_link(each.sha)} "
                f"{escape.line(escape.one_line(each.subject)[:_SUBJECT_WIDTH])} ({each.date})"
                for each in file.commits[:2]
            ],
        }

    def claim(each: Claim) -> str:
        return escape.line(each.text) + (f" ({link(each.path, each.line)})" if each.path else "")

    def fix_facts(fix: PossibleFix) -> dict[str, object]:
        return {
            "commit": commit_link(fix.commit),
            "pull": fix.pull,
            "date": fix.date,
            "removed": escape.code(fix.removed, _QUOTE_WIDTH) if fix.removed else None,
            "release": escape.code(fix.release) if fix.release else None,
        }

    advice, section, related = report.advice, report.answering_section, report.related_issue
    return render_comment(
        "triage.md",
        root,
        kind=report.kind,
        kind_reason=report.kind_reason,
        size=report.size,
        size_reason=report.size_reason,
        confidence=report.confidence,
        commit=report.commit,
        files=[file_facts(file) for file in files],
        uses=[
            {
                "name": escape.code(each.name),
                "sources": places(each.in_sources),
                "tests": places(each.in_tests),
            }
            for each in looked_up.uses
        ],
        duplicates=[
            {
                "number": each.issue.number,
                "state": each.issue.state,
                "reason": each.reason,
                "regression": each.is_regression,
            }
            for each in report.duplicates or ()
        ],
        specs=[link(path, view="tree") for path in report.specs],
        missing=report.missing if report.should_ask else (),
        size_has_evidence=report.size_has_evidence,
        possible_fixes=[fix_facts(fix) for fix in report.possible_fixes],
        section=None
        if section is None
        else {
            "link": f"[{escape.code(section.path)}]({report.link(section.path)}?plain=1#L{section.line})",
            "heading": escape.line(section.heading),
        },
        related=None
        if related is None
        else {
            "number": related.number,
            "state": related.state,
            "title": escape.line(related.title),
            "was_answered": report.answering_issue is not None,
        },
        left_out=[link(path) for path in report.left_out[:_NAMES]],
        model=None
        if advice is None
        else {
            "name": escape.code(advice.model),
            "feasibility": advice.feasibility,
            "approach": [claim(each) for each in advice.approach],
            "risks": [claim(each) for each in advice.risks],
        },
    )
