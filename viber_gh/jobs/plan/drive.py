"""`plan run`: gives each step to the agent, until the plan ends, halts or waits for a person."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from viber_gh.errors import BadInput, ViberError
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.standing import State
from viber_gh.formats.plans.tasks import StepType
from viber_gh.formats.sources import text_of
from viber_gh.git import working
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import OwnIndex
from viber_gh.jobs.plan import checks, ledger, scope
from viber_gh.jobs.plan.agent import ROLES, Agent
from viber_gh.jobs.plan.brief import brief, output_name
from viber_gh.jobs.plan.checks import Rejected
from viber_gh.jobs.plan.desk import StepRunner
from viber_gh.jobs.plan.keep import Hooks
from viber_gh.jobs.plan.message import Request
from viber_gh.jobs.plan.record import ActiveStep
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.system import files

_COMMAND_NOT_FOUND = 127
_MOST_IDLE_TRIES = 2


class _Idle(Rejected):
    """The agent failed without changing any of the task's files."""


@dataclass(frozen=True)
class StepOutcome:
    step: PlanStep
    status: str
    """`done`, `failed` for a try, `set aside`, `halted`, `waiting` or `paused`."""
    reason: str = ""
    output: str = ""
    commit: str | None = None
    patch: str | None = None
    note: str = ""


