"""Writes that open an issue or a pull request."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from githubkit.utils import UNSET

from viber_gh.github.client import PAGE_SIZE, Client
from viber_gh.github.failures import Refused, StaleRead
from viber_gh.github.model import Repo
from viber_gh.github.reads.lag import newest_issues
from viber_gh.github.reads.repos import IssueRecord, absent, list_issues, open_pull
from viber_gh.github.trust import MarkerTrust, first_line
from viber_gh.github.writes.base import Existing, Posted, Write
from viber_gh.github.writes.duplicates import CloseDuplicate
from viber_gh.text.redact import is_same_text

if TYPE_CHECKING:
    from githubkit_schemas.v2026_03_10 import types


@dataclass(frozen=True)
class Attempt:
    """A note made before trying to create an issue, by which a later try can tell whether it got through."""

    newest_number: int
    title: str
    body: str


@dataclass(frozen=True, kw_only=True)
class CreateIssue(Write):
    """Creates a person's own issue. That has no marker, so a copy is found by its title and text."""

    action = "create issue"
    permission = "issues: write"
    may_show_late = True

    labels: tuple[str, ...]
    assignees: tuple[str, ...]
    type: str
    attempts: tuple[Attempt, ...]
    """Oldest first, and the last is this one."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        floor, login = self.attempts[0].newest_number, self.subject.viewer.rest_login
        newest = newest_issues(client, self.repo)
        listed = list_issues(client, self.repo, creator=self.subject.viewer)
        recent = list(islice(listed, PAGE_SIZE))
        if recent and recent[-1].id > floor:
            recent += takewhile(lambda each: each.id > floor, listed)
        by_number = {each.id: each for each in (*recent, *newest)}
        records = [by_number[number] for number in sorted(by_number)]
        ours = [each for each in records if each.author.lower() == login.lower() and not each.is_pull]
        texts = {(each.title, each.body.strip()) for each in self.attempts}
        copies = [
            each
            for each in ours
            if (each.is_open or each.id > floor)
            and any(
                is_same_text(each.title, title) and is_same_text(each.body, body) for title, body in texts
            )
        ]
        if not copies:
            self._require_none_edited([each for each in ours if each.id > floor])
        # Only the copy that this very run sent may be closed, and the writer knows that one by its number.
        posted = [Posted.of(each) for each in copies]
        return Existing((*posted[:1], *(replace(each, by_viewer=False) for each in posted[1:])))

    def _require_none_edited(self, newer: list[IssueRecord]) -> None:
        """Stop if a newer issue may be an earlier attempt that a bot has retitled or rewritten."""
        for issue in newer:
            if any(
                each.title == issue.title or (issue.body and each.body.strip() == issue.body)
                for each in self.attempts[:-1]
            ):
                raise StaleRead(
                    f"{issue.url} may be this issue: you opened it since, with the same title or text.",
                    "If it is another, add --force.",
                )

    def send(self, client: Client) -> Posted:
        extras = {"labels": self.labels, "assignees": self.assignees, "type": self.type}
        wanted = {name for name, value in extras.items() if value}
        while True:
            try:
                created = client.rest.issues.create(
                    self.repo.owner,
                    self.repo.name,
                    title=self.subject.title,
                    body=self.body,
                    labels=list(self.labels) if "labels" in wanted else UNSET,
                    assignees=list(self.assignees) if "assignees" in wanted else UNSET,
                    type=self.type if "type" in wanted else UNSET,
                )
                return Posted.of(IssueRecord.of(created.json()))
            except Refused as refusal:
                # The web form leaves out an assignee who has left or a type that is gone; the API refuses.
                invalid = {name for name in wanted if {name, name.removesuffix("s")} & refusal.invalid_fields}
                if not invalid:
                    raise
                wanted -= invalid

    def undo(self, copy: Posted) -> Write:
        return CloseDuplicate(subject=self.subject, key=self.key, copy=copy)


@dataclass(frozen=True, kw_only=True)
class OpenIssue(Write):
    """Opens an issue that we wrote, and finds it again by its marker."""

    action = "open issue"
    permission = "issues: write"
    may_show_late = True

    title: str
    labels: tuple[str, ...]
    not_before: datetime
    """No copy can be older than this, which keeps the search short."""
    then: Callable[[str], Write | None]
    """Makes the next write from the issue's URL."""

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        newest = newest_issues(client, self.repo)
        listed = list_issues(client, self.repo, creator=self.subject.viewer, since=self.not_before)
        copies = {issue.id: issue for issue in (*listed, *newest) if self._is_copy(issue)}
        return Existing(tuple(self._posted(copies[number]) for number in sorted(copies)))

    def _is_copy(self, issue: IssueRecord) -> bool:
        return (
            first_line(issue.body) == first_line(self.body)
            and issue.author == self.subject.viewer.rest_login
            and issue.state_reason != "duplicate"
        )

    def send(self, client: Client) -> Posted:
        created = client.rest.issues.create(
            self.repo.owner,
            self.repo.name,
            title=self.title,
            body=self.body,
            labels=[*self.labels] if self.labels else UNSET,
        )
        return self._posted(IssueRecord.of(created.json()))

    def _posted(self, issue: IssueRecord) -> Posted:
        missing = absent(self.labels, issue.labels)
        dropped = f"GitHub dropped the labels {', '.join(missing)}: setting labels needs push access."
        return Posted(issue.id, issue.url, issue.body, warning=dropped if missing else "")

    def undo(self, copy: Posted) -> Write:
        return CloseDuplicate(subject=self.subject, key=self.key, copy=copy)

    def follow_up(self, posted: Posted) -> Write | None:
        return self.then(posted.url)


@dataclass(frozen=True, kw_only=True)
class CreatePull(Write):
    """Creates a pull request, unless the branch has an open one into the same base."""

    action = "create pull request"
    permission = "pull-requests: write"

    head_repo: Repo
    head: str
    base: str
    is_draft: bool

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        found = open_pull(client, self.repo, self.head_repo, self.head, self.base)
        return Existing((Posted.of(found),) if found else ())

    def send(self, client: Client) -> Posted:
        request: types.ReposOwnerRepoPullsPostBodyType = {
            "title": self.subject.title,
            "body": self.body,
            "head": self.head,
            "base": self.base,
            "draft": self.is_draft,
        }
        if not self.head_repo.same_as(self.repo):
            fork_owner = self.head_repo.owner
            request["head"] = f"{fork_owner}:{self.head}"
            if fork_owner.lower() == self.repo.owner.lower():
                request["head_repo"] = str(self.head_repo)
            # Only a person can let maintainers edit a fork, and GitHub refuses the default from others.
            request["maintainer_can_modify"] = fork_owner.lower() == self.subject.viewer.login.lower()
        try:
            created = client.rest.pulls.create(self.repo.owner, self.repo.name, data=request)
        except Refused as refusal:
            if "already exists" in refusal.cause:
                raise StaleRead(
                    "The branch has just been given a pull request.", "Run this again."
                ) from refusal
            raise
        return Posted.of(IssueRecord.of(created.json()))
