"""Measures how many jobs a real `app serve` finishes in a second, with the stand-in as GitHub."""

import multiprocessing
import os
import re
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

from tests.app.servers import children_of, wait_until
from tests.standin import payloads
from tests.standin.app import LOGIN

LATENCY = 0.05
RATE = 100
CONFIG = {".github/viber-gh.yml": "feedback:\n  ignore: [somebody]\n"}
_PATIENCE = 600


def reviews(github, ada, shop, count, installations):
    """Return pull requests that each have a branch and three threads, and a review's event for each.

    Each installation has a copy of `shop`, and half of the copies have a config file.
    """
    world, repos, pulls, events = github.world, [], [], []
    for number in range(-(-count // installations)):
        ada.git("switch", "-qc", f"change-{number}", "main")
        ada.commit(f"Change {number}")
        ada.push()
    ada.git("switch", "-q", "main")
    for number in range(installations):
        if number == installations // 2:
            ada.commit("Configure", CONFIG)
            ada.push()
        github.app.installations[number + 2] = f"owner{number}"
        repos.append(world.create_repo(f"owner{number}/shop"))
        shutil.copytree(shop.path, repos[-1].path, dirs_exist_ok=True)
    for number in range(count):
        turn, place = divmod(number, installations)
        pulls.append(pull := repos[place].open_pull(f"change-{turn}"))
        for line, body in enumerate(["This rounds too early.", "Why not a Decimal?", "Rename it."], 2):
            pull.thread(f"{body} See case {number}.", line=line, hunk=f"@@ -0,0 +{line},1 @@\n+total = 0")
        name, payload = payloads.reviewed(pull, "mira")
        events.append((name, payload | {"installation": {"id": place + 2}}))
    return pulls, events


def processor_seconds(pid):
    """Those of a process and all below it, living or not."""
    with suppress(OSError):
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(processor_seconds, children_of(pid)))
    return 0


def kind_of(request):
    if request.path.endswith("/graphql"):
        return re.search(r"^(query|mutation) \w+", request.body["query"], re.MULTILINE)[0]
    path = re.sub(r"^/api/v3(/repos/[^/]+/[^/]+)?", "", request.path)
    return f"{request.method} {re.sub(r'/[0-9a-f]+(?=/|$)', '/N', path)}"


def finished(server):
    return server.log_file.read_bytes().count(b'"result": "done"')


def run_round(title, github, server, send, events, *, kill=False):
    """Send the events, and time them from the first delivery until the queue is empty."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(send, server.port, events, 0, RATE).result()
        github.requests.clear()
        before, app, own = finished(server), processor_seconds(server.process.pid), sum(os.times()[:4])
        start = time.perf_counter()
        answers = pool.submit(send, server.port, events, len(events), RATE, title).result()
        assert {status for status, _ in answers} == {202}
        if kill:
            wait_until(lambda: finished(server) - before >= len(events) / 2, _PATIENCE)
            server.kill()
            print(f"killed with SIGKILL after {finished(server) - before} jobs")
            server.launch().ready()
        while (counts := server.counts)["waiting"] + counts["running"]:
            assert time.perf_counter() < start + _PATIENCE, counts
            time.sleep(0.25)
        seconds = time.perf_counter() - start
        app, own = processor_seconds(server.process.pid) - app, sum(os.times()[:4]) - own
    count, kinds = len(events), Counter(map(kind_of, github.requests))
    print(f"{title}: {count} jobs in {seconds:.1f} s, {count / seconds:.1f} jobs/s; {counts}")
    if not kill:
        print(f"  processor ms a job: App {app / count * 1000:.1f}, stand-in {own / count * 1000:.1f}")
    print(f"  slowest answer to a delivery: {max(delay for _, delay in answers) * 1000:.0f} ms")
    print(f"  requests a job: {kinds.total() / count:.2f}")
    for kind, number in kinds.most_common():
        print(f"    {number / count:5.2f}  {kind}")
    if counts["parked"]:
        sys.exit(f"FAILED: {[each['detail'] for each in server.deliveries('--state', 'parked')][:3]}")


def check(github, pulls):
    """End the run unless each pull request has one comment and one check run, and nothing was taken back."""
    comments = Counter(sum(each.author == LOGIN for each in pull.conversation) for pull in pulls)
    runs = Counter(sum(run["head_sha"] == pull.head for run in pull.repo.check_runs) for pull in pulls)
    deleted = sum(each.method == "DELETE" for each in github.requests)
    print(f"  pull requests by comments {dict(comments)}, by check runs {dict(runs)}; {deleted} deleted")
    if comments.keys() | runs.keys() != {1} or deleted or github.complaints:
        sys.exit(f"FAILED: something was lost or posted twice. {github.complaints[:3]}")


def measure(github, ada, shop, server, send, options):
    pulls, events = reviews(github, ada, shop, options.jobs, options.installations)

    def delay(request, serve):
        time.sleep(LATENCY)
        return serve()

    github.fault = delay
    server.launch().ready()
    run_round("reviews", github, server, send, events, kill=options.kill)
    check(github, pulls)
    run_round("duplicates", github, server, send, events[-200:])
    check(github, pulls)
    print(
        "warnings:",
        dict(
            Counter(
                f"{each['message']} {each.get('error', '')}" for each in server.log if each["level"] != "info"
            )
        ),
    )
    print("peak MB:", round(peak_megabytes(server.process.pid)))


def peak_megabytes(pid):
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) / 1000 + sum(map(peak_megabytes, children_of(pid)))
