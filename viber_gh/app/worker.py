"""The process that works the deliveries off. DBOS keeps the queue, the order and each job's progress."""

import asyncio
import os
import random
import signal
import socket
import sys
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any, NoReturn

from dbos import DBOS, DBOSPortableJSONSerializer

from viber_gh.app import logs, presence, store, upkeep
from viber_gh.app.delivery import Delivery
from viber_gh.app.jobs import Jobs, Verdict, refreshes_of
from viber_gh.app.settings import ServerSettings

_TRIES = 12
_LONGEST_BACK_OFF = 120
# A review arrives as one event for each of its comments.
_SETTLE_SECONDS = 1
# Lanes that only wait are coroutines, and cost next to nothing.
_OPEN_LANES = 1_000
_POLL_SECONDS = 0.5
_WATCH_SECONDS = 2
_GRACE_SECONDS = 8


class Parked(Exception):
    pass


def _define_workflow(jobs: Jobs, threads: ThreadPoolExecutor) -> None:
    @DBOS.step(name="attempt")
    async def attempt(stored: dict[str, Any]) -> dict[str, Any]:
        delivery = Delivery(**stored)
        if refreshes := refreshes_of(delivery):
            if jobs.is_covered(delivery, refreshes):
                return asdict(Verdict("done", "An earlier refresh covered it."))
            await asyncio.sleep(min(delivery.received_at - time.time(), 0) + _SETTLE_SECONDS)
        return asdict(await asyncio.wrap_future(threads.submit(jobs.attempt, delivery)))

    @DBOS.workflow(name=store.WORKFLOW, max_recovery_attempts=20)
    async def deliver(stored: dict[str, Any]) -> str:
        """While it waits it keeps its lane, and so its place in the order, but holds no thread."""
        failures = 0
        # The lane is free only once DBOS has recorded the end.
        if task := asyncio.current_task():
            task.add_done_callback(_wake_soon)
        if refreshes_of(Delivery(**stored)) == []:
            return "Nothing to do."
        while (verdict := Verdict(**await attempt(stored))).kind != "done":
            failures += verdict.kind == "failed"
            if verdict.kind == "hopeless" or failures == _TRIES:
                raise Parked(verdict.detail)
            back_off = min(2 ** (failures - 1), _LONGEST_BACK_OFF) * random.uniform(0.5, 1)
            await DBOS.sleep_async(max(verdict.wait, back_off))
        return verdict.detail


def _wake_soon(_: object) -> None:
    DBOS.wake_queue(store.QUEUE)


def run(settings: ServerSettings, line: socket.socket) -> NoReturn:
    """The server sends a byte for each new delivery, gets one when this is ready, and hangs up to stop it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logs.start(settings.secrets)
    try:
        _start(settings)
    except Exception as error:
        logs.warning("The worker could not start.", error=str(error))
        os._exit(1)
    try:
        line.send(b"r")
        while line.recv(4096):
            DBOS.wake_queue(store.QUEUE)
    finally:
        threading.Timer(_GRACE_SECONDS + 1, os._exit, [0]).start()
        DBOS.destroy(workflow_completion_timeout_sec=_GRACE_SECONDS)
        os._exit(0)


def _start(settings: ServerSettings) -> None:
    # A thread that holds the database's lock must not queue for the interpreter behind busy jobs.
    sys.setswitchinterval(0.001)
    (scratch := settings.folder / "tmp").mkdir(exist_ok=True)
    os.environ["XDG_CACHE_HOME"], tempfile.tempdir = str(settings.folder / "cache"), str(scratch)
    name, jobs = uuid.uuid4().hex, Jobs(settings)
    present = presence.announce(settings.database, name)
    _define_workflow(jobs, ThreadPoolExecutor(settings.workers))
    DBOS(
        config={
            "name": store.NAME,
            "system_database_url": settings.database,
            "system_database_engine": store.engine_for(settings.database, is_for_worker=True),
            "executor_id": name,
            "application_version": store.VERSION,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
            "max_executor_threads": 8,
        }
    )
    DBOS.launch()
    DBOS.register_queue(
        store.QUEUE,
        partition_concurrency=1,
        worker_concurrency=_OPEN_LANES,
        polling_interval_sec=_POLL_SECONDS,
    )
    threading.Thread(target=_take_over_forever, args=(present, name), daemon=True).start()
    threading.Thread(target=upkeep.run_forever, args=(settings, jobs), daemon=True).start()


def _take_over_forever(present: presence.OnOneMachine | presence.InPostgres, name: str) -> NoReturn:
    try:
        while True:
            time.sleep(_WATCH_SECONDS)
            present.confirm()
            running = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
            for other in {each.executor_id for each in running if each.executor_id} - {name}:
                with present.has_died(other) as is_dead:
                    if is_dead:
                        logs.info("Took over from a dead worker.", count=len(DBOS.recover_workflows([other])))
    except Exception as error:
        logs.warning("The worker lost the database, and stops so that no job runs twice.", error=str(error))
    os._exit(1)
