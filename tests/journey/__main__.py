"""Carries a change to the sample shop from its issue to its archive, and then reviews one from a fork."""

import argparse
import sys
import tempfile
from pathlib import Path
from textwrap import indent

from rich.console import Console

from tests.journey.story import Journey
from tests.journey.surfaces import SURFACES
from tests.standin.server import StandIn


def main():
    parser = argparse.ArgumentParser("scripts/tour", description=__doc__)
    parser.add_argument("surface", nargs="?", choices=SURFACES, default="cli")
    surface = SURFACES[parser.parse_args().surface]
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)

    def tell(words):
        if console.is_terminal and sys.stdin.isatty():
            console.input("\nPress Enter to go on. ")
        console.print(f"\n{words}", style="bold")

    def show(heading, text):
        console.print(f"\n{heading}", style="cyan")
        console.print(indent(text.rstrip(), "    "), end="\n" if text else "")

    console.print(
        "GitHub is a stand-in on this machine, its people are made up, and all is deleted at the end."
    )
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        Journey(github, Path(folder), tell, show).travel(surface)


if __name__ == "__main__":
    main()
