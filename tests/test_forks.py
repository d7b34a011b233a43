"""A fork of a warm process must behave as a new Python does, and leave nothing behind."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.action.tools import PROJECT
from tests.app.servers import wait_until
from tests.plan_steps.conftest import is_running
from tests.standin import forked

PROGRAMS = {
    "exit code": "raise SystemExit(259)",
    "exit message": "raise SystemExit('No.')",
    "exception": "print('Before'); 1 / 0",
    "Ctrl-C": "import signal; signal.raise_signal(signal.SIGINT)",
    "signal": "import signal; signal.raise_signal(signal.SIGTERM)",
    "kill -9": "import signal; signal.raise_signal(signal.SIGKILL)",
    "handlers": "import signal; print([signal.getsignal(each) for each in (1, 2, 13, 15, 17)])",
    "exit steps": "import atexit, threading; atexit.register(print, 2); "
    "threading.Timer(0.05, print, [1]).start()",
    "environment": "import os, tempfile, time; "
    "print(sorted(os.environ.items()), os.getcwd(), tempfile.gettempdir(), time.tzname)",
    "encoding": "import sys; print(ascii(sys.stdin.read()), '谢', open('program.py').encoding.lower()); "
    r"print('\udc80', file=sys.stderr)",
    "streams": "import os, sys; print(sys.stdin.seekable(), sys.stdout.seekable(), os.listdir('/dev/fd'))",
    "modules": "import sys, tests; print(sys.argv[1:], sys.path, tests.__file__)",
}


def ending(run):
    """What a caller sees. A traceback's frames differ, so only the last line of stderr counts."""
    return run.returncode, run.stdout, run.stderr.splitlines()[-1:]


def python(program, arguments, cwd, env):
    return subprocess.run(
        [program, *arguments], cwd=cwd, env=env, input="größe\r\n", capture_output=True, encoding="utf-8"
    )


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_fork_runs_a_script_as_python_does(name, tmp_path):
    (tmp_path / "program.py").write_text(PROGRAMS[name], encoding="utf-8")
    (tmp_path / "tests.py").touch()
    arguments, env = ["program.py", "-x"], {"TZ": "JST-9", "TMPDIR": str(tmp_path)}

    fork = forked.run("command", arguments, tmp_path, env, "größe\r\n", timeout=300)

    assert ending(fork) == ending(python(sys.executable, arguments, tmp_path, env))


@pytest.mark.parametrize(
    ("arguments", "env"),
    [
        (["-m", "flags"], {}),
        (["-P", "-B", "flags.py"], {}),
        (["-u", "-c", "import flags"], {"PYTHONDONTWRITEBYTECODE": "1"}),
        (["-O", "flags.py"], {}),
        (["flags.py"], {"PYTHONPATH": "/somewhere"}),
        (["-c", PROGRAMS["signal"]], {}),
        (["-c", PROGRAMS["kill -9"]], {}),
    ],
)
def test_the_interpreter_of_forks_takes_pythons_flags_and_variables(arguments, env, tmp_path):
    (tmp_path / "flags.py").write_text(
        "import sys; print(sys.path, sys.dont_write_bytecode, sys.stdout.write_through, __debug__)"
    )

    fork = python(forked.interpreter("command"), arguments, tmp_path, env)

    assert ending(fork) == ending(python(sys.executable, arguments, tmp_path, env))


STARTS_A_CHILD = """
import os, subprocess
child = subprocess.Popen(["/bin/sleep", "600"])
print(os.getppid(), os.getpid(), child.pid, flush=True)
child.wait()
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_stopping_the_interpreter_stops_the_fork_and_its_children(number):
    command = [forked.interpreter("command"), "-c", STARTS_A_CHILD]
    with subprocess.Popen(command, env={}, stdout=subprocess.PIPE, text=True) as relay:
        _, *processes = relay.stdout.readline().split()
        assert list(map(is_running, processes)) == [True, True]
        relay.send_signal(number)

    assert relay.returncode == -number
    wait_until(lambda: not any(map(is_running, processes)))


def test_a_test_run_that_is_killed_leaves_no_process_and_no_folder():
    test_run = (
        "import sys; from tests.standin import forked; print(forked.folder(), flush=True); "
        "forked.Fork('pytest', ['-c', sys.argv[1]], '.', {}, {0: 0, 1: 1, 2: 2}).wait()"
    )
    command = [sys.executable, "-c", test_run, STARTS_A_CHILD]
    with subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True, process_group=0) as run:
        folder = Path(run.stdout.readline().strip())
        processes = run.stdout.readline().split()
        assert list(map(is_running, processes)) == [True, True, True]
        os.killpg(run.pid, signal.SIGKILL)

    wait_until(lambda: not any(map(is_running, processes)))
    assert not folder.exists()
