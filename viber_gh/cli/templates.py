"""Where a command finds its templates: in the clone, else on GitHub, else in the owner's `.github`."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

from viber_gh.cli import terminal
from viber_gh.cli.session import Session
from viber_gh.errors import BadInput, NotAuthenticated
from viber_gh.formats.forms.catalog import Catalog
from viber_gh.formats.sources import Folder, OnGitHub
from viber_gh.github import target as targets
from viber_gh.github.failures import Unreachable
from viber_gh.github.model import Repo
from viber_gh.github.target import Target

if TYPE_CHECKING:
    from viber_gh.github.client import Client


class Finder(ExitStack):
    """Connects only when it must, so that local templates need no token."""

    def __init__(self, session: Session, reference: str | None = None) -> None:
        super().__init__()
        self._session = session
        self._reference = reference

    @cached_property
    def target(self) -> Target:
        session = self._session
        return targets.resolve(self._reference, session.repo, os.environ, session.checkout, "issues")

    @cached_property
    def client(self) -> "Client":
        return self.enter_context(self._session.open_client(self.target.host))

    @cached_property
    def is_here(self) -> bool:
        """Whether this folder's templates are those of the repository that is meant."""
        session = self._session
        is_named = bool(session.repo or (self._reference and "/" in self._reference))
        if not is_named and not any(map(os.environ.get, ("GH_REPO", "GITHUB_REPOSITORY"))):
            return True
        remotes = session.checkout.remotes if session.checkout else []
        repos = [address.repo for remote in remotes if (address := targets.remote_address(remote))]
        return any(map(self.target.repo.same_as, repos)) or not (repos or is_named)

    def find(
        self, read: Callable[..., Catalog], home: Callable[[], Repo], *, may_be_offline: bool
    ) -> Catalog:
        local = read(Folder(self._session.root)) if self.is_here else None
        if local and local.paths:
            return local
        try:
            source = OnGitHub(self.client, home())
            return read(source, source.owners_defaults)
        except (BadInput, NotAuthenticated, Unreachable) as error:
            if local is None or not may_be_offline:
                raise
            terminal.warn(f"This folder has no templates, and GitHub was not asked for any. {error.cause}")
            return local


def warn_of_unreadable(catalog: Catalog) -> None:
    for finding in catalog.unreadable:
        terminal.warn(f"Skipped {finding}")
