"""The red check: a task's tests must fail without its change, and on what they assert."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.config.conventions import TEST_FILE
from viber_gh.git import working
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index, OwnIndex
from viber_gh.jobs.plan import stubs
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.checks import Checker, Rejected, listed
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.system.encoding import decode

_INSTALLED = {"node_modules", ".venv", "venv", "vendor", ".env"}
_DID_NOT_LOAD = re.compile(
    r"\b(?:Import|ModuleNotFound|Syntax|Indentation|Load|Parse)Error\b|ERR_MODULE_NOT_FOUND"
    r"|[Cc]annot find (?:module|symbol)|Failed to (?:resolve|load)|does not provide an export"
    r"|error(?:\[E\d+\]| (?:TS|CS)\d+)|\[build failed\]|[Cc]ompilation (?:failed|error)|undefined reference"
    r"|(?:command |\d: \S+: )not found$|no tests ran",
    re.MULTILINE,
)
_LACKS_A_NAME = re.compile(
    r"\b(?:Name|Attribute|Reference|NoMethod)Error\b|is not a (?:function|constructor)"
    r"|unexpected keyword argument|Call to undefined"
)
_ASSERTION = re.compile(
    r"assert|expect|should|must|verify|require[.!]|raises|throws|refute|\bt\.(?:Error|Fatal|Fail|is|ok|equal)"
    r"|\bCHECK|\bREQUIRE|^\W*(?:test|\[\[?|diff|cmp|grep) ",
    re.IGNORECASE | re.MULTILINE,
)
_NO_ASSERTION = re.compile(
    r"""^\s*(?:import|from|use|using|#|//).*|[\w{}, ]+=\s*require\([^)]*\)"""
    r"""|assert\w*[ (]+(?:True|true|1)\)?;?\s*$"""
)
# Files that can make a runner skip a test.
_RUNNER_SETTINGS = re.compile(
    r"(?:^|/)(?:conftest\.py|(?:pytest|tox)\.ini|setup\.cfg|pyproject\.toml|package\.json|\.rspec|\.mocharc\S*"
    r"|phpunit\.xml\S*|(?:jest|vitest|playwright)\.config\.\w+)$"
)
# A test may demand a false value or a true one, so one stub alone could pass it by chance.
_STUB_VALUES = ("None", "object()")


