"""Finds the reply files and the copies of sent replies, in this worktree and in the clone's others."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from viber_gh.errors import BadInput
from viber_gh.git.checkout import Checkout
from viber_gh.github.model import PullRequest
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys
from viber_gh.jobs.pr_feedback.workspace import Workspace
from viber_gh.system import files


@dataclass(frozen=True)
class ReplyFile:
    """A file in which someone wrote the reply to an item."""

    workspace: Workspace
    name: str
    is_elsewhere: bool
    """It is in another worktree."""
    shown: str

    @property
    def saved_at(self) -> datetime:
        return self.workspace.saved_at(self.name)

    def read(self) -> str:
        text = self.workspace.read_reply(self.name)
        if "\0" in text:
            raise BadInput(f"{self.shown} is not UTF-8 text.", "Save it as UTF-8.")
        return text


class ReplyFiles:
    """The reply files of all the clone's worktrees, by key."""

    def __init__(
        self, workspace: Workspace, checkout: Checkout | None, pull: PullRequest, keys: ItemKeys, folder: Path
    ) -> None:
        self.warnings: list[str] = []
        self._workspaces = [workspace]
        other_roots = checkout.other_worktrees() if checkout else []
        for root in other_roots:
            # Damaged files there are reported by a run there.
            with suppress(BadInput):
                self._workspaces.append(Workspace(root, pull))
        self._by_key: dict[str, list[ReplyFile]] = defaultdict(list)
        for each in self._workspaces:
            for stem, name in each.reply_files():
                is_elsewhere = each is not workspace
                shown = files.relative(each.folder / name, folder) if is_elsewhere else each.shown(name)
                file = ReplyFile(each, name, is_elsewhere, shown)
                if key := keys.named_by(stem):
                    self._by_key[key].append(file)
                else:
                    self.warnings.append(
                        f"{file.shown} is named for no item. Name it <key>.md, as the plan says."
                    )

    def has(self, key: str) -> bool:
        return key in self._by_key

    def of(self, key: str) -> ReplyFile | None:
        """Return an item's reply file. Where several worktrees have one, it is the last saved."""
        found = self._by_key.get(key, [])
        if not found:
            return None
        newest = max(found, key=lambda file: file.saved_at)
        if len(beside := [file.name for file in found if file.workspace is newest.workspace]) > 1:
            raise BadInput(f"{' and '.join(beside)} answer the same item.", "Keep one.")
        return newest

    def posted(self, key: str) -> list[str]:
        """Return every reply to an item that was sent from this clone, even if it was deleted."""
        return [body for each in self._workspaces for body in each.posted(key)]
