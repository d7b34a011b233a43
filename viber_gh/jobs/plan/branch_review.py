"""The review of the whole branch, with which `plan run --review` ends."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from viber_gh.errors import BadInput
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import State
from viber_gh.git import working
from viber_gh.jobs.agent import Agent
from viber_gh.jobs.plan import commit, rules
from viber_gh.jobs.plan.base_branch import find_base
from viber_gh.jobs.plan.brief import spec_of
from viber_gh.jobs.plan.checks import Rejected
from viber_gh.jobs.plan.reviewer import BRANCH, Review, Reviewer
from viber_gh.jobs.plan.runner import StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.plan.verdict import ReviewFinding
from viber_gh.jobs.plan.watched import Watch
from viber_gh.templating.render import render_uncached


@dataclass(frozen=True)
class BranchReview:
    """Has the branch reviewed, and commits what the coder makes of each round's findings."""

    runner: StepRunner
    coder: Agent
    reviewer: Reviewer
    tests: Sequence[Command]

    def run(self) -> Review | None:
        """Review the branch, unless it changes nothing but the plan."""
        runner, base = self.runner, self.runner.baseline.commit
        with suppress(BadInput):
            fork = find_base(runner.root, runner.progress.plan)
            base = fork.fork_point if fork.commits else base
        if all(map(runner.is_own, working.changed(runner.root, base, runner.head))):
            return None
        review = self.reviewer.review(None, base, runner.head, self._revise)
        if closing := self.reviewer.record(review):
            commit.apart_from_tasks(
                runner, BRANCH, (), closing, "chore(viber): record what the review leaves open"
            )
        return review

    @property
    def _steps(self) -> list[PlanStep]:
        progress = self.runner.progress
        steps = (PlanStep(progress.plan, task) for task in progress.having(State.DONE))
        return [each for each in steps if each.may_write]

    def _may_change(self, path: str) -> bool:
        is_frozen = any(path in step.task.repro for step in self._steps)
        return not (is_frozen or self.runner.is_own(path)) and any(
            step.may_change(path) for step in self._steps
        )

    def _revise(self, findings: Sequence[ReviewFinding]) -> tuple[str, str]:
        runner, plan, before = self.runner, self.runner.progress.plan, self.runner.tree()
        checks = {each: step for step in self._steps for each in step.commands}
        is_limited = not any(step.task.may_change_any_file for step in self._steps)
        prompt = render_uncached(
            "work/revision.md",
            plan=plan,
            spec=spec_of(runner.root, plan),
            findings=findings,
            files=list(dict.fromkeys(path for step in self._steps for path in step.task.files))
            if is_limited
            else [],
            frozen=[path for step in self._steps for path in step.task.repro],
            commands=list(checks),
            rules=rules.for_paths(runner.root, [each.path for each in findings]),
        )
        commands = [each.text for each in (*checks, *self.tests)]
        guarded = list(dict.fromkeys([runner.path, runner.progress.file]))
        watch = Watch(self.coder, "coder", runner.scratch, runner.notify, self._may_change, guarded, commands)
        done = watch.run("default", BRANCH, prompt.strip())
        try:
            if done.fault:
                raise Rejected(done.fault)
            for command, step in checks.items() if done.changed else ():
                runner.run_checks([command], runner.tree(), step)
        except Rejected as rejection:
            return runner.head, take_back_revision(runner, BRANCH, before, rejection)
        if done.changed:
            body = "\n".join(f"- {each.path}:{each.line}" for each in findings if each.is_blocking)
            commit.apart_from_tasks(
                runner, BRANCH, done.changed, {}, "Address the review of the branch", body
            )
        return runner.head, done.output


def take_back_revision(runner: StepRunner, name: str, before: str, rejection: Rejected) -> str:
    """Undo a revision that failed its checks, and return what to tell the reviewer of it."""
    if (after := runner.tree()) != before:
        saved = runner.scratch.save_patch(f"{name}-revision", before, after)
        working.take_back(runner.root, before, after)
        runner.notify(f"the revision was taken back, and is in {saved}. {rejection.cause}")
    return f"The revision failed its checks, and was taken back. {rejection.cause}"