@dataclass(frozen=True)
class RedCheck:
    """Runs a step's tests in a separate worktree, without its change and with it."""

    checker: Checker
    step: PlanStep
    record: ActiveStep
    result: str
    """The tree with the task's work."""

    def require_new_tests(self, changed: Sequence[str]) -> None:
        """Check a task that has `TDD: required`."""
        name = self.step.task.id
        if not (tests := list(filter(TEST_FILE.search, changed))):
            raise Rejected(
                f"{name} has `TDD: required`, and no test file changed.",
                "Write the test, or set `TDD: none`.",
            )
        output = self._require_red_then_green(tests, "`TDD: required`")
        # A test of a new function cannot even load without it, which shows nothing about what it asserts.
        is_unproven = _DID_NOT_LOAD.search(output) or _LACKS_A_NAME.search(output)
        if is_unproven and not (
            self._gained_an_assertion(tests) and self._needs_the_new_code(changed, tests)
        ):
            cause = (
                f"The tests in {listed(tests)} fail without {name}'s change only because a name is missing."
            )
            raise Rejected(cause, "Let them assert what the new code does.", output)

    def require_reproduced(self, changed: Sequence[str]) -> None:
        """Check a task that has `Repro:`."""
        root, name, tests = self.checker.root, self.step.task.id, self.step.task.repro
        start, now = CommitTree(root, self.record.tree).entries, CommitTree(root, self.result).entries
        if missing := [path for path in tests if path not in now]:
            raise Rejected(
                f"{name}'s reproducing test {listed(missing)} is not there.", "Put it back, or write it."
            )
        if edited := [path for path in tests if path in start and start[path].sha != now[path].sha]:
            raise Rejected(
                f"{listed(edited)} reproduces the bug of {name}, so its fix may not edit it.",
                "Undo that. If the test is wrong, commit its correction first.",
            )
        # The test must still fail with the fix's other test files and settings, which could make it skip.
        harness = [path for path in changed if TEST_FILE.search(path) or _RUNNER_SETTINGS.search(path)]
        output = self._require_red_then_green(list(dict.fromkeys([*tests, *harness])), "a reproducing test")
        if _DID_NOT_LOAD.search(output):
            cause = f"{listed(tests)} does not load without {name}'s change, so it reproduces nothing."
            raise Rejected(cause, "Let it fail on what the old code does.", output)

    def _require_red_then_green(self, tests: Sequence[str], demand: str) -> str:
        """Require the tests to fail on the old code and pass on the new. Return what the failure printed."""
        name = self.step.task.id
        if not self.step.commands:
            raise Rejected(f"{name} has {demand}, and no Verification to run its tests.", "Give it one.")
        self.checker.notify("checking that the tests fail without the change")
        red = self._failure_in(working.overlaid(self.checker.root, self.record.base, self.result, tests))
        if red is None:
            cause = f"The tests in {listed(tests)} pass without {name}'s change, so they do not test it."
            raise Rejected(cause, "Write one that fails without it.")
        if (output := self._failure_in(self.result)) is not None:
            cause = f"In a separate worktree the tests fail even with {name}'s change, so that shows nothing."
            raise Rejected(cause, "Let its Verification build what it needs, or set `TDD: none`.", output)
        return red

    def _gained_an_assertion(self, tests: Sequence[str]) -> bool:
        old, new = self._versions(tests)
        added = (
            line
            for path, text in new.items()
            for line in set(decode(text).splitlines()) - set(decode(old.get(path, b"")).splitlines())
        )
        return any(_ASSERTION.search(_NO_ASSERTION.sub("", line)) for line in added)

    def _versions(self, paths: Sequence[str]) -> list[dict[str, bytes]]:
        """Read the files as they were before the task, and as they are after it."""
        trees = (CommitTree(self.checker.root, each) for each in (self.record.base, self.result))
        return [tree.read([path for path in paths if path in tree.files]) for tree in trees]

    def _needs_the_new_code(self, changed: Sequence[str], tests: Sequence[str]) -> bool:
        """Tell whether the tests fail once the new Python functions that they name do nothing."""
        result = CommitTree(self.checker.root, self.result)
        old, new = self._versions([each for each in changed if each.endswith(".py") and each not in tests])
        named = set(re.findall(r"\w+", decode(b"\n".join(self._versions(tests)[1].values()))))
        for value in _STUB_VALUES:
            emptied = {
                path: text
                for path in new
                if (text := stubs.with_stubs(old.get(path, b""), new[path], named, value))
            }
            if not emptied:
                return True
            with Index.private(result) as index:
                index.write(emptied, result.entries)
                tree = index.snapshot().commit
            if self._failure_in(tree) is not None:
                return True
        return False

    def _failure_in(self, tree: str) -> str | None:
        """Run the checks on a tree, in a fresh folder with nothing compiled. Return a failure's output."""
        root = self.checker.root
        with working.worktree(root, self.record.base) as folder:
            working.fill(folder, tree)
            for path in OwnIndex(root).listed(".", "--others", "--directory"):
                link = folder / path
                if link.name in _INSTALLED and link.parent.is_dir() and not os.path.lexists(link):
                    link.symlink_to(root / path)
            # An editable install would otherwise supply the changed code.
            paths = [str(folder), str(folder / "src"), os.environ.get("PYTHONPATH", "")]
            variables = {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
            for command in self.step.commands:
                if failure := self.checker.failure_of(command, folder, variables):
                    return failure.output
        return None
