"""What a job works with: the repository, its config, GitHub and the user. All writes go through `apply`.

Everything is loaded on first use, so a job that needs no token, config or githubkit waits for none.
"""

import math
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput
from viber_gh.git.checkout import Checkout
from viber_gh.git.snapshot import CommitTree
from viber_gh.github.host import Host, find_token
from viber_gh.github.model import Issue, PullRequest, Subject
from viber_gh.github.target import Kind, Target, resolve
from viber_gh.jobs.user import User
from viber_gh.system import cancellation, files
from viber_gh.system.lazy import cached_property

if TYPE_CHECKING:
    from viber_gh.config.conventions import Conventions
    from viber_gh.config.schema import Config
    from viber_gh.github.client import Client
    from viber_gh.github.trust import MarkerTrust
    from viber_gh.github.writer import WriteOutcome, Writer
    from viber_gh.github.writes.base import Write


class Context(ExitStack):
    """One run of a job, started in `folder`. Leaving its `with` block closes the connection to GitHub."""

    def __init__(self, folder: Path, user: User, *, repo: str | None = None, dry_run: bool = False) -> None:
        super().__init__()
        self.folder = folder
        self.user = user
        self.repo = repo
        """The repository that the user named, if any."""
        self.dry_run = dry_run
        self._client: Client | None = None
        self._trust: dict[str, MarkerTrust] = {}

    @cached_property
    def checkout(self) -> Checkout | None:
        """The clone that `folder` lies in, if there is one."""
        return Checkout.around(self.folder)

    @property
    def clone(self) -> Checkout:
        """The clone, for a job that cannot do without one."""
        if not self.checkout:
            raise BadInput("This folder is not a git repository.", "Run this in a clone of the code.")
        return self.checkout

    @cached_property
    def root(self) -> Path:
        """The folder that holds the repository's files."""
        return self.checkout.root if self.checkout else self.folder

    @property
    def branch(self) -> str | None:
        """The branch that is checked out, if there is one."""
        return self.checkout.branch if self.checkout else None

    def from_root(self, typed: str) -> str:
        """Turn a path that the user gave into a path from the root."""
        return files.relative(self.folder / typed, self.root)

    @property
    def has_config(self) -> bool:
        """Whether a config file exists. Loading pydantic for the defaults would take a fifth of a triage."""
        return any((self.root / name).exists() for name in files.CONFIG_PATHS)

    @cached_property
    def config(self) -> "Config":
        from viber_gh.config import loading

        return loading.load(self.root)

    @cached_property
    def conventions(self) -> "Conventions":
        from viber_gh.config import conventions

        return conventions.load(self.root, self.config if self.has_config else None)

    @property
    def write_interval(self) -> float:
        return _seconds("VIBER_GH_WRITE_INTERVAL", 1)

    @property
    def timeout(self) -> float:
        return _seconds("VIBER_GH_TIMEOUT", 0) or 15

    @property
    def model_timeout(self) -> float:
        return _seconds("VIBER_GH_MODEL_TIMEOUT", 0) or 60

    def code(self, revision: str | None = None, *, history: int = 1) -> CommitTree:
        """Open the code at a revision, or at HEAD. If it must be fetched, `history` commits come with it."""
        return CommitTree.of(self.folder, revision)

    def target(self, reference: str | None = None, kind: Kind = "pull") -> Target:
        """Work out the host, the repository and the number that the user means."""
        clone = self.checkout
        if not clone and shutil.which("git"):
            clone = Checkout(self.folder)  # A bare clone has no working tree, but it has remotes.
        return resolve(reference, self.repo, os.environ, clone, kind)

    def optional_target(self) -> Target | None:
        """Find the repository on GitHub, for a job that can do without it unless the user named one."""
        try:
            return self.target()
        except BadInput:
            if self.repo:
                raise
            return None

    def connect(self, host: Host) -> "Client":
        """Connect to a host with the token that is meant for it, or return the open connection."""
        if self._client is None or self._client.host != host:
            token = find_token(host, os.environ)
            from viber_gh.github.client import Client

            self._client = self.enter_context(
                Client(host, token, timeout=self.timeout, notify=self.user.warn)
            )
        return self._client

    @property
    def client(self) -> "Client":
        """The open connection, or else a new one to the host of this repository."""
        return self._client or self.connect(self.target().host)

    def read_issue(self, reference: str, *, commit: str | None = None, for_labels: bool = False) -> Issue:
        """Read the issue that a number or a URL names, and whether GitHub has `commit`."""
        from viber_gh.github.reads.issues import read_issue

        wanted = self.target(reference, "issues")
        return read_issue(
            self.connect(wanted.host),
            wanted.repo,
            wanted.number or 0,
            commit=commit,
            for_labels=for_labels,
            or_in_parent=wanted.may_be_in_parent,
        )

    def read_pull(self, reference: str | None) -> PullRequest:
        """Read the pull request that a number or a URL names, or else the current branch's."""
        from viber_gh.github.reads.find_pull import find_pull

        wanted = self.target(reference)
        return find_pull(self.connect(wanted.host), wanted, self.checkout, os.environ)

    def trust(self, subject: Subject) -> "MarkerTrust":
        """Tell whose hidden markers count on an issue or a pull request."""
        from viber_gh.github.trust import MarkerTrust

        return self._trust.setdefault(subject.name, MarkerTrust(self.client, subject))

    def apply(
        self,
        writes: "Sequence[Write]",
        *,
        is_approved: bool = False,
        preview: "Callable[[Sequence[WriteOutcome]], None] | None" = None,
        on_outcome: "Callable[[WriteOutcome], None] | None" = None,
    ) -> "list[WriteOutcome]":
        """Preview the writes, ask for a yes, and send each at most once. A dry run only plans them.

        A job that has asked in its own way passes `is_approved`. `on_outcome` gets each outcome as it
        arrives, so that it can be recorded even if the run is then killed.
        """
        if not writes:
            return []
        from viber_gh.github import writer

        if self.dry_run:
            return list(writer.preview(writes))
        subject = writes[0].subject
        if not is_approved:
            if self.user.wants_previews:
                (preview or self.user.preview)(list(writer.preview(writes)))
            self.user.confirm(f"Send this to {subject.name} as {subject.viewer.rest_login}?")

        outcomes = []
        with self._writer.lock(subject.name):
            for write in writes:
                cancellation.check()
                for outcome in self._writer.apply(write, self.trust(subject)):
                    outcomes.append(outcome)
                    if on_outcome:
                        on_outcome(outcome)
        return outcomes

    @cached_property
    def _writer(self) -> "Writer":
        from viber_gh.github.writer import Writer

        return Writer(self.client, interval=self.write_interval)


def _seconds(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    try:
        seconds = float(text or default)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 3600:
        raise BadInput(
            f"{variable} is not a number of seconds from 0 to 3600: {text}", "Set it like 1 or 0.5."
        )
    return seconds
