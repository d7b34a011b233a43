"""Runs Python programs in forks of a warm process, one that has already imported what they need.

Those imports are most of a short run, and the tests make thousands. There is a warm process for each kind of
program (see warm.py). It starts when it is first needed, and all of pytest's workers share it.

As a script, this file stands in for `python`, so it imports only the standard library.
"""

import atexit
import fcntl
import json
import os
import select
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

_folder = None


def folder():
    """Return the folder of the warm processes' sockets. They end with the process that made it."""
    if _folder is None:
        # Not under pytest's folder, because the path of a socket must be short.
        use_folder(tempfile.mkdtemp(prefix="viber-gh-warm-"))
        (_folder / "owner").write_text(str(os.getpid()))
        atexit.register(shutil.rmtree, _folder, ignore_errors=True)
    return _folder


def use_folder(path):
    global _folder
    _folder = Path(path)


def interpreter(kind):
    """Return the path of a program that takes Python's arguments and runs them in a fork."""
    _connect(kind).close()
    return folder() / f"{kind}.python"


def _connect(kind):
    address = folder() / kind
    with address.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not address.exists():
            _start_warm_process(kind, address)
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(address))
    return connection


def _start_warm_process(kind, address):
    script = address.with_suffix(".python")
    relay = shlex.join([sys.executable, "-IS", __file__, str(address)])
    script.write_text(f'#!/bin/sh\nexec {relay} "$@"\n')
    script.chmod(0o755)
    with socket.create_server(str(address), family=socket.AF_UNIX) as listener:
        subprocess.Popen(
            [sys.executable, "-m", "tests.standin.warm", kind, str(listener.fileno())],
            cwd=Path(__file__).parents[2],
            env={name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=address.with_suffix(".log").open("w"),
            pass_fds=[listener.fileno()],
        )


class Fork:
    """A running program, with some of the methods of `Popen`. It is killed if our process ends.

    `arguments` are Python's. `files` maps the program's file descriptors to ours. It joins the process
    `group`, or leads a new one.
    """

    def __init__(self, kind, arguments, cwd, env, files, group=0):
        self.returncode = None
        self._connection = _connect(kind)
        request = {
            "arguments": list(map(str, arguments)),
            "cwd": str(cwd),
            "env": {name: str(value) for name, value in env.items()},
            "files": list(files),
            "group": group,
        }
        try:
            socket.send_fds(self._connection, [b" "], list(files.values()))
            self._connection.sendall(json.dumps(request).encode() + b"\n")
            self.pid = self._read_number()
        except ConnectionError as error:
            raise RuntimeError((folder() / f"{kind}.log").read_text()) from error

    def _read_number(self):
        if not (data := self._connection.recv(4, socket.MSG_WAITALL)):
            raise ConnectionError("The warm process has ended.")
        return int.from_bytes(data, signed=True)

    def _ends_within(self, seconds):
        if self.returncode is None and select.select([self._connection], [], [], seconds)[0]:
            self.returncode = self._read_number()
            self._connection.close()
        return self.returncode is not None

    def poll(self):
        self._ends_within(0)
        return self.returncode

    def wait(self, timeout=None):
        if not self._ends_within(timeout):
            self.send_signal(signal.SIGKILL)
            raise TimeoutError(f"It was still running after {timeout} s.")
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)


def _relay(address, *arguments):
    """Hand all that this process was given to a fork, and end as that does."""
    # An isolated Python is meant to share nothing with another.
    if arguments[0] == "-I":
        os.execv(sys.executable, [sys.executable, *arguments])
    use_folder(Path(address).parent)
    files = {}
    for number in map(int, os.listdir("/dev/fd")):  # noqa: PTH208 - They are numbers.
        with suppress(OSError):
            os.fstat(number)
            files[number] = number
    fork = Fork(Path(address).name, arguments, Path.cwd(), os.environ, files, os.getpgrp())
    # Whoever holds the other end of a pipe must see it close with the fork.
    for number in files.keys() - {2}:
        os.close(number)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: fork.send_signal(received))
    code = fork.wait()
    os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    _relay(*sys.argv[1:])
