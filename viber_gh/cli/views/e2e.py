"""What `viber-gh e2e` prints."""

import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.jobs.e2e.results import Result, StepResult, all_is_well, tally
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.settings import Project
from viber_gh.system import files
from viber_gh.text import escape
from viber_gh.text.counts import counted

_COLOURS = {"passed": "green", "failed": "red", "flaky": "yellow", "unresolved": "yellow", "manual": None}
_REASON_LENGTH = 300


def progress(result: Result) -> None:
    terminal.note(escape.one_line(f"Walked {result.scenario.name}"))


def _say(text: str, colour: str | None = None) -> None:
    terminal.say(" " * (len(text) - len(text.lstrip())) + escape.one_line(text), colour)


def _brief(reason: str) -> str:
    return escape.one_line(re.split(r"Call log:|Aria snapshot:|\n[ >]+\d+ \|", reason)[0])[:_REASON_LENGTH]


def _mends(step: StepResult, phrases: str) -> list[str]:
    named = [match for each in step.nearest if (match := re.match(r'(\w+) "(.*?)"', each))]
    role, name = named[0].groups() if named else ("", "")
    is_field = role in ("textbox", "searchbox", "spinbutton", "combobox")
    if not step.is_action:
        example = f'"{name or "TEXT"}" is visible'
    elif is_field or re.match(r"(?i)(?:i )?(?:enter|type|fill|set)\b", step.text):
        example = f'Type "TEXT" into "{name if is_field else "FIELD"}"'
    else:
        example = f'Click the "{name or "NAME"}" {role if role in ("link", "checkbox", "tab") else "button"}'
    if len(step.nearest) > 1 and (row := re.search(r" in the row of “(.*)”", step.nearest[0])):
        example += f' in the row of "{row[1]}"'
    key = json.dumps(" ".join(step.text.split()).rstrip("."), ensure_ascii=False)
    return [
        f"Reword it, as in: {example}",
        f"Or say in {phrases} what it means:",
        f"  {key}:",
        f"    - {json.dumps(example, ensure_ascii=False) if example[0] == chr(34) else example}",
    ]


def _scenario(result: Result, phrases: str) -> None:
    scenario = result.scenario
    file = f"  {result.file}" + f" ({result.change})" * bool(result.change) if result.file else ""
    terminal.say(f"{result.status:<10}  {escape.one_line(scenario.name)}{file}", _COLOURS[result.status])
    faulty = [each for each in result.steps if each.status in ("failed", "unresolved")]
    if result.status not in ("passed", "manual") and not faulty:
        lines = (each.line for each in scenario.steps if each.text.split() == result.failing_step.split())
        _say(f"  {scenario.source}:{next(lines, scenario.line)}: {result.failing_step or scenario.title}")
        _say(f"    {_brief(result.reason)}")
    for step in result.steps:
        told = [
            *step.notes,
            *["It already held before the action, so it does not show that the action worked."]
            * step.held_before,
        ]
        if step in faulty or told:
            _say(f"  {scenario.source}:{step.line}: {step.text[:_REASON_LENGTH]}")
        for line in told:
            _say(f"    note: {line}")
        if step in faulty:
            _say(f"    {_brief(step.reason)}", _COLOURS[step.status])
        if step.nearest:
            _say(f"    Nearest on the page: {'; '.join(step.nearest)}")
        for line in _mends(step, phrases) if step.status == "unresolved" else ():
            _say(f"    {line}")


def _document(results: Sequence[Result], phrases: str = "") -> dict[str, object]:
    def step(each: StepResult) -> dict[str, object]:
        mend = "\n".join(_mends(each, phrases)) if each.status == "unresolved" else None
        return {key: value for key, value in asdict(each).items() if key != "is_action"} | {
            "suggestion": mend
        }

    return {
        "scenarios": [
            {
                "id": each.scenario.id,
                "title": each.scenario.title,
                "file": each.file,
                # Readers know four states, and a flaky test has not passed.
                "status": "failed" if each.status == "flaky" else each.status,
                "flaky": each.status == "flaky",
                "source": each.scenario.source,
                "line": each.scenario.line,
                "covers": each.scenario.covers or None,
                "change": each.change or None,
                "failing_step": each.failing_step or None,
                "reason": each.reason or None,
                "steps": list(map(step, each.steps)),
            }
            for each in results
        ]
    }


def generated(results: list[Result], project: Project, session: Session, *, is_run: bool) -> None:
    if session.as_json:
        terminal.print_json(_document(results, project.config.phrases) | {"confirmed": is_run})
        return
    for result in results:
        _scenario(result, project.config.phrases)
    unrun = " No file was written." if session.dry_run else "" if is_run else " The tests were not run."
    step = (
        "Next, read and commit the tests. Then: viber-gh e2e run"
        if all_is_well(results)
        else "Mend those, and run this again."
    )
    terminal.say(f"\n{tally(each.status for each in results)}.{unrun} {step}")


def ran(results: list[Result], page: Path, junit: Path, as_json: bool) -> None:
    if as_json:
        terminal.print_json(_document(results) | {"report": str(page), "junit": str(junit)})
        return
    for result in results:
        _scenario(result, "")
    terminal.say(f"\n{tally(each.status for each in results)}. The report is {files.relative(page)}")
    if any(each.status == "unresolved" for each in results):
        terminal.say("Next: viber-gh e2e generate")
    elif all_is_well(results):
        terminal.say("Next: viber-gh pr-create")


def outdated(tests: Sequence[str], scope: Sequence[str]) -> None:
    """Names the tests that have an earlier release's checks, and says how to get new ones."""
    if not tests:
        return
    terminal.note(
        f"\nAn earlier viber-gh wrote {counted(len(tests), 'test')} that can pass on a server error, "
        "on hidden text or on a part of a value:"
    )
    for name in tests:
        terminal.note(f"  {escape.one_line(name)}")
    command = shlex.join(["viber-gh", "e2e", "generate", *scope, "--force"])
    terminal.note(f"To renew them, move aside any that you edited, and run: {command}")


def checked(
    count: int,
    stale: Sequence[tuple[Scenario, str]],
    orphans: Sequence[str],
    outdated: Sequence[str],
    scope: Sequence[str],
    as_json: bool,
) -> None:
    """`scope` is the arguments that chose the scenarios."""
    if as_json:
        found = [
            {"id": each.id, "title": each.title, "source": each.source, "line": each.line, "reason": why}
            for each, why in stale
        ]
        terminal.print_json(
            {"checked": count, "stale": found, "orphans": list(orphans), "outdated": list(outdated)}
        )
        return
    for scenario, reason in stale:
        _say(f"{scenario.source}:{scenario.line}: {scenario.name}: {reason}", "red")
    for name in orphans:
        _say(f"{name}: its scenario is gone.", "red")
    verdict, verb = (f"{len(stale)} stale", "generate") if stale or orphans else ("all up to date", "run")
    step = shlex.join(["viber-gh", "e2e", verb, *scope])
    terminal.say(f"Checked {counted(count, 'scenario')}: {verdict}. Next: {step}")
