"""Prints the results of `viber-gh e2e`."""

import os
import re
import shlex
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.jobs.e2e import report
from viber_gh.jobs.e2e.check_job import CheckTestsResult
from viber_gh.jobs.e2e.generate_job import GenerateResult
from viber_gh.jobs.e2e.list_job import ListResult
from viber_gh.jobs.e2e.output import binding_to_json, excerpt, suggestion
from viber_gh.jobs.e2e.results import ScenarioResult, StepResult, tally
from viber_gh.jobs.e2e.run_job import RunTestsResult
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.selection import ScenarioSelection
from viber_gh.system import files
from viber_gh.text import escape
from viber_gh.text.counts import counted

if TYPE_CHECKING:
    from viber_gh.jobs.e2e.bind_job import BindResult

_COLOURS: dict[str, str | None] = {
    "passed": "green",
    "failed": "red",
    "flaky": "yellow",
    "unresolved": "yellow",
    "manual": None,
}
_REASON_LENGTH = 300
_FAULTY = ("failed", "unresolved")


def show_listed(result: ListResult, selection: ScenarioSelection) -> None:
    scenarios = [each for suite in result.suites for each in suite.scenarios]
    for scenario in scenarios:
        _show_as_read(scenario)
    passed_over = [(suite.source, each) for suite in result.suites for each in suite.passed_over]
    if passed_over:
        terminal.say("Passed over:", "yellow")
        for source, each in passed_over:
            _say(f"  {source}:{each.line}: {each.reason}")
            if each.text:
                _say(f"    {excerpt(each.text)}")
        terminal.say()
    if not scenarios:
        terminal.say("No scenario was read. docs/e2e-documents.md shows the layouts that are understood.")
        return
    steps = sum(len(each.numbered_steps) for each in scenarios)
    command = shlex.join(["viber-gh", "e2e", "generate", *selection.as_arguments()])
    terminal.say(f"Read {counted(len(scenarios), 'scenario')} with {counted(steps, 'step')}. Next: {command}")


def _show_as_read(scenario: Scenario) -> None:
    _say(f"{scenario.source}:{scenario.line}: {scenario.name}", "cyan")
    _show_labelled("  Manual: ", scenario.manual)
    for each in scenario.preconditions:
        _show_labelled("  Given: ", each.text)
    _show_labelled("  Data: ", scenario.data)
    for step in scenario.numbered_steps:
        _show_labelled(f"{step.number:>3}. ", step.text)
        _show_labelled("     Data: ", step.data)
        _show_labelled("     Calls: ", "\n".join(step.calls))
        for result in step.expected:
            _show_labelled("     Expect: ", result)
    terminal.say()


def _show_labelled(label: str, text: str) -> None:
    """Print a text after its label, with its further lines below the first. An empty text prints nothing."""
    for line in text.splitlines():
        _say(label + line.strip())
        label = " " * len(label)


def show_generated(result: GenerateResult, *, dry_run: bool) -> None:
    for each in result.scenarios:
        _show_scenario(each, result.phrases_file)
    summary = f"\n{tally(each.status for each in result.scenarios)}."
    if dry_run:
        summary += " No file was written."
    elif not result.ran_tests:
        summary += " The tests were not run."
    if any(step.status == "unresolved" for each in result.scenarios for step in each.steps):
        terminal.say(
            f"{summary} Next, bind the open sentences: viber-gh e2e bind, or viber-gh e2e generate --agent"
        )
    elif result.exit_code:
        terminal.say(f"{summary} Mend those, and run this again.")
    else:
        terminal.say(f"{summary} Next, read and commit the tests. Then: viber-gh e2e run")


def show_binding(result: "BindResult", *, as_json: bool, is_first: bool) -> None:
    if as_json:
        terminal.print_json(binding_to_json(result))
        return
    is_done = result.state == "done"
    for each in (each for each in result.finished if not (is_done and each.status == "passed")):
        _say(f"{each.status}: {each.title}", _COLOURS.get(each.status))
        if each.reason:
            _say(f"  {each.failing_step or ''}: {_shortened(each.reason)}".replace("  : ", "  "))
    if result.diff:
        terminal.say(result.diff.rstrip())
    if is_done:
        counts = tally(each.status for each in result.finished)
        terminal.say(
            f"No sentence is open. {counts}. Next: viber-gh e2e run" if counts else "No sentence is open."
        )
    elif result.state == "working":
        terminal.say("The walk is still under way. Next, to wait for it: viber-gh e2e answer")
    else:
        terminal.say(result.text)
        if is_first:
            terminal.say("Next: viber-gh e2e answer 'OPERATION' 'OPERATION'…")


