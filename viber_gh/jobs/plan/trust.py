"""Which commands need a yes before they are run."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress

from viber_gh.config import loading
from viber_gh.errors import BadInput
from viber_gh.formats.plans import verification
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.results import Unreadable
from viber_gh.formats.sources import Committed, text_of
from viber_gh.git import origin
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.system import files


class CommandTrust:
    """A command is trusted if this user has approved or committed it, or if the default branch holds it."""

    def __init__(self, runner: StepRunner, commands: Sequence[str]) -> None:
        self._file = runner.store.folder / "approved"
        self._approved = (files.read_text(self._file, limit=10_000_000) or "").split()
        self.strangers: list[str] = []
        """The authors of commits to the plan or the config that were neither merged nor made here."""
        self.commands = [
            each
            for each in dict.fromkeys(commands)
            if each != verification.NO_STRAY_MARKERS and _digest(each) not in self._approved
        ]
        """Those that are not trusted."""
        if self.commands:
            known = set(self._committed(runner))
            self.commands = [each for each in self.commands if each not in known]

    def _committed(self, runner: StepRunner) -> Iterator[str]:
        checkout = Checkout(runner.root)
        merged = origin.default_branch_head(checkout)
        # pr-feedback copies a command from the config into its plan, so either file can be the source.
        for path in (runner.path, *(each.as_posix() for each in files.CONFIG_PATHS)):
            if not (runner.root / path).exists():
                continue
            strangers = origin.strangers_to(checkout, path, merged)
            self.strangers = sorted({*self.strangers, *strangers})
            for commit in filter(None, {merged, None if strangers else runner.head}):
                with suppress(BadInput, Unreadable):
                    yield from _commands_in(
                        Committed(CommitTree(runner.root, commit), limit=SIZE_LIMIT), path, runner
                    )

    def approve(self) -> None:
        files.write_text(self._file, "\n".join([*self._approved, *map(_digest, self.commands)]) + "\n")


def _commands_in(source: Committed, path: str, runner: StepRunner) -> Iterator[str]:
    if path == runner.path:
        plan = read_plan(source, path)
        yield from (each.text for task in (plan.tasks if plan else ()) for each in task.checks)
    elif text := text_of(source, path):
        settings = loading.parse(text, path)
        yield from (settings.plans.agent.strip(), settings.plans.test, settings.feedback.verify)
        if verify := " ".join(settings.feedback.verify.split()):
            yield from (each.text for each in verification.read(verify))


def _digest(command: str) -> str:
    return hashlib.sha256(command.encode(errors="replace")).hexdigest()
