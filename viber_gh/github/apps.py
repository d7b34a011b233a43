"""The requests by which a GitHub App manages itself: registration, tokens, installations and deliveries."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import quote

from githubkit.utils import UNSET

from viber_gh.github.client import Client
from viber_gh.github.host import Token


@dataclass(frozen=True)
class CreatedApp:
    """A new App, with the secrets that GitHub gives only once."""

    id: int
    url: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)


@dataclass(frozen=True)
class Installation:
    """An installation of the App, on the account of a person or an organisation."""

    id: int
    owner: str


@dataclass(frozen=True)
class DeliveryAttempt:
    """One try by GitHub to deliver a webhook. All tries at one delivery have the same `guid`."""

    id: int
    guid: str
    event: str
    action: str | None
    status_code: int
    installation: int | None
    time: float


def create_app(client: Client, code: str) -> CreatedApp:
    """Exchange the code from the manifest flow for the App's credentials."""
    app = client.rest.apps.create_from_manifest(quote(code, safe="")).json()
    return CreatedApp(app["id"], app["html_url"], app["pem"], app["webhook_secret"] or "")


def create_token(
    client: Client, installation: int, repository: str, *, only_reads: bool
) -> tuple[Token, float]:
    """Return a new token for one repository of an installation, and the time when it expires."""
    answer = client.rest.apps.create_installation_access_token(
        installation, repositories=[repository], permissions={"contents": "read"} if only_reads else UNSET
    ).json()
    return Token(answer["token"], "the installation"), datetime.fromisoformat(
        answer["expires_at"]
    ).timestamp()


def list_installations(client: Client) -> list[Installation]:
    installations = []
    for each in client.list_all(client.rest.apps.list_installations):
        # An enterprise has no login.
        account = each.get("account")
        installations.append(Installation(each["id"], str(account.get("login", "")) if account else ""))
    return installations


def delivery_pages(client: Client) -> Iterator[list[DeliveryAttempt]]:
    """Yield the recent deliveries a page at a time, newest first."""
    for page in client.pages(client.rest.apps.list_webhook_deliveries):
        yield [
            DeliveryAttempt(
                id=each["id"],
                guid=each["guid"],
                event=each["event"],
                action=each["action"],
                status_code=each["status_code"],
                installation=each.get("installation_id"),
                time=datetime.fromisoformat(each["delivered_at"]).timestamp(),
            )
            for each in page
        ]


def redeliver(client: Client, attempt_id: int) -> None:
    client.rest.apps.redeliver_webhook_delivery(attempt_id)
