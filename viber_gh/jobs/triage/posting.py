"""Decides what --post writes: one comment, and labels that are allowed and were never taken off."""

import re
from collections.abc import Sequence
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.github.model import Comment, Issue
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes import sticky
from viber_gh.github.writes.base import Write
from viber_gh.github.writes.comments import EditComment, LabelUnlessRemoved
from viber_gh.jobs.triage import assess
from viber_gh.jobs.triage.report import AffectedFile, Claim, Confidence, IssueKind, Report, Size
from viber_gh.templating.render import render_comment
from viber_gh.text import escape

_SIZE_LABEL = re.compile(r"(?:size|effort)\s*[:/ -]+\s*(\w+)")
_SIZE_NAMES = {"s": Size.S, "small": Size.S, "m": Size.M, "medium": Size.M, "l": Size.L, "large": Size.L}
_FILES = 3
_NAMES = 3


def writes_for(
    report: Report,
    issue: Issue,
    trust: MarkerTrust,
    allowed_labels: Sequence[str],
    root: Path,
    *,
    even_if_empty: bool = False,
) -> list[Write]:
    if not issue.knows_commit:
        raise ViberError(
            f"{issue.repo} does not have {report.commit[:7]}, so the comment's links would not work.",
            "Push it, or name a pushed commit, as in --at origin/HEAD.",
        )
    has_news = bool(report.shown or report.duplicates or report.missing or report.kind_is_sure)
    writes = sticky.upsert(
        issue, issue.comments, "triage", comment(report, root), create=has_news or even_if_empty, shared=trust
    )
    for write in writes:
        if isinstance(write, EditComment):
            _require_may_edit(write.comment, issue, trust)
    if labels := _labels(report, issue, allowed_labels):
        writes.append(LabelUnlessRemoved(subject=issue, key="triage", names=labels))
    return writes


def _require_may_edit(posted: Comment, issue: Issue, trust: MarkerTrust) -> None:
    viewer = issue.viewer
    if not (viewer.is_bot or posted.author.same_as(viewer) or trust.has_write_access(viewer)):
        raise ViberError(
            f"Updating the triage comment of {posted.author.login} needs write access: {posted.url}",
            "Ask a maintainer to run this, or comment `/viber triage` if the Action is set up.",
        )


def _size_named_by(label: str) -> Size | str | None:
    match = _SIZE_LABEL.fullmatch(assess.bare_label(label))
    return _SIZE_NAMES.get(match[1], match[1]) if match else None


def _labels(report: Report, issue: Issue, allowed: Sequence[str]) -> tuple[str, ...]:
    names = {name.lower() for name in allowed}
    usable = [label for label in issue.repository_labels if label.lower() in names]
    is_placed_bug = report.kind is IssueKind.BUG and report.confidence is Confidence.HIGH
    wanted = []
    for meaning, verdict, sure in (
        (assess.kind_named_by, report.kind, report.kind_is_sure),
        # S is only the absence of signs, which says enough for a fault that is well placed.
        (_size_named_by, report.size, report.size is not Size.S or is_placed_bug),
    ):
        # A label of the same sort, now or before, is someone's decision.
        decided = any(map(meaning, issue.labels)) or any(
            meaning(each) == verdict for each in issue.removed_labels
        )
        if sure and not decided:
            wanted += [label for label in usable if meaning(label) == verdict][:1]
    return tuple(wanted)


def comment(report: Report, root: Path) -> str:
    """Write the triage comment."""

    def link(path: str, line: int | None = None, view: str = "blob") -> str:
        return f"[{escape.code(f'{path}:{line}' if line else path)}]({report.link(path, line, view=view)})"

    def file_facts(file: AffectedFile) -> dict[str, object]:
        return {
            "link": link(file.path, file.line),
            "symbol": escape.code(file.symbol) if file.symbol else None,
            "evidence": [each.text for each in file.evidence[:2]],
            "tests": [link(path) for path in file.tests[:2]],
            "imported_by": [link(path) for path in file.imported_by[:_NAMES]],
            "more_importers": max(len(file.imported_by) - _NAMES, 0),
            "owners": [escape.code(owner.removeprefix("@")) for owner in file.owners[:10]],
            "commits": [
                f"[`{each.sha[:7]}`]({report.repository_url}/commit/{each.sha}) "
                f"{escape.line(escape.one_line(each.subject)[:80])} ({each.date})"
                for each in file.commits[:2]
            ],
        }

    def claim(each: Claim) -> str:
        return escape.line(each.text) + (f" ({link(each.path, each.line)})" if each.path else "")

    advice = report.advice
    return render_comment(
        "triage.md",
        root,
        kind=report.kind,
        kind_reason=report.kind_reason,
        size=report.size,
        size_reason=report.size_reason,
        confidence=report.confidence,
        commit=report.commit,
        files=[file_facts(file) for file in report.shown[:_FILES]],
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
        missing=report.missing,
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
