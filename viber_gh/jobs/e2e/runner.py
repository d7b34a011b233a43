"""Runs the tests with their own runner, pytest or Playwright Test, and runs those that fail once more."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e import app, evidence, readback
from viber_gh.jobs.e2e.bindings.binding import left_to_a_person
from viber_gh.jobs.e2e.project import AppUnderTest, Project
from viber_gh.jobs.e2e.results import ScenarioResult
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.testfiles import TestFile, TestFolder
from viber_gh.jobs.user import User
from viber_gh.system import browser
from viber_gh.system.processes import last_words, process_group
from viber_gh.text import escape
from viber_gh.text.counts import counted

_TESTS_FOR_A_WORKER = 3
_SKIPPED = "It was skipped, and a skip is not a pass."


@dataclass(frozen=True)
class TestOutcome:
    """How one attempt at one test file went."""

    has_passed: bool
    message: str = ""
    line: int = 0
    seconds: float = 0
    artifacts: Sequence[Path] = ()


def run(
    project: Project, scenarios: Sequence[Scenario], workers: int | None, user: User
) -> list[ScenarioResult]:
    """Run the scenarios' tests, app by app, and return their results in the same order."""
    folder, workers = TestFolder(project), workers or project.config.workers
    results: dict[tuple[str, str], ScenarioResult] = {}
    batches: dict[AppUnderTest, list[tuple[Scenario, TestFile]]] = {}
    for scenario in scenarios:
        test = folder.of(scenario)
        if scenario.manual:
            results[scenario.key] = ScenarioResult(scenario, "manual", reason=scenario.manual)
        elif not test or test.scenario_digest != folder.digest(scenario):
            name = project.relative(test.path) if test else None
            results[scenario.key] = ScenarioResult(
                scenario, "unresolved", name, reason=folder.staleness(scenario)
            )
        else:
            batches.setdefault(project.app_of(scenario), []).append((scenario, test))
    for under_test, batch in batches.items():
        browser.find()
        user.note(f"Running {counted(len(batch), 'test')} against {under_test.base_url}")
        with tempfile.TemporaryDirectory(prefix="viber-gh-") as scratch:
            attempt = partial(_attempt, project, under_test, workers, user)
            first = attempt([test.path for _, test in batch], Path(scratch, "first"))
            failed = [path for path, outcome in first.items() if not outcome.has_passed]
            second = attempt(failed, Path(scratch, "second")) if failed else {}
            for scenario, test in batch:
                results[scenario.key] = _result(
                    project, scenario, test, first[test.path], second.get(test.path)
                )
    return [results[each.key] for each in scenarios]


def _result(
    project: Project, scenario: Scenario, test: TestFile, first: TestOutcome, second: TestOutcome | None
) -> ScenarioResult:
    result = ScenarioResult(scenario, "passed", project.relative(test.path), seconds=first.seconds)
    bindings = project.bindings.of(scenario)
    result.sentences = readback.sentences_of(scenario, test.text, bindings)
    if first.has_passed and (unchecked := left_to_a_person(bindings)):
        result.status, result.reason = "manual", unchecked
    if not first.has_passed:
        result.status = "flaky" if second and second.has_passed else "failed"
        message = escape.uncoloured(first.message)
        secrets = evidence.secrets_of(test.text, project.environment)
        result.reason, result.trace = evidence.shareable(message, first.artifacts, secrets)
        result.failing_step = evidence.step_above(test.text, first.line)
        result.screenshot = evidence.screenshot_of(test.text, first.artifacts)
    return result


