"""Runs only some tests, and finds out what became of each."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from viber_gh.formats.runners import KnownTest
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.verify import cache
from viber_gh.jobs.verify.lab import Lab, Selection
from viber_gh.jobs.verify.results.model import Case, CommandFailure, Status, SuiteRun

_MOST_ROUNDS = 4
_QUICK_SECONDS = 0.5
_MOST_QUICK_TESTS = 500
_REPEAT = re.compile(r" #\d+$")
# The others are given whole files, each of which they load by itself.
_PICKS_SINGLE_TESTS = ("pytest", "go test", "cargo test")


@dataclass
class Rerun:
    """The results of some tests on another tree."""

    by_id: dict[str, Case] = field(default_factory=dict)
    failure: CommandFailure | None = None

    def of(self, case: Case) -> Case | None:
        """Return a test's result or, if it has none, that of its file or package."""
        return self.by_id.get(case.id) or self.by_id.get(case.unit)


def function_of(case: Case) -> str:
    """Return a test's name without its parameters or its subtest."""
    name = _REPEAT.sub("", case.name)
    if case.unit.endswith(".py"):
        return name.partition("[")[0]
    return name.partition("/")[0] if re.match(r"(?:Test|Fuzz|Example)\w*/", name) else name


def leaves_neighbours_out(lab: Lab, cases: Sequence[Case]) -> bool:
    """Tell whether these tests would run without others that may prepare something for them."""
    return any(_runner_of(lab, each) in _PICKS_SINGLE_TESTS for each in cases)


def quick_packages(head: SuiteRun, cases: Sequence[Case]) -> list[Case]:
    """Return all tests of these tests' packages, if running those costs less than building them once more."""
    units = {each.unit for each in cases}
    tests = [each for each in head.cases if each.unit in units and each.name == function_of(each) != ""]
    seconds = [each.seconds for each in tests if each.seconds is not None]
    is_quick = len(seconds) == len(tests) <= _MOST_QUICK_TESTS and sum(seconds) < _QUICK_SECONDS
    return tests if is_quick else []


def _runner_of(lab: Lab, case: Case) -> str | None:
    return lab.stages[case.stage].runner if case.stage < len(lab.stages) else None


def selection_of(lab: Lab, cases: Sequence[Case], *, whole_units: bool = False) -> Selection | None:
    """Select the tests, or return None if one of them cannot be named."""
    selection: dict[int, dict[KnownTest, None]] = defaultdict(dict)
    for case in cases:
        runner = _runner_of(lab, case)
        if not (runner and case.unit) or "(doc test)" in case.name:
            return None
        path = posixpath.join(case.unit, "any_test.go") if runner == "go test" else case.unit
        is_named = runner in _PICKS_SINGLE_TESTS and not whole_units
        names = tuple(function_of(case).split("::")) if is_named else ()
        selection[case.stage][KnownTest(path, names)] = None
    return {stage: list(tests) for stage, tests in selection.items()}


def rerun(
    lab: Lab,
    tree: CommitTree,
    cases: Sequence[Case],
    *,
    with_all_others: bool = False,
    may_reuse: bool = False,
) -> Rerun:
    """Run the tests on a tree. A crash or a broken file can end a run, so the rest then run again."""
    found, waiting = Rerun(), list(cases)
    for _ in range(_MOST_ROUNDS):
        selection = None if with_all_others else selection_of(lab, waiting)
        run = cache.run_every_test(lab, tree) if may_reuse and not selection else lab.run(tree, selection)
        found.by_id |= run.by_id()
        found.failure = run.failure
        broken = {each.unit for each in run.cases if not each.name and each.status is Status.BROKEN}
        left = [each for each in waiting if each.id not in found.by_id and each.unit not in broken]
        if not left or len(left) == len(waiting) or not (selection and run.cut_short()):
            break
        waiting = left
    return found