def show_run(result: RunTestsResult) -> None:
    for each in result.scenarios:
        _show_scenario(each, "")
    statuses = [each.status for each in result.scenarios]
    terminal.say(
        f"\n{tally(statuses)}. The report is {files.relative(result.report_folder / report.PAGE_NAME)}"
    )
    if "unresolved" in statuses:
        terminal.say("Next: viber-gh e2e generate")
    elif not result.exit_code:
        terminal.say("Next: viber-gh verify, then viber-gh pr-create")


def tell_workflow(result: RunTestsResult) -> None:
    """In GitHub Actions, write the job summary, and the output that the commenting job reads."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    from viber_gh.action import runner
    from viber_gh.jobs.e2e import summary

    results = summary.Summary.of(result.scenarios)
    runner.write_summary(os.environ, f"{summary.text(results, None, None, None)}\n")
    runner.write_outputs(os.environ, {"e2e-results": results.model_dump()})


def show_checked(result: CheckTestsResult, selection: ScenarioSelection) -> None:
    for scenario, reason in result.stale:
        _say(f"{scenario.source}:{scenario.line}: {scenario.name}: {reason}", "red")
    for name in result.orphans:
        _say(f"{name}: its scenario is gone.", "red")
    verdict, verb = (
        (f"{len(result.stale)} stale", "generate") if result.exit_code else ("all up to date", "run")
    )
    command = shlex.join(["viber-gh", "e2e", verb, *selection.as_arguments()])
    terminal.say(f"Checked {counted(result.checked, 'scenario')}: {verdict}. Next: {command}")


def _show_scenario(result: ScenarioResult, phrases_file: str) -> None:
    scenario = result.scenario
    heading = f"{result.status:<10}  {escape.one_line(scenario.name)}"
    if result.file:
        heading += f"  {result.file} ({result.change})" if result.change else f"  {result.file}"
    terminal.say(heading, _COLOURS[result.status])
    if result.status not in ("passed", "manual") and not any(each.status in _FAULTY for each in result.steps):
        lines = (each.line for each in scenario.steps if each.text.split() == result.failing_step.split())
        _say(f"  {scenario.source}:{next(lines, scenario.line)}: {result.failing_step or scenario.title}")
        _say(f"    {_shortened(result.reason)}")
    if result.status == "manual" and result.file and not result.steps:
        _say(f"    {_shortened(result.reason)}")
    for step in result.steps:
        _show_step(step, scenario.source, phrases_file, is_brief=bool(result.diff))
    if result.diff:
        terminal.say(result.diff.rstrip())


def _show_step(step: StepResult, source: str, phrases_file: str, *, is_brief: bool) -> None:
    operations = [] if is_brief else step.operations
    notes = list(step.notes)
    if step.held_before:
        notes.append("It already held before the action, so it does not show that the action worked.")
    if step.status == "manual":
        notes.append(f"It is left to a person: {step.reason}")
    if step.status in _FAULTY or notes or operations:
        _say(f"  {source}:{step.line}: {step.text[:_REASON_LENGTH]}")
    for operation in operations:
        _say(f"    {operation}", "cyan")
    for note in notes:
        _say(f"    note: {note}")
    if step.status in _FAULTY:
        _say(f"    {_shortened(step.reason)}", _COLOURS[step.status])
    if step.nearest:
        _say(f"    Nearest on the page: {'; '.join(step.nearest)}")
    for line in suggestion(step, phrases_file):
        _say(f"    {line}")


def _say(text: str, colour: str | None = None) -> None:
    """Print a text on one line, and keep its indent."""
    terminal.say(" " * (len(text) - len(text.lstrip())) + escape.one_line(text), colour)


def _shortened(reason: str) -> str:
    return escape.one_line(re.split(r"Call log:|Aria snapshot:|\n[ >]+\d+ \|", reason)[0])[:_REASON_LENGTH]
