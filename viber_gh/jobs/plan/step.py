"""What a task allows and demands, whatever the layout of its plan."""

from collections.abc import Sequence
from dataclasses import dataclass

from viber_gh.formats.plans.results import Command
from viber_gh.formats.plans.tasks import Criterion, Layout, Plan, StepType, Task


@dataclass(frozen=True)
class PlanStep:
    """A task, together with the plan that it is in."""

    plan: Plan
    task: Task

    @property
    def type(self) -> StepType:
        return self.task.type or StepType.IMPLEMENT

    @property
    def may_write(self) -> bool:
        return self.type is StepType.IMPLEMENT

    @property
    def is_for_agent(self) -> bool:
        return self.type not in (StepType.VERIFY, StepType.PAUSE) and not self.only_sums_up

    @property
    def only_sums_up(self) -> bool:
        """Whether it is no more than a title above its subtasks, and so is done when they are."""
        return bool(self.task.parts) and "\n" not in self.task.text

    @property
    def parents(self) -> list[Task]:
        return [task for task in self.plan.tasks if task.id in self.task.parents]

    @property
    def criteria(self) -> list[Criterion]:
        """Those that it covers. OpenSpec ties none to a task, so there it is all of the change's."""
        own = [each for each in self.plan.criteria if each.id in self.task.covers]
        return own or (list(self.plan.criteria) if self.plan.layout is Layout.OPENSPEC else [])

    @property
    def needs_a_yes(self) -> bool:
        return self.type in (StepType.PROPOSE, StepType.REVIEW) or self.task.is_checked_by_eye

    @property
    def is_review(self) -> bool:
        """Whether it answers a reviewer. A Review step, which waits for a yes, does not."""
        return bool(self.task.review_keys)

    @property
    def is_feedback(self) -> bool:
        """Whether it comes from a review or a failed check. Its commit is then named for what it does."""
        return self.is_review or self.task.fixes_a_check

    @property
    def reply_file(self) -> str | None:
        """Where a review task's reply is written. It is named for the task's first key."""
        return self.plan.beside(f"replies/{self.task.review_keys[0]}.md") if self.is_review else None

    @property
    def is_question(self) -> bool:
        return self.is_review and self.task.verification.startswith("test -s ")

    @property
    def commands(self) -> list[Command]:
        return [] if self.is_question else list(self.task.checks)

    @property
    def terms(self) -> list[str]:
        """All that decides whether it passes. step.json stores it, so this format must not change."""
        task = self.task
        checks = [f"Command(text={each.text!r}, exit_code={each.exit_code})" for each in self.commands]
        if not self.is_review:
            checks += (f"prints {each.prints}" for each in self.commands if each.prints is not None)
        checks += [task.role] if task.role else []
        checks += [task.title] if task.has_box else []  # Its words are all that it demands.
        return [self.type, str(task.needs_red_check), *task.files, *task.repro, *checks]

    def may_change(self, path: str) -> bool:
        return self.task.may_change_any_file or self.task.claims(path)


@dataclass(frozen=True)
class StepPreview:
    """What `plan done` or `plan run` would run, as the result of a dry run."""

    steps: Sequence[PlanStep]
    agent_command: str | None = None
    tests: Sequence[Command] = ()
    text: str = ""
    """What the user has yet to approve of the plan."""
    exit_code = 0
