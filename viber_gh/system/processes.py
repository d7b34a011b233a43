"""Runs other people's programs so that nothing that they start outlives us."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from viber_gh.system import cancellation, encoding

_GRACE = 5
_KILL_SECONDS = 2
_LAST_LINES = 5


@contextmanager
def process_group(
    command: str | Sequence[str],
    folder: Path,
    log: IO[bytes],
    environment: Mapping[str, str] | None = None,
    stdin: IO[bytes] | None = None,
    stdout: IO[bytes] | None = None,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a command, and stop it and all its children when the block ends.

    All that it prints goes to `log`, except its standard output where `stdout` is given.
    """
    process = subprocess.Popen(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=environment,
        stdin=stdin or subprocess.DEVNULL,
        stdout=stdout or log,
        stderr=log,
        start_new_session=True,
    )
    try:
        with _ended_if_we_die(process.pid), cancellation.stopped_by(lambda: _stop(process)):
            yield process
    finally:
        _stop(process)


@contextmanager
def _ended_if_we_die(group: int) -> Iterator[None]:
    """Keep a watcher that kills the group when our end of its pipe closes, as it does even on kill -9."""
    if sys.platform == "win32":
        yield
        return
    watch = f"read -r _; kill -s KILL -- -{group}"
    with subprocess.Popen(
        watch,
        shell=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield
        finally:
            watcher.kill()


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        return
    with suppress(ProcessLookupError, PermissionError):  # Either means that the group is gone.
        _signal_and_wait(process, signal.SIGTERM, _GRACE)
        # Even a killed server keeps its port until the system gets round to it.
        _signal_and_wait(process, signal.SIGKILL, _KILL_SECONDS)
    process.wait()


def _signal_and_wait(process: "subprocess.Popen[bytes]", number: int, seconds: float) -> None:
    """Signal a process's group, and wait. Raise `ProcessLookupError` as soon as the group is empty."""
    deadline = time.monotonic() + seconds
    os.killpg(process.pid, number)
    # The shell may be gone while the server that it started is not.
    while time.monotonic() < deadline:
        time.sleep(0.02)
        process.poll()
        os.killpg(process.pid, 0)


def last_words(log: IO[bytes]) -> str:
    """Give the end of a log as one line, for an error message."""
    log.seek(max(log.seek(0, os.SEEK_END) - 4000, 0))
    lines = [line.strip() for line in encoding.lossy(log.read()).splitlines() if line.strip()]
    return " | ".join(lines[-_LAST_LINES:]) or "nothing"
