import shlex
import sys

from tests.app.servers import wait_until
from tests.standin.ports import is_listening, reserve_port
from viber_gh.system import processes

# A killed process closes its sockets only after it has given back its memory, which here takes a moment.
SERVER = """
import socket, sys, time
memory = b"x" * 100_000_000
listener = socket.create_server(("127.0.0.1", int(sys.argv[1])))
time.sleep(600)
"""


def test_a_shells_child_that_has_to_be_killed_is_gone_when_the_block_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "_GRACE", 0.1)
    port = reserve_port()
    server = shlex.join([sys.executable, "-c", SERVER, str(port)])

    with (
        (tmp_path / "log").open("wb") as log,
        processes.process_group(f"trap '' TERM; {server} & wait", tmp_path, log),
    ):
        wait_until(lambda: is_listening(port))

    assert not is_listening(port)
