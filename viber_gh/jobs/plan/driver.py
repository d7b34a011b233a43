"""Gives each step to the agent, until the plan ends, halts or waits for a person."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import Protocol

from viber_gh.errors import ViberError
from viber_gh.formats.plans.tasks import StepType
from viber_gh.formats.sources import text_of
from viber_gh.git import working
from viber_gh.jobs.plan import approval, checks, commit, scope
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.branch_review import take_back_revision
from viber_gh.jobs.plan.brief import output_name
from viber_gh.jobs.plan.checks import Rejected
from viber_gh.jobs.plan.coder import Coder, Idle
from viber_gh.jobs.plan.message import CommitOptions
from viber_gh.jobs.plan.reviewer import NotReviewed, Review, Reviewer
from viber_gh.jobs.plan.runner import PassedStep, StepRunner
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.plan.verdict import ReviewFinding
from viber_gh.jobs.user import User
from viber_gh.system import files

_MOST_IDLE_TRIES = 2


@dataclass(frozen=True)
class StepOutcome:
    """What became of a step, or of one try at it."""

    step: PlanStep
    status: str
    """`done`, `failed` for a try, `set aside`, `halted`, `waiting` or `paused`."""
    reason: str = ""
    output: str = ""
    commit: str | None = None
    patch: str | None = None
    note: str = ""


@dataclass(frozen=True)
class _Exhausted:
    """A step that has used up its tries, and is not set aside yet."""

    step: PlanStep
    record: ActiveStep
    idle_outputs: Sequence[str]
    """What the agent printed in each try, if none of them changed anything."""

    def outcome(self, status: str) -> StepOutcome:
        record = self.record
        return StepOutcome(self.step, status, record.failures[-1], record.failure_output, patch=record.patch)


class RunDisplay(Protocol):
    """Shows a run while it goes on."""

    def live(self) -> AbstractContextManager[object]: ...

    def paused(self) -> AbstractContextManager[None]:
        """Make room for a question."""

    def doing(self, text: str) -> None: ...

    def outcome(self, outcome: StepOutcome) -> None: ...


@dataclass
class Driver:
    """Gives each step to the agent, up to `tries` times, and collects the outcomes."""

    runner: StepRunner
    coder: Coder
    user: User
    display: RunDisplay
    tries: int
    as_fixup: bool
    reviewer: Reviewer | None = None
    outcomes: list[StepOutcome] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)

    def run(self, *, retry: bool) -> str | None:
        """Do all the steps that can be done. If one stops the run, return its status."""
        if retry and (record := self.runner.active_step()) and not record.to_take_back:
            self.runner.store.save(replace(record, failures=[]))
        self._require_claimed()
        if self.coder.tests and self.runner.ready():
            self.runner.baseline.take(self.runner.progress, self.coder.tests[0])
        # An agent that is logged out may exit with 0. So if it changes nothing in the first task, that task
        # is held until the second shows whether the agent has only one answer.
        held = None
        for number, step in enumerate(self._steps(retry=retry)):
            end = self._work(step)
            if isinstance(end, _Exhausted) and end.idle_outputs:
                if number == 0:
                    held = end
                    continue
                if held and set(held.idle_outputs) == set(end.idle_outputs):
                    end = self._halt(end, f"for {held.step.task.id} and {step.task.id}")
            if isinstance(end, StepOutcome) and end.status != "done":
                if held:
                    self._report(held.outcome("failed"))
                self._report(end)
                return end.status
            if held:
                self._conclude(held)
                held = None
            self._conclude(end)
        # No second task could be tried, so the first one's tries are compared with each other.
        if held and len(held.idle_outputs) > 1 and len(set(held.idle_outputs)) == 1:
            self._report(self._halt(held, "in every try"))
            return "halted"
        if held:
            self._conclude(held)
        return None

    def _steps(self, *, retry: bool) -> Iterator[PlanStep]:
        """Yield each step once, as it becomes ready."""
        passed_over = frozenset() if retry else self.runner.progress.set_aside
        while ready := self.runner.ready(passing_over=passed_over):
            yield ready[0]
            passed_over |= {ready[0].task.id}

    def _halt(self, end: _Exhausted, when: str) -> StepOutcome:
        self.runner.store.clear()
        reason = f"The agent changed nothing and printed the same {when}, so it seems unable to work."
        return StepOutcome(end.step, "halted", reason, end.idle_outputs[-1])

    def _conclude(self, end: StepOutcome | _Exhausted) -> None:
        if isinstance(end, _Exhausted):
            commit.set_aside(self.runner, end.record)
            end = end.outcome("set aside")
        self._report(end)

    def _report(self, outcome: StepOutcome) -> None:
        self.outcomes.append(outcome)
        self.display.outcome(outcome)

    def _is_approved(self, step: PlanStep, agent_output: str) -> bool:
        with self.display.paused():
            self.user.quote(agent_output)
            return approval.approves(self.user, step)

    def _require_claimed(self) -> None:
        """Refuse to start if an uncommitted change belongs to no open task."""
        runner = self.runner
        # Only a step that this command began, on this very commit, can be taken up where it was.
        if (record := runner.active_step()) and not (record.is_driven and record.base == runner.head):
            runner.store.clear()
        elif record and record.to_take_back:
            self._take_back(record)
        steps = runner.open_steps()
        dirty, record = runner.uncommitted(), runner.active_step()
        if record and (step := next((each for each in steps if each.task.id == record.task), None)):
            dirty = self._not_the_steps(step, record, dirty)
        if loose := [path for path in dirty if not any(each.task.claims(path) for each in steps)]:
            cause = f"No open task claims the uncommitted changes to {checks.listed(loose)}."
            raise ViberError(cause, "Commit or stash them first.")
        if dirty and not record:
            saved = runner.scratch.save_patch("yours", runner.head, runner.tree())
            runner.notify(f"your changes to {checks.listed(dirty)} join their tasks; a copy is in {saved}")

    def _not_the_steps(self, step: PlanStep, record: ActiveStep, dirty: list[str]) -> list[str]:
        """Return the changes older than the interrupted step. Refuse later ones that may be the user's."""
        root, tree = self.runner.root, self.runner.tree()
        since = {path for path in working.changed(root, record.tree, tree) if not self.runner.is_own(path)}
        remedy = "Stash or undo them first."
        if not step.task.may_change_any_file:
            suspect = since
        elif record.left:
            suspect = since & set(working.changed(root, record.left, tree))
        elif step.is_feedback:
            # After a kill nothing tells whose a change is, and an untracked file may be a secret.
            suspect = set(scope.strays(root, step, tree, sorted(since)))
            remedy = "If they are the task's, `git add` them. If not, stash or move them."
        else:
            suspect = set()
        if foreign := sorted(path for path in suspect if not (step.may_write and step.task.claims(path))):
            cause = (
                f"{step.task.id} was interrupted, and does not claim the changes to {checks.listed(foreign)}."
            )
            raise ViberError(cause, remedy)
        return [path for path in dirty if path not in since]

    def _work(self, step: PlanStep) -> StepOutcome | _Exhausted:
        """Try the step until it is done, stops the run, or has used up its tries."""
        runner = self.runner
        record = runner.active_step(step) or runner.begin(step, is_driven=True)
        idle_tries, idle_outputs, earlier_tries = 0, [], len(record.failures)
        while len(record.failures) < self.tries:
            try:
                if step.is_for_agent and not record.is_worked:
                    if (output := self.coder.work(step, record)) is not None:
                        idle_outputs.append(output)
                    record = runner.store.save(replace(record, is_worked=True))
                passed = runner.check(step, record)
                agent_output = self._output_of(step)
                if self.reviewer and step.may_write and passed.paths:
                    passed = self._reviewed(self.reviewer, step, record, passed)
                if step.needs_a_yes and not self._is_approved(step, agent_output):
                    return StepOutcome(step, "waiting", "It waits for a person's yes.")
                options = CommitOptions(agent_output=agent_output, as_fixup=self.as_fixup)
                finished = commit.finish(runner, step, record, passed, options)
                status = "paused" if step.type is StepType.PAUSE else "done"
                if left := sorted(set(runner.uncommitted()).intersection(passed.paths)):
                    runner.notify(f"a hook changed {checks.listed(left)}, and did not add that to the commit")
                return StepOutcome(step, status, commit=finished.commit, note=finished.note)
            except NotReviewed as failure:
                reason = f"{failure.cause} The task's work is kept, and is not committed."
                return StepOutcome(step, "halted", reason, failure.output)
            except Rejected as rejection:
                if not step.is_for_agent:
                    runner.store.clear()
                    return StepOutcome(step, "halted", rejection.cause, rejection.output)
                record = self._after_failure(step, record, rejection)
                idle_tries = idle_tries + 1 if isinstance(rejection, Idle) else 0
                if idle_tries >= min(self.tries, _MOST_IDLE_TRIES):
                    # Whatever stops it, such as a login or a quota, would use up every other task too.
                    runner.store.clear()
                    reason = (
                        f"{rejection.cause} It changed none of the task's files, so it seems unable to work."
                    )
                    return StepOutcome(step, "halted", reason, rejection.output)
                if len(record.failures) < self.tries:
                    self._report(StepOutcome(step, "failed", rejection.cause, patch=record.patch))
        was_always_idle = len(idle_outputs) == len(record.failures) - earlier_tries
        return _Exhausted(step, record, idle_outputs if was_always_idle else ())

    def _output_of(self, step: PlanStep) -> str:
        return text_of(self.runner.source, self.runner.scratch.path(output_name(step))) or ""

    def _reviewed(
        self, reviewer: Reviewer, step: PlanStep, record: ActiveStep, passed: PassedStep
    ) -> PassedStep:
        """Have the step's work reviewed and revised. Return the last version that passed its checks."""
        runner = self.runner

        def revise(findings: Sequence[ReviewFinding]) -> tuple[str, str]:
            nonlocal passed
            before = runner.tree()
            try:
                self.coder.work(step, record, findings)
                passed, answer = runner.check(step, record), self._output_of(step)
            except Rejected as rejection:
                answer = take_back_revision(runner, step.task.id, before, rejection)
            runner.store.save(record)
            return working.overlaid(runner.root, record.base, passed.tree, passed.paths), answer

        tree = working.overlaid(runner.root, record.base, passed.tree, passed.paths)
        self.reviews.append(review := reviewer.review(step.task, record.base, tree, revise))
        return replace(passed, closing={**passed.closing, **reviewer.record(review)})

    def _after_failure(self, step: PlanStep, record: ActiveStep, rejection: Rejected) -> ActiveStep:
        """Save the failed try's changes as a patch, record why it failed, and take them back."""
        runner, tree = self.runner, self.runner.tree()
        for made in filterfalse(record.had, working.repositories(runner.root)):
            runner.notify(f"{made} was moved to {runner.scratch.take_in(step.task.id, made)}")
        patch = record.patch
        if tree != record.tree:
            patch = runner.scratch.save_patch(step.task.id, record.tree, tree)
        failed = replace(
            record,
            failures=[*record.failures, rejection.cause],
            failure_output=rejection.output,
            patch=patch,
            to_take_back=tree,
            is_worked=False,
        )
        return self._take_back(runner.store.save(failed))

    def _take_back(self, record: ActiveStep) -> ActiveStep:
        runner = self.runner
        working.take_back(runner.root, record.tree, record.to_take_back)
        # A reply that tells of the failed change must never be posted.
        plan = runner.progress.plan
        step = PlanStep(plan, next(each for each in plan.tasks if each.id == record.task))
        if step.reply_file and (reply := text_of(runner.source, step.reply_file)) not in (None, record.reply):
            runner.scratch.save_anew(f"{record.task}-reply", ".md", (reply or "").encode())
            files.write_text(runner.root / step.reply_file, record.reply or "")
        return runner.store.save(replace(record, to_take_back=""))
