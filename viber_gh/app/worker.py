"""The process that works the deliveries off. DBOS keeps the queue, the order and each job's progress."""

import asyncio
import logging
import os
import random
import signal
import socket
import sys
import tempfile
import threading
import time
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import partial
from typing import Any, NoReturn

from dbos import DBOS, DBOSPortableJSONSerializer
from pydantic import TypeAdapter

from viber_gh.app import logs, presence, store, upkeep
from viber_gh.app.delivery import load
from viber_gh.app.handler import DeliveryHandler, DeliveryResult
from viber_gh.app.refreshes import refreshes_of
from viber_gh.app.settings import ServerSettings

_TRIES = 12
_LONGEST_BACK_OFF = 120
# A review arrives as one event for each of its comments.
_SETTLE_SECONDS = 1
# A refresh needs no clone, and spends nearly all its time waiting for GitHub or between two writes.
_REFRESHES_PER_WORKER = 8
# Lanes that only wait are coroutines, and cost next to nothing.
_OPEN_LANES = 1_000
_POLL_SECONDS = 0.5
# A look at the queue costs about as much for one new delivery as for ten.
_BETWEEN_WAKES = 0.1
_WATCH_SECONDS = 2
_GRACE_SECONDS = 8
# GitHub may apply a dead worker's last write for up to ten seconds more.
_WRITE_IN_FLIGHT_SECONDS = 10
# DBOS claims a delivery in each lane at once, and a busy machine is slow to start hundreds.
_STARTING_SECONDS = 120
_running_here: set[str] = set()
_ended_here: set[str] = set()
_load_result = TypeAdapter(DeliveryResult).validate_python


class Parked(Exception):
    """Ends a delivery that cannot succeed for now. It is kept until someone retries or discards it."""


def _define_workflow(handler: DeliveryHandler, workers: int) -> None:
    threads, refresh_threads = (
        ThreadPoolExecutor(workers),
        ThreadPoolExecutor(workers * _REFRESHES_PER_WORKER),
    )
    # However slow its jobs are, an installation leaves half of the threads to the others.
    shares: dict[int, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(max(workers // 2, 1)))

    @DBOS.step(name="attempt")
    async def attempt(stored: dict[str, Any]) -> dict[str, Any]:
        delivery = load(stored)
        if refreshes := refreshes_of(delivery):
            if handler.refreshes.cover(delivery, refreshes):
                return asdict(DeliveryResult("done", "An earlier refresh covered it."))
            await asyncio.sleep(min(delivery.received_at - time.time(), 0) + _SETTLE_SECONDS)
        async with shares[delivery.installation]:
            pool = refresh_threads if refreshes else threads
            return asdict(await asyncio.wrap_future(pool.submit(handler.attempt, delivery)))

    @DBOS.workflow(name=store.WORKFLOW, max_recovery_attempts=20)
    async def deliver(stored: dict[str, Any]) -> str:
        """Try a delivery until it ends. While it waits it keeps its place in its lane, but no thread."""
        failures = 0
        # The lane is free only once DBOS has recorded the end.
        if task := asyncio.current_task():
            _running_here.add(stored["id"])
            _ended_here.discard(stored["id"])
            task.add_done_callback(partial(_ended, stored["id"]))
        if refreshes_of(load(stored)) == []:
            return "Nothing to do."
        while (result := _load_result(await attempt(stored))).kind != "done":
            if result.kind == "failed":
                failures += 1
            if result.kind == "hopeless" or failures == _TRIES:
                raise Parked(result.detail)
            back_off = min(2 ** (failures - 1), _LONGEST_BACK_OFF) * random.uniform(0.5, 1)
            await DBOS.sleep_async(max(result.wait, back_off))
        return result.detail


@DBOS.workflow(name=store.DISCARDED)
def _note_discarded() -> None:
    """Leave a record, so that a discarded delivery is not taken for a missed one."""


def _ended(identifier: str, _: object) -> None:
    _ended_here.add(identifier)
    _running_here.discard(identifier)
    DBOS.wake_queue(store.QUEUE)


def run(settings: ServerSettings, channel: socket.socket) -> NoReturn:
    """Work until the server closes the channel.

    We send it one byte when we are ready, and it sends one for each new delivery.
    """
    if sys.platform != "win32":
        # When the processor is short, a job can wait, but GitHub gives up on an answer.
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: channel.shutdown(socket.SHUT_RD))
    logs.start(settings.secrets)
    logging.getLogger("dbos").addFilter(
        lambda record: not (record.exc_info and isinstance(record.exc_info[1], Parked))
    )
    try:
        _start(settings)
    except Exception as error:
        logs.warning("The worker could not start.", error=str(error))
        os._exit(1)
    try:
        channel.send(b"r")
        while channel.recv(4096):
            DBOS.wake_queue(store.QUEUE)
            time.sleep(_BETWEEN_WAKES)
    finally:
        threading.Timer(_GRACE_SECONDS + 1, os._exit, [0]).start()
        DBOS.destroy(workflow_completion_timeout_sec=_GRACE_SECONDS)
        os._exit(0)


def _start(settings: ServerSettings) -> None:
    # A thread that holds the database's lock must not queue for the interpreter behind busy jobs.
    sys.setswitchinterval(0.001)
    (scratch := settings.folder / "tmp").mkdir(exist_ok=True)
    os.environ["XDG_CACHE_HOME"], tempfile.tempdir = str(settings.folder / "cache"), str(scratch)
    name, handler = uuid.uuid4().hex, DeliveryHandler(settings)
    present = presence.announce(settings.database, name)
    _define_workflow(handler, settings.workers)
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
    threading.Thread(target=upkeep.run_forever, args=(settings, handler), daemon=True).start()


def _take_over_forever(present: presence.FilePresence | presence.PostgresPresence, name: str) -> NoReturn:
    """Take over the deliveries of dead workers, and end this process if it loses the database."""
    # It holds dead workers, and our own jobs that have not started or whose end is not recorded.
    orphaned_since: dict[str, float] = {}
    try:
        while True:
            time.sleep(_WATCH_SECONDS)
            present.confirm()
            ended = set(_ended_here)
            running = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
            own = {
                each.workflow_id
                for each in running
                if (each.executor_id, each.name) == (name, store.WORKFLOW)
            } - _running_here
            _ended_here.difference_update(ended - own)
            others = {each.executor_id for each in running if each.executor_id} - {name}
            now, dead = time.monotonic(), set(filter(present.has_died, others))
            orphaned_since = {each: orphaned_since.get(each, now) for each in own | dead}
            due = {each for each, since in orphaned_since.items() if now - since >= _WRITE_IN_FLIGHT_SECONDS}
            if due & own & ended:
                raise RuntimeError("A job has ended, and the database does not know.")
            if any(now - orphaned_since[each] >= _STARTING_SECONDS for each in own):
                raise RuntimeError("A job was taken from the queue, and has not started.")
            if lost := sorted(due & dead):
                logs.info("Took over from a dead worker.", count=len(DBOS.recover_workflows(lost)))
    except Exception as error:
        logs.warning(
            "The worker lost the database, and stops so that a new one takes over.", error=str(error)
        )
    os._exit(1)
