"""Times `spec list` and one `spec archive` beside a large archive, against `--help`."""

import argparse
import statistics
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from tests.spec.samples import GUIDE, KEY, RUN, old_run
from tests.standin.developer import Developer
from tests.standin.server import StandIn


def seconds(developer, *arguments):
    start = time.perf_counter()
    developer.run(*arguments)
    return time.perf_counter() - start


def fill(developer, count):
    """Each is a copy of a real archived run, with its own title."""
    developer.commit("Plan", old_run())
    archive = developer.root / developer.run("spec", "archive", "--json").json["archive"]
    pages = {file.name: file.read_text() for file in archive.glob("*.md")}
    developer.git("rm", "-rq", "docs")
    for number in range(count):
        key = f"{datetime(2020, 1, 1) + timedelta(days=number):%Y-%m-%d-%H-%M-%S}_change-{number}"
        for name, text in pages.items():
            developer.write(f"docs/specs/{key}/{name}", text.replace(KEY, key).replace("once", str(number)))
    developer.run("spec", "index")
    return developer.commit("Fill the archive", old_run() | {"docs/guide.md": GUIDE})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    count = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        developer = Developer(github, Path(folder, "ada"))
        developer.publish(github.world.create_repo("acme/shop"), {"shop/cart.py": ""})
        fill(developer, count)
        commands = {
            "--help": [],
            "spec list": [],
            f"spec archive {RUN} --offline": [],
            f"spec archive {RUN}": [],
        }
        for config in ("no config file", "a config file"):
            start = developer.commit(
                config, {".github/viber-gh.yml": "version: 1\n"} if config[0] == "a" else {}
            )
            developer.push()
            for _ in range(7):
                for command, times in commands.items():
                    times.append(seconds(developer, *command.split()))
                    developer.git("reset", "-q", "--hard", start)
            medians = {command: statistics.median(times[-7:]) for command, times in commands.items()}
            for command, median in medians.items():
                print(f"{count} runs, {config}: {command}: {median:.3f} s, {median / medians['--help']:.1f}x")


if __name__ == "__main__":
    main()
