"""Examines a test command that gives no result for single tests, as if it were one test."""

import re
from collections.abc import Collection
from dataclasses import replace

from viber_gh.jobs.verify import cache, stubs
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.new_names import NewNames
from viber_gh.jobs.verify.report import ExaminedTest, Outcome
from viber_gh.jobs.verify.results.model import SuiteRun, headline
from viber_gh.system import encoding

# For tests that are not read as functions, such as shell scripts.
_ASSERTION = re.compile(
    r"assert|expect|should|must|verify|require[.!]|raises|throws|refute|\bt\.(?:Error|Fatal|Fail|is|ok|equal)"
    r"|\bCHECK|\bREQUIRE|^\W*(?:test|\[\[?|diff|cmp|grep) ",
    re.IGNORECASE,
)
_NO_ASSERTION = re.compile(
    r"""^\s*(?:import|from|use|using|#|//).*|[\w{}, ]+=\s*require\([^)]*\)"""
    r"""|assert\w*[ (]+(?:True|true|1)\)?;?\s*$"""
)


def examine(
    lab: Lab, change: Change, head: SuiteRun, base: SuiteRun | None, whole_files: Collection[str]
) -> ExaminedTest | None:
    """Run the command without the change. Return None if it fails with it, or has nothing to prove."""
    is_mended = base and base.failure
    if head.failure or not (change.paths_with_tests or whole_files or is_mended):
        return None
    asserts = bool(whole_files) or not change.paths_with_tests or gained_an_assertion(change)
    name = " && ".join(each.text for each in lab.commands)
    test = ExaminedTest(id=name, outcome=Outcome.EITHER_WAY, asserts=asserts)
    if not change.code_paths:
        return test
    lab.notify("running the tests without the change")
    if not (failure := cache.run_every_test(lab, change.without_code).failure):
        return test
    if line := NewNames(change).missed_in(failure.output):
        checks = _fails_with_stubs(lab, change) if asserts else None
        return replace(test, outcome=Outcome.NEEDS_A_NEW_NAME, evidence=line, checks_new_code=checks)
    if failure.timed_out:
        return replace(test, outcome=Outcome.UNKNOWN, evidence=failure.cause)
    evidence = headline(f"{failure.cause} {telling_line(failure.output)}")
    return replace(test, outcome=Outcome.PROVES if asserts else Outcome.ASSERTS_NOTHING, evidence=evidence)


def _fails_with_stubs(lab: Lab, change: Change) -> bool | None:
    """Tell whether the command fails once the new functions are emptied, or None if there are none."""
    fails = None
    for tree in stubs.emptied_trees(change):
        if fails := lab.run(tree, None).failure is not None:
            break
    return fails


def telling_line(output: str) -> str:
    """Pick the line of a failed command's output that is likeliest to say why."""
    lines = [line for line in output.split("\n") if line.strip()] or [""]
    return next((line for line in reversed(lines) if re.search(r"Error\b|assert", line)), lines[-1])


def gained_an_assertion(change: Change) -> bool:
    """Tell whether the change adds to what its tests assert, as far as their source shows."""
    if edited := [pair.new for pair in change.pairs if pair.new and pair.is_changed]:
        return any(each.assertions for each in edited)
    old, new = change.contents(change.paths_with_tests)
    added = (
        encoding.lossy(line)
        for path, content in new.items()
        for line in set(content.splitlines()) - set(old.get(path, b"").splitlines())
    )
    # A changed file of expected output has no assertion of its own.
    is_data = not any(re.search(r"\.(?:py|sh|rb|[cm]?[jt]s)$", path) for path in new)
    return is_data or any(_ASSERTION.search(_NO_ASSERTION.sub("", line)) for line in added)
