"""The real `app serve`, and a real PostgreSQL for it."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.action.tools import require
from tests.standin import forked
from tests.standin.app import APP_ID, SECRET, pem
from tests.standin.developer import Developer
from tests.standin.ports import reserve_port


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return result


def children_of(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for each in lists for child in each.read_text().split()]


class Server(Developer):
    def __init__(self, github, folder, *options):
        super().__init__(github, folder)
        del self.environment["GH_TOKEN"]
        self.data, self.log_file, self.port, self.options = (
            folder / "data",
            folder / "log",
            reserve_port(),
            options,
        )
        self.environment |= {
            "VIBER_GH_APP_ID": str(APP_ID),
            "VIBER_GH_PRIVATE_KEY": pem(),
            "VIBER_GH_WEBHOOK_SECRET": SECRET,
            "VIBER_GH_DATA_DIR": str(self.data),
        }
        self.process = None
        # It speaks plain HTTP, and loading certificates is slow.
        self.http = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}", trust_env=False, timeout=20, verify=False
        )
        github.app.port = self.port

    def launch(self):
        arguments = ["app", "serve", "--port", str(self.port), *self.options]
        with self.log_file.open("ab") as log, Path(os.devnull).open("r+b") as nothing:
            if self.can_fork():
                files = {0: nothing.fileno(), 1: nothing.fileno(), 2: log.fileno()}
                self.process = forked.Fork(
                    self.warm_kind(arguments), [self.command, *arguments], self.root, self.env(), files
                )
            else:
                self.process = subprocess.Popen(
                    [self.command, *arguments], cwd=self.root, env=self.env(), stderr=log, process_group=0
                )
        return self

    def ready(self):
        def answers():
            assert self.process.poll() is None, self.log_file.read_text()
            with suppress(httpx.TransportError):
                return self.http.get("/readyz").is_success

        wait_until(answers)
        return self

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    @property
    def counts(self):
        lines = (line.split('"') for line in self.http.get("/metrics").text.split("\n"))
        return {line[1]: int(float(line[2][2:])) for line in lines if line[0] == "viber_gh_deliveries{state="}

    def settle(self, seconds=90):
        return wait_until(
            lambda: (counts := self.counts) and not counts["waiting"] + counts["running"] and counts, seconds
        )

    @property
    def log(self):
        return list(map(json.loads, self.log_file.read_text().splitlines()))

    def deliveries(self, *arguments):
        return self.run("app", "deliveries", "--json", *arguments).json["deliveries"]


class Postgres:
    def __init__(self, folder):
        found = [
            *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")),
            *filter(None, [shutil.which("initdb")]),
        ]
        require(found, "PostgreSQL is missing: run scripts/system postgresql.")
        self.programs, self.folder, self.port = Path(found[-1]).parent, folder, reserve_port()
        self.url = f"postgresql://viber:a-database-password@127.0.0.1:{self.port}/postgres"
        # It refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--no-sync", "--username=viber", "--auth=trust", "--encoding=UTF8")

    def _run(self, program, *arguments, check=True):
        command = [self.programs / program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=check, stdout=subprocess.DEVNULL)

    def start(self):
        self._run("pg_ctl", "start", "-l", self.folder / "log", "-o", f"-p {self.port} -h 127.0.0.1 -k ''")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate", check=False)


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory() as folder:
        database = Postgres(Path(folder))
        database.start()
        try:
            yield database
        finally:
            database.stop()
