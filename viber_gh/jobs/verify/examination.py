"""Runs a change's tests at its head, at its base and without its code, and collects what that shows."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from viber_gh.errors import ViberError
from viber_gh.jobs.verify import baseline, cache
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.lab import Lab
from viber_gh.jobs.verify.proof import Proof, Prover
from viber_gh.jobs.verify.report import ONLY_TESTS_CHANGED, FailedTest, WeakenedTest
from viber_gh.jobs.verify.results.model import Status, SuiteRun
from viber_gh.jobs.verify.weakening import Weakening


class CannotRun(ViberError):
    """No test ran, with the change or without it. `output` is the end of what the command printed."""

    def __init__(self, run: SuiteRun) -> None:
        broken = [f"{each.id}: {each.message}" for each in run.cases if each.status is Status.BROKEN]
        how = run.failure.cause if run.failure else "No test file loads."
        super().__init__(
            f"{how} That is so at the base too, so nothing can be compared.",
            "Install the dependencies, and activate their environment. The tests run in a fresh copy, "
            "so their command (--test or plans.test) must build what they need, and report each test.",
        )
        self.output = run.failure.output if run.failure else "\n".join(broken[:10])


@dataclass(frozen=True)
class Examination:
    """What the runs showed."""

    head: SuiteRun
    proofs: Sequence[Proof]
    weakened: Sequence[WeakenedTest]
    new_failures: Sequence[FailedTest]
    old_failures: Sequence[FailedTest]
    notes: Sequence[str]


def run_both(lab: Lab, change: Change) -> tuple[SuiteRun, SuiteRun]:
    """Return the results at the head and at the base. Raise `CannotRun` if neither says anything."""
    lab.notify(f"running {' && '.join(each.text for each in lab.commands)}")
    # Reading a large file of tests can take as long as running them, and needs no result.
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(lambda: change.pairs)
        head = lab.run_all(change.head)
        reading.result()
    if head.failure and head.failure.timed_out:
        raise ViberError(head.failure.cause, "Mend that, or raise plans.verify-timeout.")
    # The head may be a later change's base.
    cache.save(lab, change.head, head)
    base = baseline.run_base(lab, change, head) if change.paths else head
    if not (head.is_green or head.ran_a_test or base.is_green or base.ran_a_test):
        raise CannotRun(head)
    return head, base


def examine(lab: Lab, change: Change) -> Examination:
    head, base = run_both(lab, change)
    proofs = Prover(lab, change, head).prove(base)
    weakened = Weakening(change, head, base, proofs).find(lab)
    notes = [ONLY_TESTS_CHANGED] if change.paths and not change.code_paths else []
    if not head.cases and not head.failure:
        notes.append("The command reports no single tests, so it is judged as a whole, by its exit code.")
    if lab.checkout.borrows_compiled_code:
        notes.append("Compiled extensions were taken from the working tree, and not built for each commit.")
    return Examination(head, proofs, weakened, *baseline.failures(head, base), notes)
