"""Checks the two tasks of a bug's fix: one adds a test that fails, and the other makes it pass."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.tasks import Plan, Role
from viber_gh.formats.sources import Committed, Folder, text_of
from viber_gh.git import history, working
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.plan import question, red_check
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.verify import job as verify
from viber_gh.jobs.verify.job import Change, FailedTest, Outcome, StepTests, WeakenedTest
from viber_gh.system import encoding

_ERROR_CLASS = re.compile(r"(?:[\w.]+\.)?([A-Z][a-z]+[A-Z]\w*)(?::|$)")
_OF_ANY_ERROR = {"panic", "error", "runtime", "exception", "the", "not", "recovered", "repanicked"}
_MOSTLY = 0.7


def test_command(plan: Plan) -> str:
    """Return the command that a bug's plan runs the project's tests with, or nothing for another plan."""
    return next((task.checks[0].text for task in plan.tasks if task.role is Role.FIX and task.checks), "")


@dataclass(frozen=True)
class BugfixCheck:
    """Checks a step that began as `record` says, and left `paths` as they are in the tree `result`."""

    tests: StepTests
    scratch: Scratch
    step: PlanStep
    record: ActiveStep
    result: str
    paths: Sequence[str]

    def _change_since(self, commit: str) -> Change:
        if not self.step.commands:
            raise Rejected(f"{self.step.task.id} has no Verification to run its tests.", "Give it one.")
        return self.tests.change(
            commit, working.overlaid(self.tests.root, self.record.base, self.result, self.paths)
        )

    def require_reproduction(self) -> dict[str, str]:
        """Require a new test that fails for the right reason. Return the plan's new text, by its path."""
        name, change = self.step.task.id, self._change_since(self.record.base)
        if code := change.code_paths:
            raise Rejected(
                f"{name} may only add a test, and {listed(code)} changed.", "Undo that. The fix comes next."
            )
        old, new = change.contents(change.test_paths)
        if settings := [
            path for path in old if verify.is_a_setting(path) and not new.get(path, b"").startswith(old[path])
        ]:
            raise Rejected(
                f"{name} may only add a test, and {listed(settings)} was edited.",
                "Undo that, or add to its end.",
            )
        attempt = self.tests.attempt(change, self.step.commands)
        _require_unharmed(name, attempt.broken, attempt.weakened)
        if not attempt.failing and attempt.passing:
            tried = [each for each in attempt.passing if each]
            draft = question.draft(
                self.scratch, self.record.base, "\n\n".join(each.text for each in tried), is_tried=True
            )
            number = self.step.plan.header.get("issue", "ISSUE").rpartition("/")[2]
            raise Rejected(
                "The new test passes, so it does not reproduce the bug.",
                f"Try another, or read {draft} and ask the reporter with: viber-gh fix {number} --ask",
            )
        if not attempt.failing:
            raise Rejected(
                f"{name} adds no test that its Verification runs.", "Add one beside the project's tests."
            )
        issue = self._issue_text()
        for each in attempt.failing:
            if each.cannot_pass:
                raise Rejected(
                    f"{each.id} fails whatever the code does.",
                    "Let it assert the right behaviour.",
                    each.message,
                )
            if not (each.is_assertion or _is_reported(each.message, issue)):
                cause = f"{each.id} fails with an error that the issue does not report."
                raise Rejected(
                    cause, "Let it fail on an assertion, or with the reported error.", each.message
                )
        self.tests.notify(
            f"reproduced by {listed([each.id for each in attempt.failing])}: {attempt.failing[0].message}"
        )
        question.discard(self.scratch)
        return self._plan_with_frozen(change.paths_with_tests)

    def _issue_text(self) -> str:
        """Read the spec as the user saw it. The step's own work may have edited it since."""
        path, root = self.step.plan.beside("spec.md"), self.tests.root
        committed = text_of(Committed(CommitTree(root, self.record.tree), limit=SIZE_LIMIT), path)
        return re.sub("[\\\\\u200b]", "", committed or text_of(Folder(root, limit=SIZE_LIMIT), path) or "")

    def _plan_with_frozen(self, paths: Sequence[str]) -> dict[str, str]:
        plan = self.step.plan
        if unfit := [
            path for path in paths if re.search(r"[,;`*?]|\s\(|^[+-]", path) or not path.isprintable()
        ]:
            raise Rejected(f"A plan cannot name {listed(unfit)}.", "Give it a plainer name.")
        if not (fix := next((task for task in plan.tasks if task.role is Role.FIX), None)):
            return {}
        text = encoding.decode((self.tests.root / plan.path).read_bytes())
        lines, at = text.split("\n"), fix.line_of("repro" if "repro" in fix.field_lines else "bugfix") - 1
        field = f"- Repro: {', '.join(paths)}{encoding.line_ending(text)}".removesuffix("\n")
        lines[at : at + 1] = [field] if "repro" in fix.field_lines else [lines[at], field]
        return {plan.path: "\n".join(lines)}

    def require_fix(self, message: str) -> None:
        """Require the frozen test to pass because of the change, with no other test the worse for it."""
        root, name, frozen = self.tests.root, self.step.task.id, self.step.task.repro
        commits = history.log(CommitTree(root, self.record.base), 1, *frozen) if frozen else []
        if not commits or not commits[0].parents:
            raise Rejected(
                f"{name} has no committed test that reproduces its bug.",
                "Name one as its Repro, and commit it.",
            )
        before = CommitTree.of(root, f"{commits[0].sha}^").commit
        own = self._change_since(self.record.base)
        red_check.require_present(self.step, own.head.entries)
        _require_frozen(name, frozen, self.tests.change(before, self.record.base), own)
        if barred := [path for path in own.paths if _is_barred(path) and not self.step.task.claims(path)]:
            raise Rejected(
                f"{name} may change neither settings nor hidden folders, and {listed(barred)} changed.",
                "Undo that. If the fix needs it, list all of the fix's files as the task's Files.",
            )
        found = self.tests.examine(whole := self._change_since(before), self.step.commands)
        accept = verify.acceptances_in([message, self.step.task.text])
        _require_unharmed(
            name, found.new_failures, verify.sort_out(found.weakened, whole, self.record.base, accept)[0]
        )
        tests = [
            each.test for each in found.proofs if each.is_worth_listing and each.test.file in ("", *frozen)
        ]
        not_passing = [
            each for each in tests if each.outcome in (Outcome.FAILS, Outcome.SKIPPED, Outcome.UNKNOWN)
        ]
        if not_passing or not any(each.outcome in red_check.FAIL_WITHOUT_THE_CHANGE for each in tests):
            raise Rejected(
                f"The test in {listed(frozen)} was not seen to pass because of {name}'s change to the code.",
                "Fix the code itself.",
                "\n".join(f"{each.id}: {each.outcome}. {each.evidence}" for each in not_passing or tests),
            )


