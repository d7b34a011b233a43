"""What a worker does now and then: it asks for missed deliveries, and clears away what is old."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dbos import DBOS

from viber_gh.app import logs, missed
from viber_gh.app.handler import DeliveryHandler
from viber_gh.app.settings import ServerSettings
from viber_gh.errors import ViberError
from viber_gh.github import apps

_EVERY = 5 * 60
_AFTER_FAILURE = 30
_DAY = 24 * 60 * 60
# GitHub keeps deliveries for 3 days, and lists a new one only after a while.
_KEPT_BY_GITHUB, _OVERLAP = 3 * _DAY, 10 * 60
_BATCH = 500
_CAUGHT_UP = "caught up"


@DBOS.workflow(name=_CAUGHT_UP)
def _note_caught_up(until: float, owners: list[str]) -> float:
    """Leave a record that tells any server how far back to look, and whose deliveries were asked for."""
    return until


def run_forever(settings: ServerSettings, handler: DeliveryHandler) -> None:
    chores: list[Callable[[], None]] = [
        lambda: _catch_up(settings, handler),
        lambda: _prune(settings),
        lambda: _remove_uninstalled(handler),
    ]
    while True:
        pause = _EVERY
        for chore in chores:
            try:
                chore()
            except Exception as error:
                logs.warning(
                    "Upkeep failed.", error=str(error), with_traceback=not isinstance(error, ViberError)
                )
                pause = _AFTER_FAILURE
        time.sleep(pause)


def _catch_up(settings: ServerSettings, handler: DeliveryHandler) -> None:
    """Ask for the deliveries that were missed since the last look."""
    now = time.time()
    last = DBOS.list_workflows(name=_CAUGHT_UP, status="SUCCESS", sort_desc=True, limit=1)
    # What was pruned is not missing.
    earliest = now - min(_KEPT_BY_GITHUB, settings.keep_days * _DAY)
    caught_up_until = float(last[0].output or 0) if last else 0
    since = max(earliest, caught_up_until - _OVERLAP)
    owners = sorted(settings.owners)
    had_same_owners = last and last[0].input and list(last[0].input["args"][1:]) == [owners]
    served = {each.id for each in _installations(handler) if not owners or each.owner.lower() in owners}
    with handler.tokens.as_app() as client:
        count = missed.ask_again(
            client,
            handler.store,
            served,
            since=since,
            refused_since=since if had_same_owners else earliest,
            pause=settings.write_interval,
        )
    if count:
        logs.info("Asked GitHub for missed deliveries.", count=count)
    _note_caught_up(now, owners)


def _installations(handler: DeliveryHandler) -> list[apps.Installation]:
    with handler.tokens.as_app() as client:
        return apps.list_installations(client)


def _prune(settings: ServerSettings) -> None:
    """Delete old finished deliveries and temporary files. A parked delivery stays until it has run."""
    before = (datetime.now(UTC) - timedelta(days=settings.keep_days)).isoformat()
    while old := DBOS.list_workflows(
        status="SUCCESS", end_time=before, limit=_BATCH, load_input=False, load_output=False
    ):
        DBOS.delete_workflows([each.workflow_id for each in old])
    # An index that all repositories share would outlive an uninstall.
    shutil.rmtree(settings.folder / "cache/viber-gh/triage", ignore_errors=True)
    for leftover in (*settings.folder.glob("cache/viber-gh/locks/*"), *settings.folder.glob("tmp/*")):
        with suppress(OSError):
            if leftover.stat().st_mtime < time.time() - _DAY:
                if leftover.is_dir():
                    shutil.rmtree(leftover)
                else:
                    leftover.unlink()


def _remove_uninstalled(handler: DeliveryHandler) -> None:
    """Clear away what an uninstall left. Only one of several servers hears of it, and jobs can end later."""
    for installation, repo in handler.clones.listed():
        if not handler.tokens.to_read(installation, repo.name):
            handler.clones.remove(installation, [str(repo)])
    if parked := handler.store.parked_deliveries():
        installed = {each.id for each in _installations(handler)}
        handler.store.discard([each.id for each in parked if each.installation not in installed])
