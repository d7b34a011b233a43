"""Puts a report into words: one sentence for any place, and Markdown for GitHub."""

from collections.abc import Sequence
from pathlib import Path

from viber_gh.jobs.verify.report import ExaminedTest, Outcome, Report
from viber_gh.templating.render import render_comment
from viber_gh.text import escape
from viber_gh.text.counts import counted

SIZE_LIMIT = 15_000
_MOST_LISTED = 12
_WIDTH = 200
_LABELS = {
    Outcome.PROVES: "fails without the change",
    Outcome.NEEDS_A_NEW_NAME: "cannot run without the new code",
    Outcome.ASSERTS_NOTHING: "raises an error without the change, and asserts nothing",
    Outcome.EITHER_WAY: "passes with and without the change",
    Outcome.UNKNOWN: "could not be compared",
}


def verdict(report: Report) -> str:
    """Say in a sentence whether the tests show the change."""
    problems = [
        counted(len(found), noun)
        for found, noun in ((report.new_failures, "new failure"), (report.weakened, "weakened test"))
        if found
    ]
    if problems:
        return f"The change has {' and '.join(problems)}."
    if proving := sum(each.proves for each in report.tests):
        verbs = "fails without it and passes" if proving == 1 else "fail without it and pass"
        return f"The change is shown: {counted(proving, 'test')} {verbs} with it."
    if report.changes_only_tests:
        return "The change has no new failure, and nothing to prove."
    if checking := sum(bool(each.checks_new_code) for each in report.tests):
        verbs = "passes, and fails" if checking == 1 else "pass, and fail"
        return f"The change adds new code: {counted(checking, 'test')} {verbs} if that code is emptied."
    if any(each.outcome is Outcome.NEEDS_A_NEW_NAME for each in report.tests):
        return "The change adds new code. Its tests pass, and cannot run on the old code to show more."
    if report.tests:
        return "The change is not shown: no assertion was seen to fail without it and pass with it."
    return "The change is not shown: it has no new or edited test."


def as_markdown(report: Report, root: Path) -> str:
    """Render the report. Its lists are cut shorter until it fits `SIZE_LIMIT`."""
    for most in range(_MOST_LISTED, -1, -1):
        text = render_comment("verify.md", root, **_values(report, most))
        if len(text) <= SIZE_LIMIT:
            break
    return text


def _label(test: ExaminedTest) -> str:
    """Say what a test showed, for a reader who does not know our terms."""
    if test.checks_new_code is not None:
        return (
            f"tests new code, and {'fails' if test.checks_new_code else 'shows nothing'} if that is emptied"
        )
    label = _LABELS.get(test.outcome, test.outcome)
    return f"{label}, with a changed expectation" if test.proves and test.replaces else label


def _values(report: Report, most: int) -> dict[str, object]:
    def entry(name: str, label: str = "", detail: str = "", words: str = "") -> dict[str, str]:
        return {
            "name": escape.code(name, _WIDTH),
            "label": label,
            "detail": escape.code(detail, _WIDTH) if detail.strip() else "",
            "words": escape.line(words[: 2 * _WIDTH]),
        }

    def cut(entries: Sequence[dict[str, str]]) -> dict[str, object]:
        return {"entries": entries[:most], "more": max(len(entries) - most, 0)}

    return {
        "verdict": verdict(report),
        "command": escape.code(report.command, _WIDTH),
        "base": escape.code(report.base[:7]),
        "head": escape.code(report.head[:7]),
        "passed": report.passed,
        "skipped": report.skipped,
        "tests": cut(
            [
                entry(each.id, _label(each), "" if each.checks_new_code else each.evidence)
                for each in report.tests
            ]
        ),
        "weakened": cut([entry(each.id, each.kind, each.evidence) for each in report.weakened]),
        "accepted": cut([entry(each.id, each.kind, words=each.reason) for each in report.accepted]),
        "new_failures": cut([entry(each.id, detail=each.message) for each in report.new_failures]),
        "old_failures": cut([entry(each.id) for each in report.old_failures]),
        "leftovers": cut(
            [entry(each.name, detail=", ".join(each.mentions[:3])) for each in report.leftovers]
        ),
        "criteria": cut(
            [
                entry(
                    each.id,
                    "shown" if each.shown_by else "not shown",
                    " ".join([", ".join(each.shown_by), each.note]).strip(),
                    each.text.removesuffix("."),
                )
                for each in report.criteria
            ]
        ),
        "outside_plan": cut([entry(path) for path in report.outside_plan]),
        "notes": [escape.line(each[: 2 * _WIDTH]) for each in report.notes[:most]],
    }