def _attempt(
    project: Project, under_test: AppUnderTest, workers: int, user: User, paths: list[Path], scratch: Path
) -> dict[Path, TestOutcome]:
    """Run some test files once. Their runner's report and artifacts go into `scratch`."""
    # Each worker starts a browser of its own, which takes as long as a few tests.
    workers = workers or min(os.cpu_count() or 1, max(len(paths) // _TESTS_FOR_A_WORKER, 1))
    workers = min(workers, len(paths))
    scratch.mkdir()
    report = scratch / "results"
    if project.language == "python":
        command, read = _pytest_command(project.out, under_test.base_url, paths, workers, report), _from_junit
    else:
        command, read = _playwright_command(project.out, paths, workers, report), _from_json
    environment = {
        **project.environment,
        "BASE_URL": under_test.base_url,
        browser.VARIABLE: browser.system_chromium() or "",
        "PLAYWRIGHT_JSON_OUTPUT_FILE": str(report),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    with app.running(under_test, project, user), tempfile.TemporaryFile() as log:
        with process_group(command, project.out, log, environment) as process:
            process.wait()
        found = list(read(report, paths)) if report.exists() else []
        if not found:
            raise ViberError(
                f"The tests could not be run: {last_words(log)}",
                f"Try them by hand, in {project.relative(project.out)}.",
            )
    # A file may have gained a second test, of which a failed one counts, or lost its only one.
    outcomes = dict(sorted(found, key=lambda pair: not pair[1].has_passed))
    for each in outcomes.values():
        if re.search(r"[bB]rowserType\.launch", each.message):
            raise ViberError(f"Chromium did not start: {each.message[:300]}", browser.REMEDY)
    return {path: outcomes.get(path, TestOutcome(False, "No test in this file was run.")) for path in paths}


def _pytest_command(folder: Path, base_url: str, paths: list[Path], workers: int, report: Path) -> list[str]:
    command = [sys.executable, "-m", "pytest", *map(str, paths), f"--base-url={base_url}"]
    # The project's own pytest settings are for its other tests.
    command += [f"--rootdir={folder}", f"--confcutdir={folder}", "-c", os.devnull, "-p", "no:cacheprovider"]
    command += [
        "--continue-on-collection-errors",
        "--tb=short",
        f"--numprocesses={workers if workers > 1 else 0}",
    ]
    command += [
        f"--junitxml={report}",
        "-o",
        "junit_family=xunit1",
        f"--output={report.parent / 'artifacts'}",
    ]
    return [*command, "--screenshot=only-on-failure", "--tracing=retain-on-failure"]


def _from_junit(report: Path, paths: list[Path]) -> Iterator[tuple[Path, TestOutcome]]:
    from slugify import slugify  # It comes with the extra.

    by_name = {path.name: path for path in paths}
    for case in ElementTree.parse(report).iter("testcase"):
        if not (path := by_name.get(Path(case.get("file", "")).name)):
            continue
        seconds = float(case.get("time", 0))
        problem = next((each for each in case if each.tag in ("failure", "error", "skipped")), None)
        if problem is None:
            yield path, TestOutcome(True, seconds=seconds)
            continue
        place = re.search(rf"{re.escape(path.name)}:(\d+)", problem.text or "")
        message = _SKIPPED if problem.tag == "skipped" else problem.get("message", "")
        artifacts = report.parent.glob(f"artifacts/*{slugify(path.name)}-test*/*")
        yield path, TestOutcome(False, message, int(place[1]) if place else 0, seconds, sorted(artifacts))


def _playwright_command(folder: Path, paths: list[Path], workers: int, report: Path) -> list[str]:
    scripts = (each / "node_modules/@playwright/test/cli.js" for each in (folder, *folder.parents))
    if not (node := shutil.which("node")) or not (script := next(filter(Path.exists, scripts), None)):
        raise ViberError(
            "The TypeScript tests need Node and @playwright/test.",
            "Run: npm install --save-dev @playwright/test",
        )
    names = [f"/{re.escape(path.name)}$" for path in paths]
    options = [f"--workers={workers}", "--retries=0", "--reporter=json,line", "--trace=retain-on-failure"]
    return [node, str(script), "test", *names, *options, f"--output={report.parent / 'artifacts'}"]


def _from_json(report: Path, paths: list[Path]) -> Iterator[tuple[Path, TestOutcome]]:
    def specs(suite: Any) -> Iterator[Any]:
        yield from suite.get("specs", ())
        for inner in suite.get("suites", ()):
            yield from specs(inner)

    by_name = {path.name: path for path in paths}
    for spec in specs(json.loads(report.read_bytes())):
        for run in (each for test in spec["tests"] for each in test["results"]):
            if path := by_name.get(Path(spec["file"]).name):
                errors = run.get("errors") or [{}]
                message = errors[-1].get("message", _SKIPPED)
                line = next((each["location"]["line"] for each in errors if "location" in each), 0)
                artifacts = [Path(each["path"]) for each in run["attachments"] if "path" in each]
                has_passed = run["status"] == "passed"
                yield path, TestOutcome(has_passed, message, line, run["duration"] / 1000, artifacts)
