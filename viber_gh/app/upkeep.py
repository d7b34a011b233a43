"""What a worker does now and then: it asks for missed deliveries, and clears away what is old."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dbos import DBOS

from viber_gh.app import logs, missed
from viber_gh.app.jobs import Jobs
from viber_gh.app.settings import ServerSettings
from viber_gh.app.store import Store
from viber_gh.errors import ViberError

_EVERY = 5 * 60
_AFTER_FAILURE = 30
_DAY = 24 * 60 * 60
# GitHub keeps deliveries for 3 days, and lists a new one only after a while.
_KEPT_BY_GITHUB, _OVERLAP = 3 * _DAY, 10 * 60
_BATCH = 500
_CAUGHT_UP = "caught up"


@DBOS.workflow(name=_CAUGHT_UP)
def _note_caught_up(until: float) -> float:
    """Its record tells any server how far back it must look."""
    return until


def run_forever(settings: ServerSettings, jobs: Jobs) -> None:
    store = Store(settings.database)
    chores: list[Callable[[], None]] = [
        lambda: _catch_up(settings, jobs, store),
        lambda: _prune(settings),
        lambda: _remove_uninstalled(jobs),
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


def _catch_up(settings: ServerSettings, jobs: Jobs, store: Store) -> None:
    now = time.time()
    last = DBOS.list_workflows(name=_CAUGHT_UP, status="SUCCESS", sort_desc=True, limit=1)
    # What was pruned is not missing.
    earliest = now - min(_KEPT_BY_GITHUB, settings.keep_days * _DAY)
    since = max(earliest, float(last[0].output or 0) - _OVERLAP if last else 0)
    with jobs.tokens.as_app() as client:
        if count := missed.ask_again(client, store, since, settings.write_interval):
            logs.info("Asked GitHub for missed deliveries.", count=count)
    _note_caught_up(now)


def _prune(settings: ServerSettings) -> None:
    """A parked delivery stays until it has run."""
    before = (datetime.now(UTC) - timedelta(days=settings.keep_days)).isoformat()
    while old := DBOS.list_workflows(
        status="SUCCESS", end_time=before, limit=_BATCH, load_input=False, load_output=False
    ):
        DBOS.delete_workflows([each.workflow_id for each in old])
    for leftover in (*settings.folder.glob("cache/viber-gh/locks/*"), *settings.folder.glob("tmp/*")):
        with suppress(OSError):
            if leftover.stat().st_mtime < time.time() - _DAY:
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()


def _remove_uninstalled(jobs: Jobs) -> None:
    """Only one of several servers hears of an uninstall."""
    if cloned := jobs.clones.installations():
        with jobs.tokens.as_app() as client:
            installed = {
                each["id"] for each in client.get_all("/app/installations") if not each.get("suspended_at")
            }
        for installation in cloned - installed:
            jobs.forget(installation)
