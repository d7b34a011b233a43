"""Chooses the commit of this branch that a task's change is a fixup for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.formats.plans.tasks import Plan, Task
from viber_gh.git import history
from viber_gh.git.autosquash import Pick, Rebase
from viber_gh.git.diff import FileDiff, file_diffs, hunks
from viber_gh.git.snapshot import CommitTree
from viber_gh.jobs.plan.base_branch import BaseBranch, find_base
from viber_gh.text import escape

# How a review's plan marks a commented line in its listing of the code.
_COMMENTED = re.compile(r"^> +(\d{1,9}) \| (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class FixupChoice:
    """Whether a commit becomes a fixup, and for which commit."""

    subject: str | None
    """The `fixup!` line, or None for an ordinary commit."""
    note: str
    """Tells the user what was chosen, and why."""


def choose_target(root: Path, plan: Plan, task: Task, tree: str) -> FixupChoice:
    """Pick the first candidate into which the change from HEAD to `tree` folds without a conflict."""
    base = find_base(root, plan)
    rebase = Rebase(root, base.fork_point)
    obstacle = "No commit of this branch introduced the changed lines"
    refused: list[Pick] = []
    for commits, reason in _candidates(root, base, task, file_diffs(root, "HEAD", tree)):
        target = _newest_target(rebase, base, commits)
        if target is None or target in refused:
            continue
        # Where the rebase fails anyway, no other target would do better.
        if rebase.is_clean_with(tree, target) or not rebase.is_clean():
            why = f"{obstacle}, so it is a fixup for" if reason else "It is a fixup for"
            return FixupChoice(rebase.fixup_subject(target), f"{why} {_named(target)}{reason}.")
        refused.append(target)
        obstacle = f"Folding it into {_named(refused[0])} would conflict"
    return FixupChoice(None, f"{obstacle}, so it is an ordinary commit.")


def base_to_squash_on(root: Path, plan: Plan) -> BaseBranch | None:
    """Return the base if the branch has fixups of this plan that are not folded in yet."""
    marks = {task.trailer or task.name for task in plan.tasks}
    with suppress(BadInput):
        base = find_base(root, plan)
        messages = (each.message for each in history.between(root, base.fork_point, "HEAD"))
        if any(each.startswith("fixup! ") and marks.intersection(each.split("\n")) for each in messages):
            return base
    return None


def _named(pick: Pick) -> str:
    return f'{pick.sha[:7]} "{escape.one_line(pick.subject)}"'


def _candidates(
    root: Path, base: BaseBranch, task: Task, diffs: Sequence[FileDiff]
) -> Iterator[tuple[set[str], str]]:
    """Yield sets of commits, the best first, each with the reason to give if it is only a fallback."""
    since = base.fork_point
    yield {sha for each in diffs for sha in _behind_changed_lines(root, each, since)}, ""
    yield _behind_commented_lines(root, task, since), ", which introduced the commented lines"
    changed = [each.old.path for each in diffs if each.old]
    yield history.commits_touching(root, changed, since), ", which last touched a changed file"
    yield history.commits_touching(root, task.files, since), ", which last touched the task's files"


def _newest_target(rebase: Rebase, base: BaseBranch, commits: Iterable[str]) -> Pick | None:
    """Pick the newest of the commits. A fixup counts as its target, since the rebase puts it there."""
    targets = {rebase.targets[sha].sha for sha in commits if sha in rebase.targets} & base.commits
    return next((pick for pick in reversed(rebase.picks) if pick.sha in targets), None)


def _behind_changed_lines(root: Path, diff: FileDiff, since: str) -> set[str]:
    if not (diff.old and diff.old.is_plain_file):
        return set()
    blamed = history.commits_by_line(root, diff.old.path, since)
    if not diff.new:
        return set(blamed.values())
    lines: set[int] = set()
    for hunk in hunks(root, diff.old, diff.new):
        # An insertion changes no line, so its neighbours stand in.
        lines.update(hunk.old or (hunk.old.start - 1, hunk.old.start))
    return {blamed[line] for line in lines if line in blamed}


def _behind_commented_lines(root: Path, task: Task, since: str) -> set[str]:
    commented = _COMMENTED.findall(task.text)
    found = set()
    for path, text in CommitTree.of(root, None).texts(task.files if commented else ()).items():
        blamed, lines = history.commits_by_line(root, path, since), text.split("\n")
        for number, code in commented:
            # Earlier tasks may have moved the line since the plan was written.
            same = [place for place, line in enumerate(lines, 1) if line.strip() == code.strip()]
            nearest = min(((abs(place - int(number)), place) for place in same), default=None)
            if nearest and nearest[1] in blamed:
                found.add(blamed[nearest[1]])
    return found
