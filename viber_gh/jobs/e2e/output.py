"""The e2e commands' results as JSON, and their advice. Programs rely on the keys: change none."""

import json
import re
import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from viber_gh.jobs.e2e import report
from viber_gh.jobs.e2e.check_job import CheckTestsResult
from viber_gh.jobs.e2e.generate_job import GenerateResult
from viber_gh.jobs.e2e.list_job import ListResult
from viber_gh.jobs.e2e.results import ScenarioResult, StepResult
from viber_gh.jobs.e2e.run_job import RunTestsResult
from viber_gh.jobs.e2e.scenario import NumberedStep, Scenario
from viber_gh.jobs.e2e.selection import ScenarioSelection
from viber_gh.jobs.user import User
from viber_gh.text import escape
from viber_gh.text.counts import counted

if TYPE_CHECKING:
    from viber_gh.jobs.e2e.bind_job import BindResult


def to_json(result: GenerateResult | RunTestsResult | CheckTestsResult) -> dict[str, object]:
    if isinstance(result, GenerateResult):
        scenarios = [_scenario(each, result.phrases_file) for each in result.scenarios]
        return {"scenarios": scenarios, "confirmed": result.ran_tests}
    if isinstance(result, RunTestsResult):
        return {
            "scenarios": [_scenario(each, "") for each in result.scenarios],
            "report": str(result.report_folder / report.PAGE_NAME),
            "junit": str(result.report_folder / report.JUNIT_NAME),
        }
    stale = [
        {"id": each.id, "title": each.title, "source": each.source, "line": each.line, "reason": reason}
        for each, reason in result.stale
    ]
    return {"checked": result.checked, "stale": stale, "orphans": result.orphans, "outdated": result.outdated}


def listing_to_json(result: ListResult) -> dict[str, object]:
    return {
        "scenarios": [_listed(each) for suite in result.suites for each in suite.scenarios],
        "passed_over": [
            {"source": suite.source, "line": each.line, "text": excerpt(each.text), "reason": each.reason}
            for suite in result.suites
            for each in suite.passed_over
        ],
    }


def excerpt(text: str) -> str:
    """Return enough of a text to find it by."""
    return textwrap.shorten(text[:1000], 100, placeholder="…")


def _listed(scenario: Scenario) -> dict[str, object]:
    return {
        "id": scenario.id,
        "title": scenario.title,
        "source": scenario.source,
        "line": scenario.line,
        "section": scenario.section or None,
        "covers": scenario.covers or None,
        "manual": scenario.manual or None,
        "preconditions": [each.text for each in scenario.preconditions],
        "data": scenario.data or None,
        "steps": [_listed_step(each) for each in scenario.numbered_steps],
    }


def _listed_step(step: NumberedStep) -> dict[str, object]:
    return {
        "number": step.number,
        "line": step.line,
        "text": step.text,
        "expected": "\n".join(step.expected),
        "data": step.data or None,
        "calls": list(step.calls),
    }


def _scenario(result: ScenarioResult, phrases_file: str) -> dict[str, object]:
    scenario = result.scenario
    return {
        "id": scenario.id,
        "title": scenario.title,
        "file": result.file,
        # Readers know four statuses, and a flaky test has not passed.
        "status": "failed" if result.status == "flaky" else result.status,
        "flaky": result.status == "flaky",
        "source": scenario.source,
        "line": scenario.line,
        "covers": scenario.covers or None,
        "change": result.change or None,
        "failing_step": result.failing_step or None,
        "reason": result.reason or None,
        "steps": [_step(each, phrases_file) for each in result.steps],
        "sentences": list(map(asdict, result.sentences)),
        "diff": result.diff or None,
    }


def binding_to_json(result: "BindResult") -> dict[str, object]:
    question = result.question
    step = question and {
        "scenario": question.scenario,
        "source": question.source,
        "line": question.line,
        "number": question.number,
        "kind": question.kind,
        "text": question.sentence,
    }
    return {
        "state": result.state,
        "step": step,
        "refusal": question.refusal or None if question else None,
        "question": result.text or None,
        "scenarios": list(map(asdict, result.finished)),
        "diff": result.diff or None,
    }


def _step(step: StepResult, phrases_file: str) -> dict[str, object]:
    fields = asdict(step)
    del fields["is_action"]
    return fields | {"suggestion": "\n".join(suggestion(step, phrases_file)) or None}


def suggestion(step: StepResult, phrases_file: str) -> list[str]:
    """Return the lines that say how to fix a step, if it is unresolved."""
    if step.status != "unresolved" or step.reason.startswith(("Its binding", "Its saved")):
        return []
    example = _example(step)
    key = json.dumps(" ".join(step.text.split()).rstrip("."), ensure_ascii=False)
    in_yaml = json.dumps(example, ensure_ascii=False) if example.startswith('"') else example
    return [
        f"Reword it, as in: {example}",
        f"Or say in {phrases_file} what it means:",
        f"  {key}:",
        f"    - {in_yaml}",
    ]


def _example(step: StepResult) -> str:
    """Word a step that would resolve, using the element on the page that came nearest."""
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
    return example


def note_outdated(user: User, tests: Sequence[str], selection: ScenarioSelection) -> None:
    """Name the tests that have an earlier release's checks, and say how to renew them."""
    if not tests:
        return
    user.note(
        f"\nAn earlier viber-gh wrote {counted(len(tests), 'test')} that can pass on a server error, "
        "on hidden text or on a part of a value:"
    )
    for name in tests:
        user.note(f"  {escape.one_line(name)}")
    command = shlex.join(["viber-gh", "e2e", "generate", *selection.as_arguments(), "--force"])
    user.note(f"To renew them, move aside any that you edited, and run: {command}")
