"""Feeds each parser a real sample with a short random piece repeated in it, for crashes and slow growth."""

import argparse
import random
import signal
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

from tests.e2e.test_reading import HANDOFF, LISTS
from tests.events.conftest import CRASH
from tests.forms.test_parse import random_form
from tests.plans.test_reading import PLAIN, TYPED
from tests.spec.samples import GUIDE, NEW_PLAN, PLAN, QA
from viber_gh.errors import BadInput
from viber_gh.formats.forms import parse as form_bodies
from viber_gh.formats.plans import read as plans
from viber_gh.formats.plans.lint import lint
from viber_gh.jobs.e2e.read import suites
from viber_gh.jobs.spec.archive import links
from viber_gh.jobs.triage import clues
from viber_gh.text import slash

PIECES = [
    *" \t\n|#:-*_\"'`\\/.,;()[]<>{}=@!1aA",
    *(
        "\n\n",
        "\n```\n",
        "\n- ",
        "\n1. ",
        "\n> ",
        "\n### ",
        "<!--",
        "-->",
        "](",
        " -> ",
        " and ",
        "T1",
        "AC1",
    ),
    *("\n/viber ", "\n  at ", 'File "', "a.py", "http://", '<a href="', "\n- [x] ", "\n| a ", "é"),
]
SMALL, LARGE = 4_000, 32_000
# Three times what linear growth gives, and a third of what quadratic growth does.
SLOW_RATIO, NOTICEABLE_SECONDS, MOST_SECONDS = 24, 0.1, 2


def parsers(folder):
    def scenarios(text):
        (folder / "qa.md").write_text(text, encoding="utf-8")
        suites.read(folder / "qa.md", folder)

    form = random_form(random.Random(1))
    body = "".join(f"### {field.label}\n\nAn answer\n\n" for field in form.fields)
    return {
        "plans": (lambda text: lint(plans.parse(text, "plan.md")), [PLAN, NEW_PLAN, TYPED, PLAIN]),
        "scenarios": (scenarios, [LISTS, HANDOFF, QA]),
        "form bodies": (lambda text: form_bodies.parse(form, text), [body]),
        "commands": (slash.commands, ["Thanks.\n/viber defer 12 later\n"]),
        "stack traces": (lambda text: clues.read("A crash", text), [CRASH]),
        "links": (lambda text: links.find(text, "docs/guide.md", lambda _: True), [GUIDE]),
    }


def seconds(parse, sample, place, piece, size):
    text = sample[:place] + piece * (size // len(piece)) + sample[place:]
    start = time.perf_counter()
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
    try:
        with suppress(BadInput):
            parse(text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.perf_counter() - start


def give_up(*_):
    raise TimeoutError


def faults(parse, samples, count, dice):
    for _ in range(count):
        sample, piece = dice.choice(samples), "".join(dice.choices(PIECES, k=dice.choice([1, 1, 2, 3])))
        case = (parse, sample, place := dice.randrange(len(sample)), piece)
        where = f"{piece!r} after {sample[:place][-30:]!r}"
        try:
            if seconds(*case, LARGE) > NOTICEABLE_SECONDS:
                small, large = (min(seconds(*case, size) for _ in range(2)) for size in (SMALL, LARGE))
                if large > max(small * SLOW_RATIO, NOTICEABLE_SECONDS):
                    yield f"{where}: {small:.3f} s, then {large:.3f} s"
        except Exception as error:
            ours = [each for each in traceback.extract_tb(error.__traceback__) if "viber_gh" in each.filename]
            yield f"{where}: {error!r} in {Path(ours[-1].filename).name}:{ours[-1].lineno}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", metavar="PARSER")
    options, total = parser.parse_args(), 0
    signal.signal(signal.SIGVTALRM, give_up)
    with tempfile.TemporaryDirectory() as folder:
        for name, (parse, samples) in parsers(Path(folder)).items():
            if options.only not in (None, name):
                continue
            found = list(faults(parse, samples, options.count, random.Random(options.seed)))
            print(f"{name}: {len(found)} of {options.count}", *found, sep="\n  ", flush=True)
            total += len(found)
    sys.exit(total > 0)


if __name__ == "__main__":
    main()
