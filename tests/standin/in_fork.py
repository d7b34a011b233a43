"""Makes a fork of the warm process start, run and end as a new Python would."""

import atexit
import fcntl
import io
import json
import os
import runpy
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path
from types import ModuleType

from tests.standin import forked

MOST_FILES = 64
# Python's exit code when it cannot write what is left in the buffer of stdout.
FLUSH_FAILED = 120


def run(connection):
    """Run the program that the connection asks for, and end the process."""
    os.setpgid(0, 0)
    with connection, connection.makefile() as lines:
        _, descriptors, *_ = socket.recv_fds(connection, 1, MOST_FILES)
        request = json.loads(lines.readline())
    flags, arguments = forked.split_flags(request["arguments"])
    take_files(request["files"], descriptors)
    open_standard_streams(is_buffered="-u" not in flags)
    take_environment(request["env"])
    os.chdir(request["cwd"])
    sys.dont_write_bytecode = "-B" in flags or bool(os.environ.get("PYTHONDONTWRITEBYTECODE"))
    end(exit_code_of(arguments, is_path_safe="-P" in flags))


def take_files(numbers, descriptors):
    """Give each received descriptor the number that the client wants it to have."""
    # They first move out of the way, because one may have the number that another is to get.
    moved = [fcntl.fcntl(each, fcntl.F_DUPFD, max(numbers) + 1) for each in descriptors]
    for each in descriptors:
        os.close(each)
    for number, each in zip(numbers, moved, strict=True):
        os.dup2(each, number)
        os.close(each)


def open_standard_streams(*, is_buffered):
    """Open them anew, because the warm process's objects remember what kind of file they had."""

    def stream(number, mode, errors, *, is_buffered=True, by_line=False):
        binary = os.fdopen(number, mode, -1 if is_buffered else 0, closefd=False)
        return io.TextIOWrapper(
            binary, "utf-8", errors, newline="\n", line_buffering=by_line, write_through=not is_buffered
        )

    sys.stdin = sys.__stdin__ = stream(0, "rb", "surrogateescape")
    sys.stdout = sys.__stdout__ = stream(1, "wb", "surrogateescape", is_buffered=is_buffered)
    sys.stderr = sys.__stderr__ = stream(2, "wb", "backslashreplace", is_buffered=is_buffered, by_line=True)


def take_environment(env):
    # Python has set this for want of a locale, as a new one would for its children.
    locale = {name: value for name, value in os.environ.items() if name == "LC_CTYPE"}
    os.environ.clear()
    os.environ.update(env | locale)
    # Both remember what they have read from the environment.
    time.tzset()
    tempfile.tempdir = None


def forget_the_tests():
    """Make room for a project's own `tests` package, and take our folder off the path."""
    del sys.path[0]
    for name in list(sys.modules):
        if name.partition(".")[0] == "tests":
            del sys.modules[name]


def exit_code_of(arguments, *, is_path_safe):
    """Run the program. As with `Popen`, a negative result names the signal by which it is to end."""
    try:
        interpret(arguments, is_path_safe=is_path_safe)
    except SystemExit as request:
        if isinstance(request.code, int | None):
            return (request.code or 0) % 256
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        traceback.print_exc()
        return -signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1
    return 0


def interpret(arguments, *, is_path_safe):
    """Do what Python does with these arguments."""

    def add_to_path(folder):
        if not is_path_safe:
            sys.path.insert(0, str(folder))

    match arguments:
        case ["-c", code, *rest]:
            sys.argv = ["-c", *rest]
            add_to_path("")
            sys.modules["__main__"] = main = ModuleType("__main__")
            exec(code, vars(main))
        case ["-m", module, *rest]:
            sys.argv = [module, *rest]
            add_to_path(Path.cwd())
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *_]:
            sys.argv = arguments
            add_to_path(Path(script).resolve().parent)
            runpy.run_path(script, run_name="__main__")


def end(code):
    """Take the steps of Python's exit, except freeing each module, which would copy every page."""
    threading._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr):
        try:
            if not stream.closed:
                stream.flush()
        except OSError:
            code = FLUSH_FAILED
    if code < 0:
        forked.die_by(-code)
    os._exit(code)
