"""Shows what a linter found, in a terminal, as JSON and as a workflow's annotations."""

import os
from collections.abc import Sequence

from viber_gh.cli import terminal
from viber_gh.text import escape
from viber_gh.text.counts import counted
from viber_gh.text.findings import Finding


def as_json(finding: Finding) -> dict[str, object]:
    facts = {"file": finding.path, "line": finding.line, "level": finding.level, "message": finding.message}
    return facts | ({"mend": finding.mend} if finding.mend else {})


def report(found: Sequence[Finding], count: int, noun: str, next_step: str, *, wants_json: bool) -> int:
    """Returns the exit code."""
    errors = sum(each.level == "error" for each in found)
    if wants_json:
        terminal.print_json({f"{noun}s": count, "errors": errors, "findings": list(map(as_json, found))})
    else:
        for each in found:
            text = escape.one_line(f"{each.path}:{each.line}: {each.level}: {each.message} {each.mend}")
            terminal.say(text, "red" if each.level == "error" else "yellow")
        results = f"{counted(errors, 'error')}, {counted(len(found) - errors, 'warning')}"
        step = "Mend them, and run this again." if errors else f"Next: {next_step}"
        terminal.say(f"Checked {counted(count, noun)}: {results}. {step}")
    if os.environ.get("GITHUB_ACTIONS") == "true" and found:
        from viber_gh.action import account, runner

        for line in runner.annotations(list(map(account.Remark.of, found))):
            terminal.to_runner(line, err=wants_json)
    return int(bool(errors))
