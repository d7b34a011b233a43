"""Runs the receiver, and keeps a worker beside it.

They are two processes, so that a busy job cannot delay an answer and a crashed one cannot stop the answers.
"""

import multiprocessing
import socket
import threading
from contextlib import suppress

import uvicorn

from viber_gh.app import logs, worker
from viber_gh.app.receiver import Receiver
from viber_gh.app.settings import ServerSettings
from viber_gh.errors import ViberError

_START_SECONDS = 60
_RESTART_SECONDS = 3
_STOP_SECONDS = 10


class Supervisor:
    """Keeps a worker process running, and talks to it over a socket pair."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._channel: socket.socket | None = None
        self._has_tried, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_running, daemon=True)

    def start(self) -> None:
        """Start the worker, and return once the database has its tables or is known to be down."""
        self._thread.start()
        self._has_tried.wait(_START_SECONDS)

    def _keep_running(self) -> None:
        while not self._stopping.is_set():
            ours, theirs = socket.socketpair()
            process = multiprocessing.get_context("spawn").Process(
                target=worker.run, args=(self._settings, theirs), daemon=True
            )
            with ours:
                with theirs:
                    process.start()
                if ours.recv(1):
                    ours.setblocking(False)
                    self._channel = ours
                self._has_tried.set()
                process.join()
                self._channel = None
            if not self._stopping.is_set():
                logs.warning("The worker ended, and will be started again.", exit_code=process.exitcode)
                self._stopping.wait(_RESTART_SECONDS)

    def is_working(self) -> bool:
        return self._channel is not None

    def wake(self) -> None:
        """Tell the worker of a new delivery. It also polls, so this may fail."""
        with suppress(OSError):
            if channel := self._channel:
                channel.send(b"w")

    def stop(self) -> None:
        self._stopping.set()
        with suppress(OSError):
            if channel := self._channel:
                channel.shutdown(socket.SHUT_WR)
                self._thread.join(_STOP_SECONDS)


def run(settings: ServerSettings, address: str, port: int) -> None:
    """Serve until the process is told to stop."""
    logs.start(settings.secrets)
    try:
        listener = socket.create_server(
            (address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise ViberError(
            f"Could not listen on {address}:{port}: {error.strerror}.", "Choose another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    supervisor = Supervisor(settings)
    application = Receiver(settings, supervisor.wake, supervisor.is_working).application()
    config = uvicorn.Config(
        application,
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_STOP_SECONDS,
    )
    try:
        supervisor.start()
        logs.info("Listening.", address=address, port=listener.getsockname()[1], github=settings.host.name)
        uvicorn.Server(config).run([listener])
    except KeyboardInterrupt:
        pass  # uvicorn raises the signal again once it has answered what it had begun to.
    finally:
        supervisor.stop()
        logs.info("Stopped.")
