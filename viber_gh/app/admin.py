"""Lists the stored deliveries, and retries or discards those that are parked after a failure."""

from dataclasses import asdict, dataclass
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from viber_gh.app.settings import data_folder, database_url
from viber_gh.app.store import DeliverySummary, Store
from viber_gh.errors import BadInput, ViberError

_NAME_THE_DATABASE = "Give the server's --data-dir or --database."


@dataclass(frozen=True)
class DeliveriesOptions:
    """The flags of `viber-gh app deliveries`."""

    state: str | None
    limit: int
    retry: tuple[str, ...]
    discard: tuple[str, ...]
    database: str | None
    data_dir: Path | None


@dataclass(frozen=True)
class DeliveriesResult:
    """The newest deliveries, the number in each state, and the ids of those that were changed."""

    deliveries: list[DeliverySummary]
    counts: dict[str, int]
    retried: list[str]
    discarded: list[str]

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def run(options: DeliveriesOptions) -> DeliveriesResult:
    folder = data_folder(options.data_dir)
    if not options.database and not any(folder.glob("*.sqlite")):
        raise BadInput(f"No server has stored deliveries in {folder}.", _NAME_THE_DATABASE)
    store = Store(database_url(options.database, folder))
    try:
        to_retry = list(options.retry)
        if "all" in to_retry:
            to_retry = [each.id for each in reversed(store.listed("parked", None))]
        _require_parked(store, [*to_retry, *options.discard])
        discarded, retried = store.discard(options.discard), store.retry(to_retry)
        return DeliveriesResult(
            store.listed(options.state, options.limit), store.counts(), retried, discarded
        )
    except DBAPIError as error:
        reason = str(error.orig).splitlines()[0]
        raise ViberError(f"The database cannot be read: {reason}", _NAME_THE_DATABASE) from error


def _require_parked(store: Store, identifiers: list[str]) -> None:
    states = store.states(identifiers)
    if others := [each for each in identifiers if states.get(each) != "parked"]:
        raise BadInput(
            f"Not parked, so nothing was done: {', '.join(others)}.", "`--state parked` lists those that are."
        )
