"""Prints what `viber-gh verify` found, and what to do next."""

import shlex
from collections.abc import Sequence

from viber_gh.cli import terminal
from viber_gh.jobs.verify.job import (
    TRAILER,
    ExaminedTest,
    Outcome,
    Report,
    VerifyPreview,
    WeakenedTest,
    verdict,
)
from viber_gh.text import escape
from viber_gh.text.counts import counted, first_of
from viber_gh.text.markdown import unescaped

_MOST_LISTED = 20
_HEADINGS = {
    Outcome.PROVES: ("Prove the change, since they fail without it", "green"),
    Outcome.NEEDS_A_NEW_NAME: (
        "Cannot run without the change, since they or their files need a name that it adds",
        None,
    ),
    Outcome.ASSERTS_NOTHING: ("Raise an error without the change, and assert nothing", "yellow"),
    Outcome.EITHER_WAY: ("Pass with and without the change", "yellow"),
    Outcome.SKIPPED: ("Skipped", "yellow"),
    Outcome.UNKNOWN: ("Could not be compared", "yellow"),
}
_WITH_STUBS = {
    True: "It fails when the new code is emptied, so it checks that code.",
    False: "It checks nothing that the new code does.",
}


def show_preview(preview: VerifyPreview) -> None:
    terminal.say(
        f"This would run at {preview.head[:7]}, at its base {preview.base[:7]}, and without its code:"
    )
    terminal.quoted(preview.command)
    terminal.say("This was a dry run, so nothing was run.")


def show(report: Report) -> None:
    head = f"{report.head[:7]} with uncommitted changes" if report.uncommitted else report.head[:7]
    passed = "" if report.passed is None else f": {counted(report.passed, 'test', zero='no')} passed"
    skipped = f", {report.skipped} skipped" if report.skipped else ""
    terminal.say(f"\n{head} against {report.base[:7]}{passed}{skipped}\n", "bold")
    for outcome, (heading, colour) in _HEADINGS.items():
        _section(
            heading, colour, [(each.id, *_details(each)) for each in report.tests if each.outcome is outcome]
        )
    _section("New failures", "red", [(each.id, each.message) for each in report.new_failures])
    show_weakened(report.weakened)
    _section(
        "Weakened on purpose", None, [(f"{each.id} ({each.kind})", each.reason) for each in report.accepted]
    )
    _section("Failing at the base too", None, [(each.id, each.message) for each in report.old_failures])
    mentions = [(each.name, first_of(each.mentions, 5)) for each in report.leftovers]
    _section("Removed, and still mentioned", "yellow", mentions)
    criteria = [
        (
            f"{each.id}: {unescaped(each.text)}",
            f"shown by {first_of(each.shown_by, 3)}" if each.shown_by else "not shown",
            each.note,
        )
        for each in report.criteria
    ]
    _section(f"The criteria of {report.plan}", None, criteria)
    _section("Changed outside the plan", "yellow", [(path,) for path in report.outside_plan])
    for note in report.notes:
        terminal.say(note)
    terminal.say(verdict(report), "green" if report.shown else "red" if report.exit_code else "yellow")


def show_weakened(tests: Sequence[WeakenedTest]) -> None:
    _section("Weakened", "red", [(f"{each.id} ({each.kind})", each.evidence) for each in tests])


def _details(test: ExaminedTest) -> list[str]:
    details = [test.evidence]
    if test.checks_new_code is not None:
        details.append(_WITH_STUBS[test.checks_new_code])
    if test.replaces and test.proves:
        details.append(f"What it expects has changed. It had: {test.replaces}")
    return details


def _section(heading: str, colour: str | None, entries: Sequence[Sequence[str]]) -> None:
    if not entries:
        return
    terminal.say(f"{escape.one_line(heading)}:", colour)
    for name, *details in entries[:_MOST_LISTED]:
        terminal.say(f"  {escape.one_line(name)}")
        for detail in filter(None, details):
            terminal.say(f"    {escape.one_line(detail)}")
    if len(entries) > _MOST_LISTED:
        terminal.say(f"  … and {len(entries) - _MOST_LISTED} more, which --json lists")
    terminal.say()


def next_step(report: Report, *, is_checked_out: bool = True) -> str:
    if report.new_failures:
        return "mend the new failures, commit, and verify again."
    if report.weakened:
        example = escape.one_line(shlex.quote(report.weakened[0].id))
        return f"put that back. If it is meant, add --accept {example} REASON, or commit a line `{TRAILER}`."
    if not is_checked_out:
        return "review the change itself. Tests show only what they assert."
    onwards = "commit, then viber-gh pr-create" if report.uncommitted else "viber-gh pr-create"
    of_new_code = [each for each in report.tests if each.outcome is Outcome.NEEDS_A_NEW_NAME]
    may_check_it = any(each.asserts and each.checks_new_code is not False for each in of_new_code)
    if report.shown or report.changes_only_tests or may_check_it:
        return f"{onwards}, which puts this result in the pull request."
    if of_new_code or any(each.outcome is Outcome.ASSERTS_NOTHING for each in report.tests):
        return "let the tests assert what the code should give, commit, and verify again."
    return f"add a test that fails without the change. If it changes no behaviour: {onwards}"
