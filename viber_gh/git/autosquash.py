"""Foresees what `git rebase --autosquash` does with a branch, without touching a ref or a file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viber_gh.git.command import answer, git, names

MARKS = re.compile(r"(?:(?:fixup|squash|amend)! \s*)+")
"""What starts the subject of a commit that is to be folded into another."""
_HASH = re.compile(r"[0-9a-f]{4,64}")
# Before 2.38, git has no `merge-tree --write-tree`, and ends with one of these. No conflict is then foreseen.
_UNKNOWN_OPTION = (128, 129)


@dataclass(frozen=True)
class Pick:
    """A commit in a rebase's to-do list."""

    sha: str
    parent: str
    subject: str


class Rebase:
    """The rebase of HEAD onto `start`, which is one of its ancestors."""

    def __init__(self, root: Path, start: str) -> None:
        self._root, self._start = root, start
        options = ("-z", "--reverse", "--topo-order", "--no-merges", "--no-show-signature")
        log = names(git(root, "log", *options, "--format=%H%n%P%n%s", f"{start}..HEAD", "--"))
        self.picks = [Pick(*entry.split("\n", 2)) for entry in log]
        """Oldest first."""
        self.targets: dict[str, Pick] = {}
        """By hash, the commit that each is folded into, or else the commit itself."""
        for place, pick in enumerate(self.picks):
            target = _target_of(pick, self.picks[:place])
            self.targets[pick.sha] = self.targets[target.sha] if target else pick

    def fixup_subject(self, target: Pick) -> str:
        """Write a fixup's subject, naming the target by its hash if its subject could be mistaken."""
        is_unique = sum(each.subject == target.subject for each in self.picks) == 1
        is_plain = target.subject == target.subject.strip() and not MARKS.match(target.subject)
        return f"fixup! {target.subject if target.subject and is_unique and is_plain else target.sha}"

    def is_clean(self) -> bool:
        """Tell whether the branch, as it is, rebases without a conflict."""
        return self._replays(self._to_do())

    def is_clean_with(self, tree: str, target: Pick) -> bool:
        """Tell whether it rebases cleanly with one more commit: a fixup for the target, with this tree."""
        head = answer(self._root, "rev-parse", "HEAD")
        to_do = self._to_do()
        last = max(place for place, each in enumerate(to_do) if self.targets[each.sha] == target)
        to_do.insert(last + 1, Pick(self._commit(tree, head), head, ""))
        return self._replays(to_do)

    def _to_do(self) -> list[Pick]:
        places = {pick.sha: place for place, pick in enumerate(self.picks)}
        return sorted(self.picks, key=lambda pick: places[self.targets[pick.sha].sha])

    def _replays(self, to_do: Sequence[Pick]) -> bool:
        tip = self._start
        for pick in to_do:
            if tip == pick.parent:
                tip = pick.sha
                continue
            if not pick.parent:
                return False
            # Merging two children of the commit's parent is the same as a cherry-pick.
            ours = self._commit(f"{tip}^{{tree}}", pick.parent)
            merge = ("merge-tree", "--write-tree", "--no-messages", "--name-only", ours, pick.sha)
            tip, _, conflicts = answer(self._root, *merge, ok=(0, 1, *_UNKNOWN_OPTION)).partition("\n")
            if conflicts:
                return False
            if not tip:
                break
        return True

    def _commit(self, tree: str, parent: str) -> str:
        return answer(self._root, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", "Trial", tree, ok=(0,))


def _target_of(pick: Pick, earlier: Sequence[Pick]) -> Pick | None:
    """Find a fixup's commit as git does: by its subject, else its hash, else the start of its subject."""
    if not (marks := MARKS.match(pick.subject)):
        return None
    name = pick.subject[marks.end() :]
    matches = [
        *(each for each in earlier if each.subject == name),
        *(each for each in earlier if _HASH.fullmatch(name) and each.sha.startswith(name)),
        *(each for each in earlier if each.subject.startswith(name)),
    ]
    return next(iter(matches), None)
