"""VIPER's five rules for the order of typed steps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from viber_gh.formats.plans.tasks import Plan, StepType, Task
from viber_gh.text.findings import Finding

_PHASES = {
    StepType.EXPLORE: "exploration",
    StepType.PROPOSE: "exploration",
    StepType.IMPLEMENT: "implementation",
    StepType.VERIFY: "implementation",
}
_NEED_VERIFIED_WORK = (StepType.EXPLORE, StepType.PROPOSE, StepType.REVIEW)
_REMOVE = "Remove it."
Violation = tuple[int, Task, str, str]
"""The rule, the step, what is wrong and how to fix it."""


def check(plan: Plan) -> Iterator[Finding]:
    # A step of no known type is reported already, and the rules would only guess around it.
    if not all(step.type for step in plan.tasks):
        return
    steps = plan.tasks
    for rule, step, message, remedy in (*_proposals(steps), *_verification(steps), *_pauses(steps)):
        yield Finding(plan.path, step.line, "error", f"Rule {rule}: {message}", remedy)
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        phase = _phase(following) if following else None
        if step.type is StepType.PAUSE and phase and phase not in step.title.lower():
            names_the_other = any(each in step.title.lower() for each in _PHASES.values())
            message = f"Rule 4: the Pause at {_named(step)} leads to {phase}, and does not say so."
            remedy = f"Name it {_pause_for(phase)}."
            yield Finding(plan.path, step.line, "error" if names_the_other else "warning", message, remedy)


def _named(step: Task) -> str:
    return f"step {step.id[1:]}"


def _phase(step: Task) -> str | None:
    return _PHASES.get(step.type) if step.type else None


def _pause_for(phase: str | None) -> str:
    return f"`Pause: Switch model for {phase}`"


def _proposals(steps: Sequence[Task]) -> Iterator[Violation]:
    explored = None
    for step in steps:
        if step.type is StepType.IMPLEMENT and explored:
            message = f"{_named(step)} implements what {_named(explored)} explored, with no Propose between."
            yield 1, step, message, f"Add a Propose after {_named(explored)}."
        if step.type in (StepType.EXPLORE, StepType.PROPOSE, StepType.IMPLEMENT):
            explored = step if step.type is StepType.EXPLORE else None


def _verification(steps: Sequence[Task]) -> Iterator[Violation]:
    unverified = None
    for step in [*steps, None]:
        if unverified and (not step or step.type in _NEED_VERIFIED_WORK):
            limit = f"the {step.type} at {_named(step)}" if step else "the plan ends"
            message = f"{_named(unverified)} is not verified before {limit}."
            yield 2, unverified, message, "Add a Verify after it."
        if step and step.type is not StepType.PAUSE:
            unverified = step if step.type is StepType.IMPLEMENT else None


def _pauses(steps: Sequence[Task]) -> Iterator[Violation]:
    pauses = [place for place, step in enumerate(steps) if step.type is StepType.PAUSE]
    if not pauses:
        return
    if pauses[0] == 0:
        yield 3, steps[0], "the first step is a Pause.", _REMOVE
    for first, second in pairwise(pauses):
        if second == first + 1:
            yield 5, steps[second], f"the Pause at {_named(steps[second])} follows another.", _REMOVE
    phased = [place for place, step in enumerate(steps) if _phase(step)]
    if len({_phase(steps[place]) for place in phased}) < 2:
        for step in (steps[place] for place in pauses):
            yield 5, step, f"{_named(step)} is a Pause in a plan that never changes phase.", _REMOVE
        return
    for before, after in pairwise(phased):
        between = [step for step in steps[before:after] if step.type is StepType.PAUSE]
        step, phase = steps[after], _phase(steps[after])
        if phase == _phase(steps[before]):
            for pause in between:
                yield 5, pause, f"the Pause at {_named(pause)} lies between two steps of {phase}.", _REMOVE
        elif not between:
            message = f"{_named(step)} starts {phase} with no Pause, in a plan that has pauses."
            yield 4, step, message, f"Put {_pause_for(phase)} directly before it, or remove every Pause."
        else:
            remedy = _REMOVE if steps[after - 1] is between[-1] else f"Move it down to {_named(step)}."
            for pause in (each for each in between if each is not steps[after - 1]):
                yield 4, pause, f"the Pause at {_named(pause)} is not directly before {phase} starts.", remedy
