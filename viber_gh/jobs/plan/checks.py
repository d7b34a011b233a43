"""Checks a step's changes and runs its commands. Nothing here believes what an agent says."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.formats.plans import shell_text
from viber_gh.formats.plans.results import Command
from viber_gh.jobs import shell
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.text.counts import first_of

_NAMED_PATHS = 8


class Rejected(ViberError):
    """The step did not pass. `output` is the end of what the failed command printed."""

    def __init__(self, cause: str, remedy: str = "", output: str = "") -> None:
        super().__init__(cause, remedy)
        self.output = output


def listed(paths: Sequence[str]) -> str:
    return first_of(paths, _NAMED_PATHS)


def require_in_scope(step: PlanStep, changed: Sequence[str]) -> None:
    if changed and not step.may_write:
        remedy = "Undo that. If it is other work of yours, begin afresh with `viber-gh plan next --again`."
        raise Rejected(
            f"{step.type} must leave the files as they are, and {listed(changed)} changed.", remedy
        )
    if outside := [path for path in changed if not step.may_change(path)]:
        cause = f"{step.task.id} may change only {listed(step.task.files)}, and {listed(outside)} changed."
        raise Rejected(cause, "Undo that, or add it to its Files. For other work: viber-gh plan next --again")


def require_nothing_hidden(step: PlanStep, record: ActiveStep, repositories: Sequence[str]) -> None:
    """Reject work inside a nested repository, which no tree shows."""

    def has_its_files(folder: str) -> bool:
        return any(f"{each}/".startswith(folder) for each in step.task.files)

    if hiding := [each for each in repositories if not record.had(each) or has_its_files(each)]:
        raise Rejected(
            f"What is in {listed(hiding)} can be neither checked nor committed: it has a .git of its own.",
            "If it is the task's work, make it a plain folder. If not, list it in .git/info/exclude.",
        )


@dataclass(frozen=True)
class Checker:
    """Runs checks with a time limit, and compares their results with what the plan demands."""

    root: Path
    seconds: int
    notify: Callable[[str], None]

    def require_passing(self, commands: Sequence[Command]) -> None:
        for command in commands:
            self.notify(f"running {command.text}")
            if failure := self.failure_of(command, self.root, {}):
                raise failure

    def failure_of(self, command: Command, folder: Path, variables: Mapping[str, str]) -> Rejected | None:
        result = shell.run_check(command, folder, self.seconds, variables)
        if result.exit_code is None:
            cause = f"`{command.text}` did not end within {self.seconds} s."
            return Rejected(cause, "Mend that, or raise plans.verify-timeout.", result.output)
        if result.exit_code != command.exit_code:
            cause = f"`{command.text}` ended with exit code {result.exit_code}"
            cause += f", and must end with {command.exit_code}." if command.exit_code else "."
            of_pipes = " Each command of a pipe must succeed." if shell_text.has_pipe(command.text) else ""
            return Rejected(cause, f"Mend that first.{of_pipes}", result.output)
        if command.prints == "" and result.printed.strip():
            return Rejected(f"`{command.text}` must print nothing.", "Mend that first.", result.output)
        if command.prints and not _holds(f"{result.printed}\n{result.output}", command.prints):
            cause = f"`{command.text}` did not print `{command.prints}`."
            return Rejected(cause, "Mend that first.", result.output)
        return None


def _holds(output: str, value: str) -> bool:
    """Tell whether the output has the value as a whole: neither 142 nor 42.5 is 42."""
    words = r"\s+".join(map(re.escape, value.split()))
    return bool(re.search(rf"(?<!\w)(?<!\d[.,])(?<!-(?=\d)){words}(?!\w|[.,]\d)", output))
