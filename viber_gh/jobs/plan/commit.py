"""Commits a step and records it.

The commit is the point of no return. The record says what follows it, so a run that dies there is
completed by the next.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from viber_gh.errors import ViberError
from viber_gh.git import history, staging, working
from viber_gh.git.checkout import Checkout
from viber_gh.git.command import GitFailed
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import Index, OwnIndex
from viber_gh.jobs.plan.active_step import ActiveStep, ActiveStepStore
from viber_gh.jobs.plan.message import CommitMessage
from viber_gh.system import cancellation, files


@dataclass(frozen=True)
class PendingCommit:
    message: CommitMessage
    source: CommitTree
    paths: Sequence[str]
    """Those that are taken from the source."""
    texts: Mapping[str, str]
    """Files that are committed with this text."""


@dataclass(frozen=True)
class Committer:
    root: Path
    store: ActiveStepStore

    def close(
        self,
        record: ActiveStep,
        change: PendingCommit | None,
        closing: Mapping[str, str],
        check_hooks_work: Callable[[Sequence[str]], None],
    ) -> None:
        """If a hook changes the commit, it stands only once `check_hooks_work` has accepted those paths."""
        cancellation.check()
        head = CommitTree.of(self.root, None)
        pending = replace(record, closing=dict(closing), commit_parent=head.commit)
        if not change:
            self._after_commit(self.store.save(pending))
            return
        with Index.for_a_commit(head) as index:
            index.take(change.source, change.paths)
            index.write({path: text.encode() for path, text in change.texts.items()}, {})
            pending = replace(
                pending,
                commit_subject=change.message.subject,
                commit_trailer=change.message.trailer,
                commit_tree=index.snapshot().commit,
            )
            self.store.save(pending)
            try:
                index.commit(str(change.message))
            except GitFailed as failure:
                self.store.save(record)
                remedy = "The step's work is kept. Mend what git or its hook says, and run this again."
                raise GitFailed(failure.cause, remedy) from failure
            # A formatter adds the working tree's progress again, which is still the old one.
            if change.texts.keys() & working.changed(self.root, pending.commit_tree, "HEAD"):
                index.take(CommitTree(self.root, pending.commit_tree), change.texts)
                index.amend()
        try:
            cancellation.check()  # It may have come while a hook ran.
            if unchecked := working.changed(self.root, pending.commit_tree, "HEAD"):
                check_hooks_work(unchecked)
        except (ViberError, cancellation.Cancelled):
            working.uncommit(self.root, head.commit)
            self.store.save(record)
            raise
        self._after_commit(pending)

    def complete(self, record: ActiveStep) -> None:
        """Goes on after a run that was killed around its commit."""
        # A subject such as "Update cart.py" could also be that of a commit which the user made since.
        was_made = any(
            record.commit_subject in each.message and record.commit_trailer in each.message
            for each in history.between(self.root, record.commit_parent, "HEAD")
        )
        if record.commit_subject and was_made and self._has_unchecked_work(record):
            working.uncommit(self.root, record.commit_parent)
        elif was_made or not record.commit_subject:
            self._after_commit(record)
            return
        self.store.save(replace(record, closing={}, commit_subject="", commit_trailer="", commit_tree=""))

    def _has_unchecked_work(self, record: ActiveStep) -> bool:
        is_last = Checkout(self.root).head_parents() == [record.commit_parent]
        return is_last and record.commit_tree not in ("", staging.tree_of(CommitTree.of(self.root, None)))

    def _after_commit(self, record: ActiveStep) -> None:
        if record.commit_subject:
            head = CommitTree.of(self.root, None)
            OwnIndex(self.root).take(head, working.changed(self.root, record.commit_parent, head.commit))
        for path, text in record.closing.items():
            files.remove_drafts(files.inside(self.root, self.root / path))
            files.write_text(self.root / path, text)
        self.store.clear()