def _require_unharmed(name: str, failures: Sequence[FailedTest], weakened: Sequence[WeakenedTest]) -> None:
    if weakened:
        raise Rejected(
            f"{name} weakens {listed([f'{each.id} ({each.kind})' for each in weakened])}.",
            "Put it back.",
            "\n".join(f"{each.id}: {each.evidence}" for each in weakened),
        )
    if failures:
        verb = "fails" if len(failures) == 1 else "fail"
        raise Rejected(
            f"With {name}'s change, {listed([each.id for each in failures])} {verb}.",
            "Mend that first.",
            "\n".join(f"{each.id}: {each.message}" for each in failures),
        )


def _require_frozen(name: str, frozen: Sequence[str], reproduction: Change, fix: Change) -> None:
    """Refuse an edit to a frozen file, except to an older test in it, which may have expected the bug."""
    reproducing = {pair.new.key for pair in reproduction.pairs if pair.new and pair.is_changed}
    old, new = fix.sources
    for path in set(frozen).intersection(fix.paths_with_tests):
        pairs = [pair for pair in fix.pairs if path in pair.paths and pair.is_changed]
        are_older = all(pair.old and pair.old.key not in reproducing for pair in pairs)
        is_rest_kept = path in old and path in new and old[path].rest == new[path].rest
        kept = all(
            pair.old and pair.new and pair.old.text == pair.new.text
            for pair in fix.pairs
            if pair.old and pair.old.key in reproducing
        )
        if not (pairs and are_older and is_rest_kept and kept):
            raise red_check.edited_repro(name, [path])


def _is_barred(path: str) -> bool:
    return verify.is_a_setting(path) or any(part.startswith(".") for part in path.split("/"))


def _is_reported(message: str, issue: str) -> bool:
    """Tell whether the issue names the error's class, or has most of the words of its message."""
    if (error := _ERROR_CLASS.match(message)) and re.search(rf"\b{error[1]}\b", issue):
        return True
    words = set(re.findall(r"[^\W\d]{3,}", message.lower())) - _OF_ANY_ERROR
    found = words.intersection(re.findall(r"[^\W\d]{3,}", issue.lower()))
    return len(found) >= max(2, _MOSTLY * len(words))