@dataclass
class Driver:
    desk: StepRunner
    agent: Agent
    tries: int
    report: Callable[[StepOutcome], None]
    approve: Callable[[PlanStep, str], bool]
    """Is given what the agent said."""
    as_fixup: bool = False
    tests: Sequence[Command] = ()
    """The project's own, which end the run."""
    outcomes: list[StepOutcome] = field(default_factory=list)

    def run(self, *, retry: bool) -> bool:
        """Returns whether it came to the end of what can be done."""
        if retry and (record := self.desk.in_hand()) and not record.to_take_back:
            self.desk.records.save(replace(record, failures=[]))
        self._require_claimed()
        passed_over = frozenset() if retry else self.desk.standing.set_aside
        while ready := self.desk.ready(passing_over=passed_over):
            outcome = self._note(self._work(ready[0]))
            if outcome.status == "set aside":
                passed_over |= {ready[0].task.id}
            elif outcome.status != "done":
                return False
        return True

    def test(self) -> Rejected | None:
        try:
            with self.desk.leaving_no_trace(self.desk.tree()):
                self.desk.checker.require_passing(self.tests)
        except Rejected as rejection:
            return rejection
        return None

    def _note(self, outcome: StepOutcome) -> StepOutcome:
        self.outcomes.append(outcome)
        self.report(outcome)
        return outcome

    def _require_claimed(self) -> None:
        desk = self.desk
        # Only a step that this command began, on this very commit, can be taken up where it was.
        if (record := desk.in_hand()) and not (record.is_driven and record.base == desk.head):
            desk.records.clear()
        elif record and record.to_take_back:
            self._take_back(record)
        steps = [PlanStep(desk.standing.plan, task) for task in desk.standing.having(State.OPEN)]
        dirty, record = desk.uncommitted(), desk.in_hand()
        if record and (step := next((each for each in steps if each.task.id == record.task), None)):
            dirty = self._not_the_steps(step, record, dirty)
        if loose := [path for path in dirty if not any(each.claims(path) for each in steps)]:
            cause = f"No open task claims the uncommitted changes to {checks.listed(loose)}."
            raise ViberError(cause, "Commit or stash them first.")
        if dirty and not record:
            saved = desk.scratch.save_patch("yours", desk.head, desk.tree())
            desk.checker.tell(
                f"your changes to {checks.listed(dirty)} join their tasks; a copy is in {saved}"
            )

    def _not_the_steps(self, step: PlanStep, record: ActiveStep, dirty: list[str]) -> list[str]:
        """What was changed since an interruption must be neither committed nor taken back as the agent's."""
        root, tree = self.desk.root, self.desk.tree()
        since = {path for path in working.changed(root, record.tree, tree) if not self.desk.is_own(path)}
        remedy = "Stash or undo them first."
        if not step.may_change_any_file:
            suspect = since
        elif record.left:
            suspect = since & set(working.changed(root, record.left, tree))
        elif step.is_review:
            # After a kill nothing tells whose a change is, and an untracked file may be a secret.
            suspect = set(scope.strays(root, step, tree, sorted(since)))
            remedy = "If they are the task's, `git add` them. If not, stash or move them."
        else:
            suspect = set()
        if strange := sorted(path for path in suspect if not (step.may_write and step.claims(path))):
            cause = (
                f"{step.task.id} was interrupted, and does not claim the changes to {checks.listed(strange)}."
            )
            raise ViberError(cause, remedy)
        return [path for path in dirty if path not in since]

    def _work(self, step: PlanStep) -> StepOutcome:
        desk = self.desk
        record = desk.in_hand(step) or desk.begin(step, is_driven=True)
        idle_tries = 0
        while len(record.failures) < self.tries:
            try:
                if step.is_for_agent and not record.is_worked:
                    self._give_to_agent(step, record)
                    record = desk.records.save(replace(record, is_worked=True))
                passed = desk.check(step, record)
                said = text_of(desk.source, desk.scratch.path(output_name(step))) or ""
                if step.needs_a_yes and not self.approve(step, said):
                    return StepOutcome(step, "waiting", "It waits for a person's yes.")
                request = Request(agent_output=said, as_fixup=self.as_fixup)
                finished = desk.finish(step, record, passed, request)
                status = "paused" if step.type is StepType.PAUSE else "done"
                if left := sorted(set(desk.uncommitted()).intersection(passed.paths)):
                    desk.checker.tell(
                        f"a hook changed {checks.listed(left)}, and did not add that to the commit"
                    )
                return StepOutcome(step, status, commit=finished.commit, note=finished.note)
            except Rejected as rejection:
                if not step.is_for_agent:
                    desk.records.clear()
                    return StepOutcome(step, "halted", rejection.cause, rejection.output)
                record = self._after_failure(step, record, rejection)
                idle_tries = idle_tries + 1 if isinstance(rejection, _Idle) else 0
                if idle_tries >= min(self.tries, _MOST_IDLE_TRIES):
                    # Whatever stops it, such as a login or a quota, would use up every other task too.
                    desk.records.clear()
                    reason = (
                        f"{rejection.cause} It changed none of the task's files, so it seems unable to work."
                    )
                    return StepOutcome(step, "halted", reason, rejection.output)
                if len(record.failures) < self.tries:
                    self._note(StepOutcome(step, "failed", rejection.cause, patch=record.patch))
        desk.set_aside(step, record, record.patch)
        return StepOutcome(step, "set aside", record.failures[-1], record.failure_output, patch=record.patch)

    def _role_for(self, step: PlanStep, record: ActiveStep) -> str:
        """That of the task's own model, and one higher after each failed try."""
        model = step.task.model
        level = self.agent.level_of(model) if model else 0
        if level is None and not record.failures:
            self.desk.checker.tell(
                f"{step.task.id} names the model `{model}`, which is no role's in plans.models"
            )
        return ROLES[min((level or 0) + len(record.failures), len(ROLES) - 1)]

    def _give_to_agent(self, step: PlanStep, record: ActiveStep) -> None:
        desk, role = self.desk, self._role_for(step, record)
        text = f"{brief(desk, step, record, for_agent=True)}\n"
        prompt = desk.scratch.save("prompt.md", text.encode(errors="replace"))
        guarded = desk.texts([desk.path, ledger.progress_path(desk.standing)])
        branch, index = Checkout(desk.root).branch, OwnIndex(desk.root).snapshot()
        desk.checker.tell(f"{step.task.name}: with the {role} model")
        desk.records.save(replace(record, guarded=guarded, left=""))
        hooks, allowed = Hooks(desk.root), [each.text for each in (*step.commands, *self.tests)]
        try:
            with desk.keeping(step.reply_file):
                ran = self.agent.run(desk.root, role, step.task.id, prompt, allowed)
        except KeyboardInterrupt:
            hooks.put_back(desk.scratch)
            self._restore(record, branch, index, guarded)
            desk.records.save(replace(record, left=desk.tree()))
            raise
        tampered = [*hooks.put_back(desk.scratch), *self._restore(record, branch, index, guarded)]
        tree = desk.tree()
        if deleted := [path for path in record.ignored if not os.path.lexists(desk.root / path)]:
            desk.checker.tell(
                f"the agent deleted {checks.listed(deleted)}, which git ignores and cannot restore"
            )
        if ran.exit_code == _COMMAND_NOT_FOUND and tree == record.tree:
            desk.records.clear()
            raise BadInput(
                f"The agent could not be started: {ran.output[-300:]}", "Install it, or name another."
            )
        desk.scratch.save(output_name(step), ran.output.encode())
        # An agent may leave a log of its own before it gives up.
        changed = working.changed(desk.root, record.tree, tree)
        has_worked = tampered or any(step.may_change_any_file or step.claims(path) for path in changed)
        failure = Rejected if has_worked else _Idle
        if ran.exit_code is None:
            raise failure(f"The agent did not end within {self.agent.seconds} s.", output=ran.output)
        if ran.exit_code:
            raise failure(f"The agent ended with exit code {ran.exit_code}.", output=ran.output)
        if tampered:
            raise Rejected(f"The agent changed {checks.listed(tampered)}, which only you and viber-gh may.")
        yours, left = (set(working.changed(desk.root, record.base, each)) for each in (record.tree, tree))
        if wiped := sorted(yours - left):
            raise Rejected(f"The agent threw away the uncommitted changes to {checks.listed(wiped)}.")

    def _restore(
        self, record: ActiveStep, branch: str | None, index: CommitTree, guarded: dict[str, str | None]
    ) -> list[str]:
        """Agents commit and stage, whatever they are told. Returns the guarded files that it had changed."""
        desk, own = self.desk, OwnIndex(self.desk.root)
        if Checkout(desk.root).branch != branch:
            desk.records.clear()
            raise ViberError(
                f"The agent left the branch {branch}, so the run was stopped.", "Look at `git status`."
            )
        if desk.head != record.base or own.listed(".", "--unmerged"):
            working.undo_commits(desk.root, record.base)
        own.take(index, working.changed(desk.root, index.commit, own.snapshot().commit))
        return desk.restore(guarded)

    def _after_failure(self, step: PlanStep, record: ActiveStep, rejection: Rejected) -> ActiveStep:
        desk, tree = self.desk, self.desk.tree()
        for made in filterfalse(record.had, working.repositories(desk.root)):
            desk.checker.tell(f"{made} was moved to {desk.scratch.take_in(step.task.id, made)}")
        patch = (
            desk.scratch.save_patch(step.task.id, record.tree, tree) if tree != record.tree else record.patch
        )
        failed = replace(
            record,
            failures=[*record.failures, rejection.cause],
            failure_output=rejection.output,
            patch=patch,
            to_take_back=tree,
            is_worked=False,
        )
        return self._take_back(desk.records.save(failed))

    def _take_back(self, record: ActiveStep) -> ActiveStep:
        desk = self.desk
        working.take_back(desk.root, record.tree, record.to_take_back)
        # A reply that tells of the failed change must never be posted.
        step = next(
            PlanStep(desk.standing.plan, each) for each in desk.standing.plan.tasks if each.id == record.task
        )
        if step.reply_file and (reply := text_of(desk.source, step.reply_file)) not in (None, record.reply):
            desk.scratch.save_anew(f"{record.task}-reply", ".md", (reply or "").encode())
            files.write_text(desk.root / step.reply_file, record.reply or "")
        return desk.records.save(replace(record, to_take_back=""))
