"""Finds where a repository wants vulnerabilities to be reported."""

from contextlib import suppress
from dataclasses import dataclass

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound, Refused
from viber_gh.github.model import Subject
from viber_gh.github.reads.pulls import repository_in


@dataclass(frozen=True)
class PrivateChannel:
    """The form for a private report and the security policy, where the repository has them."""

    form_url: str | None
    policy_url: str | None


def private_channel(client: Client, subject: Subject) -> PrivateChannel:
    repo, form_url = subject.repo, None
    # Enterprise Server and private repositories have no such setting.
    with suppress(NotFound, Refused):
        if client.rest.repos.check_private_vulnerability_reporting(repo.owner, repo.name).json()["enabled"]:
            form_url = f"{subject.repository_url}/security/advisories/new"
    repository = repository_in(client.query("security_policy", owner=repo.owner, name=repo.name), repo)
    return PrivateChannel(form_url, repository["securityPolicyUrl"])
