"""Makes the commit that archives runs on a branch, and chooses the branch that proposes it."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from urllib.parse import quote, unquote

from viber_gh.config.conventions import Conventions
from viber_gh.formats.runs.run import read_run
from viber_gh.formats.trees import StoredTree
from viber_gh.git.snapshot import CommitTree
from viber_gh.git.staging import tree_of
from viber_gh.github.client import Client
from viber_gh.github.model import PullRequest
from viber_gh.github.reads.commits import Head, read_head, recent_messages
from viber_gh.github.reads.repos import pulls_from
from viber_gh.github.writes.commits import PushCommit, TreeEdit
from viber_gh.jobs.spec.archive import in_git, packing
from viber_gh.jobs.spec.archive.commits import read_history
from viber_gh.jobs.spec.archive.reviews import read_reviews
from viber_gh.jobs.spec.archive.trail import trail

_PREFIX = "viber-gh/archive-"
_ARCHIVES = re.compile(r"^Archives: (\S+) #(\d{1,9})$", re.MULTILINE)


@dataclass(frozen=True)
class Proposal:
    """A branch that holds only our commits, so that its tree can be made afresh without losing a word."""

    branch: str
    head: Head | None
    runs: Mapping[str, int]
    """The keys that it archives, each with the pull request that finished it."""


def archive_commit(
    client: Client, base: CommitTree, conventions: Conventions, runs: Mapping[str, PullRequest], branch: str
) -> PushCommit:
    """Draft the commit on top of `base` that archives the runs, each with its pull request's trail."""
    result, subjects = base, []
    for key, pull in sorted(runs.items()):
        tree = StoredTree(result)
        if run := read_run(tree, f"{conventions.runs}/{key}"):
            move = packing.require_archivable(tree, run, conventions, force=False)
            history = read_history(base, run)
            text = trail(tree, run, history, read_reviews(client, pull.repo, history, [pull]), None)
            packed = packing.pack(tree, run, move, text, packing.linking_pages(tree, move))
            result = in_git.archived(result, packed)
            subjects.append(move.subject)
    before, after = base.entries, result.entries
    changed = sorted(path for path in before.keys() | after.keys() if before.get(path) != after.get(path))
    known = {entry.sha for entry in before.values()}
    new = result.read([path for path in changed if path in after and after[path].sha not in known])
    edits = (
        TreeEdit(path, after[path].mode, after[path].sha, new.get(path))
        if path in after
        else TreeEdit(path, before[path].mode, None, None)
        for path in changed
    )
    return PushCommit(
        subject=next(iter(runs.values())),
        key="archive",
        branch=branch,
        tip=base.commit,
        parents=(base.commit,),
        base_tree=tree_of(base),
        tree=result.commit,
        edits=tuple(edits),
        message=subjects[0] if len(subjects) == 1 else f"docs(viber): archive {len(subjects)} runs",
    )


def proposed(
    commit: PushCommit, base: CommitTree, proposal: Proposal, runs: Mapping[str, PullRequest]
) -> PushCommit | None:
    """Fit the commit onto the proposal's branch, or return None if that has the same changes already.

    The old tip becomes a parent. That needs no force, so GitHub refuses the second of two racing runs.
    """
    origins = ascii([(edit.path, base.entries.get(edit.path)) for edit in commit.edits])
    based_on = f"Based-on: {hashlib.sha256(origins.encode()).hexdigest()[:16]}"
    if proposal.head and based_on in proposal.head.message:
        return None
    listed = (f"Archives: {quote(key)} #{pull.number}" for key, pull in sorted(runs.items()))
    tip = proposal.head.sha if proposal.head else None
    return replace(
        commit,
        tip=tip,
        parents=tuple(dict.fromkeys(filter(None, (tip, base.commit)))),
        message="\n".join([commit.message, "", *listed, based_on, f"Tree: {commit.tree}"]),
    )


def open_proposals(client: Client, pull: PullRequest) -> list[str]:
    """List the branches of the open pull requests that propose an archive."""
    found = pulls_from(client, pull.repo, pull.repo, base=pull.base_branch)
    return sorted(name for name, _ in found if name.startswith(_PREFIX))


def find_proposals(client: Client, pull: PullRequest, archive_size: int) -> tuple[Proposal, set[str]]:
    """Find the branch to add to, and the runs that are proposed on a branch that a person took over.

    Two pull requests that each changed the index would conflict, so one carries all that is waiting. Runs
    that start at the same time count the same archive, and so choose the same name.
    """
    repo = pull.repo
    taken_over: set[str] = set()
    stem = f"{_PREFIX}{pull.base_branch.replace('/', '-')}-{archive_size + 1}"
    usable = []
    for branch in open_proposals(client, pull):
        if (head := read_head(client, repo, branch)) and _is_ours(head):
            usable.append(Proposal(branch, head, _runs_in(head.message)))
        elif head:
            ours = next(filter(_ARCHIVES.search, recent_messages(client, repo, branch)), "")
            taken_over.update(_runs_in(ours))
    if usable:
        return usable[0], taken_over
    for branch in (f"{stem}.{number}" if number else stem for number in count()):
        if not (head := read_head(client, repo, branch)):
            return Proposal(branch, None, {}), taken_over
        if _is_ours(head) and not any(pulls_from(client, repo, repo, branch=branch, state="closed")):
            return Proposal(branch, head, _runs_in(head.message)), taken_over
    raise AssertionError("the names never run out")


def _is_ours(head: Head) -> bool:
    return f"\nTree: {head.tree}" in head.message


def _runs_in(message: str) -> dict[str, int]:
    return {unquote(key): int(number) for key, number in _ARCHIVES.findall(message)}
