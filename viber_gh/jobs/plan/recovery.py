"""Completes a step after its commit, also if the run was killed in between.

The commit is the point of no return. Before it is made, the active step's record says what must follow it.
"""

from dataclasses import replace

from viber_gh.git import history, staging, working
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import OwnIndex
from viber_gh.jobs.plan.active_step import ActiveStep, ActiveStepStore
from viber_gh.system import files


def complete(store: ActiveStepStore, record: ActiveStep) -> None:
    """Bring the user's index up to date with the commit, write the progress files, and forget the step."""
    root = store.root
    if record.commit_subject:
        head = CommitTree.of(root, None)
        OwnIndex(root).take(head, working.changed(root, record.commit_parent, head.commit))
    for path, text in record.closing.items():
        files.remove_drafts(files.inside(root, root / path))
        files.write_text(root / path, text)
    store.clear()


def resume(store: ActiveStepStore, record: ActiveStep) -> None:
    """Complete the step if a killed run made its commit as it was checked, and otherwise reopen it."""
    root = store.root
    # A subject such as "Update cart.py" could also be that of a commit which the user made since.
    was_made = any(
        record.commit_subject in each.message and record.commit_trailer in each.message
        for each in history.between(root, record.commit_parent, "HEAD")
    )
    is_last = was_made and Checkout(root).head_parents() == [record.commit_parent]
    if is_last and record.commit_tree not in ("", staging.tree_of(CommitTree.of(root, None))):
        working.uncommit(root, record.commit_parent)  # A hook changed it, and nothing has checked that.
    elif was_made or not record.commit_subject:
        complete(store, record)
        return
    store.save(replace(record, closing={}, commit_subject="", commit_trailer="", commit_tree=""))
