"""Chooses a plan's next step, begins it and checks it, for `plan next`, `plan done` and `plan run`."""

import posixpath
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace

from viber_gh.errors import BadInput, ViberError, unless_damaged
from viber_gh.formats.plans import homes
from viber_gh.formats.plans.checklists import folders
from viber_gh.formats.plans.lint import lint
from viber_gh.formats.plans.read import SIZE_LIMIT
from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.sent import Sent
from viber_gh.formats.plans.standing import PlanProgress, State, read_standing
from viber_gh.formats.plans.tasks import Role
from viber_gh.formats.sources import Folder, text_of
from viber_gh.git import staging, working
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import OwnIndex
from viber_gh.jobs import trust
from viber_gh.jobs.context import Context
from viber_gh.jobs.plan import checks, choose, lookup, recovery, red_check, scope, ticks
from viber_gh.jobs.plan.active_step import ActiveStep, ActiveStepStore
from viber_gh.jobs.plan.approved_text import ApprovedText
from viber_gh.jobs.plan.backup import Backup
from viber_gh.jobs.plan.base_branch import find_base
from viber_gh.jobs.plan.baseline import Baseline
from viber_gh.jobs.plan.bugfix import BugfixCheck
from viber_gh.jobs.plan.checks import Checker, Rejected
from viber_gh.jobs.plan.guard import Guard
from viber_gh.jobs.plan.scratch import Scratch
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.user import User
from viber_gh.jobs.verify.job import StepTests
from viber_gh.system import files
from viber_gh.system.lazy import cached_property


@dataclass(frozen=True)
class PassedStep:
    """A step that has passed its checks, and is yet to be committed."""

    tree: str
    paths: Sequence[str]
    reply: str
    closing: Mapping[str, str] = field(default_factory=dict)
    """The new text of the plan's files that change with it, besides its progress."""


