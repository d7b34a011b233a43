"""Checks a step's changes and runs its commands. Nothing here believes what an agent says."""

from collections.abc import Callable, Sequence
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

    def require_passing(self, command: Command) -> None:
        self.notify(f"running {command.text}")
        result = shell.run_check(command, self.root, self.seconds, {})
        if not (cause := shell.shortfall(command, result, self.seconds)):
            return
        remedy = "Mend that first."
        if result.exit_code is None:
            remedy = "Mend that, or raise plans.verify-timeout."
        elif result.exit_code != command.exit_code and shell_text.has_pipe(command.text):
            remedy += " Each command of a pipe must succeed."
        raise Rejected(cause, remedy, result.output)
