"""Stores the deliveries in DBOS's database. Nothing here waits for a database that is down."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import count
from typing import Any

import sqlalchemy as sa
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus, error

from viber_gh.app.delivery import Delivery, load

NAME, QUEUE, WORKFLOW = "viber-gh", "deliveries", "deliver"
DISCARDED = "discarded"
# DBOS resumes only the work of its own version. Change it only with the order of a workflow's steps.
VERSION = "1"
STATES = {
    "waiting": ["ENQUEUED", "DELAYED"],
    "running": ["PENDING"],
    "done": ["SUCCESS"],
    "parked": ["ERROR", "MAX_RECOVERY_ATTEMPTS_EXCEEDED", "CANCELLED"],
}
_LOCK_SECONDS = 5
_STATE_OF = {status: state for state, statuses in STATES.items() for status in statuses}


@dataclass(frozen=True)
class DeliverySummary:
    """A stored delivery, as `app deliveries` lists it."""

    id: str
    state: str
    event: str
    subject: str
    received: str
    detail: str


def engine_for(url: str, *, is_for_worker: bool = False) -> sa.Engine:
    if not url.startswith("sqlite"):
        limits = {"connect_timeout": 3, "tcp_user_timeout": 10_000}
        return sa.create_engine(
            url, pool_pre_ping=True, pool_timeout=5, connect_args=limits, hide_parameters=True
        )
    engine = sa.create_engine(
        url, connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"}, hide_parameters=True
    )

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        # With a log, readers do not hold up a delivery that is being stored.
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA foreign_keys=ON")
        # A power cut may cost a job's last steps, which are safe to repeat, but never a delivery.
        connection.execute(f"PRAGMA synchronous={'NORMAL' if is_for_worker else 'FULL'}")

    return engine


class Store:
    """Adds, finds, retries and discards deliveries."""

    def __init__(self, url: str) -> None:
        self._engine = engine_for(url)
        self._client = DBOSClient(
            system_database_engine=self._engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=NAME,
            lazy=True,
            retry_connection_errors=False,
        )
        # DBOS has no call that counts, and its listing is too slow for every delivery.
        columns = [
            sa.column(name, sa.Text)
            for name in ("workflow_uuid", "status", "name", "queue_name", "queue_partition_key", "priority")
        ]
        self._table = sa.table(
            "workflow_status", *columns, schema=None if url.startswith("sqlite") else "dbos"
        )

    def add(self, deliveries: Sequence[Delivery]) -> None:
        """Queue deliveries in one transaction. One that is known is left as it is, or retried if parked."""
        with self._engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                _take_write_lock(connection)
            known = self._states(connection, [each.id for each in deliveries])
            priorities = {
                lane: count(self._last_priority(connection, lane) + 1)
                for lane in {each.lane for each in deliveries}
            }
            for delivery in (each for each in deliveries if each.id not in known):
                options: EnqueueOptions = {
                    "workflow_name": WORKFLOW,
                    "queue_name": QUEUE,
                    "workflow_id": delivery.id,
                    "app_version": VERSION,
                    "queue_partition_key": delivery.lane,
                    "priority": next(priorities[delivery.lane]),
                }
                self._client.enqueue_in_transaction(connection, options, asdict(delivery))
        self.retry([identifier for identifier, state in known.items() if state == "parked"])

    def _last_priority(self, connection: sa.Connection, lane: str) -> int:
        """Return the lane's highest priority. We number the deliveries, as DBOS's clock can be too coarse."""
        table = self._table.c
        # These words make the database use DBOS's partial index.
        in_lane = sa.text("status IN ('ENQUEUED', 'PENDING') AND queue_partition_key IS NOT NULL")
        last = sa.select(sa.func.max(table.priority)).where(
            in_lane, table.queue_name == QUEUE, table.queue_partition_key == lane
        )
        return max(
            int(connection.scalar(last.where(table.status == status)) or 0)
            for status in ("ENQUEUED", "PENDING")
        )

    def states(self, identifiers: Sequence[str]) -> dict[str, str]:
        with self._engine.connect() as connection:
            return self._states(connection, identifiers)

    def _states(self, connection: sa.Connection, identifiers: Sequence[str]) -> dict[str, str]:
        table = self._table.c
        rows = connection.execute(
            sa.select(table.workflow_uuid, table.status).where(table.workflow_uuid.in_(identifiers))
        )
        return {identifier: _STATE_OF.get(status, "running") for identifier, status in rows}

    def counts(self) -> dict[str, int]:
        table, counts = self._table.c, dict.fromkeys(STATES, 0)
        query = sa.select(table.status, sa.func.count()).where(table.name == WORKFLOW).group_by(table.status)
        with self._engine.connect() as connection:
            for status, number in connection.execute(query):
                counts[_STATE_OF.get(status, "running")] += number
        return counts

    def retry(self, identifiers: Sequence[str]) -> list[str]:
        """Queue those that are parked at the end of their lanes, oldest first, and return them."""
        table, parked = self._table.c, self._parked(identifiers)
        for each in sorted(parked, key=lambda one: one.input["args"][0]["received_at"] if one.input else 0):
            lane = each.queue_partition_key
            with self._engine.begin() as connection:
                priority = self._last_priority(connection, lane or "") + 1
                connection.execute(
                    sa.update(self._table)
                    .where(table.workflow_uuid == each.workflow_id)
                    .values(priority=priority)
                )
            with suppress(error.DBOSException):  # Another server was quicker.
                self._client.rewind_workflow(each.workflow_id, queue_name=QUEUE, queue_partition_key=lane)
        return [each.workflow_id for each in parked]

    def discard(self, identifiers: Sequence[str]) -> list[str]:
        """Delete those that are parked, and return them. Only their ids are remembered."""
        parked = [each.workflow_id for each in self._parked(identifiers)]
        for identifier in parked:
            options: EnqueueOptions = {
                "workflow_name": DISCARDED,
                "queue_name": QUEUE,
                "workflow_id": f"{DISCARDED} {identifier}",
                "app_version": VERSION,
                "queue_partition_key": DISCARDED,
            }
            self._client.enqueue(options)
        if parked:
            self._client.delete_workflows(parked)
        return parked

    def known(self, identifiers: Sequence[str]) -> set[str]:
        """Return those that are stored, or were until they were discarded."""
        found = self.states([*identifiers, *(f"{DISCARDED} {each}" for each in identifiers)])
        return {each.removeprefix(f"{DISCARDED} ") for each in found}

    def parked_deliveries(self) -> list[Delivery]:
        found = self._client.list_workflows(name=WORKFLOW, status=STATES["parked"], load_output=False)
        return [load(each.input["args"][0]) for each in found if each.input]

    def _parked(self, identifiers: Sequence[str]) -> list[WorkflowStatus]:
        if not identifiers:
            return []
        return self._client.list_workflows(
            workflow_ids=list(identifiers), status=STATES["parked"], load_output=False
        )

    def listed(self, state: str | None, limit: int | None) -> list[DeliverySummary]:
        """List the deliveries in one state, or in all, newest first."""
        found = self._client.list_workflows(
            name=WORKFLOW, status=STATES[state] if state else None, limit=limit, sort_desc=True
        )
        return list(map(_summary, found))


def _take_write_lock(connection: sa.Connection) -> None:
    """Poll for the write lock. SQLite would wait ever longer between tries, and keep losing to the worker."""
    driver: Any = connection.connection.driver_connection
    deadline = time.monotonic() + _LOCK_SECONDS
    driver.execute("PRAGMA busy_timeout=0")
    try:
        while not driver.in_transaction:
            try:
                driver.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError as failure:
                if "locked" not in str(failure) or time.monotonic() > deadline:
                    raise
                time.sleep(0.001)
    finally:
        driver.execute(f"PRAGMA busy_timeout={_LOCK_SECONDS * 1000}")


def _summary(workflow: WorkflowStatus) -> DeliverySummary:
    delivery = load(workflow.input["args"][0]) if workflow.input else None
    return DeliverySummary(
        id=workflow.workflow_id,
        state=_STATE_OF.get(workflow.status, "running"),
        event=f"{delivery.event}.{delivery.payload['action']}" if delivery else "",
        subject=delivery.subject if delivery else "",
        received=f"{datetime.fromtimestamp((workflow.created_at or 0) / 1000, UTC):%Y-%m-%dT%H:%M:%SZ}",
        detail=str(workflow.error or workflow.output or ""),
    )
