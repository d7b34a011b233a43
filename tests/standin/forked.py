"""Runs Python programs in forks of a warm process, one that has already imported what they need.

Those imports are most of a short run, and the tests make thousands of runs. There is a warm process for each
kind of program (see preload.py). It starts when it is first needed, and all of pytest's workers share it.

As a script, this file takes the place of `python`, so it imports only the standard library.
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
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

# Python reads variables with these prefixes as it starts, which is too early for a fork.
_READ_AT_START = ("PYTHON", "LC_", "LANG", "COVERAGE")
# Python sets this itself when it finds no locale, as a warm process does.
_DEFAULT_LOCALE = ("LC_CTYPE", "C.UTF-8")
_FLAGS = ("-B", "-P", "-u")
_folder = None


def folder():
    """Return the folder of the warm processes' sockets. They end with the process that made it."""
    if _folder is None:
        # Not under pytest's folder, because the path of a socket must be short.
        use_folder(tempfile.mkdtemp(prefix="viber-gh-warm-"))
        # The warm processes read from this pipe. It closes when we end, even by kill -9.
        os.mkfifo(_folder / "lifeline")
        os.open(_folder / "lifeline", os.O_RDWR)
        atexit.register(shutil.rmtree, _folder, ignore_errors=True)
    return _folder


def use_folder(path):
    """Share the warm processes of the process that made this folder."""
    global _folder
    _folder = Path(path)


def can_honour(env):
    """Tell whether a fork would behave as a new Python does in this environment."""
    return not any(
        name.startswith(_READ_AT_START)
        for name, value in env.items()
        if name != "PYTHONDONTWRITEBYTECODE" and (name, value) != _DEFAULT_LOCALE
    )


def split_flags(arguments):
    """Return the leading flags of Python that a fork understands, and the other arguments."""
    flags, rest = [], list(arguments)
    while rest and rest[0] in _FLAGS:
        flags.append(rest.pop(0))
    return flags, rest


def interpreter(kind):
    """Return the path of a program that takes Python's arguments and runs them in a fork."""
    script = folder() / f"{kind}.python"
    with _locked(kind):
        if not script.exists():
            relay = shlex.join([sys.executable, "-IS", __file__, str(folder()), kind])
            script.write_text(f'#!/bin/sh\nexec {relay} "$@"\n')
            script.chmod(0o755)
    return script


@contextmanager
def _locked(kind):
    with (folder() / f"{kind}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _start_warm_process(kind):
    lifeline = os.open(folder() / "lifeline", os.O_RDONLY | os.O_NONBLOCK)
    with (
        socket.create_server(str(folder() / kind), family=socket.AF_UNIX) as listener,
        (folder() / f"{kind}.log").open("w") as log,
    ):
        subprocess.Popen(
            [sys.executable, "-m", "tests.standin.warm", kind, str(listener.fileno())],
            cwd=Path(__file__).parents[2],
            env={name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ},
            stdin=lifeline,
            stdout=log,
            stderr=log,
            pass_fds=[listener.fileno()],
            # It must outlive a Ctrl-C that ends pytest, in order to kill its forks.
            start_new_session=True,
        )
    os.close(lifeline)


class Fork:
    """A running program, with some of the methods of `Popen`.

    It leads a process group, which is killed if our process ends first. `arguments` are Python's. `files`
    maps the program's file descriptors to ours.
    """

    def __init__(self, kind, arguments, cwd, env, files):
        self.args = list(map(str, arguments))
        self.returncode = None
        request = {
            "arguments": self.args,
            "cwd": str(cwd),
            "env": {name: str(value) for name, value in env.items()},
            "files": list(files),
        }
        with _locked(kind):
            if not (folder() / kind).exists():
                _start_warm_process(kind)
        self._connection = socket.socket(socket.AF_UNIX)
        try:
            self._connection.connect(str(folder() / kind))
            socket.send_fds(self._connection, [b" "], list(files.values()))
            self._connection.sendall(json.dumps(request).encode() + b"\n")
            self.pid = self._read_number()
        except ConnectionError as error:
            log = (folder() / f"{kind}.log").read_text()
            raise RuntimeError(f"The warm process has ended:\n{log}") from error

    def _read_number(self):
        if not (data := self._connection.recv(4, socket.MSG_WAITALL)):
            raise ConnectionError("The warm process has ended.")
        return int.from_bytes(data, signed=True)

    def _ends_within(self, seconds):
        if self.returncode is None:
            events = select.poll()
            events.register(self._connection, select.POLLIN)
            if events.poll(None if seconds is None else seconds * 1000):
                self.returncode = self._read_number()
                self._connection.close()
        return self.returncode is not None

    def poll(self):
        self._ends_within(0)
        return self.returncode

    def wait(self, timeout=None):
        if not self._ends_within(timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def signal_group(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, number)


def run(kind, arguments, cwd, env, stdin, timeout):
    """Do what `subprocess.run` does with three pipes of UTF-8 text, in a fork."""
    from concurrent.futures import ThreadPoolExecutor  # It would slow each start of this file as a script.

    (their_in, our_in), (our_out, their_out), (our_err, their_err) = os.pipe(), os.pipe(), os.pipe()
    theirs = {0: their_in, 1: their_out, 2: their_err}
    try:
        fork = Fork(kind, arguments, cwd, env, theirs)
    finally:
        for each in theirs.values():
            os.close(each)
    threading.Thread(target=_write_all, args=(our_in, stdin), daemon=True).start()
    readers = ThreadPoolExecutor(2)
    out, err = readers.submit(_read_all, our_out), readers.submit(_read_all, our_err)
    readers.shutdown(wait=False)
    try:
        return subprocess.CompletedProcess(
            fork.args, fork.wait(timeout), out.result(timeout), err.result(timeout)
        )
    except BaseException:
        fork.signal_group(signal.SIGKILL)
        raise


def _write_all(descriptor, text):
    with suppress(BrokenPipeError), os.fdopen(descriptor, "w", encoding="utf-8") as pipe:
        pipe.write(text)


def _read_all(descriptor):
    with os.fdopen(descriptor, encoding="utf-8") as pipe:
        return pipe.read()


def _open_descriptors():
    numbers = []
    for entry in Path("/dev/fd").iterdir():
        with suppress(OSError):  # The listing has a descriptor of its own, which is closed by now.
            os.fstat(int(entry.name))
            numbers.append(int(entry.name))
    return numbers


def _relay(shared_folder, kind, *arguments):
    """Hand all that this process was given to a fork, and end as that does."""
    _, (program, *_) = split_flags(arguments)
    has_other_flag = program.startswith("-") and program not in ("-c", "-m")
    if has_other_flag or not can_honour(os.environ):
        os.execv(sys.executable, [sys.executable, *arguments])
    use_folder(shared_folder)
    descriptors = _open_descriptors()
    fork = Fork(kind, arguments, Path.cwd(), os.environ, {number: number for number in descriptors})
    # What stops this process's group must also stop the children of the fork.
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: fork.signal_group(received))
    # Whoever holds the other end of a pipe must see it close with the fork.
    for number in set(descriptors) - {2}:
        os.close(number)
    code = fork.wait()
    if code < 0:
        die_by(-code)
    os._exit(code)


def die_by(number):
    """End this process as the default action of a signal does."""
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


if __name__ == "__main__":
    _relay(*sys.argv[1:])
