"""Walks the scenarios that need it, and writes their tests."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from viber_gh.errors import ViberError
from viber_gh.jobs.e2e import app, evidence
from viber_gh.jobs.e2e.program import Compare, Expect, Helper, Unfinished
from viber_gh.jobs.e2e.results import Result
from viber_gh.jobs.e2e.scenario import Scenario, Suite
from viber_gh.jobs.e2e.settings import App, Project
from viber_gh.jobs.e2e.steps.advice import Adviser
from viber_gh.jobs.e2e.testfiles import TestFolder
from viber_gh.jobs.e2e.walk import PATIENCE, Setting, Walked, Walker
from viber_gh.system import browser, files
from viber_gh.text import redact

_NAVIGATION_SECONDS = 30


@dataclass(frozen=True)
class GenerateOptions:
    walks_all: bool
    accepts_edits: bool
    dry_run: bool
    adviser: Adviser | None


@contextmanager
def _chromium() -> Iterator[tuple[Playwright, Browser]]:
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=browser.system_chromium())
        except Error as error:
            raise ViberError(
                f"Chromium did not start: {error.message.splitlines()[0]}", browser.REMEDY
            ) from error
        yield playwright, launched


def generate(
    project: Project, wishes: GenerateOptions, say: Callable[[str], None], report: Callable[[Result], None]
) -> list[Result]:
    folder = TestFolder(project)
    results: dict[tuple[str, str], Result] = {}
    to_walk: dict[App, list[tuple[Suite, Scenario]]] = {}
    for suite in project.suites:
        for scenario in suite.scenarios:
            if settled := _without_walking(folder, scenario, wishes):
                results[scenario.key] = settled
            else:
                to_walk.setdefault(project.app_of(suite), []).append((suite, scenario))
    if to_walk:
        browser.find()
        sys.path.insert(0, str((project.root / project.config.phrases).parent))
        sys.dont_write_bytecode = True
    taken: list[Path] = []
    for where, scenarios in to_walk.items():
        with app.running(where, project.config, project.root, say), _chromium() as (playwright, chromium):
            for suite, scenario in scenarios:
                bases = tuple(filter(None, (where.base_url, suite.base_url, project.config.base_url)))
                setting = Setting(
                    project.root, bases, project.phrases, wishes.adviser, project.language == "python"
                )
                context = chromium.new_context(base_url=where.base_url)
                context.set_default_timeout(PATIENCE * 1000)
                context.set_default_navigation_timeout(_NAVIGATION_SECONDS * 1000)
                walked = Walker(context.new_page(), playwright, scenario, setting).walk()
                context.close()
                results[scenario.key] = _written(folder, scenario, walked, taken, wishes.dry_run)
                report(results[scenario.key])
    _tidy(folder, wishes.dry_run, say)
    if not wishes.dry_run and not all(each.is_outdated for each in folder.known.values()):
        folder.write_checks()
    return [results[each.key] for suite in project.suites for each in suite.scenarios]


def _without_walking(folder: TestFolder, scenario: Scenario, wishes: GenerateOptions) -> Result | None:
    """A test that is up to date is not healed behind anyone's back."""
    if scenario.manual:
        return Result(scenario, "manual", reason=scenario.manual)
    if not scenario.steps:
        return Result(scenario, "unresolved", reason="It has no steps.")
    if not (test := folder.of(scenario)):
        return None
    name, is_stale = folder.project.shown(test.path), folder.staleness(scenario)
    if not test.is_edited:
        return (
            None
            if is_stale or test.walk or wishes.walks_all
            else Result(scenario, "passed", name, "unchanged")
        )
    if is_stale and not wishes.accepts_edits:
        remedy = "Delete it to get a new one, or bring it up to date and add --accept-edits."
        return Result(
            scenario,
            "unresolved",
            name,
            "edited",
            f"It has changed, and its test was edited by hand. {remedy}",
        )
    if is_stale and not wishes.dry_run:
        files.write_text(test.path, folder.stamped(test.text, scenario, "", test))
    return Result(scenario, "passed", name, "edited")


def _written(
    folder: TestFolder, scenario: Scenario, walked: Walked, taken: list[Path], dry_run: bool
) -> Result:
    statements = [each for _, some in walked.statements for each in some]
    for status in ("unresolved", "failed"):
        if step := next((each for each in walked.results if each.status == status), None):
            break
    if step and step.status == "unresolved":
        return Result(
            scenario, "unresolved", reason=step.reason, steps=walked.results, failing_step=step.text
        )
    last = walked.statements[-1][1]
    has_check = any(isinstance(each, Expect | Compare) for each in statements) or any(
        isinstance(each, Helper) for each in last
    )
    if not step and not has_check:
        return Result(
            scenario,
            "unresolved",
            reason="It expects nothing, so its test could not fail. Add an expected result.",
            steps=walked.results,
        )
    old, path = folder.of(scenario), folder.path_for(scenario, taken)
    taken.append(path)
    walk = "unfinished" if Unfinished() in statements else "failed" if step else ""
    text = folder.text_for(scenario, path, walked.statements, walk)
    redactor = evidence.Redactor(evidence.secrets_of(text))
    for each in walked.results:
        each.reason, each.notes = redactor(each.reason), list(map(redactor, each.notes))
    if redact.holds_known_secret(text):
        reason = (
            "The page repeats a password, which would end up in the test. "
            "Use a password that nothing else reads like."
        )
        return Result(scenario, "unresolved", reason=reason, steps=walked.results)
    if old and old.may_be_edited(text):
        reason = "A text in its test seems to have been edited by hand. Delete the test to get a new one."
        return Result(scenario, "unresolved", folder.project.shown(path), "edited", reason)
    if old and old.is_outdated and not dry_run:
        folder.keep_copy(old)
    change = "created" if not old else "unchanged" if old.text == text else "updated"
    if change != "unchanged" and not dry_run:
        files.write_text(files.inside(folder.project.out, path), text)
    if not dry_run:
        folder.write_support()
        folder.write_checks()
    name = folder.project.shown(path)
    return Result(
        scenario,
        "failed" if step else "passed",
        name,
        change,
        step.reason if step else "",
        walked.results,
        step.text if step else "",
    )


def _tidy(folder: TestFolder, dry_run: bool, say: Callable[[str], None]) -> None:
    for test in folder.orphans():
        name = folder.project.shown(test.path)
        if test.is_edited:
            say(f"{name} has lost its scenario. It was edited, so it is kept.")
        else:
            say(f"{name} has lost its scenario, and {'would be' if dry_run else 'is'} removed.")
            if not dry_run:
                if test.is_outdated:
                    say(f"A copy is in {folder.project.shown(folder.keep_copy(test))}")
                test.path.unlink()


def confirmed(walked: Sequence[Result], ran: Sequence[Result]) -> None:
    """The run has the last word, but a test that failed its walk has not passed."""
    by_key = {each.scenario.key: each for each in ran}
    for result in (each for each in walked if each.scenario.key in by_key):
        run = by_key[result.scenario.key]
        if run.status == "passed" and result.status == "failed":
            result.status = "flaky"
        elif run.status != "passed" and result.status == "passed":
            hint = " It passed a moment before, so it may leave data behind: see e2e.reset." * bool(
                result.steps
            )
            result.status, result.reason, result.failing_step = (
                run.status,
                run.reason + hint,
                run.failing_step,
            )
