"""Start-up time, time and memory for large reviews, and the requests that they take."""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.stored_reviews import pull_request

PROJECT = Path(__file__).parents[1]
THREADS_PER_FILE = 5
BODIES = (
    "This rounds too early. Could we round once, after `sum()`?",
    "Why is the limit {n} here?",
    "nit: name this after what it holds\n\n```suggestion\n    limit_{n} = compute({n})\n```",
    "Nice, much clearer.",
    "_⚠️ Potential issue_ | _🟠 Major_\n\n**Guard against an empty cart.**\n\n"
    + "Dividing by the item count fails when the cart is empty, and the caller does not catch it. " * 4
    + "\n\n<details>\n<summary>🤖 Prompt for AI Agents</summary>\n\n```\n"
    + "Add a check for an empty cart before the division, and cover it with a test.\n" * 6
    + "```\n\n</details>\n\n<!-- This is an auto-generated comment by CodeRabbit -->",
)


def source(file):
    return "".join(
        f"def step_{file}_{n}(cart):\n    value_{n} = compute({n})\n    return value_{n}\n\n"
        for n in range(100)
    )


def timed(command, developer):
    """Wall seconds and peak megabytes."""
    # A child's peak memory starts at its parent's, so a small process stands between.
    probe = (
        "import os, subprocess, sys, time\n"
        "start = time.perf_counter()\n"
        "_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)\n"
        "print(time.perf_counter() - start, usage.ru_maxrss)\n"
        "sys.exit(bool(status))"
    )
    output = subprocess.check_output(
        [sys.executable, "-S", "-c", probe, *command], cwd=developer.root, env=developer.env()
    )
    seconds, peak = output.split()
    return float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def against(baseline, command, developer, runs, before=lambda: None):
    """Medians of runs that take turns, so that a busy moment hits both."""
    pairs = []
    for _ in range(runs):
        before()
        pairs.append((timed([sys.executable, "-c", baseline], developer), timed(command, developer)))
    base, ours = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    return base, ours, max(pair[1][1] for pair in pairs)


def measure_review(size, runs):
    files = {f"shop/part_{n}.py": source(n) for n in range(size // THREADS_PER_FILE)}
    with pull_request("ada", files=files) as (github, pull, developer):
        for n in range(size):
            path, line = f"shop/part_{n // THREADS_PER_FILE}.py", n % THREADS_PER_FILE * 80 + 2
            shown = files[path].split("\n")[max(line - 30, 0) : line]
            hunk = "\n".join([f"@@ -0,0 +{line - len(shown) + 1},400 @@", *(f"+{each}" for each in shown)])
            author = "coderabbitai[bot]" if n % len(BODIES) == len(BODIES) - 1 else "mira"
            pull.thread(BODIES[n % len(BODIES)].format(n=n), path, line, hunk=hunk, author=author)
        for n in range(249 if size > 1000 else 0):
            pull.threads[0].say(
                ("ada", "mira")[n % 2], f"Thought {n}: I still think that it should round once."
            )
        developer.commit("Move every line", {path: "import math\n\n" + text for path, text in files.items()})
        developer.push()

        answers, server_seconds = {}, []

        def replay(request, serve):
            """The stand-in executes GraphQL in Python. That time is GitHub's, so it is spent once."""
            if (key := repr(request.body)) not in answers:
                start = time.perf_counter()
                answers[key] = serve()
                server_seconds.append(time.perf_counter() - start)
            return answers[key]

        github.fault = replay
        listed = len(developer.feedback("--json").items)
        requests = len(github.requests)
        assert listed == size

        def forget():
            shutil.rmtree(developer.root / ".temp")

        base, ours, peak = against(
            "import githubkit", [developer.command, "pr-feedback"], developer, runs, forget
        )
        figures = (
            f"{size:,}",
            requests,
            f"{ours:.2f}",
            f"{ours / base:.2f}",
            f"{peak:.0f}",
            f"{sum(server_seconds):.2f}",
        )
        print("|", " | ".join(map(str, figures)), "|")
        if size <= 100:
            github.fault = None
            base, ours, _ = against(
                "import githubkit", [developer.command, "pr-feedback"], developer, runs, forget
            )
            print(f"| {size}, stand-in's time included | {requests} | {ours:.2f} | {ours / base:.2f} | | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21)
    parser.add_argument("--threads", type=int, nargs="+", default=[50, 325, 650, 1300, 2600])
    arguments = parser.parse_args()
    compileall.compile_dir(PROJECT / "viber_gh", quiet=1)

    with pull_request("ada") as (_, _, developer):
        base, ours, _ = against("import click", [developer.command, "--help"], developer, arguments.runs)
    print(f"{os.cpu_count()} cores, Python {sys.version.split()[0]}, medians of {arguments.runs} runs\n")
    print(f"--help: {ours:.3f} s, {ours / base:.2f} times `import click` ({base:.3f} s)\n")
    print(
        "| Threads | Requests | Seconds | Times `import githubkit` | Peak MB | Stand-in's seconds, left out |"
    )
    print("|--:|--:|--:|--:|--:|--:|")
    for size in arguments.threads:
        measure_review(size, arguments.runs)


if __name__ == "__main__":
    main()
