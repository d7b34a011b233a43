"""A pull request's review, as both the plan and the replies start from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from viber_gh.config.schema import FeedbackConfig
from viber_gh.errors import BadInput
from viber_gh.git.checkout import Checkout
from viber_gh.github.model import PullRequest
from viber_gh.jobs.context import Context
from viber_gh.jobs.pr_feedback.drafting.drafts import Drafter, ReplyDrafts
from viber_gh.jobs.pr_feedback.drafting.reply_files import ReplyFiles
from viber_gh.jobs.pr_feedback.entries import FeedbackEntry, make_entries
from viber_gh.jobs.pr_feedback.locating import clone
from viber_gh.jobs.pr_feedback.locating.current_code import CurrentCode
from viber_gh.jobs.pr_feedback.reading.items import ReviewItems, read_items
from viber_gh.jobs.pr_feedback.reading.keys import ItemKeys
from viber_gh.jobs.pr_feedback.reading.list_record import Dismissal, ListRecord
from viber_gh.jobs.pr_feedback.workspace import Workspace, WorkspaceState
from viber_gh.system.lazy import cached_property


@dataclass(frozen=True)
class PullFeedback:
    """A review's items, with the clone and the records that they are judged against."""

    items: ReviewItems
    keys: ItemKeys
    folder: Path
    """Where the user is. Paths are shown from there."""
    checkout: Checkout | None
    code: CurrentCode | None
    """None if the pull request's code is not here."""
    workspace: Workspace
    state: WorkspaceState
    record: ListRecord
    config: FeedbackConfig
    typed: Mapping[str, str] = field(default_factory=dict)
    """The replies that were given on the command line, by key."""

    @property
    def pull(self) -> PullRequest:
        return self.items.pull

    @cached_property
    def entries(self) -> list[FeedbackEntry]:
        """The open items in the list's order, each with its turn and its place in the code."""
        own = {key: Dismissal(self.pull.viewer.login, digest) for key, digest in self.state.dismissed.items()}
        return make_entries(self.items, self.code, [self.record.dismissed, own])

    @cached_property
    def drafts(self) -> ReplyDrafts:
        """The reply that each open item would get now."""
        files = ReplyFiles(self.workspace, self.checkout, self.pull, self.keys, self.folder)
        drafter = Drafter(self.items, self.keys, files, self.state, self.record, self.checkout)
        return drafter.gather(self.typed)

    @cached_property
    def _entries_by_key(self) -> dict[str, FeedbackEntry]:
        return {entry.key: entry for entry in self.entries}

    def entry(self, key: str) -> FeedbackEntry | None:
        return self._entries_by_key.get(key)

    def keys_named_by(self, word: str) -> list[str]:
        """Return the items that a key, a link or a task's id names. Several items may share a task."""
        if key := self.keys.named_by(word):
            return [key]
        records = [task for task in self.state.tasks if task.id == word.upper() and not task.is_check]
        return [task.key for task in [each for each in records if not each.closed_as] or records]

    def keys_given_to(self, flag: str, values: Iterable[str]) -> list[str]:
        """Return the keys that a flag names. List numbers are refused, since a rerun would hit others."""
        keys = []
        for word in (part for each in values for part in each.replace(",", " ").split() or [""]):
            if not (named := self.keys_named_by(word)):
                raise BadInput(
                    f"{flag}: `{word}` is not the key of an item in {self.pull.name}.",
                    f"`viber-gh pr-feedback {self.pull.number}` lists the keys. Task ids and URLs work too.",
                )
            keys += named
        return list(dict.fromkeys(keys))


def read_review(ctx: Context, pull: PullRequest, config: FeedbackConfig, deleted_reply: str) -> PullFeedback:
    """Sort a pull request's comments into items, and load what earlier runs recorded about them."""
    items = read_items(pull, ctx.trust(pull).marks, config.ignore)
    code = clone.current_code(ctx.checkout, pull)
    keys = ItemKeys(pull, [*items.open, *items.answered, *items.resolved])
    workspace = Workspace(ctx.root, pull)
    record = ListRecord.of(pull)
    record.add_replies([deleted_reply])
    return PullFeedback(
        items, keys, ctx.folder, ctx.checkout, code, workspace, workspace.state(), record, config
    )
