"""Tells a review task's changes from the user's other work, since its Files set no limit."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from viber_gh.git import compare, objects, working
from viber_gh.git.diff import file_diffs
from viber_gh.git.snapshot import CommitTree, TreeEntry
from viber_gh.git.staging import Index, OwnIndex
from viber_gh.jobs.plan.active_step import ActiveStep
from viber_gh.jobs.plan.checks import Rejected, listed
from viber_gh.jobs.plan.step import PlanStep
from viber_gh.system.encoding import decode, encode


def strays(root: Path, step: PlanStep, tree: str, paths: Sequence[str]) -> list[str]:
    """List those of the paths that are untracked, and neither in the task's Files nor a moved file."""
    diffs = file_diffs(root, "HEAD", tree)
    # With another suffix it is rather a backup, or an .env that was made from its example.
    new = {
        each.path
        for each in diffs
        if not each.old or PurePosixPath(each.old.path).suffix != PurePosixPath(each.path).suffix
    }
    untracked = new - OwnIndex(root).listed(".")
    return [path for path in paths if path in untracked and not step.task.claims(path)]


def require_no_half_move(root: Path, tree: str, left_out: Sequence[str]) -> None:
    """Refuse to commit a deletion while leaving out what may be the same file, moved and rewritten."""
    tracked = OwnIndex(root).listed(".")
    for gone in (each.path for each in file_diffs(root, "HEAD", tree) if not each.new):
        alike = [path for path in left_out if PurePosixPath(path).suffix == PurePosixPath(gone).suffix]
        if alike and gone in tracked:
            raise Rejected(
                f"{gone} is gone, and git does not track {listed(alike)}, where it may have moved.",
                "If it moved, `git add` the new file. If not, `git rm` the old one.",
            )


def without_earlier_work(
    root: Path, step: PlanStep, record: ActiveStep, tree: str, paths: Sequence[str]
) -> str:
    """Return `tree` without what was uncommitted in those paths as the step began, outside its Files."""
    dirty = set(working.changed(root, record.base, record.tree))
    if not (shared := [path for path in paths if path in dirty and not step.task.claims(path)]):
        return tree
    head, before, now = CommitTree.of(root, None), CommitTree(root, record.tree), CommitTree(root, tree)
    contents, tangled = {}, []
    for path in shared:
        committed, earlier, current = (each.entries.get(path) for each in (head, before, now))
        if committed in (earlier, current):
            continue
        if (content := _separated(root, committed, earlier, current)) is None:
            tangled.append(path)
        else:
            contents[path] = content
    if tangled:
        raise Rejected(
            f"{step.task.id}'s changes to {listed(tangled)} cannot be told from "
            "the uncommitted ones that were there before it began.",
            "Undo the task's part of them. Or, to commit both, add it to the task's Files.",
        )
    with Index.private(now) as index:
        index.write(contents, now.entries)
        separated = index.snapshot()
    wiped = [each for each in contents if separated.files[each] == now.files[each]]
    if record.is_driven and wiped:
        raise Rejected(f"The agent threw away the uncommitted changes to {listed(wiped)}.")
    return separated.commit


def _separated(
    root: Path, committed: TreeEntry | None, earlier: TreeEntry | None, current: TreeEntry | None
) -> bytes | None:
    """Apply the change from `earlier` to `current` to the committed file, or return None on a conflict."""
    plain = [each.sha for each in (earlier, committed, current) if each and each.mode.startswith("100")]
    if len(plain) < 3:
        return None
    contents = objects.contents(root, plain)
    if any(b"\0" in each for each in contents):
        return None
    merged = compare.merge(*map(decode, contents))
    return None if merged is None else encode(merged)
