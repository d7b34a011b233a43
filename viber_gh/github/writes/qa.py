"""Writes for QA: running a workflow again, and posting a run's `qa.md`."""

import re
from dataclasses import dataclass
from datetime import datetime

from viber_gh.github.client import Client
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.github.writes.comments import PostComment, comments_now


@dataclass(frozen=True, kw_only=True)
class RunAgain(Write):
    """Starts a workflow run again."""

    action = "run the tests again"
    permission = "actions: write"

    run_id: int
    asked_at: datetime

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        """Count a run that is under way, or that began since the command was given."""
        run = client.rest.actions.get_workflow_run(self.repo.owner, self.repo.name, self.run_id).json()
        is_done = (
            run["status"] != "completed" or datetime.fromisoformat(run["run_started_at"]) >= self.asked_at
        )
        return Existing((Posted(self.run_id, run["html_url"]),) if is_done else ())

    def send(self, client: Client) -> Posted:
        client.rest.actions.re_run_workflow(self.repo.owner, self.repo.name, self.run_id)
        return Posted(self.run_id, self.subject.url)


@dataclass(frozen=True, kw_only=True)
class PostQaDocument(PostComment):
    """Posts the `qa.md` of the run that `key` names. viber may have posted it too, under another path."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        marker = re.compile(rf"^<!-- viber:qa .*/{re.escape(self.key)}/qa\.md -->", re.MULTILINE)
        return Existing(
            tuple(
                Posted.of_comment(each, self.subject.viewer)
                for each in comments_now(client, self.subject)
                if marker.search(each.body) and trust.trusts(each.author)
            )
        )
