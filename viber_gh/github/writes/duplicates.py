"""Writes that take back a second copy, after two runs raced to post the same thing."""

from contextlib import suppress
from dataclasses import dataclass

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound
from viber_gh.github.trust import MarkerTrust
from viber_gh.github.writes.base import Existing, Posted, Write


@dataclass(frozen=True, kw_only=True)
class _Undo(Write):
    """Takes a copy back. Sending this twice does no harm, so there is nothing to look for."""

    copy: Posted

    def find_existing(self, client: Client, trust: MarkerTrust) -> Existing:
        return Existing()


@dataclass(frozen=True, kw_only=True)
class DeleteDuplicate(_Undo):
    """Deletes a surplus comment."""

    action = "delete duplicate reply"
    permission = "pull-requests: write"

    in_thread: bool

    def send(self, client: Client) -> Posted:
        delete = (
            client.rest.pulls.delete_review_comment if self.in_thread else client.rest.issues.delete_comment
        )
        with suppress(NotFound):
            delete(self.repo.owner, self.repo.name, self.copy.id)
        return self.copy


@dataclass(frozen=True, kw_only=True)
class CloseDuplicate(_Undo):
    """Closes a surplus issue as a duplicate."""

    action = "close duplicate issue"
    permission = "issues: write"

    def send(self, client: Client) -> Posted:
        client.rest.issues.update(
            self.repo.owner, self.repo.name, self.copy.id, state="closed", state_reason="duplicate"
        )
        return self.copy
