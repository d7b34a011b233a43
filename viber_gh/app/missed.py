"""Asks GitHub for the deliveries that the App missed, since it never sends one again by itself."""

from collections.abc import Iterator, Set

from viber_gh.app import logs
from viber_gh.app.delivery import is_heard
from viber_gh.app.store import Store
from viber_gh.github import apps
from viber_gh.github.client import Client
from viber_gh.github.failures import Refused

# Our answers that another try would only repeat.
_FINAL = {200, 400, 413}
_OTHER_OWNER = 403
_MOST_TRIES = 5


def ask_again(
    client: Client, store: Store, served: Set[int], *, since: float, refused_since: float, pause: float
) -> int:
    """Ask for the deliveries that were missed, and return how many.

    Those that were refused for their owner count from `refused_since`, if their installation is now `served`.
    """

    def is_wanted(each: apps.DeliveryAttempt) -> bool:
        if not is_heard(each.event, each.action):
            return False
        if each.status_code == _OTHER_OWNER:
            return each.installation in served
        return each.status_code not in _FINAL and each.time >= since

    tries: dict[str, list[int]] = {}
    for page in _pages_since(client, refused_since):
        wanted = list(filter(is_wanted, page))
        # One that was accepted is missing too, if the database was restored from a backup.
        stored = store.known([each.guid for each in wanted])
        for each in wanted:
            if each.guid not in stored:
                tries[each.guid] = [*tries.pop(each.guid, []), each.id]
    for guid in (guid for guid, ids in tries.items() if len(ids) >= _MOST_TRIES):
        logs.warning(f"A delivery was missed {_MOST_TRIES} times, and is not asked for again.", delivery=guid)
    oldest_first = [(guid, ids[0]) for guid, ids in reversed(tries.items()) if len(ids) < _MOST_TRIES]
    for guid, identifier in oldest_first:
        try:
            apps.redeliver(client, identifier)
        except Refused as refusal:
            logs.warning("A missed delivery cannot be had again.", delivery=guid, error=refusal.cause)
        client.sleep(pause)
    return len(oldest_first)


def _pages_since(client: Client, since: float) -> Iterator[list[apps.DeliveryAttempt]]:
    for page in apps.delivery_pages(client):
        recent = [each for each in page if each.time >= since]
        yield recent
        if len(recent) < len(page):
            return
