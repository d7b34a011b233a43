"""Loads a real `app serve` on loopback, with the stand-in as GitHub."""

import argparse
import json
import multiprocessing
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path

from benchmarks import app_jobs
from tests.app.servers import Server, children_of, running_postgres, wait_until
from tests.conftest import CART
from tests.events.conftest import CRASH, ours
from tests.standin import payloads
from tests.standin.app import headers_for, post
from tests.standin.developer import Developer
from tests.standin.server import StandIn

# A real delivery has some 10 kB that nothing reads.
PADDING = {"installation": {"id": 1}, "organization": {f"url_{number}": "x" * 80 for number in range(100)}}


def send(port, events, count, rate, prefix="load"):
    """Each is timed from when it was due, so a stall counts against all that queue behind it."""
    bodies, start = (
        [(name, json.dumps(PADDING | payload).encode()) for name, payload in events],
        time.perf_counter(),
    )

    def one(number):
        name, body = bodies[number % len(bodies)]
        status = post(port, body, headers_for(name, body, f"{prefix}-{number}"))
        return status, time.perf_counter() - start - number / rate

    with ThreadPoolExecutor(64) as pool:
        sent = []
        for number in range(count):
            time.sleep(max(start + number / rate - time.perf_counter(), 0))
            sent.append(pool.submit(one, number))
    return [each.result() for each in sent]


def megabytes(pid, parents_command=b""):
    """Resident, of a process and all below it."""
    with suppress(OSError):
        command = Path(f"/proc/{pid}/cmdline").read_bytes()
        # Between vfork and exec, a child shows its parent's memory as its own.
        if command == parents_command:
            return 0
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * 4096 / 1e6 + sum(
            megabytes(child, command) for child in children_of(pid)
        )
    return 0


def answer_times(github, shop, server):
    times = []
    for _ in range(11):
        issue = shop.open_issue(*CRASH.split("\n", 1))
        start = time.perf_counter()
        github.app.deliver(payloads.commented(issue, "kim", "/viber triage"))
        wait_until(lambda issue=issue: ours(issue))
        times.append(time.perf_counter() - start)
        server.settle()
    print(
        f"comment to answer: cold {times[0]:.2f} s; warm median "
        f"{statistics.median(times[1:]):.2f} s, worst {max(times[1:]):.2f} s"
    )


def mixed_events(shop):
    """Of each ten: a triage, a review, and eight ordinary comments."""
    events = []
    for _ in range(50):
        issue, pull = shop.open_issue(*CRASH.split("\n", 1)), shop.open_pull("totals")
        pull.thread("This rounds too early.")
        events += [payloads.commented(issue, "kim", "/viber triage"), payloads.reviewed(pull, "mira")]
        events += (payloads.commented(each, "kim", "Thanks!") for each in [issue, pull] * 4)
    return events


def load(shop, server, count, rate):
    events, before, memory = mixed_events(shop), server.counts["done"], []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        sending, start = pool.submit(send, server.port, events, count, rate), time.perf_counter()
        while not sending.done():
            memory.append(megabytes(server.process.pid))
            time.sleep(0.5)
    seconds, counts = time.perf_counter() - start, server.counts
    statuses, delays = zip(*sending.result(), strict=True)
    cuts = statistics.quantiles(delays, n=100)
    print(
        f"{count} at {rate}/s: {dict(Counter(statuses))}; p50 "
        f"{cuts[49] * 1000:.0f} ms, p99 {cuts[98] * 1000:.0f} ms"
    )
    print(
        "peak MB in each fifth:",
        [round(max(memory[len(memory) * n // 5 : len(memory) * (n + 1) // 5])) for n in range(5)],
    )
    jobs = sum("result" in each for each in server.log) - before
    print(
        f"meanwhile {(counts['done'] - before) / seconds:.1f} deliveries/s, "
        f"of them {jobs / seconds:.1f} jobs/s; {counts}"
    )
    time.sleep(20)
    more = sum("result" in each for each in server.log) - before - jobs
    print(
        f"afterwards {(server.counts['done'] - counts['done']) / 20:.1f} "
        f"deliveries/s, of them {more / 20:.1f} jobs/s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--rate", type=int, default=100)
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--jobs", type=int, help="measure jobs a second, on this many pull requests")
    parser.add_argument("--installations", type=int, default=50, help="with --jobs")
    parser.add_argument("--kill", action="store_true", help="with --jobs: kill the server halfway")
    parser.add_argument("--source", type=Path, help="serve the code of another checkout")
    options = parser.parse_args()
    Developer.forks = False
    with (
        tempfile.TemporaryDirectory() as folder,
        StandIn(Path(folder, "github")) as github,
        running_postgres() if options.postgres else nullcontext() as database,
    ):
        shop, ada = github.world.create_repo("acme/shop"), Developer(github, Path(folder, "ada"))
        ada.publish(shop, {"shop/cart.py": CART})
        ada.git("switch", "-qc", "totals")
        ada.commit("Work")
        ada.push()
        server = Server(github, Path(folder, "server"), *(["--database", database.url] if database else []))
        del server.environment["VIBER_GH_WRITE_INTERVAL"]
        if options.source:
            server.environment["PYTHONPATH"] = str(options.source.resolve())
        try:
            if options.jobs:
                app_jobs.measure(github, ada, shop, server, send, options)
            else:
                answer_times(github, shop, server.launch().ready())
                load(shop, server, options.count, options.rate)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
