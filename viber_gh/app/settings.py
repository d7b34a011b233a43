"""What the server is started with. None of it can come from a repository."""

import json
import os
import re
import shutil
from collections.abc import MutableMapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from viber_gh.errors import BadInput, ViberError, unless_damaged
from viber_gh.github import host as hosts
from viber_gh.github.host import Host
from viber_gh.jobs.context import Context
from viber_gh.system import files

CREDENTIALS_FILE = "app.json"
HTTP_URL = re.compile(r"https?://[^\s/]+(?:/\S*)?")
_VARIABLES = {
    "app_id": "VIBER_GH_APP_ID",
    "private_key": "VIBER_GH_PRIVATE_KEY",
    "webhook_secret": "VIBER_GH_WEBHOOK_SECRET",
}
_SIZE_LIMIT = 100_000


@dataclass(frozen=True)
class Credentials:
    """The App's id and secrets."""

    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    host: str = ""
    """The GitHub that it was registered on."""

    def save(self, folder: Path) -> Path:
        """Save them, but never over another App's, and never readable by others, even for a moment."""
        path = folder / CREDENTIALS_FILE
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            json.dump({"version": 1, **asdict(self)}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        return path


@dataclass(frozen=True)
class ServerSettings:
    """The checked settings, which the receiver and the worker share."""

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


@dataclass(frozen=True)
class ServeOptions:
    """The flags of `viber-gh app serve`, other than where it listens."""

    database: str | None
    owners: tuple[str, ...]
    workers: int
    clone_cache_mb: int
    max_repo_mb: int
    keep_days: float
    model: str
    model_url: str
    data_dir: Path | None


def prepare(ctx: Context, options: ServeOptions) -> ServerSettings:
    """Check the options, take the secrets out of the environment, and make the data folder."""
    folder = data_folder(options.data_dir)
    credentials = _take_credentials(os.environ, folder)
    os.environ.pop("VIBER_GH_DATABASE", None)
    if not shutil.which("git"):
        raise ViberError("git is not installed.", "Install it and run this again.")
    if options.model_url and not (options.model and HTTP_URL.fullmatch(options.model_url)):
        raise BadInput("--model-url needs --model, and a URL.", "Write it like http://127.0.0.1:8080/v1.")
    os.umask(0o077)  # The database and the clones hold private repositories' text.
    settings = ServerSettings(
        credentials=credentials,
        host=hosts.configured(os.environ, credentials.host),
        folder=folder,
        database=database_url(options.database, folder),
        owners=frozenset(each.lower().removeprefix("@") for each in options.owners),
        workers=options.workers,
        clone_bytes=options.clone_cache_mb * 1_000_000,
        largest_repository=options.max_repo_mb * 1_000_000,
        keep_days=options.keep_days,
        write_interval=ctx.write_interval,
        timeout=ctx.timeout,
        model_timeout=ctx.model_timeout,
        model=options.model,
        model_url=options.model_url,
    )
    make_private(folder)
    return settings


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


def _take_credentials(environ: MutableMapping[str, str], folder: Path) -> Credentials:
    """Read the credentials, and take them out of the environment so that git does not inherit them."""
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

    if "-----" not in given and os.access(given, os.R_OK):
        text = files.read_text(Path(given), limit=_SIZE_LIMIT) or ""
    else:
        # Many hosting services allow no line break in a variable.
        text = given.replace("\\n", "\n")
    try:
        if isinstance(load_pem_private_key(text.encode(), None), RSAPrivateKey):
            return text
    except (ValueError, TypeError):
        pass
    raise BadInput(
        "VIBER_GH_PRIVATE_KEY is not an RSA key in PEM, nor a file that holds one.",
        "Give the .pem file's path, or its text.",
    )
