"""The warm process. It makes its imports once, and then forks for each request from forked.py.

Each request has a connection of its own. The answer is the fork's process id, and later its exit code.
"""

import gc
import multiprocessing
import os
import select
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from tests.standin import forked, in_fork
from tests.standin.preload import preload

# Standard input is a pipe that closes when the test run ends.
LIFELINE = 0


class ForkServer:
    def __init__(self, listener):
        self.listener = listener
        self.connections = {}
        """For the process id of each running fork, the connection of the client that asked for it."""
        self.signals, self.signal_writer = socket.socketpair()
        self.signal_writer.setblocking(False)

    def serve(self):
        """Serve until the test run ends. Only a fork returns, with the connection that has its request."""
        # The end of a fork must interrupt the wait.
        signal.set_wakeup_fd(self.signal_writer.fileno())
        signal.signal(signal.SIGCHLD, lambda *_: None)
        while is_test_run_alive():
            ready = self.wait_for_events()
            self.kill_abandoned_forks(ready)
            self.report_ended_forks()
            if self.listener.fileno() in ready:
                connection, _ = self.listener.accept()
                pid = os.fork()
                if pid == 0:
                    self.close()
                    return connection
                self.report_new_fork(pid, connection)
        for pid in self.connections:
            kill_group(pid)
        shutil.rmtree(forked.folder(), ignore_errors=True)
        os._exit(0)

    def wait_for_events(self):
        events = select.poll()
        for each in (LIFELINE, self.listener, self.signals):
            events.register(each, select.POLLIN)
        for each in self.connections.values():
            events.register(each, select.POLLHUP)
        ready = {descriptor for descriptor, _ in events.poll()}
        if self.signals.fileno() in ready:
            self.signals.recv(4096)
        return ready

    def kill_abandoned_forks(self, ready):
        for pid, connection in list(self.connections.items()):
            if connection.fileno() in ready:
                kill_group(pid)
                os.waitpid(pid, 0)
                self.connections.pop(pid).close()

    def report_ended_forks(self):
        for pid in list(self.connections):
            has_ended, status = os.waitpid(pid, os.WNOHANG)
            if has_ended:
                with self.connections.pop(pid) as connection:
                    send_number(connection, os.waitstatus_to_exitcode(status))

    def report_new_fork(self, pid, connection):
        # The fork does this too. The group must exist before either it or the client goes on.
        with suppress(ProcessLookupError, PermissionError):
            os.setpgid(pid, pid)
        self.connections[pid] = connection
        send_number(connection, pid)

    def close(self):
        """Undo in a fork what only the server needs."""
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for each in (self.listener, self.signals, self.signal_writer, *self.connections.values()):
            each.close()


def is_test_run_alive():
    try:
        return os.read(LIFELINE, 1) != b""
    except BlockingIOError:
        return True


def send_number(connection, number):
    with suppress(ConnectionError):
        connection.sendall(number.to_bytes(4, signed=True))


def kill_group(pid):
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)


def fork_child_pythons(kind, parts):
    """Make forks also of the Pythons that a program starts."""
    if "app" in parts:
        # The App's worker.
        multiprocessing.set_executable(forked.interpreter(kind))
    elif parts & {"e2e", "mcp", "pytest"}:
        # The process that walks scenarios, the run of generated tests, and that run's workers.
        sys.executable = str(forked.interpreter("pytest"))


def fork_walks(kind):
    """Walk scenarios in forks of this process, which has the steps and their patterns ready."""
    from viber_gh.jobs.e2e.walk import process

    process._COMMAND[0] = str(forked.interpreter(kind))
    # Python warns if the module that it is to run has been imported already.
    del sys.modules[process._COMMAND[-1]]


def main(kind, descriptor):
    listener = socket.socket(fileno=int(descriptor))
    forked.use_folder(Path(listener.getsockname()).parent)
    parts = set(kind.split("+"))
    # This comes first, because a module may read `sys.executable` as it is imported.
    fork_child_pythons(kind, parts)
    gc.disable()
    preload(sorted(parts))
    if "e2e" in parts:
        fork_walks(kind)
    in_fork.forget_the_tests()
    # A collection in a fork would touch every object, and so copy every page of this process.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()

    in_fork.run(ForkServer(listener).serve())


if __name__ == "__main__":
    main(*sys.argv[1:])
