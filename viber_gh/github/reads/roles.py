"""Reads a person's role in a repository. A comment's `author_association` does not tell what they may do."""

from enum import IntEnum
from urllib.parse import quote

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import Author, Repo

Role = IntEnum("Role", ["none", "read", "triage", "write", "maintain", "admin"])


def role_of(client: Client, repo: Repo, person: Author) -> Role:
    login = quote(person.login, safe="")
    try:
        answer = client.rest.repos.get_collaborator_permission_level(repo.owner, repo.name, login).json()
    except NotFound:
        return Role.none
    # `permission` rounds a role down, and is all there is to know about a custom one.
    names = (answer.get("role_name", ""), answer["permission"])
    return next((Role[name] for name in names if name in Role.__members__), Role.none)
