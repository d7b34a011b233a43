"""Receives webhooks over HTTP. It verifies and stores each delivery, and leaves the work to the worker."""

import asyncio
import hashlib
import hmac
import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import IO, TypeVar

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from viber_gh.app import delivery as deliveries
from viber_gh.app import logs
from viber_gh.app.delivery import Delivery
from viber_gh.app.settings import ServerSettings
from viber_gh.app.store import Store
from viber_gh.errors import BadInput
from viber_gh.github.decoding import parse_json
from viber_gh.system import encoding

Result = TypeVar("Result")

BODY_LIMIT = 25 * 1024 * 1024
_HELD_IN_MEMORY = 256 * 1024
# GitHub gives up after 10 seconds.
_DATABASE_SECONDS = 7
_READING_SECONDS = 30
# A full disk can still be read, so a failed write counts against readiness for this long.
_UNWRITABLE_SECONDS = 10
_LARGEST_BATCH = 100
_SIGNATURE = re.compile(r"sha256=([0-9a-fA-F]{64})")
_IDENTIFIER = re.compile(r"[\w.:-]{1,100}", re.ASCII)


class _Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Receiver:
    """The web application: `/webhook`, the health checks and the metrics."""

    def __init__(
        self, settings: ServerSettings, wake: Callable[[], None], is_working: Callable[[], bool]
    ) -> None:
        self._settings, self._wake, self._is_working = settings, wake, is_working
        self._store = Store(settings.database)
        self._writer, self._parser = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._commit_lock = asyncio.Lock()
        self._unwritable_until = 0.0
        self._unsaved: list[tuple[Delivery, asyncio.Future[None]]] = []
        self._registry = registry = CollectorRegistry()
        self._answers = Counter("viber_gh_webhooks", "Requests to /webhook.", ["status"], registry=registry)
        self._seconds = Histogram("viber_gh_webhook_seconds", "Time to answer them.", registry=registry)
        self._stored = Gauge(
            "viber_gh_deliveries", "Deliveries in the database.", ["state"], registry=registry
        )
        self._up = Gauge("viber_gh_up", "Whether a part works.", ["part"], registry=registry)

    def application(self) -> Starlette:
        return Starlette(
            routes=[
                Route("/webhook", self._webhook, methods=["POST"]),
                Route("/healthz", self._health),
                Route("/readyz", self._readiness),
                Route("/metrics", self._metrics),
            ]
        )

    async def _webhook(self, request: Request) -> Response:
        identifier = request.headers.get("x-github-delivery", "")
        logs.delivery_id.set(identifier[:100])
        with self._seconds.time():
            try:
                status, message = await self._receive(request, identifier)
            except _Refusal as refusal:
                status, message = refusal.status, str(refusal)
        self._answers.labels(status).inc()
        log = logs.info if status < 400 else logs.warning
        log(message, status=status, event=request.headers.get("x-github-event", "")[:100])
        return JSONResponse({"message": message}, status)

    async def _receive(self, request: Request, identifier: str) -> tuple[int, str]:
        if int(request.headers.get("content-length") or 0) > BODY_LIMIT:
            raise _too_large()
        # A stranger's body waits on disk, so that many at once cannot fill the memory.
        with SpooledTemporaryFile(_HELD_IN_MEMORY) as body:
            await self._verify(request, body)
            event = request.headers.get("x-github-event", "")
            if not event or not _IDENTIFIER.fullmatch(identifier):
                raise _Refusal(400, "X-GitHub-Event or X-GitHub-Delivery is missing.")
            if body.tell() > _HELD_IN_MEMORY:
                delivery = await asyncio.wrap_future(self._parser.submit(_parsed, body, identifier, event))
            else:
                delivery = _parsed(body, identifier, event)
        if not delivery:
            return 200, "This event starts no job."
        owners = self._settings.owners
        if owners and delivery.owner.lower() not in owners and event not in deliveries.CHANGES_OF_ACCESS:
            raise _Refusal(403, "This server does not work for that owner.")
        try:
            await asyncio.wait_for(self._save(delivery), _DATABASE_SECONDS)
        except Exception as error:
            self._unwritable_until = time.monotonic() + _UNWRITABLE_SECONDS
            logs.warning("The database failed.", error=_first_line(error))
            raise _Refusal(503, "The delivery could not be stored.") from error
        self._unwritable_until = 0
        self._wake()
        return 202, "Accepted."

    async def _verify(self, request: Request, body: IO[bytes]) -> None:
        """Read the request into `body`, and refuse it unless its signature is right."""
        if not (signature := _SIGNATURE.fullmatch(request.headers.get("x-hub-signature-256", ""))):
            raise _Refusal(401, "X-Hub-Signature-256 is missing or malformed.")
        digest = hmac.new(self._settings.credentials.webhook_secret.encode(), digestmod=hashlib.sha256)
        try:
            async with asyncio.timeout(_READING_SECONDS):
                async for chunk in request.stream():
                    if body.tell() + len(chunk) > BODY_LIMIT:
                        raise _too_large()
                    digest.update(chunk)
                    body.write(chunk)
        except (ClientDisconnect, TimeoutError) as error:
            raise _Refusal(408, "The body did not arrive.") from error
        if not hmac.compare_digest(digest.hexdigest(), signature[1].lower()):
            raise _Refusal(401, "The signature is wrong.")

    async def _save(self, delivery: Delivery) -> None:
        """Store a delivery. All that arrive during one commit share the next."""
        entry = (delivery, saved := asyncio.get_running_loop().create_future())
        self._unsaved.append(entry)
        try:
            async with self._commit_lock:
                if not saved.done():
                    await asyncio.shield(self._commit())
        finally:
            self._unsaved = [each for each in self._unsaved if each is not entry]
        await saved

    async def _commit(self) -> None:
        batch, self._unsaved = self._unsaved[:_LARGEST_BATCH], self._unsaved[_LARGEST_BATCH:]
        adding = asyncio.wrap_future(self._writer.submit(self._store.add, [each for each, _ in batch]))
        await asyncio.wait([adding])
        error = adding.exception()
        for saved in (future for _, future in batch if not future.done()):
            if error:
                saved.set_exception(error)
            else:
                saved.set_result(None)

    async def _ask_database(self, question: Callable[[], Result]) -> Result | None:
        try:
            return await asyncio.wait_for(asyncio.to_thread(question), _DATABASE_SECONDS)
        except Exception:
            return None

    async def _health(self, _: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def _readiness(self, _: Request) -> Response:
        has_database = await self._ask_database(lambda: self._store.states(["readyz"])) is not None
        parts = {
            "database": has_database and time.monotonic() > self._unwritable_until,
            "worker": self._is_working(),
        }
        return JSONResponse(parts, 200 if all(parts.values()) else 503)

    async def _metrics(self, _: Request) -> Response:
        counts = await self._ask_database(self._store.counts)
        self._stored.clear()
        for state, count in (counts or {}).items():
            self._stored.labels(state).set(count)
        self._up.labels("database").set(counts is not None)
        self._up.labels("worker").set(self._is_working())
        return Response(generate_latest(self._registry), media_type=CONTENT_TYPE_LATEST)


def _too_large() -> _Refusal:
    return _Refusal(413, "The body is over 25 MB.")


def _parsed(body: IO[bytes], identifier: str, event: str) -> Delivery | None:
    body.seek(0)
    try:
        payload = parse_json(encoding.strict(body.read(), "The body"))
    except (ValueError, RecursionError, BadInput) as error:
        raise _Refusal(400, "The body is not JSON.") from error
    if not isinstance(payload, dict):
        raise _Refusal(400, "The body is not a JSON object.")
    if not deliveries.is_heard(event, payload.get("action")):
        return None
    try:
        return deliveries.read(identifier, event, payload)
    except BadInput as error:
        raise _Refusal(400, str(error)) from error


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0] or type(error).__name__
