"""Measures `viber-gh ci --log`: how many critical signals its excerpts hold, and its time and memory.

    python -m benchmarks.ci_logs FOLDER… [--speed LOG.gz]

A folder has NAME.log.gz and NAME.json for each case, in the format of LogDx-CI's `ground_truth.json`.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from tests.standin.developer import COMMAND

COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
NOT_SCORED = ("exit_code", "step_name")
MEGABYTE = 1_000_000


def squeezed(text: str) -> str:
    return " ".join(COLOUR.sub("", text).split())


def critical_signals(truth: Path, log: str) -> list[list[str]]:
    """List the spellings of each critical signal that occurs in the log."""
    signals = [
        [squeezed(text) for text in (each.get("value") or each["file"], *each.get("aliases", ()))]
        for each in json.loads(truth.read_text())["required_signals"]
        if each["importance"] == "critical" and each["type"] not in NOT_SCORED
    ]
    return [spellings for spellings in signals if any(each in log for each in spellings)]


def share_held(signals: list[list[str]], text: str) -> float:
    return mean(any(each in squeezed(text) for each in spellings) for spellings in signals)


def score(folder: Path, empty: str) -> None:
    rows = []
    for truth in sorted(folder.glob("*.json")):
        file = truth.with_suffix(".log.gz").resolve()
        log = gzip.decompress(file.read_bytes()).decode(errors="replace")
        command = [COMMAND, "ci", "--json", "--log", file]
        done = subprocess.run(command, cwd=empty, capture_output=True, check=True)
        excerpt = "\n".join(each["excerpt"] for each in json.loads(done.stdout)["failures"])
        signals = critical_signals(truth, squeezed(log))
        tail = "\n".join(log.splitlines()[-60:])
        rows.append(
            (share_held(signals, excerpt), share_held(signals, tail), excerpt.count("\n") + 1, len(excerpt))
        )
        print(f"  {truth.stem}: {rows[-1][0]:.0%} in {rows[-1][2]} lines")
    held, in_tail, lines, characters = map(mean, zip(*rows, strict=True))
    print(
        f"{folder}: {len(rows)} logs. Excerpts hold {held:.1%}, in {lines:.0f} lines and {characters:.0f} "
        f"characters on average. The last 60 lines hold {in_tail:.1%}."
    )


def large_logs(sample: bytes, size: int) -> Iterator[tuple[str, bytes]]:
    """Yield a real log repeated inside one step, the same as one line, and a flood of different errors."""
    body = b"".join(
        line for line in sample.splitlines(keepends=True) if b"##[" not in line and b"Post job" not in line
    )
    repeated = (body * (size // len(body) + 1))[:size]
    yield "a real log, repeated", repeated
    yield "the same as one line", repeated.replace(b"\n", b" ").replace(b"\r", b" ")
    letters = str.maketrans("0123456789", "ghijklmnop")
    errors = (
        f"src/a.c:{at}: error: no member named {str(at).translate(letters):<57}\n" for at in range(size // 96)
    )
    yield "nothing but errors", "".join(errors).encode()


def timed(command: list[str], folder: str) -> tuple[float, float]:
    """Return a command's seconds and its peak megabytes. `time` starts it, or it would count ours."""
    report = Path(folder, "time.txt")
    started = time.perf_counter()
    # grep stops at the first match when its output is /dev/null.
    with Path(folder, "output").open("wb") as output:
        subprocess.run(
            ["/usr/bin/time", "-o", report, "-f", "%M", *command], cwd=folder, stdout=output, check=True
        )
    return time.perf_counter() - started, int(report.read_text()) * 1024 / MEGABYTE


def speed(sample: Path, folder: str) -> None:
    file = Path(folder, "large.log")
    for megabytes in (25, 100):
        for name, content in large_logs(gzip.decompress(sample.read_bytes()), megabytes * MEGABYTE):
            file.write_bytes(content)
            seconds, peak = timed([str(COMMAND), "ci", "--log", str(file)], folder)
            grep_seconds, _ = timed(["grep", "-iE", "error|fail", str(file)], folder)
            print(
                f"{megabytes} MB, {name}: {seconds:.1f} s and {peak:.0f} MB; grep takes {grep_seconds:.2f} s"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--speed", type=Path, metavar="LOG.gz", help="a log from which to make large ones")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        os.environ["GIT_CEILING_DIRECTORIES"] = str(Path(empty).parent)
        for folder in arguments.folders:
            score(folder, empty)
        if arguments.speed:
            speed(arguments.speed, empty)


if __name__ == "__main__":
    main()
