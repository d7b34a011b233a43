"""How a job says which events and slash commands start it: its `events.py` lists them as `TRIGGERS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from viber_gh.config.schema import CommandsConfig, LeastRole
from viber_gh.errors import BadInput
from viber_gh.github.payload import RERUNS, Event
from viber_gh.jobs.event_context import EventContext

PULL_EVENTS = ("pull_request", "pull_request_target")
PUSHES = (
    *(f"{name}.{action}" for name in PULL_EVENTS for action in ("opened", "reopened", "synchronize")),
    *(f"{name}.rerequested" for name in RERUNS),
)
"""The events after which a pull request's code must be looked at again."""
REVIEWS = (
    *(f"pull_request_review.{action}" for action in ("submitted", "edited", "dismissed")),
    *(f"pull_request_review_comment.{action}" for action in ("created", "edited", "deleted")),
)
MERGE_QUEUE = "merge_group.checks_requested"


@dataclass(frozen=True)
class OnEvent:
    """Runs a function on each of some webhook events, which are named like `issues.opened`."""

    name: str
    """Listed in the Action's `jobs` output, if the function leaves a report under this name."""
    events: Sequence[str]
    run: Callable[[EventContext], None]
    when: Callable[[Event], bool] = lambda _: True
    for_bots: bool = True
    """Whether it also runs when a bot caused the event."""
    is_refresh: bool = False
    """It works from the pull request as it is, so one run stands for all the events before it."""
    only_in_workflows: bool = False


@dataclass(frozen=True)
class OnCommand:
    """Runs a function when someone comments `/viber NAME`. It gets the words after the name."""

    name: str
    purpose: str
    """Its line in the answer to `/viber help`."""
    run: Callable[[EventContext, Sequence[str]], None]
    least_role: Callable[[CommandsConfig], LeastRole]
    on: Literal["an issue", "a pull request"] | None = None
    for_author: bool = False
    """Whoever opened the issue or the pull request needs no role."""


Trigger = OnEvent | OnCommand


class CommandError(BadInput):
    """A commenter's mistake. It is answered in a comment, and does not fail the run."""
