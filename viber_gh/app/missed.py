"""GitHub never sends a failed delivery again by itself, so the App asks for those that it lacks."""

from collections.abc import Iterator, Set
from datetime import datetime
from urllib.parse import parse_qs, urlsplit

import httpx

from viber_gh.app import logs
from viber_gh.app.delivery import is_heard
from viber_gh.app.store import Store
from viber_gh.github.client import PAGE_SIZE, Client, Json
from viber_gh.github.failures import Refused

_PATH = "/app/hook/deliveries"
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

    def is_wanted(each: Json) -> bool:
        if not is_heard(each["event"], each["action"]):
            return False
        if each["status_code"] == _OTHER_OWNER:
            return each.get("installation_id") in served
        return each["status_code"] not in _FINAL and _time_of(each) >= since

    tries: dict[str, list[int]] = {}
    for page in _pages(client, refused_since):
        wanted = list(filter(is_wanted, page))
        # One that was accepted is missing too, if the database was restored from a backup.
        stored = store.known([each["guid"] for each in wanted])
        for each in wanted:
            if each["guid"] not in stored:
                tries[each["guid"]] = [*tries.pop(each["guid"], []), each["id"]]
    for guid in (guid for guid, ids in tries.items() if len(ids) >= _MOST_TRIES):
        logs.warning(f"A delivery was missed {_MOST_TRIES} times, and is not asked for again.", delivery=guid)
    oldest_first = [(guid, ids[0]) for guid, ids in reversed(tries.items()) if len(ids) < _MOST_TRIES]
    for guid, identifier in oldest_first:
        try:
            client.send("POST", f"{_PATH}/{identifier}/attempts")
        except Refused as refusal:
            logs.warning("A missed delivery cannot be had again.", delivery=guid, error=refusal.cause)
        client.sleep(pause)
    return len(oldest_first)


def _time_of(delivery: Json) -> float:
    return datetime.fromisoformat(delivery["delivered_at"]).timestamp()


def _pages(client: Client, since: float) -> Iterator[list[Json]]:
    """Newest first."""
    cursor: dict[str, str] = {}
    while True:
        page, headers = client.get_with_headers(_PATH, per_page=PAGE_SIZE, **cursor)
        recent = [each for each in page if _time_of(each) >= since]
        yield recent
        following = httpx.Response(200, headers={"link": headers.get("link", "")}).links.get("next", {})
        cursors = parse_qs(urlsplit(following.get("url", "")).query).get("cursor")
        if not cursors or len(recent) < len(page):
            return
        cursor = {"cursor": cursors[0]}
