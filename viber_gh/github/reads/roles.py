"""What someone may do in a repository. `author_association` would save the request, but it does not tell."""

from enum import IntEnum
from urllib.parse import quote

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound
from viber_gh.github.model import Author, Repo

Role = IntEnum("Role", ["none", "read", "triage", "write", "maintain", "admin"])


def role_of(client: Client, repo: Repo, person: Author) -> Role:
    try:
        answer = client.get(f"/repos/{repo}/collaborators/{quote(person.login, safe='')}/permission")
    except NotFound:
        return Role.none
    # `permission` rounds a role down, and is all there is to know about a custom one.
    names = (answer.get("role_name"), answer["permission"])
    return next((Role[name] for name in names if name in Role.__members__), Role.none)
