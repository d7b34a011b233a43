"""Finds fixes whose trailer a rebase or an amendment has dropped, and the commit that holds each now.

The reflog still has the commit that made the claim. It counts only if its changed lines are in the pull
request, since a commit that was thrown away looks the same there.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise

from viber_gh.git import history, reflog
from viber_gh.git.checkout import Checkout
from viber_gh.git.reflog import Visited
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.model import Commit, PullRequest
from viber_gh.jobs.pr_feedback.drafting.trailers import (
    Fix,
    WithdrawnFix,
    autosquash_target,
    fixes_in,
    has_trailer,
    without_trailers,
)
from viber_gh.jobs.pr_feedback.locating.current_code import split_lines
from viber_gh.jobs.pr_feedback.locating.lines import is_distinctive
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys


@dataclass(frozen=True)
class LostFixes:
    """What the reflog knows of fixes whose commits were rewritten or dropped."""

    by_key: dict[str, list[Fix]] = field(default_factory=dict)
    dropped: dict[str, WithdrawnFix] = field(default_factory=dict)
    """By key, a fix whose change the pull request does not have."""
    unpushed: set[str] = field(default_factory=set)
    """The keys of those among them whose change the checkout does have."""
    subjects: set[tuple[str, str]] = field(default_factory=set)
    """Each key with the subject that was written for it, before any squash could put another first."""


@dataclass(frozen=True)
class _Change:
    """A line, or a pair of neighbours, that a commit added to a file or took from it."""

    path: str
    line: str
    is_added: bool
    copies_before: int = field(compare=False)

    def is_between(self, before: int, after: int) -> bool:
        return after > before if self.is_added else after < before


def find(checkout: Checkout | None, pull: PullRequest, keys: ItemKeys, wanted: Set[str]) -> LostFixes:
    """Search the reflog for fixes to the wanted keys, among commits that the branch no longer has."""
    if checkout is None or checkout.head is None or not wanted:
        return LostFixes()
    visited = reflog.visited(checkout.root)
    pushed = [each.sha for each in pull.commits]
    claims = {
        each: fixes
        for each in visited
        if len(each.parents) == 1
        and has_trailer(each.message)
        and (fixes := fixes_in(Commit(each.sha, each.message, each.authored_at, each.committed_at), keys))
    }
    lost = (
        checkout.missing_from(checkout.head, [each.sha for each in claims]) - set(pushed) if claims else set()
    )
    if not lost or not checkout.present([pull.head_sha]):
        return LostFixes()

    branch = _Branch(checkout, pull, visited, [each.sha for each in claims])
    subjects = {
        (key, fix.subject) for fixes in claims.values() for key, fix in fixes.items() if not fix.may_be_mixed
    }
    found = LostFixes(defaultdict(list), subjects=subjects)
    # Of a commit's versions only the newest speaks, so that a trailer can be corrected.
    newer = [each for each in claims if each.sha in pushed]
    for commit, fixes in claims.items():
        if commit.sha not in lost or any(branch.is_same_work(commit, each) for each in newer):
            continue
        newer.append(commit)
        for key, fix in fixes.items():
            if key not in wanted or fix.changes_nothing:
                continue
            if current_sha := branch.commit_holding(commit):
                found.by_key[key].insert(0, replace(fix, current_sha=current_sha))
            else:
                found.dropped.setdefault(key, WithdrawnFix(fix, branch.left_at(commit)))
                if branch.has_change_of(commit, checkout.head):
                    found.unpushed.add(key)
    return found


class _Branch:
    """The pull request's commits and their forerunners, compared by the lines that they change."""

    def __init__(
        self, checkout: Checkout, pull: PullRequest, visited: Sequence[Visited], claims: Sequence[str]
    ) -> None:
        self._checkout, self._pull = checkout, pull
        self._pushed = checkout.present([each.sha for each in pull.commits])
        self._paths = history.paths_changed(
            CommitTree(checkout.root, pull.head_sha), [*{*self._pushed, *claims}]
        )
        self._newest_child = {parent: each.sha for each in reversed(visited) for parent in each.parents[:1]}
        self._visited = {each.sha: each for each in visited}
        self._lines: dict[tuple[str, str], Counter[str]] = {}

    def is_same_work(self, one: Visited, other: Visited) -> bool:
        if one.authored_at != other.authored_at:
            return False
        if one.parents == other.parents or without_trailers(one.message) == without_trailers(other.message):
            return True
        return self._changes(one.sha) == self._changes(other.sha)

    def has_change_of(self, commit: Visited, sha: str) -> bool:
        lasting = self._lasting_changes(commit)
        # A line that it took out and that is back shows that the fix was undone, and not built on.
        lasting |= {each for each in self._changes(commit.sha) if not each.is_added and "\n" not in each.line}
        return bool(lasting) and self._holding_at(sha, lasting) == lasting

    def left_at(self, commit: Visited) -> datetime:
        """Return when the clone moved away from the line of work that held a commit."""
        return self._visited[self._tip_of(commit)].left_at

    def commit_holding(self, commit: Visited) -> str | None:
        """Find the pushed commit that holds a commit's change, if the pull request has it."""
        if not self.has_change_of(commit, self._pull.head_sha):
            return None
        lasting = self._lasting_changes(commit)
        paths = set(self._paths[commit.sha])
        touching = [sha for sha in self._pushed if paths.intersection(self._paths[sha])]
        made = {sha: len(self._made_by(sha, lasting)) for sha in reversed(touching)}
        target = self._target_of(commit)
        if any(made.values()):
            return max(made, key=lambda sha: (made[sha], sha == target))
        # Taking out a line that the branch itself had added leaves no trace in any commit.
        return target or self._successor_of_origin(lasting) or next(reversed(touching), self._pull.head_sha)

    def _lasting_changes(self, commit: Visited) -> set[_Change]:
        """Return a commit's changes, less those that a later fix on its line of work changed again."""
        return self._holding_at(self._tip_of(commit), self._changes(commit.sha))

    def _tip_of(self, commit: Visited) -> str:
        tip = commit.sha
        while tip in self._newest_child:
            tip = self._newest_child[tip]
        return tip

    def _successor_of_origin(self, removed: Set[_Change]) -> str | None:
        """Find the pushed commit whose earlier version had added the lines that a fix took out."""
        added = {replace(each, is_added=True) for each in removed}
        pushed = {
            (each.authored_at, each.message.partition("\n")[0]): each.sha for each in self._pull.commits
        }
        for each in self._visited.values():
            successor = pushed.get((each.authored_at, each.message.partition("\n")[0]))
            if successor and self._made_by(each.sha, added):
                return successor
        return None

    def _target_of(self, commit: Visited) -> str | None:
        subject = autosquash_target(commit.message)
        return next(
            (each.sha for each in self._pull.commits if each.message.partition("\n")[0] == subject), None
        )

    def _changes(self, sha: str) -> set[_Change]:
        self._load([sha, f"{sha}^"], self._paths[sha])
        changes = set()
        for path in self._paths[sha]:
            before, after = self._lines[f"{sha}^", path], self._lines[sha, path]
            changes |= {_Change(path, line, True, before[line]) for line in after - before}
            changes |= {_Change(path, line, False, before[line]) for line in before - after}
        # Braces and blank lines come and go with any commit, so like moved lines they go by neighbours.
        telling = {each for each in changes if "\n" not in each.line and is_distinctive(each.line)}
        return telling or {each for each in changes if "\n" in each.line} or changes

    def _holding_at(self, sha: str, changes: Set[_Change]) -> set[_Change]:
        self._load([sha], {each.path for each in changes})
        return {
            each
            for each in changes
            if each.is_between(each.copies_before, self._lines[sha, each.path][each.line])
        }

    def _made_by(self, sha: str, changes: Set[_Change]) -> set[_Change]:
        self._load([sha, f"{sha}^"], {each.path for each in changes})
        return {
            each
            for each in changes
            if each.is_between(
                self._lines[f"{sha}^", each.path][each.line], self._lines[sha, each.path][each.line]
            )
        }

    def _load(self, commits: Iterable[str], paths: Collection[str]) -> None:
        wanted = {(commit, path) for commit in commits for path in paths} - self._lines.keys()
        contents = self._checkout.read_committed(wanted)
        for version in wanted:
            lines = split_lines(contents.get(version) or b"")
            self._lines[version] = Counter([*lines, *map("\n".join, pairwise(lines))])
