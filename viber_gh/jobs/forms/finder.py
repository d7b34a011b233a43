"""Finds a repository's templates: in the clone, else on GitHub, else in the owner's `.github` repository."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from viber_gh.errors import BadInput, NotAuthenticated
from viber_gh.formats.forms import catalog
from viber_gh.formats.forms.catalog import Catalog
from viber_gh.formats.sources import Folder, OnGitHub, Source
from viber_gh.github.failures import Unreachable
from viber_gh.github.model import Repo
from viber_gh.github.target import Target, remote_address
from viber_gh.jobs.context import Context

if TYPE_CHECKING:
    from viber_gh.github.client import Client
    from viber_gh.github.reads.repos import Repository


class TemplateFinder:
    """Finds the templates of the repository that the user means. Local ones need no token and no git."""

    def __init__(self, ctx: Context, issue: str | None = None) -> None:
        self._ctx = ctx
        self._issue = issue

    @cached_property
    def target(self) -> Target:
        return self._ctx.target(self._issue, "issues")

    @property
    def client(self) -> "Client":
        return self._ctx.connect(self.target.host)

    @cached_property
    def is_here(self) -> bool:
        """Whether this folder's templates are those of the repository that is meant."""
        is_named = bool(self._ctx.repo or (self._issue and "/" in self._issue))
        if not is_named and not any(map(os.environ.get, ("GH_REPO", "GITHUB_REPOSITORY"))):
            return True
        remotes = self._ctx.checkout.remotes if self._ctx.checkout else []
        repos = [address.repo for remote in remotes if (address := remote_address(remote))]
        return any(map(self.target.repo.same_as, repos)) or not (repos or is_named)

    @cached_property
    def repository(self) -> "Repository":
        """The repository on GitHub. One that is not there would otherwise seem to have no templates."""
        from viber_gh.github.reads.repos import read_repository

        return read_repository(self.client, self.target.repo)

    @cached_property
    def tracker(self) -> "Repository":
        """The repository that takes the issues. Forks have them turned off, so a fork means its parent."""
        from viber_gh.github.reads.repos import read_repository

        found = self.repository
        if not found.has_issues and found.parent and self.target.may_be_in_parent:
            found = read_repository(self.client, found.parent)
        if not found.has_issues:
            raise BadInput(f"{found.repo} has issues turned off.", "Name another repository with --repo.")
        return found

    def own_files(self) -> Source:
        """Return the repository's own files, without its owner's defaults."""
        return Folder(self._ctx.root) if self.is_here else OnGitHub(self.client, self.repository.repo)

    def issue_templates(self, read_repo: Callable[[], Repo], *, may_be_offline: bool) -> Catalog:
        """Find the issue templates. `read_repo` is called only if GitHub must be asked for them."""
        local = catalog.issue_templates(Folder(self._ctx.root)) if self.is_here else None
        if local and local.paths:
            return local
        try:
            return issue_templates_on_github(self.client, read_repo())
        except (BadInput, NotAuthenticated, Unreachable) as error:
            if local is None or not may_be_offline:
                raise
            self._ctx.user.warn(
                f"This folder has no templates, and GitHub was not asked for any. {error.cause}"
            )
            return local


def issue_templates_on_github(client: "Client", repo: Repo) -> Catalog:
    """Read the issue templates on the default branch, or else the owner's defaults."""
    source = OnGitHub(client, repo)
    return catalog.issue_templates(source, source.owners_defaults)
