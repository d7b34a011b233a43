"""Runs the user's agent on one step, and undoes what no agent may do."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from viber_gh.errors import ViberError
from viber_gh.formats.plans.results import Command
from viber_gh.git import working
from viber_gh.jobs.agent import ROLES, Agent
from viber_gh.jobs.plan import checks, watched
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.brief import brief, output_name
from viber_gh.jobs.plan.checks import Rejected
from viber_gh.jobs.plan.guard import Hooks
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.plan.verdict import ReviewFinding
from viber_gh.jobs.plan.watched import GitState


class Idle(Rejected):
    """The agent failed without changing any of the task's files."""


@dataclass(frozen=True)
class Coder:
    """The agent that does a plan's steps."""

    runner: StepRunner
    agent: Agent
    tests: Sequence[Command]
    """The project's own, which the agent may run too."""

    def _role_for(self, step: PlanStep, record: ActiveStep) -> str:
        """Choose the role of the task's own model, and one higher after each failed try."""
        model = step.task.model
        level = self.agent.level_of(model) if model else 0
        if level is None and not record.failures:
            self.runner.notify(
                f"{step.task.id} names the model `{model}`, which is no role's in plans.models"
            )
        return ROLES[min((level or 0) + len(record.failures), len(ROLES) - 1)]

    def work(self, step: PlanStep, record: ActiveStep, findings: Sequence[ReviewFinding] = ()) -> str | None:
        """Run the agent once. If it ends well without changing anything, return what it printed."""
        runner, role = self.runner, self._role_for(step, record)
        text = f"{brief(runner, step, record, for_agent=True, review=findings)}\n"
        prompt = runner.scratch.save("prompt.md", text.encode(errors="replace"))
        guarded = runner.guard.read([runner.path, runner.progress.file])
        config, hooks = runner.guard.read(runner.guard.git_config), Hooks(runner.root)
        state = GitState.of(runner.root)
        runner.notify(f"{step.task.name}: with the {role} model")
        runner.store.save(replace(record, guarded=config | guarded, left=""))
        allowed = [each.text for each in (*step.commands, *self.tests)]
        try:
            with runner.keeping(step.reply_file):
                try:
                    result = self.agent.run(runner.root, role, step.task.id, prompt, allowed)
                finally:
                    # These come first, since git must not run under the agent's config.
                    tampered = [*runner.guard.restore(config), *hooks.put_back(runner.scratch)]
        except KeyboardInterrupt:
            self._restore(step, state, guarded)
            runner.store.save(replace(record, left=runner.tree()))
            raise
        tampered += self._restore(step, state, guarded)
        tree = runner.tree()
        if deleted := [path for path in record.ignored if not os.path.lexists(runner.root / path)]:
            runner.notify(f"the agent deleted {checks.listed(deleted)}, which git ignores and cannot restore")
        if result.exit_code == watched.COMMAND_NOT_FOUND and tree == record.tree:
            runner.store.clear()
            raise watched.not_started(result)
        runner.scratch.save(output_name(step), result.output.encode())
        # An agent may leave a log of its own before it gives up.
        changed = working.changed(runner.root, record.tree, tree)
        has_worked = tampered or any(step.may_change(path) for path in changed)
        if cause := watched.failure_of(result, self.agent):
            raise (Rejected if has_worked else Idle)(cause, output=result.output)
        if tampered:
            raise Rejected(f"The agent changed {checks.listed(tampered)}, which only you and viber-gh may.")
        yours, left = (set(working.changed(runner.root, record.base, each)) for each in (record.tree, tree))
        if wiped := sorted(yours - left):
            raise Rejected(f"The agent threw away the uncommitted changes to {checks.listed(wiped)}.")
        has_replied = runner.written_reply(step) != (record.reply or "").strip()
        return None if changed or has_replied else result.output

    def _restore(self, step: PlanStep, state: GitState, guarded: dict[str, str | None]) -> list[str]:
        """Undo the agent's commits and staging, and return the guarded files that it had changed."""
        try:
            state.restore()
        except ViberError:
            self.runner.store.clear()
            raise
        self.runner.ticks.take_back_own(step, guarded)
        return self.runner.guard.restore(guarded)
