"""What a step must pass. Nothing here believes what an agent says."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.conventions import TEST_FILE
from viber_gh.counts import first_of
from viber_gh.errors import ViberError
from viber_gh.git import working
from viber_gh.git.staging import OwnIndex
from viber_gh.plans.verification import Command
from viber_gh.work import shell
from viber_gh.work.record import Record
from viber_gh.work.step import Step

_NAMED_PATHS = 8
_INSTALLED = {"node_modules", ".venv", "venv", "vendor", ".env"}


class Rejected(ViberError):
    """The step did not pass."""

    def __init__(self, cause: str, remedy: str = "", output: str = "") -> None:
        super().__init__(cause, remedy)
        self.output = output


def listed(paths: Sequence[str]) -> str:
    return first_of(paths, _NAMED_PATHS)


def require_in_scope(step: Step, changed: Sequence[str]) -> None:
    if changed and not step.may_write:
        remedy = "Undo that. If it is other work of yours, begin afresh with `viber-gh plan next --again`."
        raise Rejected(
            f"{step.type} must leave the files as they are, and {listed(changed)} changed.", remedy
        )
    if not step.may_change_any_file and (outside := [path for path in changed if not step.claims(path)]):
        cause = f"{step.task.id} may change only {listed(step.task.files)}, and {listed(outside)} changed."
        raise Rejected(cause, "Undo that, or add it to its Files. For other work: viber-gh plan next --again")


def require_nothing_hidden(step: Step, record: Record, repositories: Sequence[str]) -> None:
    def has_its_files(folder: str) -> bool:
        return any(f"{each}/".startswith(folder) for each in step.task.files)

    if hiding := [each for each in repositories if not record.had(each) or has_its_files(each)]:
        raise Rejected(
            f"What is in {listed(hiding)} can be neither checked nor committed: it has a .git of its own.",
            "If it is the task's work, make it a plain folder. If not, list it in .git/info/exclude.",
        )


@dataclass(frozen=True)
class Checker:
    root: Path
    seconds: int
    tell: Callable[[str], None]

    def require_passing(self, commands: Sequence[Command]) -> None:
        for command in commands:
            self.tell(f"running {command.text}")
            ran = shell.run(command.text, self.root, self.seconds)
            if ran.exit_code is None:
                cause = f"`{command.text}` did not end within {self.seconds} s."
                raise Rejected(cause, "Mend that, or raise plans.verify-timeout.", ran.output)
            if ran.exit_code != command.exit_code:
                raise Rejected(
                    f"`{command.text}` ended with exit code {ran.exit_code}.", "Mend that first.", ran.output
                )

    def require_red(self, step: Step, base: str, result: str, changed: Sequence[str]) -> None:
        """The tests must fail on the old code, and pass in the same place on the new."""
        name, commands = step.task.id, step.commands
        if not (tests := list(filter(TEST_FILE.search, changed))):
            raise Rejected(
                f"{name} has `TDD: required`, and no test file changed.",
                "Write the test, or set `TDD: none`.",
            )
        if not commands:
            raise Rejected(
                f"{name} has `TDD: required`, and no Verification to run its tests.", "Give it one."
            )
        self.tell("checking that the new tests fail without the change")
        only_tests = working.overlaid(self.root, base, result, tests)
        # Each gets a fresh folder, so that nothing compiled from the one is run in the other.
        if self._failure_in(base, only_tests, commands) is None:
            cause = f"The tests in {listed(tests)} pass without {name}'s change, so they do not test it."
            raise Rejected(cause, "Write one that fails without it.")
        if (output := self._failure_in(base, result, commands)) is not None:
            cause = (
                f"In a separate worktree the tests fail even with {name}'s "
                "change, so their failing shows nothing."
            )
            raise Rejected(cause, "Let its Verification build what it needs, or set `TDD: none`.", output)

    def _failure_in(self, base: str, tree: str, commands: Sequence[Command]) -> str | None:
        with working.worktree(self.root, base) as folder:
            working.fill(folder, tree)
            for path in OwnIndex(self.root).listed(".", "--others", "--directory"):
                link = folder / path
                if link.name in _INSTALLED and link.parent.is_dir() and not os.path.lexists(link):
                    link.symlink_to(self.root / path)
            # An editable install would otherwise supply the changed code.
            paths = [str(folder), str(folder / "src"), os.environ.get("PYTHONPATH", "")]
            variables = {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
            for command in commands:
                ran = shell.run(command.text, folder, self.seconds, variables=variables)
                if ran.exit_code != command.exit_code:
                    return ran.output
        return None
