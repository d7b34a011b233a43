"""Compares a change with its spec: which criteria its tests show, and which files no task names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from viber_gh.config.conventions import Conventions
from viber_gh.errors import BadInput
from viber_gh.formats.plans.read import SIZE_LIMIT, read_plan
from viber_gh.formats.plans.read_tasks import criteria_in
from viber_gh.formats.plans.tasks import UNWRITTEN, Criterion, Layout, Plan, Task
from viber_gh.formats.runs.of_branch import as_committed, run_naming, spec_of
from viber_gh.formats.runs.qa_results import read_results
from viber_gh.formats.runs.run import keys_in
from viber_gh.formats.sources import Committed, Folder, Source
from viber_gh.git import history
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.verify.change import Change
from viber_gh.jobs.verify.proof import Proof
from viber_gh.jobs.verify.report import CriterionProof, Outcome

_PASSED_SCENARIO = ("passed", "ticked")


def plan_of(change: Change, conventions: Conventions, branch: str | None) -> Plan | None:
    """Read the plan of the run that names the branch, or else of the newest run that the change touches."""
    folders = [f"{conventions.runs}/{key}" for key in reversed(keys_in(conventions.runs, change.paths))]
    own = run_naming(change.root, conventions, branch) if branch else None
    for folder in filter(None, [own, *folders]):
        with suppress(BadInput):
            if plan := read_plan(_source(change, f"{folder}/plan.md"), f"{folder}/plan.md"):
                return plan
    # Another tool's folder is found as `pr-create` finds it.
    spec = spec_of(change.root, conventions, branch or "", change.paths)
    if spec and spec.tool and (progress := as_committed(spec, change.head).standing):
        return progress.plan
    return None


def _source(change: Change, path: str) -> Source:
    return (
        Committed(change.head, limit=SIZE_LIMIT)
        if path in change.head.files
        else Folder(change.root, limit=SIZE_LIMIT)
    )


def outside(plan: Plan, change: Change, folders: Sequence[str]) -> list[str]:
    """List the changed files that the plan does not name. A task without Files may change any."""
    if any(task.may_change_any_file for task in plan.tasks):
        return []
    own = (plan.path, plan.beside(""), *(f"{each}/" for each in folders))
    return [
        path
        for path in change.paths
        if not path.startswith(tuple(filter(None, own))) and not any(task.claims(path) for task in plan.tasks)
    ]


def shown(plan: Plan, change: Change, commit: str, proofs: Sequence[Proof]) -> Iterator[CriterionProof]:
    """Give each criterion the tests and scenarios that show it. `commit` is the change's last."""
    scenarios = read_results(_source(change, plan.path), plan.path.rpartition("/")[0])
    subjects = {
        each.message.partition(" - ")[0]: each.sha
        for each in history.between(change.root, change.base.commit, commit)
    }
    of_tasks = {
        task.id: _tests_of(task, plan, change, subjects.get(task.id), proofs)
        for task in plan.tasks
        if task.covers
    }
    named = {each.test.id: _named_in(f"{each.test.id}\n{_source_of(each)}", plan) for each in proofs}
    unchanged = [
        (pair.new.id, _named_in(pair.new.text, plan))
        for pair in change.pairs
        if pair.new and not pair.is_changed
    ]
    for criterion in (each for each in plan.criteria if not each.text.startswith(UNWRITTEN)):
        tasks = [task for task in plan.tasks if criterion.id in task.covers]
        # A task's test shows its criterion only if the task has no other, or if the test names it.
        own = [each for each in proofs if criterion.id in named[each.test.id]]
        own += (
            each
            for task in tasks
            if len(task.covers) == 1
            for each in of_tasks[task.id]
            if not named[each.test.id]
        )
        passed = [
            each
            for each in scenarios
            if criterion.id in each.covers and each.result.startswith(_PASSED_SCENARIO)
        ]
        names = [each.test.id for each in own if each.test.proves or each.test.checks_new_code]
        names += (f"{each.id}, {each.result}" for each in passed)
        others = [each for task in tasks for each in of_tasks[task.id] if not named[each.test.id]]
        older = [name for name, ids in unchanged if criterion.id in ids]
        unpassed = [
            f"{each.id}: {each.result}."
            for each in scenarios
            if criterion.id in each.covers and each not in passed
        ]
        note = " ".join(unpassed if names else [_why_not(criterion, own, others, older), *unpassed])
        yield CriterionProof(
            id=criterion.id, text=criterion.text, shown_by=tuple(dict.fromkeys(names)), note=note
        )


def _why_not(
    criterion: Criterion, own: Sequence[Proof], others: Sequence[Proof], older: Sequence[str]
) -> str:
    if own and own[0].test.outcome is Outcome.EITHER_WAY:
        return f"{own[0].test.id} passes, but did so before the change too."
    if own:
        return f"{own[0].test.id}: {own[0].test.outcome}."
    if older:
        return f"{older[0]} names it, and checks the same as before the change."
    if others:
        return (
            f"Its task covers other criteria too. Put {_spelling(criterion)} in its test's name or comment."
        )
    return "No test or passed scenario is tied to it."


def _spelling(criterion: Criterion) -> str:
    """Give the id by which a test names a criterion. Kiro's `1.2` alone could be any number."""
    return f"Requirement {criterion.id}" if criterion.id[:1].isdigit() else criterion.id


def _source_of(proof: Proof) -> str:
    return proof.subject.definition.text if proof.subject.definition else ""


def _named_in(test: str, plan: Plan) -> set[str]:
    text = test.replace("_", " ")
    if plan.layout in (Layout.VIBER_0, Layout.VIBER_1):
        # In code, `#1` and `r1` mean other things.
        return set(criteria_in(re.sub(r"#|(?<![A-Za-z])r(?=[ -]?\d)", " ", text)))
    listed = " ".join(re.findall(r"(?i)\brequirements?\W+(\d[\d., ]*)", text)).replace(",", " ").split()
    words = _words(text)
    return {
        each.id
        for each in plan.criteria
        if (
            each.id in (number.rstrip(".") for number in listed)
            if each.id[:1].isdigit()
            else _words(each.id) in words
        )
    }


def _words(text: str) -> str:
    return f" {' '.join(re.findall(r'[a-z]+|[0-9]+', text.lower()))} "


def _tests_of(
    task: Task, plan: Plan, change: Change, commit: str | None, proofs: Sequence[Proof]
) -> list[Proof]:
    """Return the tests of a task's commit or, if it has none, those in files that it alone names."""
    reproducing = [each for each in proofs if each.test.file in task.repro]
    if not commit:
        others = [each for each in plan.tasks if each is not task]
        own = (each for each in proofs if task.claims(each.test.file))
        return reproducing + [
            each for each in own if not any(other.claims(each.test.file) for other in others)
        ]
    step = Change(CommitTree.of(change.root, f"{commit}^"), CommitTree(change.root, commit))
    keys = {pair.new.key for pair in step.pairs if pair.new and pair.is_changed}
    return reproducing + [
        each
        for each in proofs
        if (
            each.subject.definition.key in keys
            if each.subject.definition
            else each.test.file in step.test_paths
        )
    ]
