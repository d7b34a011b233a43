"""Everything that both halves of the job start from."""

from dataclasses import dataclass
from pathlib import Path

from viber_gh.config import FeedbackConfig
from viber_gh.feedback import drafts, standing
from viber_gh.feedback.drafts import Drafts
from viber_gh.feedback.entries import Entry, survey
from viber_gh.feedback.items import Feedback, Marks, sort_out
from viber_gh.feedback.keys import Keys
from viber_gh.feedback.today import Today
from viber_gh.feedback.workspace import State, Workspace
from viber_gh.git.checkout import Checkout
from viber_gh.github.model import PullRequest
from viber_gh.lazy import cached_property


@dataclass(frozen=True)
class Review:
    feedback: Feedback
    entries: list[Entry]
    keys: Keys
    drafts: Drafts
    checkout: Checkout | None
    today: Today | None
    workspace: Workspace
    state: State
    config: FeedbackConfig

    @property
    def pull(self) -> PullRequest:
        return self.feedback.pull

    @cached_property
    def _entries_by_key(self) -> dict[str, Entry]:
        return {entry.key: entry for entry in self.entries}

    def entry(self, key: str) -> Entry | None:
        return self._entries_by_key.get(key)

    def key_named_by(self, word: str) -> str | None:
        """A key, a link, or the id of a task in the plan."""
        by_task = (task.key for task in self.state.tasks if task.id == word.upper())
        return self.keys.named_by(word) or next(by_task, None)


def read_review(
    pull: PullRequest, marks: Marks, checkout: Checkout | None, root: Path, config: FeedbackConfig
) -> Review:
    feedback = sort_out(pull, marks, config.ignore)
    today = standing.find_today(checkout, pull)
    keys = Keys(pull, [*feedback.open, *feedback.answered, *feedback.resolved])
    workspace = Workspace(root, pull)
    state = workspace.state()
    found = drafts.gather(feedback, keys, workspace, state.last_seen)
    return Review(feedback, survey(feedback, today), keys, found, checkout, today, workspace, state, config)
