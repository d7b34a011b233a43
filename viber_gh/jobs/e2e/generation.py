"""Decides which scenarios need a walk, and turns each walk into a test file."""

import difflib
from pathlib import Path

from viber_gh.jobs.e2e import evidence, readback
from viber_gh.jobs.e2e.bindings.binding import left_to_a_person, manual_reason
from viber_gh.jobs.e2e.program import Compare, Expect, Helper, Unfinished
from viber_gh.jobs.e2e.project import Project
from viber_gh.jobs.e2e.results import ScenarioResult, Walk
from viber_gh.jobs.e2e.scenario import Scenario
from viber_gh.jobs.e2e.testfiles import TestFolder
from viber_gh.jobs.user import User
from viber_gh.system import files
from viber_gh.text import redact


class TestGenerator:
    """Writes and removes the generated tests. It never overwrites one that a person has edited."""

    def __init__(self, project: Project, user: User, *, dry_run: bool, repairs: bool) -> None:
        self._project, self._user, self._dry_run, self._repairs = project, user, dry_run, repairs
        self._folder = TestFolder(project)
        self._taken: list[Path] = []

    def result_without_walk(
        self, scenario: Scenario, *, force: bool, accept_edits: bool
    ) -> ScenarioResult | None:
        """Return the scenario's result, or None if it must be walked.

        A test that is up to date is rewritten only with `force`, so that no change in the app goes unseen.
        """
        if scenario.manual:
            return ScenarioResult(scenario, "manual", reason=scenario.manual)
        if not scenario.steps:
            return ScenarioResult(scenario, "unresolved", reason="It has no steps.")
        if not (test := self._folder.of(scenario)):
            return None
        name, is_stale = self._project.relative(test.path), self._folder.staleness(scenario)
        if not test.is_edited:
            needs_walk = is_stale or test.walk or force
            if self._repairs and test.is_outdated and not needs_walk:
                reason = (
                    "An earlier viber-gh wrote its test. To repair that too, add --force to e2e generate."
                )
                return ScenarioResult(scenario, "unresolved", name, "unchanged", reason)
            needs_walk = needs_walk or self._repairs
            return None if needs_walk else self._written(scenario, name, "unchanged", test.text)
        if is_stale and not accept_edits:
            reason = (
                "It has changed, and its test was edited by hand. "
                "Delete it to get a new one, or bring it up to date and add --accept-edits."
            )
            return ScenarioResult(scenario, "unresolved", name, "edited", reason)
        if is_stale and not self._dry_run:
            files.write_text(test.path, self._folder.stamped(test.text, scenario, "", test))
        return self._written(scenario, name, "edited", test.text)

    def _written(self, scenario: Scenario, name: str, change: str, text: str) -> ScenarioResult:
        """Give the result of a scenario that has a test, and no step that failed."""
        bindings = self._project.bindings.of(scenario)
        result = ScenarioResult(scenario, "passed", name, change, left_to_a_person(bindings))
        result.status = "manual" if result.reason else "passed"
        result.sentences = readback.sentences_of(scenario, text, bindings)
        return result

    def write(self, scenario: Scenario, walk: Walk) -> ScenarioResult:
        """Write the test of a scenario that was walked, if every step was resolved."""
        folder, steps = self._folder, walk.results
        if step := next((each for each in steps if each.status == "unresolved"), None):
            return ScenarioResult(
                scenario, "unresolved", reason=step.reason, steps=steps, failing_step=step.text
            )
        failed = next((each for each in steps if each.status == "failed"), None)
        if not failed and (reason := manual_reason(scenario, self._project.bindings.of(scenario))):
            return ScenarioResult(scenario, "manual", reason=reason, steps=steps)
        if not failed and not _can_fail(walk):
            reason = "It expects nothing, so its test could not fail. Add an expected result."
            return ScenarioResult(scenario, "unresolved", reason=reason, steps=steps)

        old, path = folder.of(scenario), folder.path_for(scenario, self._taken)
        self._taken.append(path)
        name = self._project.relative(path)
        text = folder.text_for(scenario, path, walk.statements, _stamp_note(walk))
        redactor = evidence.Redactor(evidence.secrets_of(text, self._project.environment))
        for each in steps:
            each.reason, each.notes = redactor(each.reason), list(map(redactor, each.notes))
        if redact.holds_known_secret(text):
            reason = (
                "The page repeats a password, which would end up in the test. "
                "Use a password that nothing else reads like."
            )
            return ScenarioResult(scenario, "unresolved", reason=reason, steps=steps)
        if old and old.has_changed_since_read:
            reason = "Its test was edited during the walk, and is kept. Delete it to get a new one."
            return ScenarioResult(scenario, "unresolved", name, "edited", reason)
        if old and old.may_be_edited(text):
            reason = "A text in its test seems to have been edited by hand. Delete the test to get a new one."
            return ScenarioResult(scenario, "unresolved", name, "edited", reason)

        change = "created"
        if old:
            change = "unchanged" if old.text == text else "updated"
        if not self._dry_run:
            if old and old.is_outdated:
                folder.keep_copy(old)
            if change != "unchanged":
                files.write_text(files.inside(self._project.out, path), text)
            folder.write_support()
            folder.write_checks()
        result = self._written(scenario, name, change, text)
        result.steps = steps
        if self._repairs and old:
            result.diff = diff_of(name, old.text, text)
        if failed:
            result.status, result.reason, result.failing_step = "failed", failed.reason, failed.text
        return result

    def finish(self) -> None:
        """Remove the tests whose scenario is gone, and restore the checks if a test imports them."""
        for test in self._folder.orphans():
            name = self._project.relative(test.path)
            if test.is_edited or test.has_changed_since_read:
                self._user.note(f"{name} has lost its scenario. It was edited, so it is kept.")
            elif self._dry_run:
                self._user.note(f"{name} has lost its scenario, and would be removed.")
            else:
                self._user.note(f"{name} has lost its scenario, and is removed.")
                if test.is_outdated:
                    self._user.note(f"A copy is in {self._project.relative(self._folder.keep_copy(test))}")
                test.path.unlink()
        if not self._dry_run and not all(each.is_outdated for each in self._folder.known.values()):
            self._folder.write_checks()


def diff_of(name: str, old: str, new: str) -> str:
    """Show what changed in a file, apart from a test's stamp."""
    before, after = (
        [line for line in text.splitlines() if " viber-gh:e2e " not in line] for text in (old, new)
    )
    return "".join(f"{line}\n" for line in difflib.unified_diff(before, after, name, name, n=2, lineterm=""))


def _can_fail(walk: Walk) -> bool:
    """Tell whether the test asserts anything. A project's function in the last step is taken to."""
    has_check = any(isinstance(each, Expect | Compare) for step in walk.statements for each in step)
    return has_check or any(isinstance(each, Helper) for each in walk.statements[-1])


def _stamp_note(walk: Walk) -> str:
    if any(Unfinished() in step for step in walk.statements):
        return "unfinished"
    return "failed" if any(each.status == "failed" for each in walk.results) else ""
