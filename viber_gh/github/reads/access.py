"""Reads what a person or a token may do in a repository, and how many requests the token has left."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Literal
from urllib.parse import quote

from viber_gh.github.client import Client
from viber_gh.github.failures import NotFound, Refused
from viber_gh.github.model import Author, Repo
from viber_gh.github.reads.repos import may_push

Role = IntEnum("Role", ["none", "read", "triage", "write", "maintain", "admin"])


@dataclass(frozen=True)
class RepositoryAccess:
    """A repository's settings that limit writing, and the token's rights in it."""

    is_private: bool
    is_archived: bool
    has_issues: bool
    can_push: bool
    scopes: str | None
    """The token's scopes with commas between them, or None for a kind of token that has none."""


@dataclass(frozen=True)
class RateLimit:
    """The budget of requests for one API."""

    api: str
    limit: int
    remaining: int
    resets_at: datetime


def read_access(client: Client, repo: Repo) -> RepositoryAccess:
    response = client.rest.repos.get(repo.owner, repo.name)
    answer = response.json()
    # Only a classic token has scopes, but a codespace's gets the header too, empty.
    scopes = response.headers.get("x-oauth-scopes")
    has_scopes = bool(scopes) or client.token.value.startswith(("ghp_", "gho_"))
    return RepositoryAccess(
        is_private=answer["private"],
        is_archived=answer["archived"],
        has_issues=answer["has_issues"],
        can_push=may_push(answer),
        scopes=scopes if has_scopes else None,
    )


def can_list(client: Client, repo: Repo, kind: Literal["pull-requests", "issues"]) -> bool:
    try:
        if kind == "issues":
            client.rest.issues.list_for_repo(repo.owner, repo.name, per_page=1)
        else:
            client.rest.pulls.list(repo.owner, repo.name, per_page=1)
    except Refused:
        return False
    return True


def read_login(client: Client) -> str:
    """Return the login of the token's account. Unlike REST, GraphQL also tells it to an App or a workflow."""
    return str(client.query("viewer")["viewer"]["login"])


def read_rate_limits(client: Client) -> list[RateLimit] | None:
    """Return the budgets, or None on a server that has no rate limit."""
    try:
        resources = client.rest.rate_limit.get().json()["resources"]
    except NotFound:
        return None
    budgets = {"REST": resources.get("core"), "GraphQL": resources.get("graphql")}
    return [
        RateLimit(api, each["limit"], each["remaining"], datetime.fromtimestamp(each["reset"]).astimezone())
        for api, each in budgets.items()
        if each
    ]


def role_of(client: Client, repo: Repo, person: Author) -> Role:
    """Read a person's role. A comment's `author_association` does not tell what they may do."""
    login = quote(person.login, safe="")
    try:
        answer = client.rest.repos.get_collaborator_permission_level(repo.owner, repo.name, login).json()
    except NotFound:
        return Role.none
    # `permission` rounds a role down, and is all there is to know about a custom one.
    names = (answer.get("role_name", ""), answer["permission"])
    return next((Role[name] for name in names if name in Role.__members__), Role.none)
