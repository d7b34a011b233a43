"""What the server is started with. None of it can come from a repository."""

import json
import os
from collections.abc import MutableMapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from viber_gh.errors import BadInput, unless_damaged
from viber_gh.github import host as hosts
from viber_gh.github.host import Host
from viber_gh.system import files

CREDENTIALS_FILE = "app.json"
_VARIABLES = {
    "app_id": "VIBER_GH_APP_ID",
    "private_key": "VIBER_GH_PRIVATE_KEY",
    "webhook_secret": "VIBER_GH_WEBHOOK_SECRET",
}
_SIZE_LIMIT = 100_000


@dataclass(frozen=True)
class Credentials:
    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    host: str = ""
    """The GitHub that it was registered on."""

    def save(self, folder: Path) -> Path:
        """Never over another App's, and never readable by others, even for a moment."""
        path = folder / CREDENTIALS_FILE
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump({"version": 1, **asdict(self)}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        return path


@dataclass(frozen=True)
class ServerSettings:
    credentials: Credentials
    host: Host
    folder: Path
    database: str = field(repr=False)
    owners: frozenset[str]
    """In lower case. Empty allows all."""
    workers: int
    clone_bytes: int
    largest_repository: int
    """In bytes."""
    keep_days: float
    write_interval: float
    timeout: float
    model_timeout: float
    model: str
    model_url: str

    @property
    def secrets(self) -> list[str]:
        from sqlalchemy.engine import make_url

        return list(filter(None, [self.credentials.webhook_secret, make_url(self.database).password]))


def data_folder(named: Path | None) -> Path:
    import platformdirs

    return (named or platformdirs.user_data_path("viber-gh")).resolve()


def make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def database_url(named: str | None, folder: Path) -> str:
    from sqlalchemy.engine import URL, make_url
    from sqlalchemy.exc import ArgumentError

    if not named:
        return URL.create("sqlite", database=str(folder / "deliveries.sqlite")).render_as_string()
    remedy = "Write it like postgresql://USER:PASSWORD@HOST/NAME, or leave it out for SQLite."
    try:
        url = make_url(named)
    except (ArgumentError, ValueError) as error:
        raise BadInput("--database is not a URL.", remedy) from error
    if url.get_backend_name() not in ("postgres", "postgresql", "sqlite") or not url.database:
        raise BadInput("--database names no PostgreSQL database.", remedy)
    driver = "sqlite" if url.get_backend_name() == "sqlite" else "postgresql+psycopg"
    return url.set(drivername=driver).render_as_string(hide_password=False)


def take_credentials(environ: MutableMapping[str, str], folder: Path) -> Credentials:
    """They are taken out of the environment, so that git does not inherit them."""
    path = folder / CREDENTIALS_FILE
    with unless_damaged(path, "Restore it from your backup."):
        saved = dict(json.loads(files.read_text(path, limit=_SIZE_LIMIT) or "{}"))
    found = {
        name: environ.pop(variable, "").strip() or str(saved.get(name) or "")
        for name, variable in _VARIABLES.items()
    }
    if missing := [variable for name, variable in _VARIABLES.items() if not found[name]]:
        raise BadInput(
            f"The App has no {', '.join(missing)}, so it was not started.",
            f"Set that, or run `viber-gh app register`, which saves all three in {path}.",
        )
    return Credentials(
        found["app_id"], _key(found["private_key"]), found["webhook_secret"], saved.get("host", "")
    )


def _key(given: str) -> str:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    is_path = "-----" not in given and os.access(given, os.R_OK)
    # Many hosts of services allow no line break in a variable.
    text = files.read_text(Path(given), limit=_SIZE_LIMIT) or "" if is_path else given.replace("\\n", "\n")
    try:
        if isinstance(load_pem_private_key(text.encode(), None), RSAPrivateKey):
            return text
    except (ValueError, TypeError):
        pass
    raise BadInput(
        "VIBER_GH_PRIVATE_KEY is not an RSA key in PEM, nor a file that holds one.",
        "Give the .pem file's path, or its text.",
    )


def host_of(environ: MutableMapping[str, str], saved: str = "") -> Host:
    return hosts.from_environment(environ) or hosts.named(saved or hosts.GITHUB_COM)
