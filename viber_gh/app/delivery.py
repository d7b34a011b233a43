"""A delivery as it is stored. Waiting ones outlive an upgrade, so a field may be added but not changed."""

import time
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from viber_gh.errors import BadInput
from viber_gh.events import dispatch
from viber_gh.github import payload

LANES = 8
CHANGES_OF_ACCESS = {
    "installation": ("deleted", "suspend"),
    "installation_repositories": ("added", "removed"),
}


class _Account(BaseModel):
    login: str = ""


class _Installation(BaseModel):
    id: int = Field(gt=0, lt=2**63)
    account: _Account | None = None


class _Named(BaseModel):
    full_name: str


class _Envelope(BaseModel):
    installation: _Installation
    repositories_removed: list[_Named] = []


@dataclass(frozen=True)
class Delivery:
    """One webhook from GitHub, with only the part of its payload that we use."""

    id: str
    event: str
    installation: int
    owner: str
    subject: str
    received_at: float
    payload: dict[str, Any]

    @property
    def lane(self) -> str:
        """The queue partition, which runs in order. An installation has few, so it cannot fill the server."""
        return f"{self.installation}/{zlib.crc32(self.subject.lower().encode()) % LANES}"

    def is_about(self, repositories: Iterable[str]) -> bool:
        return self.subject.partition("#")[0].lower() in map(str.lower, repositories)


load = TypeAdapter(Delivery).validate_python
"""Loads a delivery from the JSON that DBOS stored."""


def is_heard(event: str, action: object) -> bool:
    """Tell whether the App does anything for this kind of event."""
    return action in CHANGES_OF_ACCESS.get(event, ()) or dispatch.is_heard(event, action)


def read(identifier: str, event: str, body: Mapping[str, Any]) -> Delivery:
    """Make a delivery from a webhook's headers and body."""
    try:
        envelope = _Envelope.model_validate(body)
    except ValidationError as error:
        raise BadInput(
            "The delivery names no installation.", "Use the App's webhook, not a repository's."
        ) from error
    if event in CHANGES_OF_ACCESS:
        owner = subject = envelope.installation.account.login if envelope.installation.account else ""
        kept = {
            "action": body["action"],
            "repositories": [each.full_name for each in envelope.repositories_removed],
        }
    else:
        about, kept = payload.read_event(event, body), payload.slimmed(event, body)
        owner, subject = about.repo.owner, f"{about.repo}#{about.number}"
    return Delivery(identifier, event, envelope.installation.id, owner, subject, time.time(), kept)
