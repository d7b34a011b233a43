"""Runs the tests with their own runner, pytest or Playwright Test, and runs those that fail once more."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e import app, evidence
from viber_gh.jobs.e2e.results import Result
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.settings import App, Project
from viber_gh.jobs.e2e.testfiles import TestFile, TestFolder
from viber_gh.system import browser
from viber_gh.system.processes import last_words, process_group
from viber_gh.text import escape
from viber_gh.text.counts import counted

_TESTS_FOR_A_WORKER = 3


@dataclass(frozen=True)
class TestOutcome:
    has_passed: bool
    message: str = ""
    line: int = 0
    seconds: float = 0
    artifacts: Sequence[Path] = ()


def run(
    project: Project, scenarios: Sequence[Scenario], workers: int, say: Callable[[str], None]
) -> list[Result]:
    folder = TestFolder(project)
    results: dict[tuple[str, str], Result] = {}
    batches: dict[App, list[tuple[Scenario, TestFile]]] = {}
    apps = {suite.source: suite for suite in project.suites}
    for scenario in scenarios:
        test = folder.of(scenario)
        if scenario.manual:
            results[scenario.key] = Result(scenario, "manual", reason=scenario.manual)
        elif not test or test.scenario_digest != folder.digest(scenario):
            results[scenario.key] = Result(
                scenario,
                "unresolved",
                project.shown(test.path) if test else None,
                reason=folder.staleness(scenario),
            )
        else:
            batches.setdefault(project.app_of(apps[scenario.source]), []).append((scenario, test))
    for where, batch in batches.items():
        browser.find()
        say(f"Running {counted(len(batch), 'test')} against {where.base_url}")
        with tempfile.TemporaryDirectory(prefix="viber-gh-") as scratch:
            first = _attempt(
                project, where, [test.path for _, test in batch], workers, Path(scratch, "first"), say
            )
            failed = [path for path, outcome in first.items() if not outcome.has_passed]
            second = _attempt(project, where, failed, workers, Path(scratch, "second"), say) if failed else {}
            for scenario, test in batch:
                results[scenario.key] = _result(
                    project, scenario, test, first[test.path], second.get(test.path)
                )
    return [results[each.key] for each in scenarios]


def _result(
    project: Project, scenario: Scenario, test: TestFile, first: TestOutcome, second: TestOutcome | None
) -> Result:
    result = Result(scenario, "passed", project.shown(test.path), seconds=first.seconds)
    if not first.has_passed:
        result.status = "flaky" if second and second.has_passed else "failed"
        message = escape.uncoloured(first.message)
        result.reason, result.trace = evidence.shareable(test.text, message, first.artifacts)
        result.failing_step = evidence.step_above(test.text, first.line)
        result.screenshot = evidence.screenshot_of(test.text, first.artifacts)
    return result


def _attempt(
    project: Project, where: App, paths: list[Path], workers: int, scratch: Path, say: Callable[[str], None]
) -> dict[Path, TestOutcome]:
    # Each worker starts a browser of its own, which takes as long as a few tests.
    workers = workers or min(os.cpu_count() or 1, max(len(paths) // _TESTS_FOR_A_WORKER, 1))
    scratch.mkdir()
    is_python = project.language == "python"
    command = (_pytest if is_python else _playwright_test)(
        project, where, paths, min(workers, len(paths)), scratch
    )
    environment = os.environ | {
        "BASE_URL": where.base_url,
        browser.VARIABLE: browser.system_chromium() or "",
        "PLAYWRIGHT_JSON_OUTPUT_FILE": str(scratch / "results"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    with app.running(where, project.config, project.root, say), tempfile.TemporaryFile() as log:
        with process_group(command, project.out, log, environment) as process:
            process.wait()
        report = scratch / "results"
        found = list((_from_junit if is_python else _from_json)(report, paths)) if report.exists() else []
        if not found:
            raise ViberError(
                f"The tests could not be run: {last_words(log)}",
                f"Try them by hand, in {project.shown(project.out)}.",
            )
    # A file may have gained a second test, or lost its only one.
    outcomes = dict(sorted(found, key=lambda pair: not pair[1].has_passed))
    if broken := next(
        (each.message for each in outcomes.values() if re.search(r"[bB]rowserType\.launch", each.message)),
        None,
    ):
        raise ViberError(f"Chromium did not start: {broken[:300]}", browser.REMEDY)
    return {path: outcomes.get(path, TestOutcome(False, "No test in this file was run.")) for path in paths}


def _pytest(project: Project, where: App, paths: list[Path], workers: int, scratch: Path) -> list[str]:
    return [
        *(sys.executable, "-m", "pytest", *map(str, paths), f"--base-url={where.base_url}"),
        # The project's own pytest settings are for its other tests.
        *(
            f"--rootdir={project.out}",
            f"--confcutdir={project.out}",
            "-c",
            os.devnull,
            "-p",
            "no:cacheprovider",
        ),
        *("--continue-on-collection-errors", "--tb=short", f"--numprocesses={workers if workers > 1 else 0}"),
        *(
            f"--junitxml={scratch / 'results'}",
            "-o",
            "junit_family=xunit1",
            f"--output={scratch / 'artifacts'}",
        ),
        *("--screenshot=only-on-failure", "--tracing=retain-on-failure"),
    ]


def _from_junit(report: Path, paths: list[Path]) -> Iterator[tuple[Path, TestOutcome]]:
    from slugify import slugify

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
        message = (
            "It was skipped, and a skip is not a pass."
            if problem.tag == "skipped"
            else problem.get("message", "")
        )
        artifacts = report.parent.glob(f"artifacts/*{slugify(path.name)}-test*/*")
        yield path, TestOutcome(False, message, int(place[1]) if place else 0, seconds, sorted(artifacts))


def _playwright_test(
    project: Project, where: App, paths: list[Path], workers: int, scratch: Path
) -> list[str]:
    scripts = (
        folder / "node_modules/@playwright/test/cli.js" for folder in (project.out, *project.out.parents)
    )
    if not (node := shutil.which("node")) or not (script := next(filter(Path.exists, scripts), None)):
        raise ViberError(
            "The TypeScript tests need Node and @playwright/test.",
            "Run: npm install --save-dev @playwright/test",
        )
    options = (f"--workers={workers}", "--retries=0", "--reporter=json,line", "--trace=retain-on-failure")
    return [
        node,
        str(script),
        "test",
        *(f"/{re.escape(path.name)}$" for path in paths),
        *options,
        f"--output={scratch / 'artifacts'}",
    ]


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
                message = errors[-1].get("message", "It was skipped, and a skip is not a pass.")
                line = next((each["location"]["line"] for each in errors if "location" in each), 0)
                artifacts = [Path(each["path"]) for each in run["attachments"] if "path" in each]
                yield (
                    path,
                    TestOutcome(run["status"] == "passed", message, line, run["duration"] / 1000, artifacts),
                )
