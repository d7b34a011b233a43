"""The red check: a task's tests must fail without its change, and on what they assert."""

from collections.abc import Collection, Sequence

from viber_gh.git import working
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.jobs.verify.job import Change, ExaminedTest, Outcome, StepTests, is_a_setting

FAIL_WITHOUT_THE_CHANGE = (Outcome.PROVES, Outcome.ASSERTS_NOTHING)


def require_new_tests(
    tests: StepTests, step: PlanStep, base: str, result: str, changed: Sequence[str]
) -> None:
    """Check a task that has `TDD: required`. `result` is the tree with its work."""
    name = step.task.id
    change = tests.change(base, working.overlaid(tests.root, base, result, changed))
    if not (paths := change.paths_with_tests):
        raise Rejected(
            f"{name} has `TDD: required`, and no test file changed.", "Write the test, or set `TDD: none`."
        )
    found = _examined(tests, step, change, "`TDD: required`")
    # A test of a new function cannot even load without it, which shows nothing about what it asserts.
    of_new_code = [each for each in found if each.outcome is Outcome.NEEDS_A_NEW_NAME]
    if any(each.outcome in FAIL_WITHOUT_THE_CHANGE for each in found):
        return
    if not of_new_code:
        raise _not_red(name, paths, found)
    if not any(each.asserts and each.checks_new_code is not False for each in of_new_code):
        cause = f"The tests in {listed(paths)} fail without {name}'s change only because a name is missing."
        raise Rejected(cause, "Let them assert what the new code does.", of_new_code[0].evidence)


def require_reproduced(tests: StepTests, step: PlanStep, base: str, result: str) -> None:
    """Check a task that has `Repro:`."""
    name, paths = step.task.id, step.task.repro
    start, now = CommitTree(tests.root, base).entries, CommitTree(tests.root, result).entries
    require_present(step, now)
    if edited := [path for path in paths if path in start and start[path].sha != now[path].sha]:
        raise edited_repro(name, edited)
    # The test must still fail with the fix's settings, which could make it skip.
    settings = filter(is_a_setting, working.changed(tests.root, base, result))
    found = _examined(tests, step, tests.change(base, result, [*paths, *settings]), "a reproducing test")
    found = [each for each in found if not each.file or each.file in paths]
    if any(each.outcome in FAIL_WITHOUT_THE_CHANGE for each in found):
        return
    if unloaded := [each for each in found if each.outcome is Outcome.NEEDS_A_NEW_NAME]:
        cause = f"{listed(paths)} does not load without {name}'s change, so it reproduces nothing."
        raise Rejected(cause, "Let it fail on what the old code does.", unloaded[0].evidence)
    raise _not_red(name, paths, found)


def require_present(step: PlanStep, present: Collection[str]) -> None:
    if missing := [path for path in step.task.repro if path not in present]:
        cause = f"{step.task.id}'s reproducing test {listed(missing)} is not there."
        raise Rejected(cause, "Put it back, or write it.")


def edited_repro(name: str, paths: Sequence[str]) -> Rejected:
    return Rejected(
        f"{listed(paths)} reproduces the bug of {name}, so its fix may not edit it.",
        "Undo that. If the test is wrong, commit its correction first.",
    )


def _examined(tests: StepTests, step: PlanStep, change: Change, demand: str) -> Sequence[ExaminedTest]:
    name = step.task.id
    if not step.commands:
        raise Rejected(f"{name} has {demand}, and no Verification to run its tests.", "Give it one.")
    found = tests.red_check(change, step.commands, step.task.repro)
    if found.failure:
        cause = f"In a separate worktree the tests fail even with {name}'s change, so that shows nothing."
        raise Rejected(cause, "Let its Verification build what it needs, or set `TDD: none`.", found.failure)
    return found.tests


def _not_red(name: str, paths: Sequence[str], found: Sequence[ExaminedTest]) -> Rejected:
    if any(each.outcome is Outcome.EITHER_WAY for each in found):
        cause = f"The tests in {listed(paths)} pass without {name}'s change, so they do not test it."
    else:
        cause = f"No test in {listed(paths)} was seen to fail without {name}'s change and pass with it."
    evidence = "\n".join(f"{each.id}: {each.outcome}. {each.evidence}" for each in found if each.evidence)
    return Rejected(cause, "Write one that fails without it, and let its Verification run that.", evidence)
