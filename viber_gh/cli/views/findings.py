"""Prints what a linter found."""

import os
from collections.abc import Sequence

from viber_gh.cli import terminal
from viber_gh.text import escape
from viber_gh.text.counts import counted
from viber_gh.text.findings import Finding, LintResult


def show(result: LintResult, *, as_json: bool) -> None:
    """Print the findings as text or JSON, and in a workflow also as annotations."""
    if as_json:
        terminal.print_json(result.to_json())
    else:
        _show_text(result)
    if os.environ.get("GITHUB_ACTIONS") == "true" and result.findings:
        from viber_gh.action import account, runner

        for line in runner.annotations(list(map(account.Remark.of, result.findings))):
            terminal.to_runner(line, err=as_json)


def show_each(findings: Sequence[Finding]) -> None:
    for each in findings:
        text = escape.one_line(f"{each.path}:{each.line}: {each.level}: {each.message} {each.remedy}")
        terminal.say(text, "red" if each.level == "error" else "yellow")


def _show_text(result: LintResult) -> None:
    show_each(result.findings)
    errors = result.error_count
    totals = f"{counted(errors, 'error')}, {counted(len(result.findings) - errors, 'warning')}"
    step = "Mend them, and run this again." if errors else f"Next: {result.next_step}"
    terminal.say(f"Checked {counted(result.checked, result.noun)}: {totals}. {step}")