class StepRunner:
    """Works on the steps of one plan. `notify` tells the user what is being done."""

    def __init__(self, ctx: Context, path: str, notify: Callable[[str], None]) -> None:
        self.checker = Checker(ctx.root, ctx.config.plans.verify_timeout, notify)
        if path.startswith("../"):
            raise BadInput(f"{path} is outside the repository.", "Move it in, such as to .ai_plans/.")
        self.root, self.path, self.notify = ctx.root, path, notify
        self.tests = StepTests(ctx.root, ctx.config.plans.verify_timeout, notify)
        self.baseline = Baseline(self.tests, path, ctx.config.test_command)
        self.store = ActiveStepStore(ctx.root)
        self.source = Folder(ctx.root, limit=SIZE_LIMIT)
        self.scratch = Scratch.of(ctx.root, path)
        self.guard = Guard(self.source, self.scratch, notify)
        self._dry_run = ctx.dry_run
        self.ticks = ticks.Ticks(ctx.root, path)
        self._is_run = lookup.is_in_a_run(ctx, path) or folders.is_open(posixpath.dirname(path))
        has_own_folder = self._is_run or path.startswith(homes.VIPER_PLANS)
        self._folder = f"{posixpath.dirname(path)}/" if has_own_folder else None

    @classmethod
    def open(cls, ctx: Context, name: str | None, notify: Callable[[str], None]) -> "StepRunner":
        """Open the named plan, or else the one with an active step, or else the one that is unfinished."""
        store = ActiveStepStore(ctx.clone.root)
        if not ctx.dry_run:
            # The agent of a run that was killed may have deleted the plan itself.
            with store.locked():
                Backup(ctx.root, notify).recover()
        if name:
            return cls(ctx, lookup.plan_path(ctx, name), notify)
        if (record := store.load()) and (ctx.root / record.plan).exists():
            return cls(ctx, record.plan, notify)
        return cls(ctx, lookup.unfinished_plan(ctx) or lookup.plan_path(ctx, None), notify)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other `plan` commands out, and complete what a killed one left. A dry run does neither."""
        if self._dry_run:
            yield
            return
        with self.store.locked():
            staging.require_ready_to_commit(self.root)
            self._complete_interrupted()
            yield

    @cached_property
    def progress(self) -> PlanProgress:
        plan = lookup.plan_at(self.root, self.path)
        if errors := [each for each in lint(plan) if each.level == "error"]:
            raise ViberError(
                f"The plan fails lint, so it was not started. {errors[0]}",
                f"See all with: viber-gh plan lint {self.path}",
            )
        if (
            plan.is_checklist
            and (record := self.active_step())
            and self.ticks.is_under_way(record, self.head)
        ):
            plan = ticks.reopened(plan, record.task)
        return read_standing(self.source, plan)

    def forget_progress(self) -> None:
        """Have `progress` read again, now that its files have changed."""
        vars(self).pop("progress", None)

    @property
    def head(self) -> str:
        return CommitTree.of(self.root, None).commit

    def open_steps(self) -> list[PlanStep]:
        return [PlanStep(self.progress.plan, task) for task in self.progress.having(State.OPEN)]

    def open_commands(self) -> list[str]:
        return [each.text for step in self.open_steps() for each in step.commands]

    def require_trusted(self, user: User, commands: Sequence[str], *, is_approved: bool) -> None:
        """Require a yes to the plan's text, if it needs one, and to each command that is not trusted."""
        plan = self.progress.plan
        approval = ApprovedText(self.root, plan)
        text = approval.current
        if approval.require(user, is_approved=is_approved):
            trust.remember(self.root, self.open_commands())
        asked = trust.require_trusted(
            user, self.root, commands, flag="--trust", plan=self.path, is_approved=is_approved
        )
        # A review's plan is written anew for each comment.
        if set(asked) & set(self.open_commands()) and not any(task.addresses for task in plan.tasks):
            approval.approve(text)

    def ready(self, *, passing_over: frozenset[str] = frozenset()) -> list[PlanStep]:
        tasks = choose.ready(self.progress, self._begun(), passing_over)
        return [PlanStep(self.progress.plan, task) for task in tasks]

    def choose(self, name: str | None) -> PlanStep | None:
        progress, begun = self.progress, self._begun()
        task = choose.named(progress, begun, name) if name else choose.first(progress, begun)
        return PlanStep(progress.plan, task) if task else None

    def choose_to_finish(self, name: str | None) -> PlanStep | None:
        """Choose as `choose` does. But with no step begun, take the task whose box was just ticked."""
        plan = self.progress.plan
        is_unannounced = plan.is_checklist and self._begun() not in self.progress.open_ids
        if is_unannounced and (task := self.ticks.finished_by_hand(self.head, name)):
            return PlanStep(plan, task)
        return self.choose(name)

    def _begun(self) -> str | None:
        record = self.active_step()
        return record.task if record else None

    def active_step(self, step: PlanStep | None = None) -> ActiveStep | None:
        """Return this plan's active step. With `step`, return it only if it is that one."""
        record = self.store.load()
        if not record or record.plan != self.path:
            return None
        is_other = step and (record.task, record.rounds) != (step.task.id, self._sent(step).rounds)
        return None if is_other else record

    def _sent(self, step: PlanStep) -> Sent:
        if not step.is_review:
            return Sent()
        file = step.plan.beside(Sent.file_for(step.task.review_keys[0]))
        with unless_damaged(file, "Delete it, and run `viber-gh pr-feedback` again."):
            return Sent.parse(text_of(self.source, file))

    def begin(self, step: PlanStep, *, is_driven: bool = False) -> ActiveStep:
        """Note the state of the repository, against which the step's work is later measured."""
        self.baseline.begin(self.progress)
        reply = text_of(self.source, step.reply_file) if step.reply_file else None
        record = ActiveStep(
            self.path,
            step.task.id,
            self.head,
            working.tree_now(self.root),
            is_driven=is_driven,
            reply=reply,
            ignored=working.ignored(self.root),
            terms=step.terms,
            rounds=self._sent(step).rounds,
            repositories=working.repositories(self.root),
        )
        return self.store.save(record)

    def tree(self) -> str:
        """Return the working tree as a git tree."""
        record = self.active_step()
        return working.tree_now(self.root, record.ignored if record else ())

    def uncommitted(self) -> list[str]:
        return [path for path in working.changed(self.root, self.head, self.tree()) if not self.is_own(path)]

    def is_own(self, path: str, *, or_in_its_folder: bool = True) -> bool:
        """Tell whether it is the plan or a file that is kept beside it, which no task need claim."""
        own = (self.path, self.progress.file, self.progress.rulings_file)
        if path in own or (or_in_its_folder and self._folder and path.startswith(self._folder)):
            return True
        plan = self.progress.plan
        return "replies/" in path and any(path == PlanStep(plan, task).reply_file for task in plan.tasks)

    def require_fit_for_fixups(self) -> None:
        """Refuse `--fixup` where it cannot work, before anything is run."""
        if self.commits_progress():
            raise BadInput(
                "This plan's progress is committed with each step, so its fixups would conflict.",
                "Leave --fixup out. It is for a plan that git does not track, such as a review's.",
            )
        find_base(self.root, self.progress.plan)

    def check(
        self, step: PlanStep, record: ActiveStep, *, allow_empty: bool = False, message: str = ""
    ) -> PassedStep:
        """Work out what the step changed, and raise `Rejected` unless that passes all of its checks.

        `message` is the one for its commit, in which a person may accept a weakened test.
        """
        root, tree = self.root, self.tree()
        # A checklist's task may well be to write a page in its folder.
        spares_its_folder = step.may_write and not step.plan.is_checklist
        changed = [
            path
            for path in working.changed(root, record.tree, tree)
            if not self.is_own(path, or_in_its_folder=spares_its_folder and (root / path).exists())
        ]
        if step.plan.is_checklist and record.terms is not None:
            self.ticks.require_no_other(step, record)
        checks.require_in_scope(step, changed)
        checks.require_nothing_hidden(step, record, working.repositories(root))
        # Work on the task's own files may have begun before the step did.
        earlier = filter(step.task.claims, working.changed(root, record.base, tree)) if step.may_write else ()
        paths = sorted({*changed, *earlier})
        result, strays = tree, []
        if step.is_feedback and record.knows_the_start:
            result = scope.without_earlier_work(root, step, record, tree, paths)
            # Stashing other work during the step is no change of the task's.
            paths = sorted(set(paths).intersection(working.changed(root, record.base, result)))
        elif step.is_feedback:
            strays = scope.strays(root, step, tree, paths)
            scope.require_no_half_move(root, tree, strays)
            paths = sorted(set(paths).difference(strays))
        reply = self._sent(step).new_in(self.written_reply(step))
        if step.is_question and not reply:
            raise Rejected(
                f"{step.task.id} is a question, and has no answer.",
                f"Write it in {step.reply_file}. Words of an earlier round do not count.",
            )
        if step.may_write and not (paths or reply or allow_empty or self._may_be_empty(step)):
            other = "add --allow-empty"
            if step.reply_file:
                other = f"write why not, in new words, in {step.reply_file}"
            untracked = f" If {checks.listed(strays)} is its work, `git add` it." if strays else ""
            raise Rejected(f"{step.task.id} changed nothing.", f"Do the task, or {other}.{untracked}")
        if step.task.role:
            bugfix = BugfixCheck(self.tests, self.scratch, step, record, result, paths)
            if step.task.role is Role.REPRODUCE:
                return PassedStep(result, paths, reply, bugfix.require_reproduction())
            bugfix.require_fix(message)
            return PassedStep(result, paths, reply)
        self.run_checks(step.commands, tree, step)
        if step.task.repro:
            red_check.require_reproduced(self.tests, step, record.base, result)
        elif step.task.needs_red_check:
            red_check.require_new_tests(self.tests, step, record.base, result, paths)
        return PassedStep(result, paths, reply)

    def _may_be_empty(self, step: PlanStep) -> bool:
        if step.plan.is_checklist:
            # Many of these only have the tests run, and a tick is the one sign that the agent did anything.
            return bool(step.task.parts) or self.ticks.is_claimed(step)
        # An earlier task may have fixed the check too, which its command then shows.
        return step.task.fixes_a_check and bool(step.commands)

    def written_reply(self, step: PlanStep) -> str:
        return (text_of(self.source, step.reply_file) or "").strip() if step.reply_file else ""

    def keeping(self, own_reply: str | None) -> AbstractContextManager[None]:
        """Protect the ignored files of plans during the block. Only `own_reply` may change among replies."""
        kept = [files.SCRATCH.as_posix(), homes.VIPER_PLANS, *homes.PLAIN_HOMES]
        if self._folder:
            kept.append(self._folder)
        return Backup(self.root, self.notify).keeping(kept, self.scratch, own_reply)

    def run_checks(self, commands: Sequence[Command], tree: str, step: PlanStep | None = None) -> None:
        """Require the commands to pass. Undo what they write, which would be blamed on the next step."""
        branch, head = Checkout(self.root).branch, self.head
        try:
            with self.keeping(None):
                for command in commands:
                    try:
                        self.checker.require_passing(command)
                    except Rejected:
                        if not (step and self.baseline.excuses(step, command, tree)):
                            raise
        finally:
            if Checkout(self.root).branch != branch:
                raise ViberError(f"A check left the branch {branch}.", "Switch back, and mend the check.")
            if has_moved := self.head != head:
                working.undo_commits(self.root, head)
            if (after := self.tree()) != tree:
                saved = self.scratch.save_patch("checks", tree, after)
                working.take_back(self.root, tree, after)
                self.notify(f"what changed during the check was taken back, and is in {saved}")
        if has_moved:
            raise Rejected(
                "A check moved the branch, which was put back.", "Take that command out of the check."
            )

    def commits_progress(self) -> bool:
        """Tell whether this plan's progress belongs in commits."""
        if OwnIndex(self.root).listed(self.path):
            return True
        return self._is_run and not working.is_ignored(self.root, self.path)

    def _complete_interrupted(self) -> None:
        if (record := self.store.load()) and record.guarded:
            self.guard.restore(record.guarded)
            self.store.save(replace(record, guarded={}))
            if self.head != record.base:
                raise ViberError(
                    f"The run was killed during {record.task}, "
                    "and there are new commits, which nothing has checked.",
                    f"If they are the agent's, run `git reset {record.base[:10]}`. Then run this again.",
                )
        if record:
            files.remove_drafts(self.root / record.plan)
        if record and (record.closing or record.commit_subject):
            recovery.resume(self.store, record)
